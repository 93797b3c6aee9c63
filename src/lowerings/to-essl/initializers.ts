/**
 * Takes the constants that fill a local array one by one into the constant that it starts with.
 *
 *     vec4 v[2]; v[0] = a; v[1] = b;        vec4 v[2] = vec4[2](a, b);
 */
import { type Constant, type ConstantPool, constantIndex, isConstant } from '../../ir/constants.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { walk } from '../../ir/walk.ts';

export function mergeInitializers({ body }: Func, constants: ConstantPool): boolean {
  return walk(body, (inst) => inst.op === Op.Store && absorbElements(inst, constants));
}

function absorbElements(whole: Instruction, constants: ConstantPool): boolean {
  const [variable, initial] = whole.operands;
  if (variable.op !== Op.Variable || initial.type.kind !== 'array' || !isConstant(initial)) return false;
  const filled = new Map<number, Constant>();
  const stores: Instruction[] = [];
  for (
    let inst = whole.next as Instruction;
    inst.op === Op.Access || inst.op === Op.Store;
    inst = inst.next as Instruction
  ) {
    if (inst.op === Op.Access) continue;
    const [pointer, value] = inst.operands;
    const path = producedBy(pointer, Op.Access)?.operands;
    const index = path?.length === 2 && path[0] === variable ? constantIndex(path[1]) : undefined;
    if (index === undefined || index >= initial.type.count || !isConstant(value) || inst.literals.length > 0) break;
    filled.set(index, value);
    stores.push(inst);
  }
  if (filled.size === 0 || filled.size < initial.type.count) return false;
  for (const store of stores) store.remove();
  const parts = Array.from({ length: filled.size }, (_, index) => filled.get(index) as Constant);
  whole.setOperand(1, constants.composite(initial.type, parts));
  return true;
}
