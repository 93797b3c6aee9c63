/**
 * Divides integers of up to 32 bits with a float reciprocal and integer corrections.
 *
 * The estimate of 2³²/d is made too small by 2⁻¹⁹ of itself, so it stays below the truth though the
 * reciprocal is eight ulps off. One Newton step in integers squares its relative error, which leaves
 * it at most 2 short. So is the quotient, and two conditional steps make that exact.
 *
 * SPIR-V leaves division by zero undefined. With `onesByZero`, an unsigned quotient or remainder is
 * then all ones, as in Direct3D.
 */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { F32, I32 } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { Calculator } from '../calculator.ts';

export const idiv = functionPass(
  {
    name: 'idiv',
    summary: 'Divides integers of up to 32 bits with a float reciprocal and exact corrections.',
    defaults: { onesByZero: true as boolean },
  },
  (func, { module }, { onesByZero }) => {
    const c = new Calculator(module);
    return walk(func.body, (inst) => {
      if (!isNarrowDivision(inst)) return false;
      // The corrections need every bit, whatever precision the division had.
      c.replacing(inst).flags = 0;
      const { op, type, operands } = inst;
      const isSigned = op !== Op.UDiv && op !== Op.UMod;
      const [n, d] = operands.map((operand) => c.convert(isSigned ? Op.S2S : Op.U2U, operand, I32));
      let result = isSigned ? signed(c, op, n, d) : unsigned(c, op === Op.UDiv, n, d);
      if (onesByZero && !isSigned) result = c.apply(Op.Select, c.apply(Op.IEq, d, 0), -1, result);
      inst.replaceWith(c.convert(Op.U2U, result, type.scalar));
      return true;
    });
  },
);

const DIVISIONS = new Set<OpInfo>([Op.UDiv, Op.UMod, Op.SDiv, Op.SRem, Op.SMod]);
const UNDERSTATED_SCALE = 2 ** 32 * (1 - 2 ** -19);

/** Whether this pass replaces it. */
export function isNarrowDivision(inst: Instruction): boolean {
  return inst.op.expensive && DIVISIONS.has(inst.op) && inst.type.width <= 32 && !inst.has(Flag.Pinned);
}

function signed(c: Calculator, op: OpInfo, n: Value, d: Value): Value {
  const magnitude = unsigned(c, op === Op.SDiv, c.apply(Op.IAbs, n), c.apply(Op.IAbs, d));
  const isNegative = c.apply(Op.SLt, op === Op.SDiv ? c.apply(Op.IXor, n, d) : n, 0);
  const result = c.apply(Op.Select, isNegative, c.apply(Op.INeg, magnitude), magnitude);
  if (op !== Op.SMod) return result;
  const hasWrongSign = c.apply(Op.And, c.apply(Op.SLt, c.apply(Op.IXor, n, d), 0), c.apply(Op.INe, result, 0));
  return c.apply(Op.Select, hasWrongSign, c.apply(Op.IAdd, result, d), result);
}

function unsigned(c: Calculator, wantsQuotient: boolean, n: Value, d: Value): Value {
  let quotient = c.apply(Op.UMulHigh, n, fixedPointReciprocal(c, d));
  let remainder = c.apply(Op.ISub, n, c.apply(Op.IMul, quotient, d));
  for (const isLast of [false, true]) {
    const isShort = c.apply(Op.ULe, d, remainder);
    if (wantsQuotient) quotient = c.apply(Op.Select, isShort, c.apply(Op.IAdd, quotient, 1), quotient);
    if (!wantsQuotient || !isLast) remainder = c.apply(Op.Select, isShort, c.apply(Op.ISub, remainder, d), remainder);
  }
  return wantsQuotient ? quotient : remainder;
}

function fixedPointReciprocal(c: Calculator, d: Value): Value {
  c.flags = Flag.Exact;
  const reciprocal = c.apply(Op.Rcp, c.convert(Op.U2F, d, F32));
  const estimate = c.convert(Op.F2U, c.multiply(reciprocal, UNDERSTATED_SCALE), I32);
  c.flags = 0;
  const shortfall = c.apply(Op.IMul, estimate, c.apply(Op.INeg, d));
  return c.apply(Op.IAdd, estimate, c.apply(Op.UMulHigh, estimate, shortfall));
}
