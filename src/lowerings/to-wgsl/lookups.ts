/** Gives a lookup the operands and the result that WGSL's texture functions have. */

import { signedValue } from '../../ir/bits.ts';
import type { Builder } from '../../ir/builder.ts';
import { type Constant, constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { F32, I32, type ImageShape, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { unsupported } from '../../ir/wgsl.ts';
import type { Calculator } from '../calculator.ts';

const { Offset, ConstOffset, Lod } = Op.ImageOperand;

/** `texture` is the image that it reads or writes. */
export function fitLookup(inst: Instruction, texture: Value, c: Calculator): void {
  const { op } = inst;
  if (Op.fixedImageOperands(op) === undefined) return;
  if (op === Op.Fetch || op === Op.ImageRead || op === Op.ImageWrite) fitTexelAccess(inst, c);
  else fitSampling(inst, texture, c);
  if (texture.type.image?.depth === 1 && !compares(inst) && !inst.isRemoved) keepDepthOnly(inst, c);
}

export function compares({ op }: Instruction): boolean {
  return op === Op.SampleDref || op === Op.SampleDrefLod || op === Op.GatherDref;
}

function fitSampling(inst: Instruction, texture: Value, c: Calculator): void {
  const { op, operands } = inst;
  const { dim } = texture.type.image as ImageShape;
  const isGather = op === Op.Gather || op === Op.GatherDref;
  if (inst.type.scalar.kind === 'int' && !isGather) unsupported('sampling a texture of integers');
  const at = Op.imageOperandIndex(inst, ConstOffset) ?? Op.imageOperandIndex(inst, Offset);
  if (at !== undefined && dim === '1D') unsupported('a texel offset in a 1D texture');
  if (at !== undefined && isSmallOffset(operands[at])) inst.literals = [(inst.literals[0] & ~Offset) | ConstOffset];
  else if (at !== undefined && isGather) offsetCoordinate(inst, at, texture, c);
  else if (at !== undefined) unsupported('a texel offset that is not a constant from -8 to 7');
}

function isSmallOffset(offset: Value): boolean {
  const isSmall = ({ bits }: Constant): boolean => signedValue(bits, 32) >= -8 && signedValue(bits, 32) <= 7;
  return offset.op === Op.Null || (offset.op === Op.Constant && (offset as Constant).parts.every(isSmall));
}

/** A gather reads the first level, so the size of its texels is known. */
function offsetCoordinate(gather: Instruction, at: number, texture: Value, c: Calculator): void {
  const { operands } = gather;
  const { arrayed } = texture.type.image as ImageShape;
  const size = c.emitAs(vectorOf(I32, arrayed ? 3 : 2), Op.ImageSizeLod, [texture, c.constants.i32(0)]);
  const texels = c.convert(Op.U2F, c.emit(Op.Shuffle, [size, size], [0, 1]), F32);
  const step = c.apply(Op.FDiv, c.convert(Op.S2F, operands[at], F32), texels);
  gather.setOperands(operands.with(1, c.add(operands[1], widened(step, operands[1].type.lanes, c))).toSpliced(at, 1));
  gather.literals = [gather.literals[0] & ~(Offset | ConstOffset)];
}

/** A depth texture has one channel, and is not filtered between its levels. */
function keepDepthOnly(inst: Instruction, c: Calculator): void {
  const { op, type, operands } = inst;
  if (op === Op.Gather && constantIndex(operands[2]) !== 0)
    unsupported('a gather of a channel that a depth texture lacks');
  const level = Op.imageOperandIndex(inst, Lod);
  if (level !== undefined && op === Op.SampleLod) inst.setOperand(level, c.apply(Op.RoundEven, operands[level]));
  if (op === Op.Gather) return;
  const depth = c.extract(c.emit(op, [...inst.operands], inst.literals), [0]);
  inst.replaceWith(c.construct(type, [depth, ...[0, 0, 1].map((lane) => c.constants.of(F32, lane))]));
}

function widened(value: Value, lanes: number, builder: Builder): Value {
  const zeros = new Array<Value>(lanes - value.type.lanes).fill(builder.constants.zero(value.type.scalar));
  return zeros.length === 0 ? value : builder.construct(vectorOf(value.type.scalar, lanes), [value, ...zeros]);
}

/** WGSL's texels have four lanes, and its loads no offset. */
function fitTexelAccess(inst: Instruction, builder: Builder): void {
  const { operands, type } = inst;
  const at = Op.imageOperandIndex(inst, ConstOffset) ?? Op.imageOperandIndex(inst, Offset);
  if (at !== undefined) {
    const moved = builder.emit(Op.IAdd, [operands[1], widened(operands[at], operands[1].type.lanes, builder)]);
    inst.setOperands(operands.with(1, moved).toSpliced(at, 1));
    inst.literals = [inst.literals[0] & ~(Offset | ConstOffset)];
  }
  if (inst.op === Op.ImageWrite) inst.setOperand(2, widened(operands[2], 4, builder));
  else if (type.lanes < 4) {
    const texel = builder.emitAs(vectorOf(type.scalar, 4), inst.op, [...inst.operands], inst.literals);
    const lanes = [0, 1, 2].slice(0, type.lanes);
    inst.replaceWith(type.isScalar ? builder.extract(texel, lanes) : builder.emit(Op.Shuffle, [texel, texel], lanes));
  }
}
