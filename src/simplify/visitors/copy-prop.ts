/**
 * Looks through the instructions that only move data, and builds each composite in its cheapest form.
 *
 *     %v = construct %a, %b
 *     %y = extract<1> %v                 uses of %y become %b
 *
 *     %x = extract<0> %p
 *     %z = extract<2> %q
 *     %w = construct %x, %z              %w = shuffle<0, 6> %p, %q
 *
 * No rewrite adds to the count of instructions. One that keeps the count must reach past an
 * operand, which frees that operand once all its users have done so.
 */

import { type ConstantPool, constantIndex, isConstant } from '../../ir/constants.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { opFlags } from '../../ir/ops/op.ts';
import { freshMark, type Value } from '../../ir/value.ts';
import { aggregatePlans, planPart, tracePart } from '../composites/aggregates.ts';
import { gather } from '../composites/gather.ts';
import {
  areSameLanes,
  immediateLanes,
  isGather,
  isTransparent,
  type Lane,
  laneBehind,
  laneOf,
  tracedLanes,
  traceLane,
} from '../composites/lanes.ts';
import { Draft, hasOneUser, markPlan, type Plan, Rewriter } from '../draft.ts';
import type { Visitor } from '../engine.ts';

export const copyPropagation: Visitor = {
  ops: opFlags([Op.Extract, Op.Insert, Op.Construct, Op.Shuffle, Op.ExtractDynamic, Op.InsertDynamic, Op.CopyLogical]),
  reach: 2,
  start({ module }) {
    const propagation = new CopyPropagation(module);
    return (inst) => propagation.visit(inst);
  },
};

/** How many gathers one rewrite tries to absorb along each lane. */
const MAX_ABSORBED = 6;

class CopyPropagation {
  private readonly constants: ConstantPool;
  private readonly rewriter: Rewriter;

  constructor(module: Module) {
    this.constants = module.constants;
    this.rewriter = new Rewriter(module);
  }

  visit(inst: Instruction): Value | undefined {
    if (!isTransparent(inst)) return undefined;
    const plan = this.planFor(inst);
    if (plan !== undefined) return this.rewriter.buildFor(inst, plan);
    return inst.op === Op.Extract && inst.type.kind === 'vector' && this.extractLanesDirectly(inst) ? inst : undefined;
  }

  private planFor(inst: Instruction): Plan | undefined {
    const { op } = inst;
    if (op === Op.Extract) return this.forwardExtract(inst);
    if (op === Op.ExtractDynamic || op === Op.InsertDynamic) return withFixedIndex(inst);
    if (isGather(inst)) return this.regather(inst);
    return inst.type.kind === 'vector'
      ? undefined
      : this.rewriter.best(inst, aggregatePlans(inst, this.rewriter.module));
  }

  private forwardExtract({ operands: [whole], literals }: Instruction): Plan | undefined {
    if (!whole.op.isConstant && !copyPropagation.ops[whole.op.code]) return undefined;
    const part = tracePart({ whole, path: literals }, this.constants);
    if (part.whole.type.kind !== 'vector' || part.path.length !== 1)
      return part.whole === whole ? undefined : planPart(part);
    const lane = traceLane(laneOf(part.whole, part.path[0], this.constants), this.constants);
    return lane.source === whole ? undefined : gather([lane], this.constants);
  }

  private regather(inst: Instruction): Plan | undefined {
    if (isPlain(inst)) return undefined;
    const lanes = tracedLanes(inst, this.constants);
    const plan = gather(lanes, this.constants);
    if (isShortcut(inst, plan)) return plan;
    return inst.operands.some(isAbsorbable) ? this.absorbOperands(inst, lanes, plan) : undefined;
  }

  /** Tries plans of several instructions, which pay only if more than that die with the gather. */
  private absorbOperands(inst: Instruction, traced: readonly Lane[], tracedPlan: Plan): Plan | undefined {
    const absorbable = inst.operands.filter((operand) => isGather(operand) && hasOneUser(operand));
    const choices = [traced, this.lanesThrough(inst, absorbable)];
    if (absorbable.length > 1) for (const operand of absorbable) choices.push(this.lanesThrough(inst, [operand]));
    const plans = choices
      .filter((lanes, index) => choices.findIndex((other) => areSameLanes(other, lanes)) === index)
      .map((lanes) => (lanes === traced ? tracedPlan : gather(lanes, this.constants)));
    return this.rewriter.best(inst, plans);
  }

  /** The lanes of a gather, traced only through the given operands and what would die with them. */
  private lanesThrough(inst: Instruction, operands: readonly Value[]): Lane[] {
    return immediateLanes(inst, this.constants).map((start) => {
      let lane = start;
      if (!operands.includes(lane.source)) return lane;
      for (let steps = 0; steps < MAX_ABSORBED && isGather(lane.source) && hasOneUser(lane.source); steps++) {
        lane = laneBehind(lane.source, lane.index, this.constants);
      }
      return lane;
    });
  }

  /** A vector that is extracted only to be taken apart need not be extracted. */
  private extractLanesDirectly(vector: Instruction): boolean {
    for (let use = vector.firstUse; use !== undefined; use = use.next) {
      if (use.user.op !== Op.Extract || !isTransparent(use.user)) return false;
    }
    const { operands, literals } = vector;
    const users = vector.users();
    for (const user of users) {
      this.rewriter.replace(user, planPart({ whole: operands[0], path: [...literals, ...user.literals] }));
    }
    return users.length > 0;
  }
}

function withFixedIndex({ op, type, operands }: Instruction): Plan | undefined {
  const index = constantIndex(operands[operands.length - 1]);
  if (index === undefined || index >= operands[0].type.lanes) return undefined;
  return new Draft(op === Op.ExtractDynamic ? Op.Extract : Op.Insert, type, operands.slice(0, -1), [index]);
}

function isAbsorbable(value: Value): boolean {
  return isMove(value) && hasOneUser(value);
}

function isMove(value: Value): boolean {
  return value.op === Op.Extract ? value.type.isScalar : isGather(value);
}

/** The usual gather, which needs all its operands and can see past none. It is spared the planning. */
function isPlain({ op, operands, literals }: Instruction): boolean {
  if (operands.some(isMove) || operands.every(isConstant)) return false;
  if (op === Op.Construct) return operands.length > 1;
  if (operands.some(isConstant)) return op === Op.Insert && !isConstant(operands[0]) && operands[1].op !== Op.Undef;
  if (op === Op.Insert) return true;
  const { lanes } = operands[0].type;
  let fromFirst = 0;
  let isInPlace = literals.length === lanes;
  for (let i = 0; i < literals.length; i++) {
    if (literals[i] === Op.UNDEFINED_LANE) return false;
    if (literals[i] < lanes) fromFirst++;
    if (literals[i] % lanes !== i) isInPlace = false;
  }
  return operands[0] === operands[1] ? !isInPlace : fromFirst > 0 && fromFirst < literals.length;
}

/** Whether a plan is no longer than the gather, and does without one of its operands. */
function isShortcut(inst: Instruction, plan: Plan): boolean {
  const used = freshMark();
  const cost = markPlan(plan, used);
  if (cost !== 1) return cost === 0;
  // A splat of a scalar that stays anyway is left for the rules that take the scalar itself.
  const scalar = producedBy(inst.operands[0], Op.Extract);
  if (scalar !== undefined && !hasOneUser(scalar) && inst.operands.every((operand) => operand === scalar)) {
    if (inst.op === Op.Construct) return false;
  }
  return inst.operands.some(
    (operand) => operand.mark !== used && operand.op !== Op.Constant && !isUndefScalar(operand),
  );
}

function isUndefScalar({ op, type }: Value): boolean {
  return op === Op.Undef && type.isScalar;
}
