/**
 * The signs of each op's integer operands and result: `u` unsigned, `s` signed, `=` all alike, `*` free.
 *
 * SPIR-V lets most ops take either sign, but naga goes by the types: it reads `SMax` of unsigned operands as `UMax`,
 * and gives a shift or a count of bits the type of its operand. So these are the rules of a typed language.
 */

import {
  type Demand,
  FREE,
  hasSign,
  SIGNED,
  type Sign,
  type SignRules,
  signOfType,
  TIED,
  texelSign,
  UNSIGNED,
} from '../../../analysis/signs.ts';
import { builtInOf } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { isLinked, isSignedAt } from '../../../ir/linkage.ts';
import type { Func, Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect, type OpInfo, opCount } from '../../../ir/ops/op.ts';
import { partAt, type Type } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';

/** By op code: for the result, then each operand, the last repeating. */
const RULES = new Array<readonly Demand[] | undefined>(opCount()).fill(undefined);
const DEMANDS: Readonly<Record<string, Demand>> = { u: UNSIGNED, s: SIGNED, '=': TIED, '*': FREE };

function rule(pattern: string, ...ops: OpInfo[]): void {
  const demands = [...pattern].map((letter) => DEMANDS[letter]);
  for (const op of ops) RULES[op.code] = demands;
}

rule('uu', Op.UDiv, Op.UMod, Op.UMulHigh, Op.UMin, Op.UMax, Op.UClamp, Op.ULt, Op.ULe, Op.UFindMsb);
rule('ss', Op.SDiv, Op.SRem, Op.SMod, Op.SMulHigh, Op.SMin, Op.SMax, Op.SClamp, Op.SLt, Op.SLe, Op.SFindMsb);
rule('ss', Op.IAbs, Op.ISign, Op.Ldexp);
rule('*=', Op.IAdd, Op.ISub, Op.IMul, Op.INeg, Op.IEq, Op.INe);
rule('*=', Op.IAnd, Op.IOr, Op.IXor, Op.INot, Op.BitCount, Op.BitReverse, Op.FindLsb);
rule('uu*', Op.UShr, Op.UBitfieldExtract);
rule('ss*', Op.SShr, Op.SBitfieldExtract);
rule('*=*', Op.IShl);

rule('uu', Op.U2U, Op.I2IMp, Op.F2U, Op.F2UMp, Op.U2F, Op.U2FMp, Op.PointerToInt, Op.IntToPointer);
rule('ss', Op.S2S, Op.F2S, Op.F2SMp, Op.S2F, Op.S2FMp);
rule('uu', Op.PackSnorm4x8, Op.PackUnorm4x8, Op.PackSnorm2x16, Op.PackUnorm2x16, Op.PackHalf2x16);
rule('uu', Op.UnpackSnorm4x8, Op.UnpackUnorm4x8, Op.UnpackSnorm2x16, Op.UnpackUnorm2x16, Op.UnpackHalf2x16);
rule('uu', Op.PackDouble2x32, Op.UnpackDouble2x32, Op.ArrayLength);
rule('*s', Op.InterpolateAtSample, Op.ImageSizeLod);

rule('uu', Op.RotateLeft, Op.PackSplit, Op.UnpackSplit, Op.PackHalfSplit, Op.UnpackHalfSplit);
rule('uu', Op.ExtractU8, Op.ExtractU16);
rule('ssu', Op.ExtractI8, Op.ExtractI16);

rule('*=', Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Materialize);
rule('*=*', Op.ExtractDynamic);
rule('*==*', Op.InsertDynamic, Op.BitfieldInsert);
rule('**=', Op.Select);

rule('u*u', Op.SubgroupBallot, Op.SubgroupInverseBallot, Op.SubgroupBallotBit, Op.SubgroupBallotCount);
rule('u*u', Op.SubgroupBallotLsb, Op.SubgroupBallotMsb, Op.SubgroupUMin, Op.SubgroupUMax);
rule('s*su', Op.SubgroupSMin, Op.SubgroupSMax);
rule('**=u', Op.SubgroupBroadcastFirst, Op.SubgroupBroadcast, Op.SubgroupQuadBroadcast, Op.SubgroupQuadSwap);
rule('**=u', Op.SubgroupShuffle, Op.SubgroupShuffleXor, Op.SubgroupShuffleUp, Op.SubgroupShuffleDown);
rule('**=u', Op.SubgroupIAdd, Op.SubgroupIMul, Op.SubgroupIAnd, Op.SubgroupIOr, Op.SubgroupIXor);
rule('***u', Op.SubgroupFAdd, Op.SubgroupFMul, Op.SubgroupFMin, Op.SubgroupFMax);
rule('***u', Op.SubgroupAnd, Op.SubgroupOr, Op.SubgroupXor);

export function signRulesFor({ globals }: Module): SignRules {
  // A constant expression keeps the sign of what it is made of, so that no use in a function adds to those.
  const globalSigns = new Map<Value, Sign>();
  for (const inst of globals.instructions()) {
    if (!hasSign(inst)) continue;
    const sign = resultSign(inst);
    const inherited = inst.operands.map((operand) => globalSigns.get(operand)).find((known) => known !== undefined);
    globalSigns.set(inst, sign === FREE ? (inherited ?? SIGNED) : sign);
  }
  return { resultSign: (inst) => globalSigns.get(inst) ?? resultSign(inst), operandSign, signatureSign };
}

function signatureSign(func: Func, index: number): Sign | undefined {
  if (!isLinked(func)) return undefined;
  return isSignedAt(func, index + 1) ? SIGNED : UNSIGNED;
}

function resultSign(inst: Instruction): Sign | typeof FREE {
  const { op, operands } = inst;
  if (op.isOpaque) return signOfType(inst.opaque.type as Type);
  // Vulkan allows either sign, but Mesa's drivers refuse a workgroup size that is not a `uvec3`.
  if (op === Op.Construct && builtInOf(inst) === 'WorkgroupSize') return UNSIGNED;
  if (op === Op.SpecConstant) return inst.literals.length > 0 ? SIGNED : UNSIGNED;
  if (op === Op.Extract && operands[0].type.isAggregate)
    return signOfType(partAt(operands[0].type, inst.literals) as Type);
  if (op === Op.S2S && isStorageOnly(inst, inst)) return FREE;
  if (op === Op.Bitcast) return bitcastSign(inst);
  const demand = RULES[op.code]?.[0];
  if (demand !== undefined) return demand === TIED ? FREE : demand;
  if (Op.fixedImageOperands(op) !== undefined) return texelSign(inst);
  return accessesMemory(inst) ? signOfType(operands[0].type.element) : FREE;
}

/** For an integer operand of anything but a jump, a call or a return. */
export function operandSign(inst: Instruction, index: number): Demand {
  const { op, type, operands } = inst;
  if (op === Op.Access) return FREE;
  if (op.isOpaque) return opaqueOperandSign(inst, index);
  if (type.isAggregate)
    return signOfType(
      op === Op.Insert ? (partAt(type, inst.literals) as Type) : type.part(op === Op.Construct ? index : 0),
    );
  if (op === Op.Variable) return signOfType(type.element);
  if ((op === Op.U2U || op === Op.S2S) && isStorageOnly(operands[index], inst)) return FREE;
  if (op === Op.Bitcast) return bitcastSign(inst);
  const demands = RULES[op.code];
  if (demands !== undefined) return demands[Math.min(index + 1, demands.length - 1)];
  const fixedOperands = Op.fixedImageOperands(op);
  if (fixedOperands !== undefined) {
    if (op === Op.ImageWrite && index === 2) return texelSign(inst);
    // Coordinates come with either sign from the usual compilers. Offsets, levels and samples do not.
    return index < fixedOperands ? FREE : SIGNED;
  }
  const firstValue = op === Op.Store ? 1 : op === Op.AtomicCompareExchange ? 4 : 3;
  return index >= firstValue && accessesMemory(inst) ? signOfType(operands[0].type.element) : FREE;
}

/** Whether SPIR-V may require a constant there, so that a cast has to be one too. */
export function takesConstant(inst: Instruction, index: number): boolean {
  const { op } = inst;
  if (Op.fixedImageOperands(op) !== undefined) return index === Op.imageOperandIndex(inst, Op.ImageOperand.ConstOffset);
  return op.isOpaque || op.has(Effect.Convergent);
}

/** GLSL has a function for each sign only where the lanes keep their width. Otherwise unsigned is what all have. */
function bitcastSign({ type, operands }: Instruction): Sign | typeof FREE {
  return type.width === operands[0].type.width ? FREE : UNSIGNED;
}

/** Such a number cannot be cast. */
function isStorageOnly({ type }: Value, conversion: Instruction): boolean {
  return type.width < 32 && conversion.has(Flag.Pinned);
}

function accessesMemory({ op, type, operands }: Instruction): boolean {
  return op.effects !== 0 && op !== Op.Call && operands[0]?.type.kind === 'pointer' && type.kind !== 'pointer';
}

function opaqueOperandSign(inst: Instruction, index: number): Sign {
  let seen = 0;
  for (const arg of inst.opaque.args) if (arg.kind === 'operand' && seen++ === index) return signOfType(arg.type);
  return UNSIGNED;
}
