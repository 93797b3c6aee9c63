/** The bits of an integer of up to 32 that are certainly clear, and those that are certainly set. */
import { wrap } from '../ir/bits.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import { INTEGER_RANGES } from './integer-range.ts';
import type { Domain, Transfer } from './value-analysis.ts';

/** Masks of 32 bits. A narrower value counts as extended with zeros. */
export interface KnownBits {
  readonly zeros: number;
  readonly ones: number;
}

const NOTHING: KnownBits = { zeros: 0, ones: 0 };

function narrowed({ zeros, ones }: KnownBits, width: number): KnownBits {
  const mask = width > 32 ? -1 : (wrap(-1, width) as number);
  return { zeros: zeros | ~mask, ones: ones & mask };
}

function trailingZeros({ zeros }: KnownBits): number {
  return zeros === -1 ? 32 : 31 - Math.clz32(~zeros & (zeros + 1));
}

function endingInZeros(count: number): KnownBits {
  return { zeros: count >= 32 ? -1 : ~(-1 << count), ones: 0 };
}

/** The value, if all of it is known and it is a count that can shift. */
function shiftCount({ zeros, ones }: KnownBits): number | undefined {
  return (zeros | ones) === -1 && ones >>> 0 < 32 ? ones : undefined;
}

function shiftedLeft(a: KnownBits, by: number | undefined): KnownBits {
  return by === undefined ? endingInZeros(trailingZeros(a)) : { zeros: ~(~a.zeros << by), ones: a.ones << by };
}

function shiftedRight(a: KnownBits, by: number | undefined): KnownBits {
  return by === undefined ? NOTHING : { zeros: ~(~a.zeros >>> by), ones: (a.ones >>> by) | 0 };
}

function sum(a: KnownBits, b: KnownBits): KnownBits {
  return endingInZeros(Math.min(trailingZeros(a), trailingZeros(b)));
}

function either(a: KnownBits, b: KnownBits): KnownBits {
  return { zeros: a.zeros & b.zeros, ones: a.ones & b.ones };
}

function transfer(op: OpInfo, compute: (...operands: KnownBits[]) => KnownBits): [OpInfo, Transfer<KnownBits>] {
  return [op, (operands, inst) => narrowed(compute(...operands), inst.type.width)];
}

export const KNOWN_BITS: Domain<KnownBits> = {
  covers: INTEGER_RANGES.covers,
  unknown: (type) => narrowed(NOTHING, type.width),
  ofScalar: ({ bits }) => ({ zeros: ~Number(bits), ones: Number(bits) | 0 }),
  either,
  transfers: new Map([
    transfer(Op.IAnd, (a, b) => ({ zeros: a.zeros | b.zeros, ones: a.ones & b.ones })),
    transfer(Op.IOr, (a, b) => ({ zeros: a.zeros & b.zeros, ones: a.ones | b.ones })),
    transfer(Op.IXor, (a, b) => ({
      zeros: (a.zeros & b.zeros) | (a.ones & b.ones),
      ones: (a.zeros & b.ones) | (a.ones & b.zeros),
    })),
    transfer(Op.INot, (a) => ({ zeros: a.ones, ones: a.zeros })),
    transfer(Op.IShl, (a, count) => shiftedLeft(a, shiftCount(count))),
    transfer(Op.UShr, (a, count) => shiftedRight(a, shiftCount(count))),
    transfer(Op.IAdd, sum),
    transfer(Op.ISub, sum),
    transfer(Op.INeg, (a) => sum(a, a)),
    transfer(Op.IMul, (a, b) => endingInZeros(trailingZeros(a) + trailingZeros(b))),
    transfer(Op.U2U, (a) => a),
    ...[Op.UMin, Op.UMax, Op.SMin, Op.SMax].map((op) => transfer(op, either)),
  ]),
};
