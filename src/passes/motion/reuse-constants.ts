/**
 * Makes each constant that a function computes with once, at its start.
 *
 *     if %c { fadd %a, 1.0 }           %one = materialize 1.0
 *     fmul %b, 1.0                     if %c { fadd %a, %one }; fmul %b, %one
 *
 * A constant has no place, so a back end loads it at each use. This is for one that would rather
 * keep it in a register. Indices, scopes and other operands that are part of an instruction's
 * encoding stay constants. `sink` moves the results down again, and `constant-folding` removes them.
 */
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';

export const reuseConstants = functionPass(
  { name: 'reuse-constants', summary: 'Makes each constant that a function computes with once, at its start.' },
  (func, { module }) => materializeAtStart(func, new Builder(module)),
);

function materializeAtStart({ body }: Func, builder: Builder): boolean {
  const registers = new Map<Value, Instruction>();
  let first = body.first as Instruction;
  for (; first.op === Op.Materialize && !registers.has(first.operands[0]); first = first.next as Instruction) {
    registers.set(first.operands[0], first);
  }
  const rest: Instruction[] = [];
  walk(body, (inst) => {
    if (registers.get(inst.operands[0]) !== inst) rest.push(inst, ...inst.edges);
  });

  builder.before(first);
  const registerFor = (constant: Value): Instruction => {
    const register = registers.get(constant) ?? builder.emit(Op.Materialize, [constant]);
    registers.set(constant, register);
    return register;
  };
  let progress = false;
  for (const inst of rest) {
    for (const [index, operand] of inst.operands.entries()) {
      if (operand.op !== Op.Constant || !operand.type.isScalarOrVector || !takesRegisters(inst)) continue;
      inst.setOperand(index, registerFor(operand));
      progress = true;
    }
  }
  const later = rest.filter((inst) => inst.op === Op.Materialize);
  for (const inst of later) inst.replaceUsesWith(registerFor(inst.operands[0]));
  for (const inst of later) inst.remove();
  return progress || later.length > 0;
}

const MOVES = new Set([Op.Construct, Op.Insert, Op.Shuffle, Op.Store, Op.Call, Op.Return]);

/** Whether its operands are data, and not part of its encoding. */
export function takesRegisters(inst: Instruction): boolean {
  const { op } = inst;
  return !inst.has(Flag.Pinned) && (op.lanewise || op.approximate || op.isJump || MOVES.has(op));
}
