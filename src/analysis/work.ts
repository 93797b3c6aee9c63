/** About how many machine instructions an instruction becomes on a GPU, which computes one lane at a time. */
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { opFlags } from '../ir/ops/op.ts';
import { componentsOf } from './liveness.ts';

const MOVES = opFlags([Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Bitcast, Op.Access]);

/** Whether it only gives another name to what exists already. */
export function isMove({ op }: Instruction): boolean {
  return MOVES[op.code] === true;
}

/** Whether only sums and differences read it, negated or not. A driver then fuses a product into each of them. */
export function isOnlySummed(product: Instruction): boolean {
  const isSum = ({ op }: Instruction): boolean => op === Op.FAdd || op === Op.FSub;
  return product.users().every((user) => isSum(user) || (user.op === Op.FNeg && user.users().every(isSum)));
}

/** `expensive` is what one lane of a division or a transcendental function counts as. */
export function workOf(inst: Instruction, expensive = 4): number {
  const { op, type, operands } = inst;
  if (isMove(inst) || op === Op.Transpose) return 0;
  if (op === Op.Load || Op.fixedImageOperands(op) !== undefined) return op.expensive ? expensive : 1;
  if (op === Op.MatMul) return componentsOf(type) * operands[0].type.count;
  let lanes = componentsOf(type);
  for (const operand of operands) lanes = Math.max(lanes, componentsOf(operand.type));
  return op.lanewise ? lanes * (op.expensive ? expensive : 1) : lanes + (op.expensive ? expensive : 0);
}
