/** Bounds on integers of up to 32 bits. */
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import type { Type } from '../ir/types.ts';
import type { Domain, Transfer } from './value-analysis.ts';

/**
 * The value's bits are those of some whole number from `low` to `high`. So one range serves both
 * readings: -1 to 5 bounds the signed value, and says nothing of the unsigned one.
 */
export interface Range {
  readonly low: number;
  readonly high: number;
}

const ANY: Range = { low: -Infinity, high: Infinity };

export function asUnsigned(range: Range, width: number): Range {
  return within(range, 0, 2 ** width);
}

export function asSigned(range: Range, width: number): Range {
  return within(range, -(2 ** (width - 1)), 2 ** width);
}

/** The range moved by whole periods into the one that begins at `start`, or all of that if it straddles two. */
function within({ low, high }: Range, start: number, period: number): Range {
  const shift = Math.floor((low - start) / period) * period;
  return high - shift < start + period
    ? { low: low - shift, high: high - shift }
    : { low: start, high: start + period - 1 };
}

/** Gives up before doubles stop being exact. */
function between(low: number, high: number): Range {
  return low > -(2 ** 48) && high < 2 ** 48 ? { low, high } : ANY;
}

function product(a: Range, b: Range): Range {
  const corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high];
  return between(Math.min(...corners), Math.max(...corners));
}

export function lesser(a: Range, b: Range): Range {
  return { low: Math.min(a.low, b.low), high: Math.min(a.high, b.high) };
}

export function greater(a: Range, b: Range): Range {
  return { low: Math.max(a.low, b.low), high: Math.max(a.high, b.high) };
}

export function hull(a: Range, b: Range): Range {
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

export function magnitude({ low, high }: Range): Range {
  return { low: Math.max(low, -high, 0), high: Math.max(-low, high) };
}

/** Rounds down, as a shift does. */
function quotient(a: Range, divisor: Range): Range {
  if (divisor.low === 0) return ANY;
  return {
    low: Math.floor(Math.min(a.low / divisor.low, a.low / divisor.high)),
    high: Math.floor(Math.max(a.high / divisor.low, a.high / divisor.high)),
  };
}

/** The factors that a shift by this count stands for. */
function powers(count: Range): Range {
  return count.low >= 0 && count.high < 32 ? { low: 2 ** count.low, high: 2 ** count.high } : { low: 1, high: 2 ** 63 };
}

/** The mask of every bit up to the highest of `value`. */
export function filledBelow(value: number): number {
  return 2 ** (32 - Math.clz32(value)) - 1;
}

function reading(read: typeof asSigned): (compute: (...operands: Range[]) => Range) => Transfer<Range> {
  return (compute) => (ranges, inst) => {
    if (inst.operands[0].type.width > 32) return ANY;
    return compute(...ranges.map((range, index) => read(range, inst.operands[index].type.width)));
  };
}

const unsigned = reading(asUnsigned);
const signed = reading(asSigned);
const bitwise = unsigned((a, b) => ({ low: 0, high: filledBelow(Math.max(a.high, b.high)) }));
const bitIndex: Transfer<Range> = () => ({ low: -1, high: 31 });

export const INTEGER_RANGES: Domain<Range> = {
  covers: (type: Type) => type.scalar.kind === 'int' && type.width <= 32,
  unknown: () => ANY,
  ofScalar: ({ bits, type }) => asSigned({ low: Number(bits), high: Number(bits) }, type.width),
  either: hull,
  transfers: new Map<OpInfo, Transfer<Range>>([
    [Op.IAdd, ([a, b]) => between(a.low + b.low, a.high + b.high)],
    [Op.ISub, ([a, b]) => between(a.low - b.high, a.high - b.low)],
    [Op.INeg, ([a]) => between(-a.high, -a.low)],
    [Op.INot, ([a]) => between(-1 - a.high, -1 - a.low)],
    [Op.IMul, ([a, b]) => product(a, b)],
    [Op.IShl, ([a, count]) => product(a, powers(count))],
    [Op.UShr, unsigned((a, count) => quotient(a, powers(count)))],
    [Op.SShr, signed((a, count) => quotient(a, powers(count)))],
    [Op.UDiv, unsigned(quotient)],
    [Op.SDiv, signed((a, b) => (a.low >= 0 && b.low > 0 ? quotient(a, b) : ANY))],
    [Op.UMod, unsigned((a, b) => (b.low > 0 ? { low: 0, high: Math.min(a.high, b.high - 1) } : ANY))],
    // Vulkan leaves the remainder of a negative number open, and drivers differ.
    [Op.SMod, signed((a, b) => (a.low >= 0 && b.low > 0 ? { low: 0, high: b.high - 1 } : ANY))],
    [Op.IAnd, unsigned((a, b) => ({ low: 0, high: Math.min(a.high, b.high) }))],
    [Op.IOr, bitwise],
    [Op.IXor, bitwise],
    [Op.UMin, unsigned(lesser)],
    [Op.UMax, unsigned(greater)],
    [Op.UClamp, unsigned((a, low, high) => lesser(greater(a, low), high))],
    [Op.SMin, signed(lesser)],
    [Op.SMax, signed(greater)],
    [Op.SClamp, signed((a, low, high) => lesser(greater(a, low), high))],
    [Op.IAbs, signed(magnitude)],
    [Op.ISign, () => ({ low: -1, high: 1 })],
    [Op.U2U, unsigned((a) => a)],
    [Op.S2S, signed((a) => a)],
    [Op.BitCount, (_, inst) => ({ low: 0, high: inst.operands[0].type.width })],
    [Op.FindLsb, bitIndex],
    [Op.UFindMsb, bitIndex],
    [Op.SFindMsb, bitIndex],
    [Op.UBitfieldExtract, unsigned((_base, _offset, count) => between(0, 2 ** count.high - 1))],
  ]),
};
