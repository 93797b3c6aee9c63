/**
 * GPUs disagree on what `min`, `max`, `clamp` and `step` give for a NaN. Each input is run on a GPU
 * with one of the habits, so a rewrite passes only if it is right on all of them.
 */
import type { Instruction } from '../../ir/instruction.ts';
import { onFloats } from '../../ir/ops/evaluators.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluate, Evaluator } from '../../ir/ops/op.ts';

type Pick = (a: number, b: number) => number;

export interface NanHabit {
  /** What a minimum gives, in words. */
  readonly gives: string;
  /** Of two operands that are not ordered. */
  readonly pick: Pick;
  readonly step: number;
}

/** Besides that of the ops table, which ignores the NaN. */
export const NAN_HABITS: readonly NanHabit[] = [
  { gives: 'the first operand', pick: (a) => a, step: 0 },
  { gives: 'the second operand', pick: (_, b) => b, step: 1 },
  { gives: 'the NaN', pick: (a, b) => a + b, step: 0 },
];

/** For an op that `variesOnNaN`. */
export function evaluatorWith({ pick, step }: NanHabit, inst: Instruction): Evaluate {
  const habitual =
    (ordered: Pick): Pick =>
    (a, b) =>
      Number.isNaN(a) || Number.isNaN(b) ? pick(a, b) : ordered(a, b);
  const [min, max] = [habitual(Math.min), habitual(Math.max)];
  const evaluator: Evaluator = onFloats((a, b, c) => {
    if (inst.op === Op.FMin) return min(a, b);
    if (inst.op === Op.FMax) return max(a, b);
    if (inst.op === Op.Step) return b < a ? 0 : b >= a ? 1 : step;
    return inst.op === Op.FClamp && b > c ? undefined : min(max(a, b), c);
  });
  return evaluator(inst);
}
