/**
 * Replaces an op on constants with its result, computed at the op's own width.
 *
 *     %x = imul 2, 3          uses of %x become 6
 *     discard_if false        goes
 *
 * An op stays if its result is undefined, as that of a division by zero is: the GPU gives some
 * value, and the shader may rely on that being one value. Float ops stay under a rounding or
 * denormal mode that the evaluators do not model.
 */

import { Builder } from '../../ir/builder.ts';
import { walkChanged } from '../../ir/changes.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { walk } from '../../ir/walk.ts';
import { Folder } from '../../rules/folder.ts';
import { modulePass } from '../pass.ts';

export const constantFolding = modulePass(
  { name: 'constant-folding', summary: 'Computes ops on constants, and resolves discards on a constant condition.' },
  ({ module, floatMode, since }) => {
    const folder = new Folder(module, floatMode);
    const fold = (inst: Instruction): boolean => {
      if (inst.op.evaluator === undefined) return resolveKill(inst, module);
      const constant = inst.hasUses() ? folder.fold(inst) : undefined;
      if (constant === undefined) return false;
      // A type or a decoration may refer to a global without being among its uses.
      if (inst.region === module.globals) inst.replaceUsesWith(constant);
      else inst.replaceWith(constant);
      return true;
    };
    let progress = walk(module.globals, fold);
    for (const { body } of module.functions) if (walkChanged(body, since, fold)) progress = true;
    return progress;
  },
);

function unconditional(op: OpInfo): OpInfo | undefined {
  if (op === Op.DiscardIf) return Op.Discard;
  if (op === Op.TerminateIf) return Op.Terminate;
  return op === Op.DemoteIf ? Op.Demote : undefined;
}

function resolveKill(inst: Instruction, module: Module): boolean {
  const kill = unconditional(inst.op);
  if (kill === undefined || inst.operands[0].op !== Op.Constant) return false;
  if (inst.operands[0] === module.constants.bool(true)) {
    new Builder(module).replacing(inst).emit(kill, []);
    if (kill.isTerminator) inst.region?.removeFrom(inst);
  }
  inst.remove();
  return true;
}
