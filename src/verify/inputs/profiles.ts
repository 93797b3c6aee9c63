/** The kinds of numbers that one run is fed. No single mixture reaches all code, so runs take turns. */
import { floatFormat } from '../../ir/bits.ts';
import type { Type } from '../../ir/types.ts';
import { fraction, mix, pick } from './hash.ts';

/** The numbers that a shader mentions. */
export interface Vocabulary {
  readonly ints: readonly (number | bigint)[];
  readonly floats: readonly number[];
  /** Whether it reads integers as floats, so that some integers should be the bits of a plausible float. */
  readonly castsIntsToFloats: boolean;
  /** The ids of the specialization constants that are lengths of arrays in buffers. */
  readonly bufferLengths: ReadonlySet<number | undefined>;
}

/** A float as a number, or an integer or boolean as a bigint, before it is rounded or wrapped to a type. */
export type Quantity = number | bigint;

type Ints = (hash: number, width: number, known: Vocabulary) => number | bigint;
type Floats = (hash: number, known: Vocabulary) => number;

export interface Profile {
  readonly ints: readonly Ints[];
  readonly floats: readonly Floats[];
}

const bit: Ints = (hash) => hash & 1;
const few: Ints = (hash) => 1 + (hash % 3);
const small: Ints = (hash) => hash % 8;
const medium: Ints = (hash) => hash % 70;
const signed: Ints = (hash) => (hash % 17) - 8;
const anyInt: Ints = (hash, width) => (width === 64 ? (BigInt(hash) << 32n) | BigInt(mix(hash, 1)) : hash);
const ownInt: Ints = (hash, _, { ints }) => pick(ints, hash);
const nearOwnInt: Ints = (hash, _, { ints }) => BigInt(pick(ints, hash >>> 1)) + (hash & 1 ? 1n : -1n);
const edgeInt: Ints = (hash, width) =>
  pick([0n, 1n << BigInt(width - 1), 1n << BigInt((hash >>> 8) % width)], hash >>> 16) + BigInt((hash % 3) - 1);
const floatBits: Ints = (hash, width, known) =>
  known.castsIntsToFloats && width > 8 ? floatFormat(width).encode(unit(hash, known)) : small(hash, width, known);

const SPECIALS = [0, -0, -0, Number.NaN, Number.NaN, Infinity, -Infinity, 2 ** 24, -(2 ** 31), 2 ** -20, -2.5];

const unit: Floats = fraction;
const slight: Floats = (hash) => fraction(hash) / 4;
const centred: Floats = (hash) => 2 * fraction(hash) - 1;
const positive: Floats = (hash) => 4 * fraction(hash);
const spread: Floats = (hash) => 16 * fraction(hash) - 8;
const magnitude: Floats = (hash) => 2 ** (16 * fraction(hash) - 7);
const round: Floats = (hash) => pick([0, 0, 1, 1, 2, 0.5, -1, 3], hash);
const ownFloat: Floats = (hash, { floats }) => pick(floats, hash);
const nearOwnFloat: Floats = (hash, { floats }) => pick(floats, hash) * (0.5 + fraction(mix(hash, 1)));
const special: Floats = (hash) => pick(SPECIALS, hash);
const notANumber: Floats = () => Number.NaN;
const extreme: Floats = (hash) => pick([0, -0, 0, -0, Infinity, -Infinity], hash);

/** Their number is a prime, so that each meets every other choice that takes turns. */
export const PROFILES: readonly Profile[] = [
  { ints: [few], floats: [unit] },
  { ints: [small], floats: [centred] },
  { ints: [ownInt, nearOwnInt, small], floats: [ownFloat, nearOwnFloat, unit, unit] },
  { ints: [anyInt, edgeInt, signed], floats: [spread] },
  { ints: [bit], floats: [unit, unit, round] },
  { ints: [small, floatBits], floats: [positive] },
  { ints: [edgeInt, ownInt, signed], floats: [special, special, round, centred] },
  { ints: [few, medium], floats: [slight, slight, unit] },
  { ints: [bit, small, ownInt], floats: [round] },
  { ints: [medium], floats: [magnitude, centred] },
  { ints: [anyInt], floats: [unit, centred, nearOwnFloat] },
  { ints: [small], floats: [notANumber, centred] },
  { ints: [few, bit], floats: [extreme, extreme, centred] },
];

export function hasNaNs({ floats }: Profile): boolean {
  return floats.includes(special) || floats.includes(notANumber);
}

/** Those in which two values are seldom alike, and little overflows. */
export const RICH_PROFILES: readonly Profile[] = [
  { ints: [few, medium], floats: [unit] },
  { ints: [small, medium, floatBits], floats: [unit, centred] },
  { ints: [few, anyInt], floats: [unit, positive] },
];

export function quantityFrom({ ints, floats }: Profile, known: Vocabulary, hash: number, type: Type): Quantity {
  if (type.kind === 'float') return pick(floats, hash)(mix(hash, 1), known);
  return BigInt(type.kind === 'bool' ? hash & 1 : pick(ints, hash)(mix(hash, 1), type.width, known));
}
