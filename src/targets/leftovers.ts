/** Finds the instructions that a pipeline lowers and has still left, which a back end could not select. */

import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { walk } from '../ir/walk.ts';
import { forbiddenBy } from '../lowerings/alu/forbidden.ts';
import { idiv, isNarrowDivision } from '../lowerings/alu/idiv.ts';
import { quantizeF16 } from '../lowerings/alu/quantize-f16.ts';
import { isAtomic } from '../lowerings/buffers/byte-place.ts';
import { explicitIo } from '../lowerings/buffers/explicit-io.ts';
import { io } from '../lowerings/io/io.ts';
import { aluToScalar, isWide } from '../lowerings/scalar/alu-to-scalar.ts';
import { varCopies } from '../lowerings/scalar/var-copies.ts';
import { shapeOf } from '../lowerings/textures/lookup.ts';
import { tex } from '../lowerings/textures/tex.ts';
import { isPlainGather, tg4ToTex } from '../lowerings/textures/tg4-to-tex.ts';
import { inline } from '../passes/module/inline.ts';
import type { Pass, PassContext, PassOptions } from '../passes/pass.ts';
import type { Pipeline } from '../pipelines/pipeline.ts';
import { passStepsOf } from '../pipelines/pipeline.ts';

type Test = (inst: Instruction, options: PassOptions) => boolean;

/** What each lowering that is not a list of rules removes. */
const REMOVED = new Map<Pass, Test>([
  [inline, ({ op }) => op === Op.Call],
  [aluToScalar, isWide],
  [idiv, isNarrowDivision],
  [varCopies, ({ op }) => op === Op.Copy],
  [quantizeF16, ({ op }) => op === Op.QuantizeToF16],
  [tg4ToTex, isPlainGather],
  [tex, isProjected],
  [io, movesThroughPointer],
  [explicitIo, movesThroughPointer],
]);

/** Expressions of specialization constants do not count: a driver folds them before it compiles. */
export function leftoversOf(pipeline: Pipeline, context: PassContext): Instruction[] {
  const steps = passStepsOf(pipeline, (condition) => condition.holds(context, 0));
  const breaksRule = forbiddenBy(steps);
  const lowerings = [...new Set(steps)].filter(({ pass }) => REMOVED.has(pass));
  const found: Instruction[] = [];
  for (const { body } of context.module.functions) {
    walk(body, (inst) => {
      if (breaksRule(inst) || lowerings.some(({ pass, options }) => REMOVED.get(pass)?.(inst, options)))
        found.push(inst);
    });
  }
  return found;
}

const PROJECTED = new Set([Op.SampleProj, Op.SampleProjLod, Op.SampleProjDref, Op.SampleProjDrefLod]);

function isProjected(inst: Instruction, { lower_txp }: PassOptions): boolean {
  return PROJECTED.has(inst.op) && (lower_txp as string[]).includes(shapeOf(inst).dim);
}

function movesThroughPointer({ op, operands }: Instruction, { modes }: PassOptions): boolean {
  const isAccess = op === Op.Load || op === Op.Store || op === Op.ArrayLength || isAtomic(op);
  return isAccess && (modes as string[]).includes(operands[0].type.mode);
}
