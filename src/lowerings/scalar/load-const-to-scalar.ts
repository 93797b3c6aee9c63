/**
 * Builds each vector constant that a function computes with from scalar constants in registers.
 *
 *     store %p, f32x2(1.0, 2.0)     %x = materialize 1.0;  %y = materialize 2.0;  store %p, (construct %x, %y)
 *
 * `cse` then shares the scalars between vectors. Offsets and other operands that are part of an
 * instruction's encoding stay whole. `constant-folding` puts the vectors together again.
 */
import { Builder } from '../../ir/builder.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { takesRegisters } from '../../passes/motion/reuse-constants.ts';
import { functionPass } from '../../passes/pass.ts';

export const loadConstToScalar = functionPass(
  { name: 'load-const-to-scalar', summary: 'Builds each vector constant from scalar constants in registers.' },
  (func, { module }) => {
    const builder = new Builder(module);
    return walk(func.body, (inst) => {
      let progress = splitOperands(inst, builder);
      for (const edge of inst.edges) if (splitOperands(edge, builder)) progress = true;
      return progress;
    });
  },
);

function splitOperands(inst: Instruction, builder: Builder): boolean {
  const isRegister = inst.op === Op.Materialize;
  if (!inst.operands.some(isVectorConstant) || !(isRegister || takesRegisters(inst))) return false;
  builder.before(inst);
  for (const [index, operand] of inst.operands.entries()) {
    if (!isVectorConstant(operand)) continue;
    const lanes = operand.parts.map((lane) => (lane.op === Op.Undef ? lane : builder.emit(Op.Materialize, [lane])));
    inst.setOperand(index, builder.construct(operand.type, lanes));
  }
  if (isRegister) inst.replaceWith(inst.operands[0]);
  return true;
}

function isVectorConstant(value: Value): value is Constant {
  return value.op === Op.Constant && value.type.kind === 'vector';
}
