/** Moves an `if` into the exits of the construct before it, where its outcome is known. */
import { isSpeculatable } from '../../analysis/effects.ts';
import { Cloner } from '../../ir/clone.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { addParamsLike, bindParams, valueAfter, yields } from './edit.ts';

/** The most instructions that are moved out from between two constructs to make them neighbours. */
const MAX_GAP = 8;

const HINTS = Flag.Flatten | Flag.DontFlatten;

/** Joins an `if` and the next, if they test one condition. */
export function joinNeighbour(first: Instruction): boolean {
  const [condition] = first.operands;
  if (condition.hasOneUse() || first.exits.length < 2) return false;
  const second = nextBranch(first);
  if (second?.operands[0] !== condition || (first.flags ^ second.flags) & HINTS || second.exits.length === 0)
    return false;
  thread(first, second, (exit) => second.regions[first.regions.indexOf(exit.region as Region)]);
  return true;
}

/** The `if` after a construct, if what lies between could run before the construct instead. */
export function nextBranch(construct: Instruction): Instruction | undefined {
  let inst = construct.next as Instruction;
  for (let gap = 0; gap < MAX_GAP && isSpeculatable(inst); gap++) {
    if (inst.operands.some((operand) => isResultOf(operand, construct))) return undefined;
    inst = inst.next as Instruction;
  }
  return inst.op === Op.If ? inst : undefined;
}

export function isResultOf(value: Value, construct: Instruction): boolean {
  return isParam(value) && value.join === construct.join;
}

/** Puts before each exit the arm that `armFor` gives it, or else the whole `branch`, and removes `branch`. */
export function thread(
  construct: Instruction,
  branch: Instruction,
  armFor: (exit: Instruction) => Region | undefined,
): void {
  (construct.region as Region).insertRange(construct.next, branch, construct);
  const results = addParamsLike(construct.target, branch.target);
  for (const exit of construct.exits.toReversed()) {
    const cloner = new ExitCloner(exit);
    const arm = armFor(exit);
    const region = exit.host.region as Region;
    if (arm === undefined) {
      cloner.range(branch, branch.next, region, exit);
      for (const result of branch.results) exit.appendOperand(cloner.valueFor(result));
    } else if (yields(arm)) {
      cloner.range(arm.first, arm.last, region, exit);
      for (const value of cloner.operandsFor(arm.terminator)) exit.appendOperand(value);
    } else {
      cloner.range(arm.first, undefined, region, exit);
      exit.remove();
    }
  }
  bindParams(branch.target, results);
  branch.remove();
}

/** Copies code from after a construct to before one of its exits. */
class ExitCloner extends Cloner {
  private readonly exit: Instruction;

  constructor(exit: Instruction) {
    super();
    this.exit = exit;
  }

  override valueFor(original: Value): Value {
    return super.valueFor(valueAfter(this.exit, original));
  }
}
