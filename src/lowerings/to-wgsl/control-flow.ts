/** WGSL has no fall-through, no `break` out of a loop from within a switch, and one kind of discard. */
import { Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { VOID } from '../../ir/types.ts';
import { walk } from '../../ir/walk.ts';
import { lowerSwitches } from '../to-source/switches.ts';

export function lowerControlFlow(module: Module): boolean {
  const builder = new Builder(module);
  let progress = false;
  for (const func of module.functions) {
    if (walk(func.body, (inst) => lowerKill(inst, func, builder))) progress = true;
    if (lowerSwitches(func, builder)) progress = true;
  }
  return progress;
}

/** WGSL's `discard` goes on as a helper, so one that ends the invocation also returns. */
function lowerKill(inst: Instruction, { returnType }: Func, builder: Builder): boolean {
  const { op } = inst;
  const isConditional = op === Op.DemoteIf || op === Op.DiscardIf || op === Op.TerminateIf;
  if (!isConditional && op !== Op.Discard && op !== Op.Terminate) return false;
  builder.before(inst);
  const branch = isConditional ? builder.if(inst.operands[0]) : undefined;
  if (branch !== undefined) {
    builder.atEnd(branch.regions[1]).jump(branch.target);
    builder.atEnd(branch.regions[0]);
  }
  builder.emit(Op.Demote, NONE);
  if (branch !== undefined && op === Op.DemoteIf) builder.jump(branch.target);
  else builder.emit(Op.Return, returnType === VOID ? NONE : [builder.constants.undef(returnType)]);
  inst.remove();
  return true;
}
