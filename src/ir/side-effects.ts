import type { Instruction } from './instruction.ts';
import * as Op from './ops/index.ts';
import { Effect } from './ops/op.ts';
import { isDeclared } from './pointers.ts';
import { Flag } from './value.ts';

/** Whether it must run even if nothing uses its result. */
export function hasSideEffects(inst: Instruction): boolean {
  if (inst.op.has(Effect.Writes) || inst.has(Flag.Volatile)) return true;
  if (inst.op === Op.Load) return isDeclared(inst.operands[0], 'Volatile');
  return inst.op === Op.ImageRead && readsVolatileImage(inst);
}

function readsVolatileImage({ operands: [image], literals: [mask = 0] }: Instruction): boolean {
  if (mask & Op.ImageOperand.VolatileTexel) return true;
  return image.op !== Op.Load || isDeclared((image as Instruction).operands[0], 'Volatile');
}
