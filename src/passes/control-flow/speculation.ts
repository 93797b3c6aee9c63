/** What it costs to run, on every path, code that ran on one. */
import { isSafeAddress, isSpeculatable, mayBeUnbound } from '../../analysis/effects.ts';
import { asUnsigned, INTEGER_RANGES } from '../../analysis/integer-range.ts';
import { ValueAnalysis } from '../../analysis/value-analysis.ts';
import { isMove, isOnlySummed, workOf } from '../../analysis/work.ts';
import { constantIndex } from '../../ir/constants.ts';
import { Feature } from '../../ir/features.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isReadOnly } from '../../ir/pointers.ts';
import { holdsOpaqueType, isMergeable, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';

export type SpeculationLimits = {
  /** The most operations that may run needlessly. Moves are free. */
  readonly limit: number;
  /** Admit loads at a run-time index that is known to be in range. */
  readonly indirectLoads: boolean;
  /** Admit divisions and transcendental functions. */
  readonly expensiveAlu: boolean;
  /** How many operations one of those, or one on matrices, counts as. */
  readonly expensiveCost: number;
  /** Count each lane as an operation, as a GPU will. */
  readonly perLane: boolean;
  /** Judge as a driver does: signs and fused products are free, and early exits and loads of variables stay. */
  readonly asDriver: boolean;
};

export const DEFAULT_LIMITS: SpeculationLimits = {
  limit: 8,
  indirectLoads: false,
  expensiveAlu: false,
  expensiveCost: 1,
  perLane: false,
  asDriver: false,
};

export class Speculation {
  readonly limits: SpeculationLimits;
  private readonly ranges = new ValueAnalysis(INTEGER_RANGES);

  constructor(limits: SpeculationLimits) {
    this.limits = limits;
  }

  /** Whether the code from both places to the ends of their regions may run needlessly. */
  admitsBoth(first: Instruction | undefined, second: Instruction | undefined): boolean {
    return this.cost(first, undefined) + this.cost(second, undefined) <= this.limits.limit;
  }

  admitsRange(from: Instruction | undefined, until: Instruction): boolean {
    return this.cost(from, until) <= this.limits.limit;
  }

  /** Infinite if the code is unsafe or over the limit. */
  private cost(from: Instruction | undefined, until: Instruction | undefined): number {
    let cost = 0;
    for (let inst = from; inst !== undefined && inst !== until && !inst.op.isTerminator; inst = inst.next) {
      cost += this.costOf(inst);
      if (cost > this.limits.limit) return Infinity;
      if (this.limits.asDriver && readsMemory(inst)) return Infinity;
      if (inst.op.expensive && !this.limits.expensiveAlu) return Infinity;
      if (!isSpeculatable(inst) && !this.isSafeAccess(inst)) return Infinity;
    }
    return cost;
  }

  private costOf(inst: Instruction): number {
    const { perLane, asDriver, expensiveCost } = this.limits;
    if (perLane) return workOf(inst, expensiveCost);
    if (asDriver && isFreeToDriver(inst)) return 0;
    return isMove(inst) ? 0 : inst.op.expensive || isOnMatrices(inst) ? expensiveCost : 1;
  }

  /** Speculated code writes nothing, so a load of the invocation's own memory finds the same value a little earlier. */
  private isSafeAccess(inst: Instruction): boolean {
    if ((inst.op !== Op.Load && inst.op !== Op.Access) || inst.has(Flag.Volatile | Flag.Pinned)) return false;
    const pointer = inst.op === Op.Load ? inst.operands[0] : inst;
    if (pointer.type.mode !== 'function' && pointer.type.mode !== 'private' && !isReadOnly(pointer)) return false;
    if (inst.op === Op.Load && mayBeUnbound(pointer)) return false;
    return isSafeAddress(pointer, this.limits.indirectLoads ? (index) => this.highestIndex(index) : constantIndex);
  }

  private highestIndex(index: Value): number {
    return constantIndex(index) ?? asUnsigned(this.ranges.of(index), index.type.width).high;
  }
}

/** A driver takes only inputs and descriptors out of a branch, until it has lowered the rest. */
function readsMemory({ op, type, operands }: Instruction): boolean {
  return op === Op.Load && operands[0].type.mode !== 'in' && !type.isHandle;
}

function isFreeToDriver(inst: Instruction): boolean {
  const { op } = inst;
  if (op === Op.FMul) return isOnlySummed(inst);
  return op.evaluator === undefined || op === Op.FNeg || op === Op.FAbs || op === Op.INeg;
}

function isOnMatrices({ type, operands }: Instruction): boolean {
  return type.kind === 'matrix' || operands.some((operand) => operand.type.kind === 'matrix');
}

export function isSelectable(type: Type, module: Module): boolean {
  if (holdsOpaqueType(type)) return false;
  return (
    type.isScalarOrVector || (isMergeable(type) && (type.kind === 'pointer' || module.mayUse(Feature.CompositeSelects)))
  );
}
