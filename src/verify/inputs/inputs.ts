/**
 * One input to a shader: every value that it could read, made when first read. All runs on this
 * input share the object, so they see the same bits even if they read them as other types.
 */
import { type Bits, floatFormat, signedValue, wrap } from '../../ir/bits.ts';
import { F32, I32, type Type } from '../../ir/types.ts';
import type { NanHabit } from '../interpreter/nan-habits.ts';
import { hashText, mix, mixWide, pick } from './hash.ts';
import { type Profile, type Quantity, quantityFrom, type Vocabulary } from './profiles.ts';

export interface Scalar {
  readonly type: Type;
  readonly bits: Bits;
  /** What it was made from. */
  readonly choice: Choice | undefined;
}

/** Words for an address within a memory, to follow the memory's name. */
export type Describe = (address: number) => string;

/** The values taken so far from one resource. */
export class Source {
  readonly key: number;
  readonly describe: Describe;
  readonly values = new Map<number, Scalar>();

  constructor(name: string, describe: Describe) {
    this.key = hashText(name);
    this.describe = describe;
  }

  keep(address: number, type: Type, bits: Bits, choice?: Choice): Bits {
    this.values.set(address, { type, bits, choice });
    return bits;
  }
}

export interface Recipe {
  readonly seed: number;
  readonly profile: Profile;
  readonly vocabulary: Vocabulary;
  /** The values, by key, that are not left to the profile. */
  readonly pins: ReadonlyMap<number, Bits>;
  /** Whether specialization constants leave their defaults. */
  readonly specializes: boolean;
  /** Whether storage buffers that may alias are all one buffer. */
  readonly aliases: boolean;
  /** Whether the fragments of a quad get values that are close, and so mostly take the same branches. */
  readonly isSmooth: boolean;
  /** Without one, minima and maxima ignore a NaN. */
  readonly nanHabit?: NanHabit;
  /** Whether one invocation, or one subgroup, runs without the rest of its workgroup, on generated shared memory. */
  readonly isIsolated?: boolean;
  /** Values that are replaced wherever they are computed. */
  readonly forced?: ReadonlyMap<Bits, Bits>;
}

/** Whether a GPU could be given it. */
export function isReal({ isIsolated, forced }: Recipe): boolean {
  return !isIsolated && forced === undefined;
}

/** A value that was read, and that another input could pin to something else. */
export interface Choice {
  readonly key: number;
  readonly type: Type;
  readonly bits: Bits;
  /** How far the value that the shader sees moves for each unit of the choice. */
  readonly slope: number;
  /** Of one that counts from 0. */
  readonly limit?: number;
}

const ROOMY_LENGTH = 1024;
const USUAL_ARRAY_LENGTH = 300;
const MAX_ARRAY_LENGTH = 2 ** 24;

export class Inputs {
  readonly recipe: Recipe;
  readonly sources = new Map<string, Source>();
  /** By key. */
  readonly choices = new Map<number, Choice>();
  /** The choice behind the last value that was given out. */
  latest: Choice | undefined = undefined;

  constructor(recipe: Recipe) {
    this.recipe = recipe;
  }

  source(name: string, describe: Describe): Source {
    let source = this.sources.get(name);
    if (source === undefined) {
      source = new Source(name, describe);
      this.sources.set(name, source);
    }
    return source;
  }

  /** 32 arbitrary bits. */
  hash(key: number): number {
    return mix(this.recipe.seed, key);
  }

  /** A value from the profile that is not recorded as a choice, for what is read in bulk. */
  quantity(key: number, type: Type): Quantity {
    const { profile, vocabulary } = this.recipe;
    return quantityFrom(profile, vocabulary, this.hash(key), type);
  }

  /** A scalar, a device address or the identity of a handle. */
  draw(key: number, type: Type): Bits {
    if (type.isScalar) return this.choose(key, type, this.quantity(key, type));
    const hash = this.hash(key);
    // Some addresses are null, so that linked lists end.
    if (type.kind === 'pointer') return hash % 4 === 0 ? 0n : BigInt(hash) << 12n;
    return hash;
  }

  /** A number below `limit`. Unless pinned it is below `usualLimit`, and often near 0, where the special cases are. */
  index(key: number, limit: number, usualLimit = limit): number {
    const hash = this.hash(key);
    const usual = (hash >>> 8) % Math.min(pick([1, 2, 4, 16, usualLimit], hash), limit);
    return (this.choose(key, I32, BigInt(usual), limit) as number) % limit;
  }

  /** Says that the shader gets a multiple of the latest choice. */
  stretch(slope: number): void {
    if (this.latest === undefined) return;
    const { key, type, bits, limit } = this.latest;
    this.latest = { key, type, bits, slope, limit };
  }

  /** Gives out a value again. */
  recall({ bits, choice }: Scalar): Bits {
    this.latest = choice;
    return bits;
  }

  /** The scalar at an address of a source that has one scalar at each. */
  cell(source: Source, address: number, type: Type): Bits {
    const known = source.values.get(address);
    if (known?.type.width === type.width) return this.recall(known);
    return source.keep(address, type, this.draw(mixWide(source.key, address), type), this.latest);
  }

  /** The word at a byte offset of a buffer. `type` is what its first reader takes it to be part of. */
  word(source: Source, offset: number, type: Type): number {
    const known = source.values.get(offset);
    if (known !== undefined) return known.bits as number;
    return source.keep(offset, type === F32 ? F32 : I32, this.drawWord(source.key, offset, type)) as number;
  }

  /** The value of a specialization constant. Most are sizes, counts or choices, so integers stay small. */
  specialization(id: number, type: Type, initial: Bits): Bits {
    const source = this.source('specialization constant', (address) => ` ${address}`);
    const known = source.values.get(id);
    if (known !== undefined) return this.recall(known);
    const key = mix(source.key, id);
    const hash = mix(this.hash(key), 2);
    const { specializes, vocabulary } = this.recipe;
    let value = quantityOf(initial, type);
    if (specializes && vocabulary.bufferLengths.has(id) && hash % 8 !== 0) value = BigInt(ROOMY_LENGTH);
    else if (specializes && hash % 4 !== 0) {
      value = type.kind === 'int' && hash % 4 !== 1 ? BigInt(1 + ((hash >>> 8) % 4)) : this.quantity(key, type);
    }
    return source.keep(id, type, this.choose(key, type, value), this.latest);
  }

  /** Of the run-time array that starts at an offset of the buffer with that key. */
  arrayLength(buffer: number, offset: number, stride: number): number {
    const key = mix(mixWide(buffer, offset), stride);
    const usual = (wrap(this.quantity(key, I32), 32) as number) % USUAL_ARRAY_LENGTH;
    return 1 + (this.choose(key, I32, BigInt(usual), MAX_ARRAY_LENGTH) as number);
  }

  private drawWord(key: number, offset: number, type: Type): number {
    if (type.width === 64 || type.kind === 'pointer') {
      const whole = this.draw(mixWide(key, offset - (offset % 8)), type) as bigint;
      return wrap(offset % 8 === 0 ? whole : whole >> 32n, 32) as number;
    }
    const width = type.width < 8 ? 32 : type.width;
    let word = 0;
    for (let bit = 0; bit < 32; bit += width)
      word |= (this.draw(mixWide(key, offset + bit / 8), type) as number) << bit;
    return word >>> 0;
  }

  private choose(key: number, type: Type, usual: Quantity, limit?: number): Bits {
    const pinned = this.recipe.pins.get(key);
    const isEncoded = pinned === undefined && type.kind === 'float';
    const bits = isEncoded ? floatFormat(type.width).encode(Number(usual)) : wrap(pinned ?? usual, type.width);
    this.latest = { key, type, bits, slope: 1, limit };
    this.choices.set(key, this.latest);
    return bits;
  }
}

export function quantityOf(bits: Bits, { kind, width }: Type): Quantity {
  return kind === 'float' ? floatFormat(width).decode(bits) : BigInt(signedValue(bits, width));
}
