/**
 * `?:`, `&&` and `||`, which evaluate only the operand that they need. An `if` whose arms are one expression each becomes
 * one of them. What ran for all invocations, and needs them all, is kept out of such an operand.
 */
import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect } from '../../../ir/ops/op.ts';
import type { Region } from '../../../ir/region.ts';
import type { Value } from '../../../ir/value.ts';
import { constructsInnerFirst } from '../../../ir/walk.ts';
import type { Bindings } from '../../structured/bindings.ts';
import type { Effects } from '../../structured/effects.ts';
import { isPath, isWork } from '../../structured/neighbours.ts';

/** The most operations in both arms. More would get variables, and so run on both paths. */
const MAX_OPERATIONS = { readable: 6, minified: 32 };

/** For what has come out of the arm of an `if`, each operator that now decides whether it runs. */
export type Guards = Map<Value, readonly Instruction[]>;

export function formConditionals(
  body: Region,
  builder: Builder,
  effects: Effects,
  guards: Guards,
  minify: boolean,
): void {
  const limit = minify ? MAX_OPERATIONS.minified : MAX_OPERATIONS.readable;
  for (const branch of constructsInnerFirst(body)) {
    const { op, results, regions, exits } = branch;
    if (op !== Op.If || results.length !== 1 || exits.length !== 2 || results[0].type.isAggregate) continue;
    const code = regions.flatMap((arm) => arm.instructions().slice(0, -1));
    if (!code.every((inst) => canNest(inst, effects)) || code.filter((inst) => !isPath(inst)).length > limit) continue;
    for (const inst of code) inst.moveBefore(branch);
    const [a, b] = regions.map(({ terminator }) => terminator.operands[0]);
    const choice = choose(branch.operands[0], a, b, builder.before(branch));
    for (const inst of code) guards.set(inst, [...(guards.get(inst) ?? []), choice]);
    choice.name = results[0].name;
    results[0].replaceUsesWith(choice);
    branch.remove();
  }
}

function canNest(inst: Instruction, effects: Effects): boolean {
  const { op } = inst;
  if (op.isConstruct || effects.of(inst) & Effect.Writes || op === Op.Variable || op === Op.Modf) return false;
  return inst.hasOneUse() || !inst.hasUses() || isPath(inst);
}

function choose(condition: Value, a: Value, b: Value, builder: Builder): Instruction {
  const [yes, no] = [builder.constants.bool(true), builder.constants.bool(false)];
  if (b === no) return builder.emit(Op.And, [condition, a]);
  if (a === yes) return builder.emit(Op.Or, [condition, b]);
  if (a === no) return builder.emit(Op.And, [builder.emit(Op.Not, [condition]), b]);
  if (b === yes) return builder.emit(Op.Or, [builder.emit(Op.Not, [condition]), a]);
  return builder.emit(Op.Select, [condition, a, b]);
}

/**
 * Gives a variable to each effect, derivative and texture read that would else come to depend on a condition, and to
 * what was computed beforehand for a derivative that does. Those in `pinned` can have none.
 */
export function keepUnconditional(
  bindings: Bindings,
  effects: Effects,
  guards: Guards,
  pinned: ReadonlySet<Value>,
): void {
  const visit = (value: Value, choice: Instruction, feedsDerivative: boolean): void => {
    if (!bindings.isNested(value)) return;
    const inst = value as Instruction;
    const isConvergent = (effects.of(inst) & Effect.Convergent) !== 0;
    const mustRun =
      isConvergent || effects.of(inst) & Effect.Writes || (feedsDerivative && isWork(inst) && !pinned.has(inst));
    if (mustRun && !guards.get(inst)?.includes(choice)) bindings.bind(inst);
    else for (const operand of inst.operands) visit(operand, choice, feedsDerivative || isConvergent);
  };
  for (const inst of bindings.variables.order) {
    const { op, operands } = inst;
    if ((op !== Op.Select && op !== Op.And && op !== Op.Or) || !operands[0].type.isScalar) continue;
    for (let index = 1; index < operands.length; index++) visit(operands[index], inst, false);
  }
}
