/**
 * Turns the early jumps from a region to one target into a single jump at its end.
 *
 *     if %c { A; leave %x }; B; leave %y
 *     %r = if %c { A; yield %x } else { B; yield %y }; leave %r
 *
 * What follows an `if` moves into the one arm that reaches it, where the same invocations run it.
 * Nothing is copied, so an `if` whose arms both go on must have nothing after it.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { addParamsLike, afterJump, bindParams, retarget, yields } from './edit.ts';

export class Funnel {
  private readonly region: Region;
  private readonly target: Join;
  /** The constructs in the region that hold a jump to the target. */
  private readonly holders = new Set<Instruction>();

  constructor(region: Region, target: Join) {
    this.region = region;
    this.target = target;
    for (const jump of target.jumps) {
      let owner = (jump.host.region as Region).owner as Instruction;
      while (owner !== target.owner && !this.holders.has(owner)) {
        this.holders.add(owner);
        owner = (owner.region as Region).owner as Instruction;
      }
    }
  }

  /** How many ifs would get the target's params as results. */
  get merges(): number {
    return this.holders.size;
  }

  /** How many levels deeper some code would lie. Infinite if the jumps cannot be funnelled. */
  get addedDepth(): number {
    return this.depthIn(this.region, false);
  }

  apply(builder: Builder): void {
    this.funnel(this.region, builder);
  }

  /** `yieldsToTarget`: nothing runs between a yield from the region and a jump to the target. */
  private depthIn(region: Region, yieldsToTarget: boolean): number {
    const end = region.terminator;
    let isTail = yields(region) ? yieldsToTarget : end.join === this.target;
    let depth = 0;
    for (let inst = end.previous; inst !== undefined; inst = inst.previous) {
      if (this.holders.has(inst)) {
        if (inst.op !== Op.If || (inst.exits.length > 1 && !isTail)) return Infinity;
        const inner = Math.max(this.depthIn(inst.regions[0], isTail), this.depthIn(inst.regions[1], isTail));
        depth += inner + (isTail || inst.exits.length === 0 ? 0 : 1);
      }
      isTail = false;
    }
    return depth;
  }

  private funnel(region: Region, builder: Builder): void {
    let branch = region.first;
    while (branch !== undefined && !this.holders.has(branch)) branch = branch.next;
    if (branch === undefined) return;
    this.moveRestInto(branch);
    branch.target.removeParams(() => true);
    const results = addParamsLike(branch.target, this.target);
    for (const arm of branch.regions) {
      this.funnel(arm, builder);
      if (arm.terminator.join === this.target) retarget(arm.terminator, branch.target, [...arm.terminator.operands]);
    }
    builder.atEnd(region).jump(this.target, results);
  }

  private moveRestInto(branch: Instruction): void {
    const region = branch.region as Region;
    const [exit] = branch.exits;
    if (branch.exits.length === 1) {
      const arm = exit.region as Region;
      bindParams(branch.target, exit.operands);
      exit.remove();
      arm.insertRange(branch.next, undefined);
      return;
    }
    for (const other of [...branch.exits]) retarget(other, this.target, afterJump(other, region.terminator.operands));
    region.removeFrom(branch.next);
  }
}
