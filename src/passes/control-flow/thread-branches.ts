/**
 * Takes a decision where it is made, instead of carrying a flag out of a construct and testing it.
 *
 *     %f = if %a { A; yield %b } else { yield false }; if %f { X }
 *     if %a { A; if %b { X } }
 *
 *     %f, %v = loop { … break true, %x … break false, undef }; %r = select %f, %v, %y
 *     %r = loop { … break %x … break %y }
 *
 * No code is doubled: an arm that holds any moves only if just one exit leads to it. None moves
 * into a loop, where invocations would run it in different iterations.
 */

import type { Constant } from '../../ir/constants.ts';
import { CONSTRUCTS } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import { isParam } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { dominates } from '../../ir/order.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { someInstruction } from '../../ir/walk.ts';
import type { Worklist } from '../../ir/worklist.ts';
import { functionPass } from '../pass.ts';
import { isBlock, isIdle, valueAfter } from './edit.ts';
import { depthOf, nestingOf } from './nesting.ts';
import { isResultOf, nextBranch, thread } from './threading.ts';

export const threadBranches = functionPass(
  {
    name: 'thread-branches',
    summary: 'Moves a test of a flag to the places where the flag is set.',
    wakesOn: CONSTRUCTS,
  },
  ({ body }, { worklist }) => {
    const threaded = threadBranchesIn(body, 0, worklist);
    return threadSelectsIn(worklist.constructsIn(body)) || threaded;
  },
);

/** No code moves to deeper than this, nor any that is deeper itself, which bounds both nesting and work. */
const MAX_DEPTH = 32;

/** Backwards: once a flag's test has moved, the `if` that made the flag has no result, and can move in turn. */
function threadBranchesIn(region: Region, depth: number, worklist: Worklist): boolean {
  if (!worklist.hasConstructsToSee(region)) return false;
  let progress = false;
  for (let inst = region.lastLandmark; inst !== undefined && depth < MAX_DEPTH; inst = inst.previousLandmark) {
    if (!inst.op.isConstruct) continue;
    while (threadNextBranch(inst)) progress = true;
    for (const nested of inst.regions) if (threadBranchesIn(nested, depth + 1, worklist)) progress = true;
  }
  return progress;
}

function threadNextBranch(construct: Instruction): boolean {
  if (construct.results.length === 0 || construct.exits.length < 2) return false;
  const branch = nextBranch(construct);
  if (branch === undefined || !isResultOf(branch.operands[0], construct)) return false;
  if (branch.has(Flag.DontFlatten | Flag.Flatten) || branch.exits.length === 0) return false;
  const armFor = (exit: Instruction): Region | undefined => {
    const flag = valueAfter(exit, branch.operands[0]);
    return flag.op.isConstant ? branch.regions[(flag as Constant).bits ? 0 : 1] : undefined;
  };
  const arms = construct.exits.map(armFor);
  const undecided = arms.filter((arm) => arm === undefined).length;
  // Moved whole, the branch would need its results twice: at its own end and at the construct's.
  if (undecided > 1 || (undecided === 1 && (branch.results.length > 0 || construct.op === Op.Loop))) return false;
  // Drivers make a loop of a switch that is left from where two arms would have met again.
  if (undecided === 1 && branch.regions.some(({ terminator }) => terminator.op === Op.Leave)) return false;
  for (const arm of branch.regions) {
    const copies = undecided + arms.filter((taken) => taken === arm).length;
    if (copies > 0 && !isIdle(arm) && !canMove(arm, construct, copies)) return false;
  }
  thread(construct, branch, armFor);
  construct.target.removeParams((result) => !result.hasUses());
  return true;
}

function canMove(arm: Region, construct: Instruction, copies: number): boolean {
  if (construct.op === Op.Loop || (copies > 1 && !(arm.isEmpty && arm.terminator.op.isJump))) return false;
  if (nestingOf(arm) > MAX_DEPTH) return false;
  if (construct.op === Op.If) return true;
  // Invocations that take one case by different labels need not be together in it.
  const barred = isBlock(construct) ? 0 : Effect.Convergent;
  const branch = arm.owner as Instruction;
  const isStuck = (inst: Instruction): boolean =>
    inst.op.has(barred) || (inst.op === Op.Leave && !branch.encloses(inst.target.owner as Instruction));
  return !someInstruction(arm, isStuck) && construct.exits.every((exit) => depthOf(exit) < MAX_DEPTH);
}

function threadSelectsIn(constructs: readonly Instruction[]): boolean {
  let progress = false;
  for (const construct of constructs) {
    for (const result of construct.results)
      if (result.type === BOOL && threadSelects(result, construct)) progress = true;
  }
  return progress;
}

/** Replaces each select on a flag that every exit sets to a constant with a new result. */
function threadSelects(flag: Param, construct: Instruction): boolean {
  const { exits } = construct;
  if (exits.length < 2 || !exits.every((exit) => exit.operands[flag.index].op.isConstant)) return false;
  // Of what a user of the flag sees.
  const isAtHand = (value: Value): boolean => {
    const source = isParam(value) ? value.join.owner : value.op.isConstant ? undefined : (value as Instruction);
    const isOutside = source === undefined || !(construct.region as Region).contains(source.region);
    return isOutside || source === construct || dominates(source, construct);
  };
  let progress = false;
  for (const select of flag.users()) {
    if (select.op !== Op.Select || select.operands[0] !== flag || select.has(Flag.Pinned)) continue;
    if (!select.operands.every(isAtHand)) continue;
    const result = Object.assign(construct.target.addParam(select.type), { flags: select.flags, name: select.name });
    for (const exit of exits) {
      const chosen = select.operands[(exit.operands[flag.index] as Constant).bits ? 1 : 2];
      exit.appendOperand(valueAfter(exit, chosen));
    }
    select.replaceWith(result);
    progress = true;
  }
  return progress;
}
