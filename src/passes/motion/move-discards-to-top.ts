/**
 * Moves a top-level conditional discard, with what it is computed from, before the work that it would waste.
 *
 *     %color = …; %low = flt %alpha, 0.5; discard_if %low
 *     %low = flt %alpha, 0.5; discard_if %low; %color = …
 *
 * It stops at anything that another invocation could notice to be missing. A demoted invocation
 * still helps with derivatives, so only `demote_if` passes those.
 */
import { isRepeatable } from '../../analysis/effects.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { isReadOnly } from '../../ir/pointers.ts';
import { hasSideEffects } from '../../ir/side-effects.ts';
import { Flag } from '../../ir/value.ts';
import { someInstruction } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';

export const moveDiscardsToTop = functionPass(
  { name: 'move-discards-to-top', summary: 'Moves conditional discards before the work that they would waste.' },
  hoistDiscards,
);

function hoistDiscards({ body }: Func): boolean {
  /** What the next discard would pass, in order, with its position. */
  const passed = new Map<Instruction, number>();
  let derivatives = 0;
  let progress = false;
  for (const [position, inst] of body.instructions().entries()) {
    if (inst.op !== Op.DiscardIf && inst.op !== Op.TerminateIf && inst.op !== Op.DemoteIf) {
      if (holds(inst, isObservable)) break;
      if (holds(inst, isConvergent)) derivatives++;
      passed.set(inst, position);
      continue;
    }
    const inputs = inputsOf(inst, passed);
    if (inputs === undefined) break;
    derivatives -= inputs.filter(isConvergent).length;
    if (derivatives > 0 && inst.op !== Op.DemoteIf) break;
    inputs.sort((a, b) => (passed.get(a) as number) - (passed.get(b) as number));
    for (const input of inputs) passed.delete(input);
    const [top] = passed.keys();
    if (top === undefined) continue;
    for (const moved of [...inputs, inst]) moved.moveBefore(top);
    progress = true;
  }
  return progress;
}

/** Those of `passed` that the discard needs, or undefined if one of them cannot move. */
function inputsOf(discard: Instruction, passed: ReadonlyMap<Instruction, number>): Instruction[] | undefined {
  const slice = new Set([discard]);
  for (const inst of slice) {
    for (const operand of inst.operands) {
      if (isParam(operand) && operand.join.owner !== undefined) return undefined;
      if (!isInstruction(operand) || !passed.has(operand)) continue;
      if (!isRepeatable(operand)) return undefined;
      slice.add(operand);
    }
  }
  return [...slice].slice(1);
}

function holds(inst: Instruction, test: (inst: Instruction) => boolean): boolean {
  return test(inst) || inst.regions.some((region) => someInstruction(region, test));
}

function isConvergent({ op }: Instruction): boolean {
  return op.has(Effect.Convergent);
}

/** The outputs of a discarded fragment are dropped, so writing them is not observable. */
function isObservable(inst: Instruction): boolean {
  const { op, operands } = inst;
  if (op === Op.Store || op === Op.Copy) {
    return inst.has(Flag.Volatile) || !['function', 'private', 'out'].includes(operands[0].type.mode);
  }
  if (op === Op.Load && operands[0].type.mode === 'in') return !isReadOnly(operands[0]);
  return op === Op.Return || op === Op.IsHelper || op.has(Effect.SeesLanes) || hasSideEffects(inst);
}
