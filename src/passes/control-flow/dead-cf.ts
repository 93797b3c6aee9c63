/**
 * Removes the code that control cannot reach.
 *
 *     if true { A } else { B }     becomes A
 *
 * It resolves branches on constants and undef, drops what follows a construct that has no exit,
 * and unwraps a loop or block that only ends at its last instruction. Constructs that are reached
 * but do nothing are left to `dce`.
 */

import { takenRegion } from '../../analysis/loops.ts';
import { Builder } from '../../ir/builder.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import { CONSTRUCTS } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Worklist } from '../../ir/worklist.ts';
import { Folder } from '../../rules/folder.ts';
import { functionPass } from '../pass.ts';
import {
  absorb,
  afterJump,
  bindParams,
  hasNoEarlyExit,
  isBlock,
  replaceWithRegion,
  retarget,
  undefsFor,
} from './edit.ts';

export const deadCf = functionPass(
  {
    name: 'dead-cf',
    summary: 'Resolves constant branches and removes code that cannot be reached.',
    wakesOn: CONSTRUCTS,
  },
  (func, { module, floatMode, worklist }) => {
    const pruner = new Pruner(new Builder(module), new Folder(module, floatMode), worklist);
    pruner.prune(func.body, false);
    return pruner.progress;
  },
);

class Pruner {
  progress = false;
  private readonly builder: Builder;
  private readonly worklist: Worklist;
  private readonly folder: Folder;

  constructor(builder: Builder, folder: Folder, worklist: Worklist) {
    this.worklist = worklist;
    this.folder = folder;
    this.builder = builder;
  }

  prune(region: Region, inContinuing: boolean): void {
    if (!this.worklist.hasChanged(region)) return;
    for (let inst = this.progress ? region.first : region.firstLandmark; inst !== undefined; ) {
      if (!inst.op.isConstruct) {
        // One resolved branch may decide the next, through any number of steps.
        if (this.progress) this.folder.replaceIfConstant(inst);
        inst = this.progress ? inst.next : inst.nextLandmark;
        continue;
      }
      // Outer first, so that code moves once however many constant branches are around it.
      const taken = this.replacementFor(inst);
      if (taken === undefined) {
        const next = this.pruneConstruct(inst, inContinuing);
        inst = this.progress ? next : inst.nextLandmark;
        continue;
      }
      const { previous } = inst;
      replaceWithRegion(inst, taken);
      this.progress = true;
      inst = previous === undefined ? region.first : previous.next;
    }
  }

  /** The region that can stand in the construct's place, if there is one. */
  private replacementFor(construct: Instruction): Region | undefined {
    const selector = construct.operands[0];
    if (construct.op === Op.Loop) return undefined;
    if (construct.op === Op.If) return isConstant(selector) ? takenRegion(construct, selector) : undefined;
    if (isConstant(selector) && !isBlock(construct)) this.keepSelectedCases(construct, selector);
    return isBlock(construct) && hasNoEarlyExit(construct) ? construct.regions[0] : undefined;
  }

  /** Returns the instruction to go on with. */
  private pruneConstruct(construct: Instruction, inContinuing: boolean): Instruction | undefined {
    const region = construct.region as Region;
    const isLoop = construct.op === Op.Loop;
    const { regions } = construct;
    for (let i = 0; i < regions.length; i++) this.prune(regions[i], inContinuing || (isLoop && i === 1));
    if (isLoop) this.resolveBackEdge(construct);
    const next = construct.next as Instruction;
    const runsOnce = isLoop ? (regions[1].join as Join).jumps.length === 0 : isBlock(construct);
    if (runsOnce && hasNoEarlyExit(construct)) {
      replaceWithRegion(construct, regions[0]);
      this.progress = true;
      return next.isRemoved ? undefined : next;
    }
    if (construct.exits.length > 0 || inContinuing || next.op === Op.Unreachable) return next;
    region.removeFrom(next);
    this.builder.atEnd(region).emit(Op.Unreachable, NONE);
    this.progress = true;
    return undefined;
  }

  /** Makes a block of the selected case and those that it falls into. */
  private keepSelectedCases(construct: Instruction, selector: Constant): void {
    const { regions } = construct;
    const selected = takenRegion(construct, selector);
    const enter = construct.edges.find((edge) => edge.target === selected.join);
    if (enter !== undefined) bindParams(enter.target, enter.operands);
    while (selected.terminator.op === Op.Fallthrough) absorb(selected, selected.terminator.target.region as Region);
    for (const region of regions.toReversed()) if (region !== selected) region.removeFrom(region.first);
    for (const edge of construct.edges) edge.remove();
    selected.join = undefined;
    selected.labels = NONE;
    selected.isDefault = true;
    construct.edges = NONE;
    construct.regions = [selected];
    this.progress = true;
  }

  private resolveBackEdge(loop: Instruction): void {
    const [body, continuing] = loop.regions;
    const header = body.join as Join;
    const latch = continuing.join as Join;
    const end = continuing.terminator;
    if (end.op === Op.RepeatIf && isConstant(end.operands[0])) {
      if (end.operands[0].bits) this.repeatAlways(end, header);
      else if (continuing.isEmpty) this.breakInsteadOfContinuing(latch, end.edges[1]);
    }
    if (latch.jumps.length > 0) return;
    const isBare = continuing.isEmpty && continuing.terminator.op === Op.Repeat;
    if (isBare && header.params.length + latch.params.length === 0) return;
    bindParams(header, loop.edges[0].operands);
    continuing.removeFrom(continuing.first);
    this.builder.atEnd(continuing).jump(header, undefsFor(this.builder, header));
    header.removeParams(() => true);
    latch.removeParams(() => true);
    this.progress = true;
  }

  private repeatAlways(test: Instruction, header: Join): void {
    this.builder.replacing(test).jump(header, [...test.edges[0].operands]);
    test.remove();
    this.progress = true;
  }

  private breakInsteadOfContinuing(latch: Join, exit: Instruction): void {
    for (const jump of latch.jumps.toReversed()) retarget(jump, exit.target, afterJump(jump, exit.operands));
  }
}
