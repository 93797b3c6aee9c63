/**
 * Flattens an `if` whose arms only compute, and compute little.
 *
 *     %x = if %c { yield %a } else { yield %b }     becomes %x = select %c, %a, %b
 *
 * Both arms then always run, so nothing in them may fault, have an effect or be convergent.
 */
import { isSafeAddress, isSpeculatable } from '../../analysis/effects.ts';
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import { type Module, SPIRV_1_4 } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { isMergeable } from '../../ir/types.ts';
import { Flag } from '../../ir/value.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { choice, yields } from './edit.ts';

type Options = {
  /** The most operations that both arms may hold together. Moves are free. */
  readonly limit: number;
  /** Admit loads at a run-time index that is known to be in range. */
  readonly indirectLoads: boolean;
  /** Admit divisions and transcendental functions. */
  readonly expensiveAlu: boolean;
};

export const peepholeSelect = functionPass<Options>(
  {
    name: 'peephole-select',
    summary: 'Replaces an if whose arms only compute a little with selects.',
    defaults: { limit: 8, indirectLoads: false, expensiveAlu: false },
  },
  (func, { module }, options) => {
    let progress = false;
    for (const construct of constructsInnerFirst(func.body)) {
      if (construct.op !== Op.If || !canFlatten(construct, module, options)) continue;
      flatten(construct, new Builder(module));
      progress = true;
    }
    return progress;
  },
);

const MOVES: ReadonlySet<OpInfo> = new Set([Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Bitcast, Op.Access]);

function canFlatten(branch: Instruction, module: Module, options: Options): boolean {
  if (branch.has(Flag.DontFlatten) || branch.exits.length < 2) return false;
  const limit = branch.has(Flag.Flatten) ? Number.MAX_SAFE_INTEGER : options.limit;
  let cost = 0;
  for (const arm of branch.regions) {
    for (let inst = arm.first as Instruction; inst !== arm.last; inst = inst.next as Instruction) {
      if (!MOVES.has(inst.op) && ++cost > limit) return false;
      if (inst.op.expensive && !options.expensiveAlu && !branch.has(Flag.Flatten)) return false;
      if (!isSpeculatable(inst) && !isLocalLoad(inst)) return false;
    }
  }
  return branch.regions.every(yields) && branch.results.every((result) => isSelectable(result, module));
}

/** The arms write nothing, so such a load finds the same value before the `if`. */
function isLocalLoad(inst: Instruction): boolean {
  if (inst.op !== Op.Load || inst.has(Flag.Volatile | Flag.Pinned)) return false;
  const [pointer] = inst.operands;
  return (pointer.type.mode === 'function' || pointer.type.mode === 'private') && isSafeAddress(pointer);
}

function isSelectable(result: Param, module: Module): boolean {
  const { type } = result;
  if (result.has(Flag.Pinned)) return false;
  return type.isScalarOrVector || (isMergeable(type) && (type.kind === 'pointer' || module.version >= SPIRV_1_4));
}

function flatten(branch: Instruction, builder: Builder): void {
  const [whenTrue, whenFalse] = branch.regions.map((arm) => arm.terminator.operands);
  for (const arm of branch.regions) (branch.region as Region).insertRange(arm.first, arm.last, branch);
  builder.replacing(branch);
  for (const result of branch.results) {
    if (!result.hasUses()) continue;
    builder.flags = result.flags;
    const value = choice(builder, branch.operands[0], whenTrue[result.index], whenFalse[result.index]);
    if (value === branch.previous) value.name ??= result.name;
    result.replaceUsesWith(value);
  }
  branch.remove();
}
