/** Writes out the iterations of a loop that has been traced. */

import { takenRegion } from '../../analysis/loops.ts';
import type { Builder } from '../../ir/builder.ts';
import { isConstant } from '../../ir/constants.ts';
import { DebugCopier } from '../../ir/debug/copier.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Folder } from '../../rules/folder.ts';
import { FoldingCloner } from '../../simplify/folding-cloner.ts';
import { addParamsLike, hasNoEarlyExit, replaceWithRegion, retarget, undefsFor, wrapInBlock, yields } from './edit.ts';
import { continuesOnlyAtEnd, mergeContinuing } from './loop-form.ts';

/** Every `continue` of the loop must cross only ifs. */
export function unroll(loop: Instruction, iterations: number, builder: Builder, folder: Folder): void {
  const [body] = loop.regions;
  const header = body.join as Join;
  if (!continuesOnlyAtEnd(loop)) leaveInsteadOfContinuing(loop, builder);
  mergeContinuing(builder, loop);

  const copies = builder.replacing(loop).loop([]);
  const [copiedBody, neverReached] = copies.regions;
  const results = addParamsLike(copies.target, loop.target);
  const shared = loop.location?.past;
  let carried = loop.edges[0].operands;
  for (let done = 0; done < iterations; done++) {
    const cloner = new IterationCloner(folder);
    if (shared !== undefined) cloner.debug = new DebugCopier(cloner, { shared });
    cloner.joins.set(loop.target, copies.target);
    for (const param of header.params) cloner.values.set(param, carried[param.index]);
    cloner.range(body.first, body.last, copiedBody);
    if (isEnded(copiedBody)) break;
    carried = cloner.operandsFor(body.terminator);
  }
  // The trace shows that control does not get here, though the shape of the code may not.
  if (!isEnded(copiedBody)) builder.atEnd(copiedBody).jump(copies.target, undefsFor(builder, copies.target));
  builder.atEnd(neverReached).jump(copiedBody.join as Join);
  for (const result of loop.results) result.replaceUsesWith(results[result.index]);
  loop.remove();
  if (hasNoEarlyExit(copies)) replaceWithRegion(copies, copiedBody);
}

function leaveInsteadOfContinuing({ regions: [body, continuing] }: Instruction, builder: Builder): void {
  const latch = continuing.join as Join;
  const block = wrapInBlock(builder, body);
  const results = addParamsLike(block.target, latch);
  for (const jump of latch.jumps.toReversed()) retarget(jump, block.target, [...jump.operands]);
  builder.atEnd(body).jump(latch, results);
}

function isEnded(region: Region): boolean {
  return region.last?.op.isTerminator === true;
}

/** Also leaves out the arms that the iteration does not take. */
class IterationCloner extends FoldingCloner {
  override range(from: Instruction | undefined, until: Instruction | undefined, destination: Region): void {
    for (let inst = from; inst !== undefined && inst !== until && !isEnded(destination); inst = inst.next) {
      const condition = inst.op === Op.If ? this.valueFor(inst.operands[0]) : undefined;
      if (condition !== undefined && isConstant(condition)) this.copyArm(takenRegion(inst, condition), destination);
      else this.place(inst, destination);
    }
  }

  private copyArm(arm: Region, destination: Region): void {
    this.range(arm.first, yields(arm) ? arm.last : undefined, destination);
    if (isEnded(destination)) return;
    const { target, operands } = arm.terminator;
    for (const result of target.params) this.values.set(result, this.valueFor(operands[result.index]));
  }
}
