/**
 * Lets a pass skip what it has seen before. Most runs of a pass follow a few changes in a large function.
 *
 * An edit flags the values that it touches. The next `walkChanged` to pass one hands the flag on to its users,
 * a few steps deep, and dates them all.
 */

import type { Instruction } from './instruction.ts';
import type { Join } from './join.ts';
import type { Region } from './region.ts';
import { freshMark, type Value } from './value.ts';
import { someInstruction } from './walk.ts';

/** A moment to compare changes with. Every change is after 0. */
export const now: () => number = freshMark;

/**
 * Like `walk`, but visits only what is new or near a change made after `since`, one by `visit` itself included.
 * To miss a change must cost no more than a chance to optimize.
 */
export function walkChanged(region: Region, since: number | undefined, visit: (inst: Instruction) => unknown): boolean {
  return visitChanged(region, since ?? 0, now(), visit);
}

/** Whether a construct, or anything in it, has changed after `since`. */
export function hasChangedWithin(construct: Instruction, since: number): boolean {
  const hasChanged = ({ changedAt }: Instruction): boolean => changedAt < 0 || changedAt > since;
  return hasChanged(construct) || construct.regions.some((region) => someInstruction(region, hasChanged));
}

function visitChanged(region: Region, since: number, time: number, visit: (inst: Instruction) => unknown): boolean {
  let any = false;
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    if (inst.region === undefined) continue;
    if (inst.changedAt < 0) spread(inst, time);
    if (inst.changedAt > since && visit(inst) === true) any = true;
    const { regions } = inst;
    if (regions.length === 0) continue;
    for (let i = 0; i < regions.length; i++) {
      spreadFromParams(regions[i].join, time);
      if (visitChanged(regions[i], since, time, visit)) any = true;
    }
    spreadFromParams(inst.join, time);
  }
  return any;
}

function spreadFromParams(join: Join | undefined, time: number): void {
  if (join === undefined) return;
  for (let i = 0; i < join.params.length; i++) if (join.params[i].changedAt < 0) spread(join.params[i], time);
}

function spread(value: Value, time: number): void {
  const weaker = value.changedAt + 1;
  value.changedAt = time;
  if (weaker === 0) return;
  for (let use = value.firstUse; use !== undefined; use = use.next) {
    const { user } = use;
    const heir = user.op.isJump ? (user.target.params[use.index] ?? user) : user;
    if (heir.changedAt > weaker) heir.changedAt = weaker;
  }
}
