/**
 * A derivative, as most texture reads take, gets its operands from the neighbouring invocations too. People compute them
 * before a branch, a loop or a discard so that the neighbours have them, and their text must not sink past it.
 */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import type { Effects } from './effects.ts';
import { isPlace } from './nesting.ts';
import type { ParamVariables } from './param-variables.ts';

/** Takes out of `nested` what feeds a convergent op, and would be computed by fewer invocations at its use. */
export function keepForNeighbours(
  variables: ParamVariables,
  effects: Effects,
  nested: Set<Value>,
  demanded: ReadonlySet<Value>,
): void {
  const { order } = variables;
  const inputs = new Set<Value>(order.filter((inst) => effects.of(inst) & Effect.Convergent));
  if (inputs.size === 0) return;
  const partings = latestPartings(variables, effects);
  const place = (value: Value, at: number): void => {
    const inst = value as Instruction;
    if (nested.has(inst) && isWork(inst) && !demanded.has(inst))
      if (inst.region !== order[at].region || partings[at] > variables.positionOf(inst)) nested.delete(inst);
    if (!nested.has(inst)) inputs.add(inst);
    else if (!inputs.has(inst)) for (const operand of inst.operands) place(operand, at);
  };
  for (let at = order.length - 1; at >= 0; at--)
    if (inputs.has(order[at])) for (const operand of order[at].operands) place(operand, at);
}

/** Whether it makes a value that a variable can hold, and does not just name one that is there already. */
export function isWork(inst: Instruction): boolean {
  return !isPath(inst) && !isPlace(inst);
}

export function isPath({ op }: Instruction): boolean {
  return op === Op.Access || op === Op.Load || op === Op.Extract || op === Op.Shuffle;
}

/** For each position, the latest before it where invocations may have left and not come back, or -1. */
function latestPartings(variables: ParamVariables, effects: Effects): number[] {
  const open = [{ from: -1, until: Infinity }];
  return variables.order.map((inst, position) => {
    while (open[open.length - 1].until < position) open.pop();
    const latest = open[open.length - 1].from;
    const { op } = inst;
    const mayDiscard = op.has(Effect.Kills) && (effects.of(inst) & Effect.Writes) !== 0;
    if (op === Op.Return || mayDiscard) open.push({ from: position, until: Infinity });
    else if (op.isJump) open.push({ from: position, until: variables.endOf(inst.target.owner as Instruction) });
    return latest;
  });
}
