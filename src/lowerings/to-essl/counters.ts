/** Finds what is left of the header of a `for` loop, wherever the optimizer has put it. */
import { isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { hasSideEffects } from '../../ir/side-effects.ts';
import type { Value } from '../../ir/value.ts';

/** A param of a loop that moves by the same amount in every iteration. */
export interface Counter {
  readonly param: Param;
  /** An addition or a subtraction. */
  readonly step: Instruction;
  readonly amount: Value;
}

/** A comparison of a counter with a bound, which ends the loop before the iteration has any effect. */
export interface Test {
  readonly counter: Counter;
  readonly comparison: Instruction;
  /** What the comparison gives as long as the loop goes on. */
  readonly goesOnIf: boolean;
  readonly branch: Instruction;
  readonly exit: Instruction;
  /** The `and` or `or` that joins it to other reasons to stop, with the index of its own side. */
  readonly connective: readonly [Instruction, number] | undefined;
}

const STEPS: ReadonlySet<OpInfo> = new Set([Op.IAdd, Op.ISub, Op.FAdd, Op.FSub]);
const COMPARISONS: ReadonlySet<OpInfo> = new Set([
  Op.SLt,
  Op.SLe,
  Op.ULt,
  Op.ULe,
  Op.IEq,
  Op.INe,
  Op.FLt,
  Op.FLe,
  Op.FEq,
  Op.FNeU,
]);
/** How far into a tree of `and`, `or` and `not` a test is sought. */
const MAX_DEPTH = 16;

export function countersOf(loop: Instruction): Counter[] {
  const [body, continuing] = loop.regions;
  const { op, operands } = continuing.terminator;
  if (op !== Op.Repeat) return [];
  return (body.join as Join).params.flatMap((param) => {
    const next = operands[param.index];
    const isPassed = isParam(next) && next.join === continuing.join;
    const steps = isPassed ? next.join.jumps.map((jump) => jump.operands[next.index]) : [next];
    const [first, ...rest] = steps.map((step) => asCounter(param, step as Instruction));
    if (first === undefined || loop.encloses(first.amount)) return [];
    return rest.every((other) => other?.step.op === first.step.op && other.amount === first.amount) ? [first] : [];
  });
}

function asCounter(param: Param, step: Instruction): Counter | undefined {
  if (!STEPS.has(step.op) || !step.type.isScalar) return undefined;
  const [a, b] = step.operands;
  if (a === param) return { param, step, amount: b };
  return b === param && step.op.commutative ? { param, step, amount: a } : undefined;
}

/** Whether it starts from a constant, and moves by one. */
export function isFixed({ param, amount }: Counter): boolean {
  return isConstant(amount) && isConstant((param.join.owner as Instruction).edges[0].operands[param.index]);
}

export function testOf(
  loop: Instruction,
  counters: readonly Counter[],
  isBound: (value: Value) => boolean,
): Test | undefined {
  const [body] = loop.regions;
  let branch = body.first as Instruction;
  while (branch !== body.last && !branch.op.isConstruct && !hasSideEffects(branch)) branch = branch.next as Instruction;
  const arm = branch.op === Op.If ? branch.regions.find((region) => region.first?.op === Op.Break) : undefined;
  if (arm === undefined) return undefined;
  const exit = arm.terminator;
  if (exit.operands.some((value) => loop.encloses(value) && !(isParam(value) && value.join === body.join)))
    return undefined;

  const seek = (value: Value, goesOnIf: boolean, connective: Test['connective'], depth: number): Test | undefined => {
    const inst = value as Instruction;
    const { op, operands } = inst;
    if (depth > MAX_DEPTH) return undefined;
    if (op === Op.Not) return seek(operands[0], !goesOnIf, connective, depth + 1);
    if (op === (goesOnIf ? Op.And : Op.Or))
      return seek(operands[0], goesOnIf, [inst, 0], depth + 1) ?? seek(operands[1], goesOnIf, [inst, 1], depth + 1);
    if (!COMPARISONS.has(op)) return undefined;
    const counter = counters.find(({ param }) =>
      operands.some((own, at) => own === param && isBound(operands[1 - at])),
    );
    return counter && { counter, comparison: inst, goesOnIf, branch, exit, connective };
  };
  return seek(branch.operands[0], arm === branch.regions[1], undefined, 0);
}
