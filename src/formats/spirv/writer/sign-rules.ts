/** What SPIR-V demands of the signedness of each op's integer operands and result. */

import {
  type Demand,
  FREE,
  SIGNED,
  type Sign,
  type SignRules,
  signOfType,
  TIED,
  texelSign,
  UNSIGNED,
} from '../../../analysis/signs.ts';
import { signedValue } from '../../../ir/bits.ts';
import type { Constant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { partAt, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';

/** For the result, then each operand, the last repeating: `u` unsigned, `=` as the result, `*` free. */
const RULES = new Map<OpInfo, readonly Demand[]>();

function rule(pattern: string, ...ops: OpInfo[]): void {
  const demands = [...pattern].map((letter) => (letter === 'u' ? UNSIGNED : letter === '=' ? TIED : FREE));
  for (const op of ops) RULES.set(op, demands);
}

rule('uu', Op.UDiv, Op.UMod, Op.UMulHigh, Op.SMulHigh, Op.UnpackDouble2x32, Op.PackDouble2x32);
rule('uu', Op.RotateLeft, Op.PackSplit, Op.UnpackSplit, Op.ExtractU8, Op.ExtractI8, Op.ExtractU16, Op.ExtractI16);
rule('u*', Op.U2U, Op.I2IMp, Op.F2U, Op.F2UMp, Op.ArrayLength, Op.PointerToInt);
rule('u*u', Op.SubgroupBallot, Op.SubgroupInverseBallot, Op.SubgroupBallotBit, Op.SubgroupBallotCount);
rule('u*u', Op.SubgroupBallotLsb, Op.SubgroupBallotMsb, Op.SubgroupUMin, Op.SubgroupUMax);
rule('*=', Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Materialize, Op.BitReverse);
rule('*=*', Op.ExtractDynamic, Op.UBitfieldExtract, Op.SBitfieldExtract);
rule('*==*', Op.InsertDynamic, Op.BitfieldInsert);
rule('**=', Op.Select);
rule('**=u', Op.SubgroupBroadcastFirst, Op.SubgroupBroadcast, Op.SubgroupQuadBroadcast, Op.SubgroupQuadSwap);
rule('**=u', Op.SubgroupShuffle, Op.SubgroupShuffleXor, Op.SubgroupShuffleUp, Op.SubgroupShuffleDown);
rule('**=u', Op.SubgroupIAdd, Op.SubgroupIMul, Op.SubgroupSMin, Op.SubgroupSMax);
rule('**=u', Op.SubgroupIAnd, Op.SubgroupIOr, Op.SubgroupIXor);
rule(
  '***u',
  Op.SubgroupFAdd,
  Op.SubgroupFMul,
  Op.SubgroupFMin,
  Op.SubgroupFMax,
  Op.SubgroupAnd,
  Op.SubgroupOr,
  Op.SubgroupXor,
);

export const SIGN_RULES: SignRules = { resultSign, operandSign, coversGlobals: false };

/** For an instruction with an integer result. */
export function resultSign(inst: Instruction): Sign | typeof FREE {
  const { op, operands } = inst;
  if (op.isOpaque) return signOfType(inst.opaque.type as Type);
  if (op === Op.SpecConstant) return inst.literals.length > 0 ? SIGNED : UNSIGNED;
  if (op === Op.Extract && operands[0].type.isAggregate)
    return signOfType(partAt(operands[0].type, inst.literals) as Type);
  if (Op.fixedImageOperands(op) !== undefined) return texelSign(inst);
  const demand = RULES.get(op)?.[0];
  if (demand !== undefined) return demand === UNSIGNED ? UNSIGNED : FREE;
  return accessesMemory(inst) ? signOfType(operands[0].type.element) : FREE;
}

/** For an integer operand of anything but a jump, a call or a return. */
export function operandSign(inst: Instruction, index: number): Demand {
  const { op, type, operands } = inst;
  if (op.isOpaque) return opaqueOperandSign(inst, index);
  if (type.isAggregate)
    return signOfType(
      op === Op.Insert ? (partAt(type, inst.literals) as Type) : type.part(op === Op.Construct ? index : 0),
    );
  if (op === Op.Variable) return signOfType(type.element);
  // Code that never runs can fold to an index below zero, which a signed constant may not be.
  if ((op === Op.Access || (op === Op.PtrAccess && index > 1)) && isNegative(operands[index])) return UNSIGNED;
  const demands = RULES.get(op);
  if (demands !== undefined) return demands[Math.min(index + 1, demands.length - 1)];
  if (Op.fixedImageOperands(op) !== undefined) {
    if (op === Op.ImageWrite && index === 2) return texelSign(inst);
    // Offsets can be negative, and some translators go by the type.
    return index === Op.imageOperandIndex(inst, Op.ImageOperand.ConstOffset) ? SIGNED : FREE;
  }
  const firstValue = op === Op.Store ? 1 : op === Op.AtomicCompareExchange ? 4 : 3;
  return index >= firstValue && accessesMemory(inst) ? signOfType(operands[0].type.element) : FREE;
}

function isNegative(index: Value): boolean {
  return index.op === Op.Constant && signedValue((index as Constant).bits, index.type.width) < 0;
}

function accessesMemory({ op, type, operands }: Instruction): boolean {
  return op.effects !== 0 && op !== Op.Call && operands[0]?.type.kind === 'pointer' && type.kind !== 'pointer';
}

function opaqueOperandSign(inst: Instruction, index: number): Sign {
  let seen = 0;
  for (const arg of inst.opaque.args) if (arg.kind === 'operand' && seen++ === index) return signOfType(arg.type);
  return UNSIGNED;
}
