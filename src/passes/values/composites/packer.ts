/** Plans a vector whose lanes are computed one by one, as vector ops on vectors of their operands. */

import type { ConstantPool } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import { Feature } from '../../../ir/features.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect, type OpInfo } from '../../../ir/ops/op.ts';
import { matrixOf, vectorOf } from '../../../ir/types.ts';
import { ARITHMETIC_FLAGS, Flag, freshMark, stricterFlags, type Value } from '../../../ir/value.ts';
import { gather } from '../../../simplify/composites/gather.ts';
import {
  areSameLanes,
  isGather,
  isLanewise,
  isSameLane,
  isUndefined,
  type Lane,
  laneBehind,
  laneOf,
  scalarLane,
  vectorLane,
} from '../../../simplify/composites/lanes.ts';
import { Draft, type Plan, type Rewriter } from '../../../simplify/draft.ts';

/** Bounds on the instructions that one plan replaces, and on the groups of lanes that it considers. */
const MAX_CONE = 96;
const MAX_GROUPS = 128;

/** `root` and what serves it alone, in its region. Rebuilding only that does no work twice, and moves none into a loop. */
export function coneOf(root: Instruction, rewriter: Rewriter): Instruction[] {
  return rewriter.dyingWith([root], freshMark(), MAX_CONE).filter((inst) => inst.region === root.region);
}

/** It rebuilds only instructions of the cone. The cost of a plan is its drafts and what it leaves of the cone. */
export class Packer {
  private readonly constants: ConstantPool;
  private readonly hasScalarSelect: boolean;
  private readonly mayRegroupSums: boolean;
  private readonly cone: ReadonlySet<Plan>;
  private readonly packed: { lanes: readonly Lane[]; plan: Plan }[] = [];
  private groups = 0;

  constructor(cone: readonly Instruction[], module: Module, mayRegroupSums: boolean) {
    this.constants = module.constants;
    this.hasScalarSelect = module.mayUse(Feature.ScalarSelects);
    this.mayRegroupSums = mayRegroupSums;
    this.cone = new Set(cone);
  }

  /** One op for like lanes, whatever it costs. */
  computeAll(lanes: readonly Lane[]): Plan {
    return this.compute(lanes, lanes);
  }

  pack(wanted: readonly Lane[]): Plan {
    const lanes = wanted.map(this.trace, this);
    const { packed } = this;
    for (let i = 0; i < packed.length; i++) if (areSameLanes(packed[i].lanes, lanes)) return packed[i].plan;
    const gathered = gather(lanes, this.constants);
    const computed = this.groups++ < MAX_GROUPS ? this.computeSome(lanes) : undefined;
    const plan = computed !== undefined && this.costsLess(computed, gathered) ? computed : gathered;
    packed.push({ lanes, plan });
    return plan;
  }

  private trace(start: Lane): Lane {
    let lane = start;
    while (isGather(lane.source) && this.cone.has(lane.source)) {
      lane = laneBehind(lane.source, lane.index, this.constants);
    }
    return lane;
  }

  private costsLess(a: Plan, b: Plan): boolean {
    return this.costOf(a, freshMark()) < this.costOf(b, freshMark());
  }

  private costOf(plan: Plan, counted: number): number {
    if (plan.mark === counted || !(plan instanceof Draft || this.cone.has(plan))) return 0;
    plan.mark = counted;
    let cost = 1;
    const { operands } = plan as Draft | Instruction;
    for (let i = 0; i < operands.length; i++) cost += this.costOf(operands[i], counted);
    return cost;
  }

  /** Computes the largest group of like lanes at once, and gathers it with the others. */
  private computeSome(lanes: readonly Lane[]): Plan | undefined {
    const group = this.largestGroup(lanes);
    if (group.length === 0 || (group.length === 1 && producerOf(group[0]).type.lanes === 1)) return undefined;
    return group === lanes && group[0].source.op !== Op.Dot ? this.computeAll(group) : this.computeAmong(lanes, group);
  }

  private computeAmong(lanes: readonly Lane[], group: readonly Lane[]): Plan | undefined {
    const { op } = producerOf(group[0]);
    const defined = lanes.length - lanes.filter(isUndefined).length;
    if (op === Op.Dot && sharedOperand(group.map(producerOf)) === undefined) return undefined;
    const mayPad = op !== Op.Dot && !op.expensive && !op.has(Effect.MayFault);
    if (group.length === lanes.length || (group.length === defined && mayPad)) return this.compute(lanes, group);
    const plan = this.computeAll(group);
    const sources = lanes.map((lane) => {
      const index = group.findIndex((member) => isSameLane(member, lane));
      return index < 0 ? lane : group.length === 1 ? scalarLane(plan) : vectorLane(plan, index);
    });
    return gather(sources, this.constants);
  }

  private largestGroup(lanes: readonly Lane[]): readonly Lane[] {
    let candidates = 0;
    for (let i = 0; i < lanes.length; i++)
      if (this.isComputable(lanes[i]) && isFirstMention(lanes, i)) candidates |= 1 << i;
    let largest = 0;
    for (let leader = 0; candidates >> leader !== 0; leader++) {
      const group = candidates & (1 << leader) ? alikeAmong(lanes, candidates, lanes[leader]) : 0;
      if (sizeOf(group) > sizeOf(largest)) largest = group;
    }
    return sizeOf(largest) === lanes.length ? lanes : largest === 0 ? NONE : chosen(lanes, largest);
  }

  private isComputable({ source, path }: Lane): boolean {
    if (path.length > 0 || !this.cone.has(source)) return false;
    if (source.op === Op.Dot) return this.mayRegroupSums && !source.has(Flag.Exact | Flag.Pinned);
    return isLanewise(source) && !source.op.has(Effect.Convergent);
  }

  /** Each of `lanes` is a member of `group`, or undefined. */
  private compute(lanes: readonly Lane[], group: readonly Lane[]): Plan {
    const leader = producerOf(group[0]);
    const op = laneOp(leader);
    const type = vectorOf(leader.type.scalar, lanes.length);
    const flags = group.reduce((merged, lane) => stricterFlags(merged, lane.source.flags), leader.flags);
    if (op === Op.Dot)
      return new Draft(Op.VecMat, type, vectorAndMatrix(group.map(producerOf))).withFlags(flags).from(leader);

    const model = this.operandLanes(group[0]);
    const rows = lanes.map((lane) =>
      isUndefined(lane) ? undefined : lane === group[0] ? model : aligned(op, this.operandLanes(lane), model),
    );
    const columns = model.map((_, index) =>
      rows.map((row) => row?.[index] ?? scalarLane(this.constants.undef(leader.operands[index].type.scalar))),
    );
    const scalar = lanes.length === 1 ? -1 : this.scalarOperand(op, columns, model);
    const operands = columns.map((column, index) => this.pack(index === scalar ? [model[index]] : column));
    if (op !== Op.FMul || scalar < 0) return new Draft(op, type, operands).withFlags(flags).from(leader);
    return new Draft(Op.FScale, type, [operands[1 - scalar], operands[scalar]]).withFlags(flags).from(leader);
  }

  private operandLanes(lane: Lane): Lane[] {
    const { operands } = producerOf(lane);
    const lanes = new Array<Lane>(operands.length);
    for (let i = 0; i < lanes.length; i++) lanes[i] = this.trace(laneOf(operands[i], lane.index, this.constants));
    return lanes;
  }

  /** The operand that is the same in all lanes and may be given as a scalar, or -1. */
  private scalarOperand(op: OpInfo, columns: readonly Lane[][], model: readonly Lane[]): number {
    const isSplat = (index: number): boolean =>
      columns[index].every((lane) => isUndefined(lane) || isSameLane(lane, model[index]));
    if (op === Op.Select) return this.hasScalarSelect && isSplat(0) ? 0 : -1;
    return op === Op.FMul ? ([1, 0].find(isSplat) ?? -1) : -1;
  }
}

function isFirstMention(lanes: readonly Lane[], index: number): boolean {
  for (let i = 0; i < index; i++) if (isSameLane(lanes[i], lanes[index])) return false;
  return true;
}

/** A group of lanes is a mask of their places. */
function alikeAmong(lanes: readonly Lane[], candidates: number, leader: Lane): number {
  let group = 0;
  for (let i = 0; i < lanes.length; i++)
    if (candidates & (1 << i) && areAlike(producerOf(leader), producerOf(lanes[i]))) group |= 1 << i;
  return group;
}

const sizeOf = (group: number): number => (group === 0 ? 0 : (group & 1) + sizeOf(group >> 1));
const chosen = (lanes: readonly Lane[], group: number): Lane[] => lanes.filter((_, index) => group & (1 << index));
const producerOf = (lane: Lane): Instruction => lane.source as Instruction;
const laneOp = ({ op }: Value): OpInfo => (op === Op.FScale ? Op.FMul : op);

export function areAlike(a: Instruction, b: Instruction): boolean {
  if (laneOp(a) !== laneOp(b) || a.type.scalar !== b.type.scalar) return false;
  if ((a.flags ^ b.flags) & ARITHMETIC_FLAGS & ~Flag.KeepSpecials) return false;
  if (a.op === Op.Dot) return b.operands.includes(a.operands[0]) || b.operands.includes(a.operands[1]);
  for (let i = 0; i < a.operands.length; i++) if (a.operands[i].type.scalar !== b.operands[i].type.scalar) return false;
  return true;
}

/** Swaps the operands of a commutative op if they then look more like those of the first lane. */
function aligned(op: OpInfo, row: readonly Lane[], model: readonly Lane[]): readonly Lane[] {
  if (!op.commutative) return row;
  const straight = likeness(row[0], model[0]) + likeness(row[1], model[1]);
  const swapped = likeness(row[1], model[0]) + likeness(row[0], model[1]);
  return swapped > straight ? row.with(0, row[1]).with(1, row[0]) : row;
}

function likeness({ source: a }: Lane, { source: b }: Lane): number {
  return a === b ? 2 : laneOp(a) === laneOp(b) ? 1 : 0;
}

/** The operands of the `vec_mat` that gives these dot products, which all share one vector. */
function vectorAndMatrix(dots: readonly Instruction[]): Plan[] {
  const shared = sharedOperand(dots) as Value;
  const columns = dots.map(({ operands }) => operands[operands[0] === shared ? 1 : 0]);
  return [shared, new Draft(Op.Construct, matrixOf(shared.type, columns.length), columns)];
}

function sharedOperand(dots: readonly Instruction[]): Value | undefined {
  return dots[0].operands.find((operand) => dots.every((dot) => dot.operands.includes(operand)));
}
