/**
 * Replaces the blocks that early returns leave behind with plain ifs.
 *
 *     %r = switch 0 { default { if %c { leave %x }; B; leave %y } }
 *     %r = if %c { yield %x } else { B; yield %y }
 *
 * A loop that never repeats counts as a block. Each early exit costs a merge of its own once the
 * block is gone, so a block with many stays.
 */

import { Builder } from '../../ir/builder.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Worklist } from '../../ir/worklist.ts';
import { functionPass } from '../pass.ts';
import {
  addParamsLike,
  afterJump,
  bindParams,
  crossesOnlyIfs,
  isBlock,
  replaceWithRegion,
  retarget,
  wrapInBlock,
} from './edit.ts';
import { Funnel } from './funnel.ts';
import { Headroom } from './nesting.ts';

type Options = {
  /** The most ifs that may take the place of one block. */
  readonly maxMerges: number;
};

export const dissolveBlocks = functionPass<Options>(
  {
    name: 'dissolve-blocks',
    summary: 'Turns default-only switches and loops that never repeat into ifs.',
    wakesOn: Wake.Switches | Wake.Loops,
    defaults: { maxMerges: 2 },
  },
  (func, { module, worklist }, { maxMerges }) =>
    dissolveIn(func.body, { builder: new Builder(module), maxMerges, worklist, headroom: new Headroom(func) }),
);

interface Job extends Options {
  readonly builder: Builder;
  readonly worklist: Worklist;
  readonly headroom: Headroom;
}

/** Outer first, so that code moves out once however many blocks are around it. */
function dissolveIn(region: Region, job: Job): boolean {
  if (!job.worklist.hasConstructsToSee(region)) return false;
  let progress = false;
  for (let inst = region.firstLandmark; inst !== undefined; ) {
    const previous = inst.previousLandmark;
    if (inst.op === Op.Loop ? convertToBlock(inst, job.builder) : isBlock(inst) && dissolve(inst, job)) {
      progress = true;
      inst = previous === undefined ? region.firstLandmark : previous.nextLandmark;
      continue;
    }
    for (let i = 0; i < inst.regions.length; i++) if (dissolveIn(inst.regions[i], job)) progress = true;
    inst = inst.nextLandmark;
  }
  return progress;
}

function convertToBlock(loop: Instruction, builder: Builder): boolean {
  const [body, continuing] = loop.regions;
  if ((continuing.join as Join).jumps.length > 0 || continuing.terminator.op !== Op.Repeat) return false;
  if (!loop.exits.every(crossesOnlyIfs)) return false;
  bindParams(body.join as Join, loop.edges[0].operands);
  const block = wrapInBlock(builder, body);
  const results = addParamsLike(block.target, loop.target);
  for (const exit of loop.exits.toReversed()) retarget(exit, block.target, [...exit.operands]);
  builder.atEnd(body).jump(loop.target, results);
  replaceWithRegion(loop, body);
  return true;
}

function dissolve(block: Instruction, { builder, maxMerges, headroom }: Job): boolean {
  const [region] = block.regions;
  const next = block.next as Instruction;
  const funnel = new Funnel(region, block.target);
  // The block's own level is freed.
  if (funnel.merges <= maxMerges && headroom.allows(funnel.addedDepth - 1)) funnel.apply(builder);
  else if (canReplaceExits(block, next)) for (const exit of block.exits.toReversed()) replaceExit(builder, exit, next);
  else return false;
  replaceWithRegion(block, region);
  return true;
}

/** Whether each `leave` can do what the terminator after the block does, at no cost. */
function canReplaceExits({ exits }: Instruction, { op }: Instruction): boolean {
  // A jump alone in its arm is part of the branch. A return there is one more instruction.
  if (op === Op.Return) return exits.filter((exit) => exit.previous === undefined).length <= 2;
  return op === Op.Leave || op === Op.Break || op === Op.Continue;
}

function replaceExit(builder: Builder, exit: Instruction, next: Instruction): void {
  builder.replacing(exit).emit(next.op, afterJump(exit, next.operands)).setTarget(next.join);
  exit.remove();
}
