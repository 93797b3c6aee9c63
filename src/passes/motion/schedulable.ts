/** What `compute-early` and `compute-late` may move. */
import { isMovable } from '../../analysis/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { someInstruction } from '../../ir/walk.ts';

/** An instruction with more operands builds a table, which is in memory wherever it stands. */
export const WIDEST = 64;

/** Images are read where the source reads them: the sooner that starts, the more of the wait is hidden. */
export function isSchedulable(inst: Instruction): boolean {
  return (
    inst.hasUses() && inst.operands.length <= WIDEST && isMovable(inst) && Op.fixedImageOperands(inst.op) === undefined
  );
}

/** A move of fewer steps is for the driver to make. */
export const SHORTEST_MOVE = 4;

const FEW_INSTRUCTIONS = 64;

/** A driver orders so few instructions well enough by itself. */
export function isTooShortToSchedule({ body }: Func): boolean {
  let count = 0;
  return !someInstruction(body, () => ++count > FEW_INSTRUCTIONS);
}
