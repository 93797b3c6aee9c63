/**
 * Spells out `quantize_f16`: what is too small for a normal half becomes a zero of its sign, and
 * the rest is rounded to the nearest half, ties to even.
 *
 * With `native` the rounding is a conversion to 16 bits and back. SPIR-V cannot state the rounding
 * of that, so otherwise it is done on the bits. The zero is made from bits too: rules delete `x * 0`.
 */
import { floatFormat } from '../../ir/bits.ts';
import * as Op from '../../ir/ops/index.ts';
import { F16, F32, I32 } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { Calculator } from '../calculator.ts';

export const quantizeF16 = functionPass(
  {
    name: 'quantize-f16',
    summary: 'Spells out `quantize_f16`, on the bits or with a `native` conversion that only targets have.',
    defaults: { native: false as boolean },
  },
  (func, { module }, { native }) => {
    const c = new Calculator(module);
    return walk(func.body, (inst) => {
      if (inst.op !== Op.QuantizeToF16 || inst.type.scalar !== F32) return false;
      c.replacing(inst).flags = Flag.Exact;
      inst.replaceWith((native ? byConversion : onBits)(c, inst.operands[0]));
      return true;
    });
  },
);

const SIGN = 0x80000000;
const INFINITY = 0x7f800000;
/** The bits of a float's significand that a half lacks. */
const LOST = 13;
const { smallestNormal } = floatFormat(16);
const bitsOf = (value: number): number => floatFormat(32).encode(value) as number;

function byConversion(c: Calculator, x: Value): Value {
  const zero = c.convert(Op.Bitcast, c.apply(Op.IAnd, c.convert(Op.Bitcast, x, I32), SIGN), F32);
  const rounded = c.convert(Op.F2F, c.convert(Op.F2F16Rtne, x, F16), F32);
  return c.apply(Op.Select, c.apply(Op.FLt, c.apply(Op.FAbs, x), smallestNormal), zero, rounded);
}

function onBits(c: Calculator, x: Value): Value {
  const bits = c.convert(Op.Bitcast, x, I32);
  const size = c.apply(Op.IAnd, bits, ~SIGN);
  const isOdd = c.apply(Op.IAnd, c.apply(Op.UShr, size, LOST), 1);
  const rounded = c.apply(Op.IAnd, c.apply(Op.IAdd, c.apply(Op.IAdd, size, 2 ** (LOST - 1) - 1), isOdd), -1 << LOST);
  // Of a size beyond the greatest half, only a NaN's is above that of infinity.
  const tooLarge = c.apply(Op.UMax, size, INFINITY);
  const normal = c.apply(Op.Select, c.apply(Op.ULt, rounded, bitsOf(2 ** 16)), rounded, tooLarge);
  const magnitude = c.apply(Op.Select, c.apply(Op.ULt, size, bitsOf(smallestNormal)), 0, normal);
  return c.convert(Op.Bitcast, c.apply(Op.IOr, magnitude, c.apply(Op.IAnd, bits, SIGN)), F32);
}
