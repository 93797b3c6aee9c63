/**
 * Makes one test of two that guard the same thing.
 *
 *     if %a { if %b { X } }                  becomes if (and %a, %b) { X }
 *     if %a { discard }; if %b { discard }     becomes if (or %a, %b) { discard }
 *
 * What computes `%b` then always runs, so it must be safe and cheap.
 */

import { sameItems } from '../../analysis/value-table.ts';
import { Builder } from '../../ir/builder.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { functionPass } from '../pass.ts';
import { afterJump, goesToSamePlace, invert, isThenArm, onlyArm, otherArm, replaceWithRegion, yields } from './edit.ts';
import { DEFAULT_LIMITS, Speculation, type SpeculationLimits } from './speculation.ts';

export const collapseIfs = functionPass<SpeculationLimits>(
  {
    name: 'collapse-ifs',
    summary: 'Makes one condition of nested ifs, and of consecutive ifs that exit the same way.',
    wakesOn: Wake.Ifs,
    defaults: DEFAULT_LIMITS,
  },
  (func, { module, worklist }, limits) => {
    const builder = new Builder(module);
    const speculation = new Speculation(limits);
    let progress = false;
    for (const construct of worklist.constructsIn(func.body)) {
      for (let arm = guardedArm(construct); arm !== undefined; ) {
        arm =
          collapseNested(arm, builder, speculation) ??
          (limits.asDriver ? undefined : collapseExits(arm, builder, speculation));
        if (arm !== undefined) progress = true;
      }
    }
    return progress;
  },
);

/** Each test that joins an exit's condition delays the exit. */
const MAX_TERMS = 4;

function guardedArm(inst: Instruction | undefined): Region | undefined {
  return inst?.op === Op.If && !inst.has(Flag.DontFlatten) ? onlyArm(inst) : undefined;
}

/** Returns the arm that is left, if it made one test of two. So does `collapseExits`. */
function collapseNested(outerArm: Region, builder: Builder, speculation: Speculation): Region | undefined {
  const innerArm = guardedArm(outerArm.terminator.previous);
  if (innerArm === undefined || !yields(outerArm)) return undefined;
  const outer = outerArm.owner as Instruction;
  const inner = innerArm.owner as Instruction;
  const whenInnerSkips = afterJump(otherArm(innerArm).terminator, outerArm.terminator.operands);
  if (!agree(whenInnerSkips, otherArm(outerArm).terminator.operands)) return undefined;
  if (!speculation.admitsRange(outerArm.first, inner)) return undefined;
  combine(builder, outerArm, innerArm, true);
  replaceWithRegion(outer, outerArm);
  return innerArm;
}

/** Whether `kept` can stand for `dropped`. */
function agree(kept: readonly Value[], dropped: readonly Value[]): boolean {
  return sameItems(kept, dropped, (a, b) => a === b || b.op === Op.Undef);
}

function collapseExits(secondArm: Region, builder: Builder, speculation: Speculation): Region | undefined {
  const second = secondArm.owner as Instruction;
  // A loop's tests stay apart, since each may give its trip count.
  if (!secondArm.isEmpty || secondArm.terminator.op === Op.Break) return undefined;
  let first = second.previous;
  while (first !== undefined && !first.op.isConstruct) first = first.previous;
  const firstArm = guardedArm(first);
  if (first === undefined || !firstArm?.isEmpty || first.results.length > 0) return undefined;
  if (termsOf(first.operands[0]) >= MAX_TERMS) return undefined;
  const exit = secondArm.terminator;
  if (!goesToSamePlace(exit, firstArm.terminator) || !agree(exit.operands, firstArm.terminator.operands))
    return undefined;
  if (!speculation.admitsRange(first.next, second)) return undefined;
  combine(builder, firstArm, secondArm, false);
  first.remove();
  return secondArm;
}

/** Along the first operands, where `combine` puts the earlier tests. */
function termsOf(condition: Value): number {
  let terms = 1;
  for (let part = condition; terms < MAX_TERMS && (part.op === Op.And || part.op === Op.Or); terms++) {
    [part] = (part as Instruction).operands;
  }
  return terms;
}

/** Makes `kept` run when both arms would be taken, or else when either would. */
function combine(builder: Builder, dropped: Region, kept: Region, needsBoth: boolean): void {
  const branch = kept.owner as Instruction;
  if (isThenArm(dropped) !== isThenArm(kept)) invert(builder, branch);
  const op = needsBoth === isThenArm(kept) ? Op.And : Op.Or;
  const conditions = [(dropped.owner as Instruction).operands[0], branch.operands[0]];
  branch.flags |= (dropped.owner as Instruction).flags & Flag.Flatten;
  branch.setOperand(0, builder.replacing(branch).emit(op, conditions));
}
