/** What it costs to run, on every path, code that ran on one. */
import { isSafeAddress, isSpeculatable } from '../../analysis/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { type Module, SPIRV_1_4 } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { holdsOpaqueType, isMergeable, type Type } from '../../ir/types.ts';
import { Flag } from '../../ir/value.ts';

export type SpeculationLimits = {
  /** The most operations that may run needlessly. Moves are free. */
  readonly limit: number;
  /** Admit loads at a run-time index that is known to be in range. */
  readonly indirectLoads: boolean;
  /** Admit divisions and transcendental functions. */
  readonly expensiveAlu: boolean;
};

export const DEFAULT_LIMITS: SpeculationLimits = { limit: 8, indirectLoads: false, expensiveAlu: false };

const MOVES: ReadonlySet<OpInfo> = new Set([Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Bitcast, Op.Access]);

/** Of `from` and what follows it, up to `until` or the terminator. Infinite if that is unsafe or over the limit. */
export function speculationCost(from: Instruction | undefined, limits: SpeculationLimits, until?: Instruction): number {
  let cost = 0;
  for (let inst = from; inst !== undefined && inst !== until && !inst.op.isTerminator; inst = inst.next) {
    if (!MOVES.has(inst.op) && ++cost > limits.limit) return Infinity;
    if (inst.op.expensive && !limits.expensiveAlu) return Infinity;
    if (!isSpeculatable(inst) && !isLocalLoad(inst)) return Infinity;
  }
  return cost;
}

/** Speculated code writes nothing, so such a load finds the same value a little earlier. */
function isLocalLoad(inst: Instruction): boolean {
  if (inst.op !== Op.Load || inst.has(Flag.Volatile | Flag.Pinned)) return false;
  const [pointer] = inst.operands;
  return (pointer.type.mode === 'function' || pointer.type.mode === 'private') && isSafeAddress(pointer);
}

export function isSelectable(type: Type, module: Module): boolean {
  if (holdsOpaqueType(type)) return false;
  return type.isScalarOrVector || (isMergeable(type) && (type.kind === 'pointer' || module.version >= SPIRV_1_4));
}
