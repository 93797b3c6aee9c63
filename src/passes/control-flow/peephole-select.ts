/**
 * Flattens an `if` whose two ways on only compute, and compute little.
 *
 *     %x = if %c { yield %a } else { yield %b }     becomes %x = select %c, %a, %b
 *     if %c { leave %a }; leave %b                  becomes leave (select %c, %a, %b)
 *
 * Both ways then always run, so nothing in them may fault, have an effect or be convergent.
 */

import { isMovable } from '../../analysis/effects.ts';
import { Builder } from '../../ir/builder.ts';
import { Wake } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { Flag, type Value } from '../../ir/value.ts';
import type { Worklist } from '../../ir/worklist.ts';
import { functionPass } from '../pass.ts';
import { choice, goesToSamePlace, isThenArm, onlyArm, yields } from './edit.ts';
import { DEFAULT_LIMITS, isSelectable, Speculation, type SpeculationLimits } from './speculation.ts';

export const peepholeSelect = functionPass<SpeculationLimits>(
  {
    name: 'peephole-select',
    summary: 'Replaces an if whose arms only compute a little with selects.',
    wakesOn: Wake.Ifs,
    defaults: DEFAULT_LIMITS,
  },
  (func, { module, worklist }, limits) =>
    flattenIn(func.body, {
      builder: new Builder(module),
      worklist,
      usual: new Speculation(limits),
      hinted: new Speculation(UNLIMITED),
    }),
);

const UNLIMITED: SpeculationLimits = {
  limit: Number.MAX_SAFE_INTEGER,
  indirectLoads: true,
  expensiveAlu: true,
  expensiveCost: 1,
  perLane: false,
  asDriver: false,
};

interface Job {
  readonly builder: Builder;
  readonly worklist: Worklist;
  readonly usual: Speculation;
  /** For an `if` that is marked `flatten`. */
  readonly hinted: Speculation;
}

/** Backwards and inner first, so that each `if` is judged by what is left of the code that it guards. */
function flattenIn(region: Region, job: Job): boolean {
  const { builder, worklist, usual, hinted } = job;
  if (!worklist.hasConstructsToSee(region)) return false;
  let progress = false;
  for (let inst = region.lastLandmark; inst !== undefined; ) {
    const { previous, previousLandmark } = inst;
    for (let i = 0; i < inst.regions.length; i++) if (flattenIn(inst.regions[i], job)) progress = true;
    if (inst.op === Op.If && !inst.has(Flag.DontFlatten)) {
      const speculation = inst.has(Flag.Flatten) ? hinted : usual;
      if (flattenDiamond(inst, builder, speculation) || flattenEarlyExit(inst, builder, speculation)) progress = true;
    }
    // What only a vanished test needed must not count against the next.
    else if (progress && !inst.hasUses() && isMovable(inst)) inst.remove();
    inst = progress ? previous : previousLandmark;
  }
  return progress;
}

function flattenDiamond(branch: Instruction, builder: Builder, speculation: Speculation): boolean {
  const [whenTrue, whenFalse] = branch.regions;
  if (!yields(whenTrue) || !yields(whenFalse)) return false;
  if (!speculation.admitsBoth(whenTrue.first, whenFalse.first)) return false;
  if (!canChoose(whenTrue.terminator, whenFalse.terminator, builder)) return false;
  for (const arm of branch.regions) (branch.region as Region).insertRange(arm.first, arm.last, branch);
  const values = choices(builder.replacing(branch), branch, whenTrue.terminator, whenFalse.terminator);
  for (const result of branch.results) result.replaceUsesWith(values[result.index]);
  branch.remove();
  return true;
}

function flattenEarlyExit(branch: Instruction, builder: Builder, speculation: Speculation): boolean {
  if (speculation.limits.asDriver) return false;
  const arm = onlyArm(branch);
  const region = branch.region as Region;
  const end = region.terminator;
  if (arm === undefined || branch.results.length > 0 || !goesToSamePlace(arm.terminator, end)) return false;
  if (!speculation.admitsBoth(arm.first, branch.next)) return false;
  if (!canChoose(arm.terminator, end, builder)) return false;
  region.insertRange(arm.first, arm.last, branch);
  const [whenTrue, whenFalse] = isThenArm(arm) ? [arm.terminator, end] : [end, arm.terminator];
  end.setOperands(choices(builder.replacing(end), branch, whenTrue, whenFalse));
  branch.remove();
  return true;
}

function canChoose(a: Instruction, b: Instruction, { module }: Builder): boolean {
  return a.operands.every((value, index) => {
    const other = b.operands[index];
    return value === other || (isSelectable(value.type, module) && !value.has(Flag.Pinned) && !other.has(Flag.Pinned));
  });
}

/** What one of two terminators carries, as the branch's condition picks it. */
function choices(builder: Builder, branch: Instruction, whenTrue: Instruction, whenFalse: Instruction): Value[] {
  return whenTrue.operands.map((value, index) => {
    const param = whenTrue.join?.params[index];
    builder.flags = param?.flags ?? 0;
    const chosen = choice(builder, branch.operands[0], value, whenFalse.operands[index]);
    if (chosen.op === Op.Select) chosen.name ??= param?.name;
    return chosen;
  });
}
