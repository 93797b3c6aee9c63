/**
 * Gives a switch as few cases as it needs.
 *
 *     case 0 { fallthrough } case 1 { A }     becomes case 0, 1 { A }
 *     case 0 { A } case 1 { A }               becomes case 0, 1 { A }
 *     case 0 { A } default { A }              becomes default { A }
 *
 * One with a single label, whose cases are small enough to become selects, turns into an `if`.
 */

import { needsUniformIndex } from '../../analysis/effects.ts';
import { isSameOperation, mix, sameItems } from '../../analysis/value-table.ts';
import type { Bits } from '../../ir/bits.ts';
import { Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import { Wake } from '../../ir/edit.ts';
import { type Instruction, regionOf } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { someInstruction } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { addParamsLike, bindParams, dropCaseJoins, isBlock, retarget } from './edit.ts';
import { DEFAULT_LIMITS, Speculation } from './speculation.ts';

export const simplifySwitch = functionPass(
  {
    name: 'simplify-switch',
    summary: 'Merges the empty and equal cases of a switch, and turns a small one into an if.',
    wakesOn: Wake.Switches,
  },
  (func, { module, worklist }) => {
    const builder = new Builder(module);
    const switches = worklist
      .constructsIn(func.body)
      .filter((inst) => inst.op === Op.Switch && !isBlock(inst) && worklist.hasChangedWithin(inst));
    return switches.filter((construct) => simplify(construct, builder)).length > 0;
  },
);

function simplify(construct: Instruction, builder: Builder): boolean {
  const { regions, edges } = construct;
  // Copies of a switch share their lists of labels, and merging appends to them.
  for (const region of regions) region.labels = [...region.labels];
  mergeEmptyCases(construct);
  dropCaseJoins(construct);
  mergeEqualCases(construct);
  if (isBlock(construct)) construct.setOperand(0, builder.constants.i32(0));
  const hasShrunk = construct.regions.length < regions.length || construct.edges.length < edges.length;
  return convertToIf(construct, builder) || hasShrunk;
}

function mergeEmptyCases(construct: Instruction): void {
  for (const region of construct.regions) {
    const { op, join } = region.terminator;
    if (!region.isEmpty || op !== Op.Fallthrough || join?.params.length !== 0) continue;
    if (region.join !== undefined && region.join.jumps.length > 1) continue;
    mergeCase(region, join.region as Region);
  }
  dropMergedCases(construct);
}

function mergeEqualCases(construct: Instruction): void {
  const byHash = new Map<number, Region>();
  for (const region of construct.regions) {
    if (!isComparable(region)) continue;
    let hash = hashOf(region);
    let twin = byHash.get(hash);
    while (twin !== undefined && !isSameCode(twin, region)) twin = byHash.get(++hash);
    if (twin === undefined) byHash.set(hash, region);
    else mergeCase(region, twin);
  }
  dropMergedCases(construct);
}

/** Empties `from`, and sends its selector values to `into`. */
function mergeCase(from: Region, into: Region): void {
  into.isDefault ||= from.isDefault;
  const [fewer, more] = from.labels.length <= into.labels.length ? [from, into] : [into, from];
  if (!into.isDefault) for (const label of fewer.labels) (more.labels as Bits[]).push(label);
  into.labels = into.isDefault ? NONE : more.labels;
  from.removeFrom(from.first);
}

function dropMergedCases(construct: Instruction): void {
  construct.regions = construct.regions.filter((region) => region.first !== undefined);
}

/** Straight code that stands alone, and does not care which invocations run it together. */
function isComparable(region: Region): boolean {
  if (region.join !== undefined || region.terminator.op === Op.Fallthrough) return false;
  return !someInstruction(
    region,
    (inst) => inst.op.isConstruct || inst.op.has(Effect.Convergent) || needsUniformIndex(inst),
  );
}

function hashOf(region: Region): number {
  let hash = 0;
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    hash = mix(hash, inst.op.code);
    const { operands, literals } = inst;
    for (let i = 0; i < operands.length; i++) if (regionOf(operands[i]) !== region) hash = mix(hash, operands[i].id);
    hash = literals.reduce(mix, hash);
  }
  return hash;
}

function isSameCode(a: Region, b: Region): boolean {
  const twins = new Map<Value, Value>();
  const isTwin = (x: Value, y: Value): boolean => (twins.get(x) ?? x) === y;
  return sameItems(a.instructions(), b.instructions(), (x, y) => {
    twins.set(x, y);
    return (
      isSameOperation(x, y) && x.flags === y.flags && x.join === y.join && sameItems(x.operands, y.operands, isTwin)
    );
  });
}

function convertToIf(construct: Instruction, builder: Builder): boolean {
  const { regions, operands } = construct;
  if (regions.length !== 2 || construct.edges.length > 0 || construct.has(Flag.DontFlatten)) return false;
  const cases = regions[0].isDefault ? regions.toReversed() : regions;
  if (cases[0].labels.length !== 1 || !cases.every((region) => region.terminator.op === Op.Leave)) return false;
  if (!new Speculation(DEFAULT_LIMITS).admitsBoth(cases[0].first, cases[1].first)) return false;
  const label = builder.constants.scalar(operands[0].type, cases[0].labels[0]);
  const branch = builder.if(builder.replacing(construct).emit(Op.IEq, [operands[0], label]));
  bindParams(construct.target, addParamsLike(branch.target, construct.target));
  for (const [index, arm] of branch.regions.entries()) {
    arm.insertRange(cases[index].first, undefined);
    retarget(arm.terminator, branch.target, [...arm.terminator.operands]);
  }
  construct.remove();
  return true;
}
