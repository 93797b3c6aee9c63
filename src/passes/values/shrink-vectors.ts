/**
 * Narrows vectors to the lanes that are read.
 *
 *     %s = fadd %a, %b          %ax = extract<0> %a
 *     %x = extract<0> %s        %bx = extract<0> %b
 *                               %x = fadd %ax, %bx
 *
 * Ops and params that feed one another, and of which the same lanes are read, form a *web* and are
 * narrowed together. The shuffles at its edges are left for `copy-prop`. Without `mayGrow`, a web is
 * narrowed only if the code is then no longer.
 */

import type { ConstantPool } from '../../ir/constants.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { allLanes } from '../../ir/pointers.ts';
import { type Type, vectorOf } from '../../ir/types.ts';
import { freshMark, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { gather } from '../../simplify/composites/gather.ts';
import {
  immediateLanes,
  isGather,
  isTransparent,
  laneOf,
  type PlannedLane,
  scalarLane,
  vectorLane,
} from '../../simplify/composites/lanes.ts';
import { Draft, markPlan, type Plan, Rewriter, type Slot, usesOf } from '../../simplify/draft.ts';
import { functionPass } from '../pass.ts';
import { byValue, consumerOf, demandedLanes, feedsOf, lanesIn, valueIn } from './composites/demand.ts';

export const shrinkVectors = functionPass(
  {
    name: 'shrink-vectors',
    summary: 'Narrows vector ops and params to the lanes that are read, and on request texels to their format.',
    wakesOn: Wake.Anything,
    defaults: { imageStores: false as boolean, mayGrow: true as boolean },
  },
  (func, { module }, { imageStores, mayGrow }) => {
    const shrinker = new Shrinker(module);
    if (imageStores) walk(func.body, (inst) => inst.op === Op.ImageWrite && shrinker.trimTexel(inst));
    return shrinker.run(func, mayGrow);
  },
);

class Shrinker {
  private readonly constants: ConstantPool;
  private readonly rewriter: Rewriter;
  private masks = new Map<Value, number>();
  /** Those that are partly read, and still right in the other lanes. Only a debugger cares. */
  private intact = new Set<Value>();

  constructor(module: Module) {
    this.constants = module.constants;
    this.rewriter = new Rewriter(module);
  }

  /** A format's name starts with its channels: `Rg16f`, `Rgb10A2`, `R11fG11fB10f`. */
  trimTexel(write: Instruction): void {
    const [image, , texel] = write.operands;
    const format = image.type.image?.format ?? 'Unknown';
    const channels = format.replace(/Snorm$/, '').match(/[rgba]/gi)?.length ?? texel.type.lanes;
    if (channels >= texel.type.lanes || !isTransparent(write)) return;
    write.setOperand(2, this.rewriter.buildBefore(write, this.subset(texel, lanesIn((1 << channels) - 1))));
    this.rewriter.module.editor.eraseIfUnused(texel);
    this.rewriter.progress = true;
  }

  run(func: Func, mayGrow: boolean): boolean {
    this.masks = demandedLanes(func, this.constants);
    const partlyRead = [...this.masks.keys()];
    if (this.rewriter.module.debug !== undefined) this.intact = new Set(partlyRead);
    for (const value of partlyRead) if (isGather(value) && !value.isRemoved) this.dropUnreadLanes(value);
    // Last first, so that narrowed users no longer ask for the wide value.
    for (const value of partlyRead.reverse()) {
      const mask = this.masks.get(value);
      if (!mask || isGather(value) || !value.hasUses()) continue;
      const web = this.takeWeb(value, mask);
      if (mayGrow || this.growth(web, lanesIn(mask)) <= 0) this.narrow(web, lanesIn(mask));
    }
    return this.rewriter.progress;
  }

  /** A gather need not keep an operand alive for lanes that nothing reads. */
  private dropUnreadLanes(inst: Instruction): void {
    const mask = this.masks.get(inst) as number;
    const unread = scalarLane(this.constants.undef(inst.type.scalar));
    const lanes = immediateLanes(inst, this.constants).map((lane, index) => (mask & (1 << index) ? lane : unread));
    const plan = gather(lanes, this.constants);
    const used = freshMark();
    const cost = markPlan(plan, used);
    const freesOperand = inst.operands.some((operand) => operand.mark !== used && !operand.op.isConstant);
    if (cost > 1 || (cost === 1 && !freesOperand)) return;
    this.spoil([inst]);
    this.rewriter.replace(inst, plan);
  }

  /** Their unread lanes are about to change, and with them those of their users. */
  private spoil(values: Value[]): void {
    for (const value of values) {
      if (!this.intact.delete(value)) continue;
      this.rewriter.module.editor.disown(value);
      for (let use = value.firstUse; use !== undefined; use = use.next) values.push(consumerOf(use));
    }
  }

  /** The members leave `masks`, so that each web is judged once. */
  private takeWeb(start: Value, mask: number): Set<Value> {
    const web = new Set([start]);
    const include = (value: Value): void => {
      if (this.masks.get(value) === mask && !isGather(value) && value.hasUses()) web.add(value);
    };
    for (const member of web) {
      this.masks.delete(member);
      for (const slot of feedsOf(member)) include(valueIn(slot));
      for (let use = member.firstUse; use !== undefined; use = use.next) include(consumerOf(use));
    }
    return web;
  }

  /** How many instructions narrowing would add, once `copy-prop` has run. */
  private growth(web: ReadonlySet<Value>, kept: readonly number[]): number {
    const gathers = new Set<Instruction>();
    let growth = 0;
    for (const member of web) {
      let staysWide = false;
      for (let use = member.firstUse; use !== undefined; use = use.next) {
        if (web.has(consumerOf(use))) continue;
        if (isGather(use.user)) gathers.add(use.user);
        else if (use.user.op !== Op.Extract) staysWide = true;
        else if (kept.length === 1) growth--;
      }
      if (staysWide) growth++;
    }
    // Only the type of a narrowed member matters here, and that it is not another.
    const narrowed = new Map([...web].map((member) => [member, new Draft(Op.Param, narrowType(member, kept), [])]));
    const costOf = (lanes: readonly PlannedLane[]): number => {
      const moved = lanes.map((lane) => {
        const source = narrowed.get(lane.source as Value);
        return source === undefined ? lane : this.laneOfNarrowed(source, kept, lane.index);
      });
      const mark = freshMark();
      for (const { source } of moved) source.mark = mark;
      return markPlan(gather(moved, this.constants), mark);
    };
    const inputs = inputsOfWeb(web);
    for (const [input, slots] of inputs) {
      const lanes = immediateLanes(input, this.constants);
      const cost = costOf(kept.map((index) => lanes[index]));
      growth += Math.min(cost, 2);
      if (cost > 1 || !isGather(input) || hasMoreUsesThan(input, slots.length)) continue;
      growth--;
      gathers.delete(input);
    }
    for (const user of gathers) growth += Math.min(costOf(immediateLanes(user, this.constants)), 3) - 1;
    // A widened value that several gathers share may stay. Then `vectorize` would undo a narrowing that gained nothing.
    return growth === 0 && gathers.size > web.size && [...inputs.keys()].some(isPadded) ? 1 : growth;
  }

  private narrow(web: ReadonlySet<Value>, kept: readonly number[]): void {
    const inputs = inputsOfWeb(web);
    this.spoil([...web]);
    for (const member of web) {
      const outside = usesOf(member).filter((use) => !web.has(consumerOf(use)));
      const all = lanesIn(allLanes(member.type));
      member.type = narrowType(member, kept);
      if (member.op === Op.FScale && kept.length === 1) (member as Instruction).setOp(Op.FMul);
      const lanes = all.map((index) => this.laneOfNarrowed(member, kept, index));
      this.rewriter.redirect(outside, member, () => gather(lanes, this.constants));
    }
    for (const [input, slots] of inputs) this.rewriter.redirect(slots, input, () => this.subset(input, kept));
    this.rewriter.progress = true;
  }

  private subset(vector: Value, kept: readonly number[]): Plan {
    const lanes = kept.map((index) => laneOf(vector, index, this.constants));
    return gather(lanes, this.constants);
  }

  private laneOfNarrowed(narrow: Plan, kept: readonly number[], index: number): PlannedLane {
    const position = kept.indexOf(index);
    if (position < 0) return scalarLane(this.constants.undef(narrow.type.scalar));
    return kept.length === 1 ? scalarLane(narrow) : vectorLane(narrow, position);
  }
}

function isPadded(input: Value): boolean {
  return input.op === Op.Construct && (input as Instruction).operands.some(({ op }) => op === Op.Undef);
}

function narrowType({ type }: Value, kept: readonly number[]): Type {
  return vectorOf(type.scalar, kept.length);
}

function inputsOfWeb(web: ReadonlySet<Value>): Map<Value, Slot[]> {
  return byValue([...web].flatMap(feedsOf).filter((slot) => !web.has(valueIn(slot))));
}

function hasMoreUsesThan(value: Value, count: number): boolean {
  let use = value.firstUse;
  for (let skipped = 0; skipped < count; skipped++) use = use?.next;
  return use !== undefined;
}
