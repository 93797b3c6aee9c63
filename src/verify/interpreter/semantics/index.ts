/** What each op does. An op with an evaluator in the ops table needs no entry; a new family of others is one more file. */

import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Abandoned } from '../abandoned.ts';
import type { Step } from '../invocation.ts';
import { hasExplicitLayout } from '../layout.ts';
import type { ProgramMap } from '../program-map.ts';
import { arithmetic } from './arithmetic.ts';
import { ATOMICS } from './atomics.ts';
import { BUFFER_VIEWS } from './buffer-views.ts';
import { CONTROL } from './control.ts';
import { DRIVER } from './driver.ts';
import { EXPLICIT_MEMORY } from './explicit-memory.ts';
import { IMAGES } from './images.ts';
import { MEMORY } from './memory.ts';
import { OPAQUE } from './opaque.ts';
import { registerAccess } from './registers.ts';
import { STAGE } from './stage.ts';
import { STAGE_IO } from './stage-io.ts';
import { SUBGROUP } from './subgroup.ts';

const MEANINGS = new Map([
  ...CONTROL,
  ...MEMORY,
  ...ATOMICS,
  ...BUFFER_VIEWS,
  ...STAGE,
  ...SUBGROUP,
  ...IMAGES,
  ...OPAQUE,
  ...EXPLICIT_MEMORY,
  ...STAGE_IO,
  ...DRIVER,
]);

const SMALL_AGGREGATE = 64;
/** A buffer keeps each byte on its own. */
const BUFFER_WEIGHT = 8;

export function compileInstruction(inst: Instruction, program: ProgramMap): Step {
  const meaning = MEANINGS.get(inst.op) ?? (inst.op.evaluator && arithmetic);
  if (meaning !== undefined) return weighted(inst, registerAccess(inst, program) ?? meaning(inst, program));
  return () => {
    throw new Abandoned(`uses ${inst.op.name}, which the interpreter cannot run`);
  };
}

/** One step can move a large array, so steps alone bound neither time nor memory. */
function weighted({ op, type, operands }: Instruction, step: Step): Step {
  const isWrite = op === Op.Store || op === Op.Copy;
  const pointer = op === Op.Variable ? type : operands[0]?.type;
  const moved = isWrite || (op === Op.Variable && operands.length > 0) ? pointer.element : type;
  if (!moved.isAggregate || op === Op.Extract) return step;
  const weight = pointer !== undefined && hasExplicitLayout(pointer.mode) ? BUFFER_WEIGHT : 1;
  return (invocation) => {
    const { run } = invocation;
    const { size } = run.program.layouts.packed(moved);
    if (size > SMALL_AGGREGATE) run.move(size * weight);
    step(invocation);
  };
}
