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
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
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
import { roomPerLevel } from './nesting.ts';

type Options = {
  /** The most ifs that may take the place of one block. */
  readonly maxMerges: number;
};

export const dissolveBlocks = functionPass<Options>(
  {
    name: 'dissolve-blocks',
    summary: 'Turns default-only switches and loops that never repeat into ifs.',
    defaults: { maxMerges: 2 },
  },
  (func, { module }, { maxMerges }) => {
    let room: number | undefined;
    const fits = (depth: number): boolean => {
      // The block's own level is freed.
      if (depth <= 1) return true;
      room ??= roomPerLevel(func);
      return depth - 1 <= room;
    };
    return dissolveIn(func.body, { builder: new Builder(module), maxMerges, fits });
  },
);

interface Job extends Options {
  readonly builder: Builder;
  fits(addedDepth: number): boolean;
}

/** Outer first, so that code moves out once however many blocks are around it. */
function dissolveIn(region: Region, job: Job): boolean {
  let progress = false;
  for (let inst = region.first; inst !== undefined; ) {
    const { previous } = inst;
    if (inst.op === Op.Loop ? convertToBlock(inst, job.builder) : isBlock(inst) && dissolve(inst, job)) {
      progress = true;
      inst = previous === undefined ? region.first : previous.next;
      continue;
    }
    for (let i = 0; i < inst.regions.length; i++) if (dissolveIn(inst.regions[i], job)) progress = true;
    inst = inst.next;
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

function dissolve(block: Instruction, { builder, maxMerges, fits }: Job): boolean {
  const [region] = block.regions;
  const next = block.next as Instruction;
  if (isOutwardJump(next)) {
    for (const exit of block.exits.toReversed()) replaceExit(builder, exit, next);
  } else {
    const funnel = new Funnel(region, block.target);
    if (funnel.merges > maxMerges || !fits(funnel.addedDepth)) return false;
    funnel.apply(builder);
  }
  replaceWithRegion(block, region);
  return true;
}

/** A terminator that can stand wherever the block has a `leave`, once the block is gone. */
function isOutwardJump({ op }: Instruction): boolean {
  return op === Op.Leave || op === Op.Break || op === Op.Continue || op === Op.Return;
}

function replaceExit(builder: Builder, exit: Instruction, next: Instruction): void {
  builder.replacing(exit).emit(next.op, afterJump(exit, next.operands)).setTarget(next.join);
  exit.remove();
}
