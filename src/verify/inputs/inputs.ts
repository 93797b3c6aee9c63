/**
 * One input to a shader: every value that it could read, made when first read. All runs on this
 * input share the object, so they see the same bits even if they read them as other types.
 */
import { type Bits, floatFormat, wrap } from '../../ir/bits.ts';
import { F32, I32, type Type } from '../../ir/types.ts';
import { hashText, mix, mixWide, pick } from './hash.ts';
import type { Profile, Vocabulary } from './profiles.ts';

export interface Scalar {
  readonly type: Type;
  readonly bits: Bits;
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

  keep(address: number, type: Type, bits: Bits): Bits {
    this.values.set(address, { type, bits });
    return bits;
  }
}

export interface Recipe {
  readonly seed: number;
  readonly profile: Profile;
  readonly vocabulary: Vocabulary;
  /** An earlier input, of which this one changes only a share. */
  readonly parent: Recipe | undefined;
  /** Whether specialization constants leave their defaults. */
  readonly specializes: boolean;
  /** Whether storage buffers that may alias are all one buffer. */
  readonly aliases: boolean;
  /** Whether the fragments of a quad get values that are close, and so mostly take the same branches. */
  readonly isSmooth: boolean;
}

/** One in this many values differs from the parent's. */
const MUTATION_RATE = 6;
const MAX_ARRAY_LENGTH = 300;

export class Inputs {
  readonly recipe: Recipe;
  readonly sources = new Map<string, Source>();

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
    return mix(this.recipeFor(key).seed, key);
  }

  /** A float, unrounded. */
  float(key: number): number {
    const { seed, profile, vocabulary } = this.recipeFor(key);
    const hash = mix(seed, key);
    return pick(profile.floats, hash)(mix(hash, 1), vocabulary);
  }

  /** A scalar, a device address or the identity of a handle. */
  draw(key: number, type: Type): Bits {
    if (type.kind === 'float') return floatFormat(type.width).encode(this.float(key));
    const { seed, profile, vocabulary } = this.recipeFor(key);
    const hash = mix(seed, key);
    if (type.kind === 'int') return wrap(pick(profile.ints, hash)(mix(hash, 1), type.width, vocabulary), type.width);
    // Some addresses are null, so that linked lists end.
    if (type.kind === 'pointer') return hash % 4 === 0 ? 0n : BigInt(hash) << 12n;
    return type.kind === 'bool' ? hash & 1 : hash;
  }

  /** The scalar at an address of a source that has one scalar at each. */
  cell(source: Source, address: number, type: Type): Bits {
    const known = source.values.get(address);
    if (known?.type.width === type.width) return known.bits;
    return source.keep(address, type, this.draw(mixWide(source.key, address), type));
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
    if (known !== undefined) return known.bits;
    const key = mix(source.key, id);
    const hash = mix(this.hash(key), 2);
    if (!this.recipe.specializes || hash % 4 === 0) return initial;
    const isCount = type.kind === 'int' && hash % 4 !== 1;
    return source.keep(id, type, isCount ? wrap(1 + ((hash >>> 8) % 4), type.width) : this.draw(key, type));
  }

  /** Of the run-time array that starts at an offset of the buffer with that key. */
  arrayLength(buffer: number, offset: number, stride: number): number {
    return 1 + ((this.draw(mix(mixWide(buffer, offset), stride), I32) as number) % MAX_ARRAY_LENGTH);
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

  private recipeFor(key: number): Recipe {
    let { recipe } = this;
    while (recipe.parent !== undefined && mix(key, recipe.seed) % MUTATION_RATE !== 0) recipe = recipe.parent;
    return recipe;
  }
}
