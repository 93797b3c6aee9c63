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
import { walkChanged } from '../../ir/changes.ts';
import { type ConstantPool, constantIndex, isConstant } from '../../ir/constants.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { freshMark, type Value } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';
import { aggregatePlans, planPart, tracePart } from './composites/aggregates.ts';
import { gather } from './composites/gather.ts';
import {
  areSameLanes,
  isGather,
  isTransparent,
  type Lane,
  LaneTracer,
  laneBehind,
  laneOf,
} from './composites/lanes.ts';
import { Draft, hasOneUser, markPlan, type Plan, Rewriter } from './draft.ts';

export const copyProp = functionPass(
  {
    name: 'copy-prop',
    summary:
      'Looks through extracts, inserts, constructs and shuffles, and builds each composite in its cheapest form.',
  },
  (func, { module, since }) => new CopyPropagation(module).run(func, since),
);

/** How many gathers one rewrite tries to absorb along each lane. */
const MAX_ABSORBED = 6;

class CopyPropagation {
  private readonly constants: ConstantPool;
  private readonly rewriter: Rewriter;
  private readonly tracer: LaneTracer;
  /** What is looked at again once the use counts have settled. */
  private readonly gathers: Instruction[] = [];
  private readonly extractedVectors: Instruction[] = [];

  constructor(module: Module) {
    this.constants = module.constants;
    this.rewriter = new Rewriter(module);
    this.tracer = new LaneTracer(module.constants);
  }

  run(func: Func, since: number | undefined): boolean {
    walkChanged(func.body, since, (inst) => this.visit(inst));
    for (const inst of this.gathers) if (!inst.isRemoved) this.absorbOperands(inst);
    for (const vector of this.extractedVectors) if (!vector.isRemoved) this.extractLanesDirectly(vector);
    return this.rewriter.progress;
  }

  private visit(inst: Instruction): void {
    if (!isTransparent(inst)) return;
    const { op } = inst;
    if (op === Op.Extract) this.forwardExtract(inst);
    else if (op === Op.ExtractDynamic || op === Op.InsertDynamic) this.fixIndex(inst);
    else if (isGather(inst)) this.regather(inst);
    else if (inst.type.kind !== 'vector' && (op === Op.Construct || op === Op.Insert || op === Op.CopyLogical)) {
      this.rewriter.improve(inst, aggregatePlans(inst, this.rewriter.module));
    }
  }

  private fixIndex(inst: Instruction): void {
    const { operands } = inst;
    const index = constantIndex(operands[operands.length - 1]);
    if (index === undefined || index >= operands[0].type.lanes) return;
    const op = inst.op === Op.ExtractDynamic ? Op.Extract : Op.Insert;
    this.visit(this.rewriter.replace(inst, new Draft(op, inst.type, operands.slice(0, -1), [index])) as Instruction);
  }

  private forwardExtract(inst: Instruction): void {
    const part = tracePart({ whole: inst.operands[0], path: inst.literals }, this.constants);
    let plan: Plan | undefined;
    if (part.whole.type.kind === 'vector' && part.path.length === 1) {
      const lane = this.tracer.trace(laneOf(part.whole, part.path[0], this.constants));
      if (lane.source !== inst.operands[0]) plan = gather([lane], this.constants);
    } else if (part.whole !== inst.operands[0]) plan = planPart(part);
    const result = plan === undefined ? inst : this.rewriter.replace(inst, plan);
    if (result.op === Op.Extract && result.type.kind === 'vector') this.extractedVectors.push(result as Instruction);
  }

  private regather(inst: Instruction): void {
    if (isPlain(inst)) return;
    const plan = gather(this.tracer.lanesOf(inst), this.constants);
    const result = isShortcut(inst, plan) ? this.rewriter.replace(inst, plan) : inst;
    if (isGather(result)) this.gathers.push(result);
  }

  /** Tries plans of several instructions, which pay only if more than that die with the gather. */
  private absorbOperands(inst: Instruction): void {
    if (!inst.operands.some(isAbsorbable)) return;
    const absorbable = inst.operands.filter((operand) => isGather(operand) && hasOneUser(operand));
    const choices = [this.tracer.lanesOf(inst), this.lanesThrough(inst, absorbable)];
    if (absorbable.length > 1) for (const operand of absorbable) choices.push(this.lanesThrough(inst, [operand]));
    const plans = choices
      .filter((lanes, index) => choices.findIndex((other) => areSameLanes(other, lanes)) === index)
      .map((lanes) => gather(lanes, this.constants));
    this.rewriter.improve(inst, plans);
  }

  /** The lanes of a gather, traced only through the given operands and what would die with them. */
  private lanesThrough(inst: Instruction, operands: readonly Value[]): Lane[] {
    return Array.from({ length: inst.type.lanes }, (_, index) => {
      let lane = laneBehind(inst, index, this.constants);
      if (!operands.includes(lane.source)) return lane;
      for (let steps = 0; steps < MAX_ABSORBED && isGather(lane.source) && hasOneUser(lane.source); steps++) {
        lane = laneBehind(lane.source, lane.index, this.constants);
      }
      return lane;
    });
  }

  /** A vector that is extracted only to be taken apart need not be extracted. */
  private extractLanesDirectly(vector: Instruction): void {
    for (let use = vector.firstUse; use !== undefined; use = use.next) {
      if (use.user.op !== Op.Extract || !isTransparent(use.user)) return;
    }
    if (!isTransparent(vector) || vector.region === this.rewriter.module.globals) return;
    const { operands, literals } = vector;
    for (const user of vector.users()) {
      this.rewriter.replace(user, planPart({ whole: operands[0], path: [...literals, ...user.literals] }));
    }
  }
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
  const fromFirst = literals.filter((lane) => lane < lanes).length;
  if (literals.includes(Op.UNDEFINED_LANE)) return false;
  if (operands[0] !== operands[1]) return fromFirst > 0 && fromFirst < literals.length;
  return literals.length !== lanes || literals.some((lane, index) => lane % lanes !== index);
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
