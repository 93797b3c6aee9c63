/**
 * `Noise` acts on arithmetic, but a relaxed value that is only loaded, merged or moved may lose its
 * precision too. So each use of one gets a relaxed multiplication by one, for the noise to act on.
 */
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { F32 } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';

export function exposeRelaxedValues(module: Module): void {
  const builder = new Builder(module);
  builder.flags = Flag.Relaxed;
  const expose = (user: Instruction): void => {
    if (user.has(Flag.Exact) || isRelaxedArithmetic(user)) return;
    for (const [index, value] of user.operands.entries()) {
      const { type } = value;
      if (!value.has(Flag.Relaxed) || value.has(Flag.Exact) || isRelaxedArithmetic(value)) continue;
      if (!type.isScalarOrVector || type.scalar !== F32) continue;
      user.setOperand(index, builder.before(user).emit(Op.FMul, [value, module.constants.of(type, 1)]));
    }
  };
  for (const func of module.functions) walk(func.body, (inst) => [inst, ...inst.edges].forEach(expose));
}

function isRelaxedArithmetic(value: Value): boolean {
  return value.has(Flag.Relaxed) && value.op.lanewise && value.op !== Op.Select;
}
