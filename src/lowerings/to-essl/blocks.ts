/**
 * Gives flags to the early exits of a block that `dissolve-blocks` could not otherwise turn into ifs.
 *
 *     block { if %a { if %b { leave } }; B }
 *     block { %done = block { if %a { if %b { leave true } }; leave false }; if %done { leave }; B }
 *
 * GLSL ES 1.00 has no switch. A loop that runs once would do, but on Direct3D, ANGLE reads level 0 of any texture in a loop
 * with a `break`.
 */
import { addCase, type Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL } from '../../ir/types.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { addParamsLike, bindParams, isBlock, retarget, undefsFor, yields } from '../../passes/control-flow/edit.ts';

export function flagEarlyExits({ body }: Func, builder: Builder): boolean {
  let progress = false;
  for (const block of constructsInnerFirst(body))
    if (isBlock(block) && flagWithin(block.regions[0], block.target, false, builder)) progress = true;
  return progress;
}

/** `yieldsToEnd`: nothing runs between a yield from the region and the end of the block. */
function flagWithin(region: Region, end: Join, yieldsToEnd: boolean, builder: Builder): boolean {
  const { terminator } = region;
  const goesToEnd = yields(region) ? yieldsToEnd : terminator.join === end;
  let progress = false;
  for (const branch of region.instructions()) {
    if (branch.op !== Op.If) continue;
    const leaves = end.jumps.filter((jump) => branch.regions.some((arm) => arm.contains(jump.region)));
    if (leaves.length === 0) continue;
    const isLast = goesToEnd && branch.next === terminator;
    const needsFlag = branch.exits.length > 1 && !isLast;
    const innerEnd = needsFlag ? enclose(branch, leaves, builder) : end;
    for (const arm of branch.regions) if (flagWithin(arm, innerEnd, isLast || needsFlag, builder)) progress = true;
    progress ||= needsFlag;
  }
  return progress;
}

/** Puts the branch in a block of its own, which `leaves` then leave instead. Gives the end of that. */
function enclose(branch: Instruction, leaves: readonly Instruction[], builder: Builder): Join {
  const { constants } = builder;
  const outer = leaves[0].target;
  const block = builder.before(branch).switch(constants.i32(0));
  const { target } = block;
  const region = addCase(block, NONE, true);
  region.insert(branch);
  bindParams(branch.target, addParamsLike(target, branch.target));
  const done = Object.assign(target.addParam(BOOL), { name: 'done' });
  const values = addParamsLike(target, outer);
  const unset = undefsFor(builder, branch.target);
  for (const leave of leaves) retarget(leave, target, [...unset, constants.bool(true), ...leave.operands]);
  builder.atEnd(region).jump(target, [...branch.results, constants.bool(false), ...undefsFor(builder, outer)]);
  const test = builder.after(block).if(done);
  builder.atEnd(test.regions[0]).jump(outer, values);
  builder.atEnd(test.regions[1]).jump(test.target);
  return target;
}
