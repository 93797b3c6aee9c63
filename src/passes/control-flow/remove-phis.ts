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

/** So few are compared each with each. */
const FEW_PARAMS = 24;

export const removePhis = functionPass(
  {
    name: 'remove-phis',
    summary: 'Removes params that have one source, or that repeat another param.',
    wakesOn: CONSTRUCTS,
  },
  (func, { module, worklist }) => {
    // A set visits what is added during the iteration, a join that was deleted from it included.
    const pending = new Set<Join>();
    for (const construct of worklist.constructsIn(func.body))
      if (worklist.hasChangedWithin(construct)) collectJoins(construct, pending);
    let progress = false;
    for (const join of pending) {
      pending.delete(join);
      if (simplifyJoin(join, pending, module.constants)) progress = true;
    }
    return progress;
  },
);

function collectJoins({ regions, target }: Instruction, joins: Set<Join>): void {
  for (let i = 0; i < regions.length; i++) {
    const { join } = regions[i];
    if (join !== undefined && join.params.length > 0) joins.add(join);
  }
  if (target.params.length > 0) joins.add(target);
}

function simplifyJoin(join: Join, pending: Set<Join>, constants: ConstantPool): boolean {
  const replaced = freshMark();
  const { params } = join;
  const byHash = params.length > FEW_PARAMS ? new Map<number, Param>() : undefined;
  let progress = false;
  for (let i = 0; i < params.length; i++) {
    const param = params[i];
    const value = onlySource(param, constants) ?? earlierTwin(param, byHash, replaced);
    if (value === undefined) continue;
    for (let use = param.firstUse; use !== undefined; use = use.next) {
      if (use.user.op.isJump) pending.add(use.user.target);
    }
    param.replaceUsesWith(value);
    param.mark = replaced;
    progress = true;
  }
  return progress && removeMarked(join, replaced);
}

const removeMarked = (join: Join, mark: number): boolean => join.removeParams((param) => param.mark === mark);

function onlySource(param: Param, constants: ConstantPool): Value | undefined {
  let source: Value | undefined;
  const { jumps } = param.join;
  for (let i = 0; i < jumps.length; i++) {
    const value = jumps[i].operands[param.index];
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

function earlierTwin(param: Param, byHash: Map<number, Param> | undefined, replaced: number): Param | undefined {
  const twin = byHash === undefined ? findTwin(param, replaced) : lookUpTwin(param, byHash);
  if (twin !== undefined) twin.flags = stricterFlags(twin.flags, param.flags);
  return twin;
}

function findTwin(param: Param, replaced: number): Param | undefined {
  const { params } = param.join;
  for (let i = 0; i < param.index; i++)
    if (params[i].mark !== replaced && haveSameSources(params[i], param)) return params[i];
  return undefined;
}

function lookUpTwin(param: Param, byHash: Map<number, Param>): Param | undefined {
  const { jumps } = param.join;
  let hash = 0;
  for (let i = 0; i < jumps.length; i++) hash = mix(hash, jumps[i].operands[param.index].id);
  // Colliding params take the next free key, so the result does not depend on the ids.
  for (let twin = byHash.get(hash); twin !== undefined; twin = byHash.get(++hash))
    if (haveSameSources(twin, param)) return twin;
  byHash.set(hash, param);
  return undefined;
}

function haveSameSources(a: Param, b: Param): boolean {
  const { jumps } = a.join;
  for (let i = 0; i < jumps.length; i++) if (jumps[i].operands[a.index] !== jumps[i].operands[b.index]) return false;
  return true;
}
