/**
 * Global code motion: places each pure op outside as many loops as it can, and then inside as many ifs.
 *
 *     loop { %t = fmul %a, %b; use(%t) }        %t = fmul %a, %b; loop { use(%t) }
 *
 * Leaving a loop runs an op where the input may not have, so one that may fault only ever moves
 * down. With `valueNumber`, equal ops of which neither dominates the other become one, unless they are
 * too expensive to run on paths that had neither. `moveDown` can cost registers, since an op's
 * operands then live longer in place of its result.
 */

import { isSpeculatable } from '../../analysis/effects.ts';
import { ValueTable } from '../../analysis/value-table.ts';
import { CONSTRUCTS } from '../../ir/edit.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';
import { mergeInto } from '../../simplify/visitors/cse.ts';
import { functionPass } from '../pass.ts';
import { Blocks, commonDominator, constructBetween } from './blocks.ts';
import { sinkValues } from './sink.ts';

export const gcm = functionPass(
  {
    name: 'gcm',
    summary: 'Moves pure ops out of loops and into the branches that use them.',
    wakesOn: CONSTRUCTS,
    defaults: { valueNumber: false as boolean, moveDown: true as boolean },
  },
  (func, { module }, { valueNumber, moveDown }) => {
    const blocks = new Blocks(func);
    const table = valueNumber ? new ValueTable() : undefined;
    let progress = false;
    for (let i = 0; i < blocks.instructions.length; i++) {
      const inst = blocks.instructions[i];
      if (!isSpeculatable(inst)) continue;
      if (leaveLoops(inst, blocks, module.globals)) progress = true;
      if (table === undefined || inst.op.expensive) continue;
      if (mergeWithTwin(inst, table.intern(inst), blocks)) progress = true;
    }
    return (moveDown && sinkValues(blocks, () => true)) || progress;
  },
);

function leaveLoops(inst: Instruction, blocks: Blocks, globals: Region): boolean {
  const home = blocks.of(inst);
  if (home.preheader === undefined) return false;
  let ready = 0;
  for (let i = 0; i < inst.operands.length; i++) ready = Math.max(ready, readyAt(inst.operands[i], blocks, globals));
  let block = home;
  while (block.preheader !== undefined && block.preheader.index >= ready) block = block.preheader;
  if (block === home) return false;
  blocks.placeBefore(inst, constructBetween(block, home));
  return true;
}

/** The index of a block that tells, of each loop round a user, whether the value exists before it. */
function readyAt(value: Value, blocks: Blocks, globals: Region): number {
  if (!isParam(value)) return isInstruction(value) && value.region !== globals ? blocks.of(value).index : 0;
  const { owner } = value.join;
  return owner === undefined ? 0 : blocks.of(owner).index + 1;
}

function mergeWithTwin(inst: Instruction, twin: Instruction, blocks: Blocks): boolean {
  if (twin === inst) return false;
  const home = blocks.of(twin);
  const common = commonDominator(home, blocks.of(inst));
  if (common !== home) {
    const construct = constructBetween(common, home);
    // A loop's body and its continuing region share params that do not exist before it.
    if (twin.operands.some(construct.encloses, construct)) return false;
    blocks.placeBefore(twin, construct);
  }
  inst.replaceWith(mergeInto(twin, inst));
  return true;
}
