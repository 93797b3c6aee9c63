/** Finds the instructions that a pipeline lowers and has still left, which a back end could not select. */

import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { walk } from '../ir/walk.ts';
import { forbiddenBy } from '../lowerings/alu/forbidden.ts';
import { idiv, isNarrowDivision } from '../lowerings/alu/idiv.ts';
import { aluToScalar, isWide } from '../lowerings/scalar/alu-to-scalar.ts';
import { varCopies } from '../lowerings/scalar/var-copies.ts';
import type { Pass, PassContext } from '../passes/pass.ts';
import type { Pipeline } from '../pipelines/pipeline.ts';
import { passStepsOf } from '../pipelines/pipeline.ts';

type Test = (inst: Instruction) => boolean;

/** What each lowering that is not a list of rules removes. */
const REMOVED = new Map<Pass, Test>([
  [aluToScalar, isWide],
  [idiv, isNarrowDivision],
  [varCopies, ({ op }) => op === Op.Copy],
]);

/** Expressions of specialization constants do not count: a driver folds them before it compiles. */
export function leftoversOf(pipeline: Pipeline, context: PassContext): Instruction[] {
  const steps = passStepsOf(pipeline, (condition) => condition.holds(context, 0));
  const tests = [forbiddenBy(steps), ...new Set(steps.flatMap(({ pass }) => REMOVED.get(pass) ?? []))];
  const found: Instruction[] = [];
  for (const { body } of context.module.functions) {
    walk(body, (inst) => {
      if (tests.some((test) => test(inst))) found.push(inst);
    });
  }
  return found;
}
