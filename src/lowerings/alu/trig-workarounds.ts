/**
 * Brings the argument of `sin` and `cos` into [-π, π), where Adreno computes them well.
 *
 *     sin %x     sin (2π * fract(x / 2π + 0.5) - π)
 *
 * That costs a small argument its relative precision. Each run wraps the argument again.
 */
import * as Op from '../../ir/ops/index.ts';
import { Flag } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { Calculator } from '../calculator.ts';

export const trigWorkarounds = functionPass(
  { name: 'trig-workarounds', summary: 'Brings the argument of `sin` and `cos` into the range from -π to π.' },
  (func, { module }) => {
    const c = new Calculator(module);
    return walk(func.body, (inst) => {
      if ((inst.op !== Op.Sin && inst.op !== Op.Cos) || inst.has(Flag.Pinned)) return false;
      const turns = c.replacing(inst).multiply(inst.operands[0], 1 / TURN);
      inst.setOperand(0, c.subtract(c.multiply(c.apply(Op.Fract, c.add(turns, 0.5)), TURN), Math.PI));
      return true;
    });
  },
);

const TURN = 2 * Math.PI;
