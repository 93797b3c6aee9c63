/** What each op does. An op with an evaluator in the ops table needs no entry; a new family of others is one more file. */
import type { Instruction } from '../../../ir/instruction.ts';
import { Abandoned, type Step } from '../invocation.ts';
import type { Program } from '../program.ts';
import { arithmetic } from './arithmetic.ts';
import { ATOMICS } from './atomics.ts';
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
  ...STAGE,
  ...SUBGROUP,
  ...IMAGES,
  ...OPAQUE,
  ...EXPLICIT_MEMORY,
  ...STAGE_IO,
  ...DRIVER,
]);

export function compileInstruction(inst: Instruction, program: Program): Step {
  const meaning = MEANINGS.get(inst.op) ?? (inst.op.evaluator && arithmetic);
  if (meaning !== undefined) return registerAccess(inst, program) ?? meaning(inst, program);
  return () => {
    throw new Abandoned(`uses ${inst.op.name}, which the interpreter cannot run`);
  };
}
