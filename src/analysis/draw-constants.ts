import { isInstruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import type { Value } from '../ir/value.ts';
import { isMovable } from './effects.ts';

/** A question must cost little. */
const MOST_VISITS = 12;

/**
 * Whether a value is computed from uniform memory and constants alone, as far as a short look can tell. Adreno and Apple
 * compute such a value once for a whole draw, and others in a scalar unit, so work on it is all but free.
 */
export function isDrawConstant(value: Value): boolean {
  const pending = [value];
  for (let visits = 0; visits < MOST_VISITS; visits++) {
    const next = pending.pop();
    if (next === undefined) return true;
    if (next.op.isConstant || next.op === Op.SpecConstant) continue;
    if (next.op === Op.Variable && (next.type.mode === 'ubo' || next.type.mode === 'push')) continue;
    if (!isInstruction(next) || !isMovable(next)) return false;
    if (next.op.evaluator === undefined && next.op !== Op.Load && next.op !== Op.Access) return false;
    pending.push(...next.operands);
  }
  return false;
}
