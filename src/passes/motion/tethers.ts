/** How far down the values may move that must not simply follow their uses. */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import type { Blocks } from './blocks.ts';
import { isSchedulable } from './schedulable.ts';

/** For each such value, the instruction of its block that it has to precede. */
export function tethersOf(blocks: Blocks): ReadonlyMap<Value, Instruction> {
  const tethers = new Map<Value, Instruction>();
  tetherInvariants(blocks, tethers);
  tetherInputsOfDerivatives(blocks, tethers);
  return tethers;
}

/** What a loop does not change, a driver that unrolls it computes once: but only outside branches. */
function tetherInvariants(blocks: Blocks, tethers: Map<Value, Instruction>): void {
  for (const inst of blocks.instructions) {
    const { preheader, last } = blocks.of(inst);
    if (preheader === undefined || !isSchedulable(inst)) continue;
    if (inst.operands.every((operand) => tethers.has(operand) || !preheader.last.encloses(operand)))
      tethers.set(inst, last);
  }
}

/** A derivative reads its operands from neighbours, which a branch or a discard may leave out. */
function tetherInputsOfDerivatives({ instructions }: Blocks, tethers: Map<Value, Instruction>): void {
  const inputs = new Set<Value>();
  let parting = instructions[instructions.length - 1];
  for (let step = instructions.length - 1; step >= 0; step--) {
    const inst = instructions[step];
    const { op } = inst;
    if (inputs.has(inst)) tethers.set(inst, parting);
    if (inputs.has(inst) || op.has(Effect.Convergent)) for (const operand of inst.operands) inputs.add(operand);
    if (op.isConstruct || op.isTerminator || op === Op.Call || op.has(Effect.Kills)) parting = inst;
  }
}
