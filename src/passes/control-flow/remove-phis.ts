/**
 * Removes the params that have one source, themselves and undef aside, and those that repeat
 * another param of their join.
 *
 *     loop (%p = %a) { … repeat %p }     uses of %p become %a
 *
 * The source must be visible at the join. Agreement does not prove that: when one arm returns, the
 * other arm's exit agrees with itself. Structured control flow is reducible, so every redundant
 * cycle of params has a member that is redundant alone, and a worklist unravels it from there.
 */

import { mix } from '../../analysis/value-table.ts';
import type { ConstantPool } from '../../ir/constants.ts';
import { CONSTRUCTS } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { freshMark, stricterFlags, type Value } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';

export const removePhis = functionPass(
  {
    name: 'remove-phis',
    summary: 'Removes params that have one source, or that repeat another param.',
    wakesOn: CONSTRUCTS,
  },
  (func, { module, worklist }) => {
    // A set visits what is added during the iteration, a join that was deleted from it included.
    const pending = new Set<Join>();
    for (const construct of worklist.constructsIn(func.body)) collectJoins(construct, pending);
    let progress = false;
    for (const join of pending) {
      pending.delete(join);
      if (simplifyJoin(join, pending, module.constants)) progress = true;
    }
    return progress;
  },
);

function collectJoins({ regions, target }: Instruction, joins: Set<Join>): void {
  for (const { join } of regions) if (join !== undefined && join.params.length > 0) joins.add(join);
  if (target.params.length > 0) joins.add(target);
}

function simplifyJoin(join: Join, pending: Set<Join>, constants: ConstantPool): boolean {
  const replaced = freshMark();
  const byHash = join.params.length > 1 ? new Map<number, Param>() : undefined;
  let progress = false;
  for (const param of join.params) {
    const value = onlySource(param, constants) ?? (byHash && earlierTwin(param, byHash));
    if (value === undefined) continue;
    for (let use = param.firstUse; use !== undefined; use = use.next) {
      if (use.user.op.isJump) pending.add(use.user.target);
    }
    param.replaceUsesWith(value);
    param.mark = replaced;
    progress = true;
  }
  return progress && join.removeParams((param) => param.mark === replaced);
}

function onlySource(param: Param, constants: ConstantPool): Value | undefined {
  let source: Value | undefined;
  for (const jump of param.join.jumps) {
    const value = jump.operands[param.index];
    if (value === source || value === param || value.op === Op.Undef) continue;
    if (source !== undefined) return undefined;
    source = value;
  }
  if (source === undefined) return constants.undef(param.type);
  return isVisibleAt(param.join, source) ? source : undefined;
}

function isVisibleAt(join: Join, value: Value): boolean {
  const construct = join.owner as Instruction;
  const isContinuing = construct.op === Op.Loop && join.region === construct.regions[1];
  if (isContinuing && isParam(value) && value.join.region === construct.regions[0]) return true;
  return !construct.encloses(value);
}

function earlierTwin(param: Param, byHash: Map<number, Param>): Param | undefined {
  const { jumps } = param.join;
  let hash = 0;
  for (const jump of jumps) hash = mix(hash, jump.operands[param.index].id);
  // Colliding params take the next free key, so the result does not depend on the ids.
  for (let twin = byHash.get(hash); twin !== undefined; twin = byHash.get(++hash)) {
    const { index } = twin;
    if (!jumps.every((jump) => jump.operands[index] === jump.operands[param.index])) continue;
    twin.flags = stricterFlags(twin.flags, param.flags);
    return twin;
  }
  byHash.set(hash, param);
  return undefined;
}
