/** Bounds on floats that hold on any GPU: at any precision, with any rounding, and with denormals flushed or not. */
import { floatFormat } from '../ir/bits.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import type { Value } from '../ir/value.ts';
import { greater, hull, lesser, magnitude, type Range } from './integer-range.ts';
import type { Domain, Transfer } from './value-analysis.ts';

/** The bounds hold unless the value is NaN, and do not tell the two zeros apart. */
export interface FloatRange extends Range {
  readonly mayBeNaN: boolean;
  /** It has no fraction. */
  readonly isWhole: boolean;
}

function floatRange({ low, high }: Range, mayBeNaN: boolean, isWhole: boolean): FloatRange {
  return { low, high, mayBeNaN, isWhole };
}

const ANY = floatRange({ low: -Infinity, high: Infinity }, true, false);
const LARGEST_HALF = 65504;

/** The least that a GPU can make of a result that is exactly `bound`. */
function roundedDown(bound: number): number {
  const { round, smallestNormal } = floatFormat(16);
  if (bound === -Infinity || bound === 1) return bound;
  if (bound > LARGEST_HALF) return LARGEST_HALF;
  if (bound >= 0 && bound < smallestNormal) return 0;
  if (round(bound) === bound && Math.abs(bound) >= smallestNormal) return bound;
  const below = Math.min(bound - Math.abs(bound) / 512, bound < 0 ? -smallestNormal : bound);
  return below < -LARGEST_HALF ? -Infinity : below;
}

function rounded(low: number, high: number, mayBeNaN: boolean, isWhole = false): FloatRange {
  return { low: roundedDown(low), high: -roundedDown(-high), mayBeNaN, isWhole };
}

function isFiniteNumber({ low, high, mayBeNaN }: FloatRange): boolean {
  return !mayBeNaN && low > -Infinity && high < Infinity;
}

function negated(a: FloatRange): FloatRange {
  if (a === ANY) return ANY;
  return floatRange({ low: -a.high, high: -a.low }, a.mayBeNaN, a.isWhole);
}

function sum(a: FloatRange, b: FloatRange): FloatRange {
  if (a === ANY || b === ANY) return ANY;
  return rounded(a.low + b.low, a.high + b.high, !isFiniteNumber(a) || !isFiniteNumber(b), a.isWhole && b.isWhole);
}

/** Each use of an undef may see another value. */
function isSquare([a, b]: readonly Value[]): boolean {
  return a === b && !a.op.isConstant;
}

const product: Transfer<FloatRange> = ([a, b], { operands }) => {
  if (a === ANY || b === ANY) return isSquare(operands) ? nonNegative(true) : ANY;
  const corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high].map((corner) => corner || 0);
  const low = Math.max(Math.min(...corners), isSquare(operands) ? 0 : -Infinity);
  return rounded(low, Math.max(...corners), !isFiniteNumber(a) || !isFiniteNumber(b), a.isWhole && b.isWhole);
};

function either(a: FloatRange, b: FloatRange): FloatRange {
  return floatRange(hull(a, b), a.mayBeNaN || b.mayBeNaN, a.isWhole && b.isWhole);
}

/** Where one operand is NaN, the result may be the other. */
function extremum(pick: typeof lesser): (a: FloatRange, b: FloatRange) => FloatRange {
  return (a, b) => {
    let bounds = pick(a, b);
    if (a.mayBeNaN) bounds = hull(bounds, b);
    if (b.mayBeNaN) bounds = hull(bounds, a);
    return floatRange(bounds, a.mayBeNaN || b.mayBeNaN, a.isWhole && b.isWhole);
  };
}

const min = extremum(lesser);
const max = extremum(greater);
const clamp: Transfer<FloatRange> = ([a, low, high]) => (low.high <= high.low ? min(max(a, low), high) : ANY);
const whole: Transfer<FloatRange> = ([a]) => rounded(Math.floor(a.low), Math.ceil(a.high), a.mayBeNaN, true);
const nonNegative = (mayBeNaN: boolean): FloatRange => floatRange({ low: 0, high: Infinity }, mayBeNaN, false);
/** Outside its domain an op may give anything, and shaders clamp it for that very reason. */
const nonNegativeInDomain: Transfer<FloatRange> = ([a]) => (a.low >= 0 ? nonNegative(true) : ANY);

export const FLOAT_RANGES: Domain<FloatRange> = {
  covers: (type) => type.scalar.kind === 'float' && type.kind !== 'matrix',
  unknown: () => ANY,
  ofScalar: ({ number }) => (Number.isFinite(number) ? rounded(number, number, false, Number.isInteger(number)) : ANY),
  either,
  transfers: new Map<OpInfo, Transfer<FloatRange>>([
    [Op.FNeg, ([a]) => negated(a)],
    [Op.FAbs, ([a]) => floatRange(magnitude(a), a.mayBeNaN, a.isWhole)],
    [Op.FAdd, ([a, b]) => sum(a, b)],
    [Op.FSub, ([a, b]) => sum(a, negated(b))],
    [Op.FMul, product],
    [Op.FScale, product],
    [Op.Fma, (operands, inst) => sum(product(operands, inst), operands[2])],
    [Op.FMin, ([a, b]) => min(a, b)],
    [Op.NMin, ([a, b]) => min(a, b)],
    [Op.FMax, ([a, b]) => max(a, b)],
    [Op.NMax, ([a, b]) => max(a, b)],
    [Op.FClamp, clamp],
    [Op.NClamp, clamp],
    [Op.Floor, whole],
    [Op.Ceil, whole],
    [Op.Trunc, whole],
    [Op.Round, whole],
    [Op.RoundEven, whole],
    [Op.Fract, ([a]) => rounded(0, 1, !isFiniteNumber(a))],
    [Op.FSign, ([a]) => rounded(-1, 1, a.mayBeNaN, true)],
    [Op.Step, () => rounded(0, 1, false, true)],
    [Op.F2F, ([a]) => rounded(a.low, a.high, a.mayBeNaN, a.isWhole)],
    [Op.U2F, () => rounded(0, Infinity, false, true)],
    [Op.S2F, () => rounded(-Infinity, Infinity, false, true)],
    [Op.Exp, ([a]) => nonNegative(a.mayBeNaN)],
    [Op.Exp2, ([a]) => nonNegative(a.mayBeNaN)],
    [Op.Sqrt, nonNegativeInDomain],
    [Op.Rsqrt, nonNegativeInDomain],
    [Op.Pow, nonNegativeInDomain],
    [Op.Length, () => nonNegative(true)],
    [Op.Distance, () => nonNegative(true)],
    [Op.Dot, (_, { operands }) => (isSquare(operands) ? nonNegative(true) : ANY)],
  ]),
};
