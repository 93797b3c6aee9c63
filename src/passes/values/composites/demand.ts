/** Which lanes of each vector can reach an effect. */

import type { ConstantPool } from '../../../ir/constants.ts';
import { groupBy } from '../../../ir/groups.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { isParam } from '../../../ir/join.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect } from '../../../ir/ops/op.ts';
import { allLanes } from '../../../ir/pointers.ts';
import { Numbering, type Use, type Value } from '../../../ir/value.ts';
import { joinsOf, walk } from '../../../ir/walk.ts';
import {
  isGather,
  isLanewise,
  isTransparent,
  laneBehind,
  MAX_LANES,
  WHOLE,
} from '../../../simplify/composites/lanes.ts';
import type { Slot } from '../../../simplify/draft.ts';

export function lanesIn(mask: number): number[] {
  const lanes: number[] = [];
  for (let lane = 0; mask >> lane !== 0; lane++) if (mask & (1 << lane)) lanes.push(lane);
  return lanes;
}

/** Whether a value is a vector that could as well be computed with fewer lanes. */
function isShrinkable(value: Value): boolean {
  if (value.type.kind !== 'vector' || value.type.lanes > MAX_LANES) return false;
  if (isParam(value)) return value.join.owner !== undefined && isTransparent(value);
  // A division needs a sound divisor even in a lane that nothing reads.
  return isLanewise(value) && !value.op.has(Effect.MayFault);
}

/** The operands whose lanes become those of a param or of a lanewise op. */
export function feedsOf(value: Value): Slot[] {
  if (isParam(value)) return value.join.jumps.map((user) => ({ user, index: value.index }));
  const user = value as Instruction;
  return [...user.operands.keys()].map((index) => ({ user, index })).filter((slot) => valueIn(slot).type.lanes > 1);
}

export function valueIn({ user, index }: Slot): Value {
  return user.operands[index];
}

/** The slots by the value that they hold. Going by these spares a look at all the uses of a popular value. */
export function byValue(slots: readonly Slot[]): Map<Value, Slot[]> {
  return groupBy(slots, valueIn);
}

/** The value that a use feeds: for a jump's operand a param, else the user. */
export function consumerOf({ user, index }: Use): Value {
  return user.op.isJump ? user.target.params[index] : user;
}

/**
 * A mask for each gather and each shrinkable value that has an unread lane, in program order. It starts from
 * nothing and grows, so a lane that only feeds itself round a loop is not demanded. The loads and extracts of
 * vectors that `isWatched` picks always get a mask.
 */
export function demandedLanes(
  func: Func,
  constants: ConstantPool,
  isWatched?: (inst: Instruction) => boolean,
): Map<Value, number> {
  const values: Value[] = [];
  walk(func.body, (inst) => {
    if (isGather(inst) || isShrinkable(inst) || isWatched?.(inst)) values.push(inst);
    if (!inst.op.isConstruct) return;
    for (const join of joinsOf(inst)) for (const param of join.params) if (isShrinkable(param)) values.push(param);
  });
  const numbering = new Numbering();
  for (const value of values) numbering.add(value);
  const masks = new Uint16Array(values.length);

  const grown: Value[] = [];
  const demand = (value: Value, lanes: number): void => {
    const at = numbering.of(value);
    if (at < 0 || value.type.lanes === 1 || (masks[at] | lanes) === masks[at]) return;
    masks[at] |= lanes;
    grown.push(value);
  };
  for (const value of values) {
    for (let use = value.firstUse; use !== undefined; use = use.next) {
      if (numbering.of(consumerOf(use)) < 0) demand(value, lanesRead(use.user, value));
    }
  }
  for (let value = grown.pop(); value !== undefined; value = grown.pop()) {
    const mask = masks[numbering.of(value)];
    if (isParam(value)) for (const { operands } of value.join.jumps) demand(operands[value.index], mask);
    else if (!isGather(value)) for (const operand of (value as Instruction).operands) demand(operand, mask);
    else {
      for (let index = 0; mask >> index !== 0; index++) {
        const lane = mask & (1 << index) ? laneBehind(value, index, constants) : undefined;
        if (lane !== undefined && lane.index !== WHOLE) demand(lane.source, 1 << lane.index);
      }
    }
  }
  const demanded = new Map<Value, number>();
  for (const value of values) {
    const mask = masks[numbering.of(value)];
    if (mask !== allLanes(value.type) || isWatched?.(value as Instruction)) demanded.set(value, mask);
  }
  return demanded;
}

function lanesRead(user: Instruction, vector: Value): number {
  if (user.op === Op.Extract) return 1 << user.literals[0];
  return user.op === Op.Store ? (user.literals[0] ?? allLanes(vector.type)) : allLanes(vector.type);
}
