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
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { type OpInfo, opsWhere } from '../../ir/ops/op.ts';
import { walk } from '../../ir/walk.ts';
import { Folder } from '../../rules/folder.ts';
import type { Subject, Visitor } from '../engine.ts';

export const folding: Visitor = {
  ops: opsWhere((op) => op.evaluator !== undefined || unconditional(op) !== undefined),
  reach: 0,
  start({ module, floatMode }) {
    const folder = new Folder(module, floatMode);
    return (inst) => {
      if (inst.op.evaluator === undefined) return resolveKill(inst, module) ? inst : undefined;
      return inst.hasUses() ? folder.fold(inst) : undefined;
    };
  },
};

/** A folded global stays, since a type or a decoration may refer to it without being among its uses. */
export function foldGlobals({ module, floatMode }: Subject): boolean {
  let folder: Folder | undefined;
  return walk(module.globals, (inst) => {
    if (inst.op.evaluator === undefined || !inst.hasUses()) return false;
    folder ??= new Folder(module, floatMode);
    const constant = folder.fold(inst);
    if (constant !== undefined) inst.replaceUsesWith(constant);
    return constant !== undefined;
  });
}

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
