/** Each op that only WGSL has, in terms of SPIR-V's. */
import { isSafeDivisor } from '../../analysis/effects.ts';
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { I32, withScalar } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { Scope, Semantics } from '../../ir/wgsl.ts';

/** Ends with a new instruction that has the result. */
type Expansion = (builder: Builder, inst: Instruction) => Instruction;

export function expandOps(module: Module): void {
  const builder = new Builder(module);
  walkModule(module, (inst) => {
    const expand = EXPANSIONS.get(inst.op);
    if (expand !== undefined) become(inst, expand(builder.replacing(inst), inst));
  });
}

/** Replaces in place, since an array type or a workgroup size may name a global without being among its users. */
export function become(inst: Instruction, model: Instruction): void {
  inst.setOp(model.op);
  inst.literals = model.literals;
  inst.setOperands([...model.operands]);
  model.remove();
}

export function workgroupBarrier(builder: Builder): void {
  const scope = builder.constants.i32(Scope.Workgroup);
  const semantics = builder.constants.i32(Semantics.AcquireRelease | Semantics.Workgroup);
  builder.emit(Op.ControlBarrier, [scope, scope, semantics]);
}

function divisor(builder: Builder, { type, operands: [a, b] }: Instruction, signed: boolean): Value {
  if (isSafeDivisor(b, signed)) return b;
  const { constants } = builder;
  const is = (value: Value, number: number): Value => builder.emit(Op.IEq, [value, constants.of(type, number)]);
  let isUndefined = is(b, 0);
  if (signed) isUndefined = builder.emit(Op.Or, [isUndefined, builder.emit(Op.And, [is(a, 2 ** 31), is(b, -1)])]);
  return builder.emit(Op.Select, [isUndefined, constants.of(type, 1), b]);
}

function division(plain: OpInfo): Expansion {
  return (builder, inst) => builder.emit(plain, [inst.operands[0], divisor(builder, inst, plain === Op.SDiv)]);
}

/** Vulkan leaves `OpSRem` undefined for negative operands. */
const signedRemainder: Expansion = (builder, inst) => {
  const [a] = inst.operands;
  const b = divisor(builder, inst, true);
  return builder.emit(Op.ISub, [a, builder.emit(Op.IMul, [builder.emit(Op.SDiv, [a, b]), b])]);
};

function clamp(min: OpInfo, max: OpInfo): Expansion {
  return (builder, { operands: [x, low, high] }) => builder.emit(min, [builder.emit(max, [x, low]), high]);
}

const smoothStep: Expansion = (builder, { type, operands: [from, to, x] }) => {
  const along = builder.emit(Op.FDiv, [builder.emit(Op.FSub, [x, from]), builder.emit(Op.FSub, [to, from])]);
  return builder.emit(Op.SmoothStep, [builder.constants.zero(type), builder.constants.of(type, 1), along]);
};

function saturating(plain: OpInfo): Expansion {
  return (builder, { type, operands: [x] }) => {
    const bounds = Op.saturationBounds(x.type.width, plain === Op.F2S);
    const within = builder.emit(Op.NClamp, [x, ...bounds.map((bound) => builder.constants.of(x.type, bound))]);
    return builder.emitAs(type, plain, [within]);
  };
}

function bitField(plain: OpInfo): Expansion {
  return (builder, { operands }) => {
    const width = builder.constants.i32(32);
    const [givenOffset, givenCount] = operands.slice(-2);
    const offset = builder.emit(Op.UMin, [givenOffset, width]);
    const count = builder.emit(Op.UMin, [givenCount, builder.emit(Op.ISub, [width, offset])]);
    return builder.emit(plain, [...operands.slice(0, -2), offset, count]);
  };
}

const leadingZeros: Expansion = (builder, { type, operands: [x] }) =>
  builder.emit(Op.ISub, [builder.constants.of(type, 31), builder.emit(Op.UFindMsb, [x])]);

const trailingZeros: Expansion = (builder, { type, operands: [x] }) =>
  builder.emit(Op.UMin, [builder.emit(Op.FindLsb, [x]), builder.constants.of(type, 32)]);

const integerDot: Expansion = (builder, { operands }) => {
  const products = builder.emit(Op.IMul, [...operands]);
  const lanes = Array.from({ length: products.type.lanes }, (_, lane) => builder.emit(Op.Extract, [products], [lane]));
  return lanes.reduce((sum, lane) => builder.emit(Op.IAdd, [sum, lane]));
};

function perColumn(op: OpInfo): Expansion {
  return (builder, { type, operands: [a, b] }) => {
    const column = (_: unknown, at: number): Value =>
      builder.emit(op, [builder.extract(a, [at]), builder.extract(b, [at])]);
    return builder.emitAs(type, Op.Construct, Array.from({ length: type.count }, column));
  };
}

const uniformLoad: Expansion = (builder, inst) => {
  workgroupBarrier(builder);
  workgroupBarrier(builder.after(inst));
  return builder.before(inst).load(inst.operands[0]);
};

const compareExchange: Expansion = (builder, { type, operands: [pointer, comparator, value] }) => {
  const { constants } = builder;
  const scope = constants.i32(pointer.type.mode === 'shared' ? Scope.Workgroup : Scope.Device);
  const relaxed = constants.i32(0);
  const old = builder.emit(Op.AtomicCompareExchange, [pointer, scope, relaxed, relaxed, value, comparator]);
  return builder.emitAs(type, Op.Construct, [old, builder.emit(Op.IEq, [old, comparator])]);
};

/** The function has been inlined, so its param is a path again. */
const elementCount: Expansion = (builder, { operands: [array] }) => {
  const [buffer, member] = (array as Instruction).operands;
  return builder.emit(Op.ArrayLength, [buffer], [constantIndex(member) as number]);
};

const sampleClamped: Expansion = (builder, { operands: [combined, coordinate] }) => {
  const { constants } = builder;
  const { type } = coordinate;
  const image = builder.emit(Op.ImageOf, [combined]);
  const size = builder.emitAs(withScalar(type, I32), Op.ImageSizeLod, [image, constants.i32(0)]);
  const low = builder.emit(Op.FDiv, [constants.of(type, 0.5), builder.emitAs(type, Op.U2F, [size])]);
  const inside = builder.emit(Op.FClamp, [coordinate, low, builder.emit(Op.FSub, [constants.of(type, 1), low])]);
  return builder.emit(Op.SampleLod, [combined, inside, constants.zero(type.scalar)], [Op.ImageOperand.Lod]);
};

/** WGSL clamps a bias to the range that every GPU has. */
const sample: Expansion = (builder, inst) => {
  const operands = [...inst.operands];
  const bias = Op.imageOperandIndex(inst, Op.ImageOperand.Bias);
  if (bias !== undefined) {
    const bounds = [-16, 15.99].map((bound) => builder.constants.of(operands[bias].type, bound));
    operands[bias] = builder.emit(Op.FClamp, [operands[bias], ...bounds]);
  }
  return builder.emitAs(inst.type, Op.Sample, operands, inst.literals);
};

const EXPANSIONS = new Map<OpInfo, Expansion>([
  [Op.UDivTotal, division(Op.UDiv)],
  [Op.UModTotal, division(Op.UMod)],
  [Op.SDivTotal, division(Op.SDiv)],
  [Op.SRemTotal, signedRemainder],
  [Op.SRem, signedRemainder],
  [Op.UClampTotal, clamp(Op.UMin, Op.UMax)],
  [Op.SClampTotal, clamp(Op.SMin, Op.SMax)],
  [Op.FClampTotal, clamp(Op.FMin, Op.FMax)],
  [Op.SmoothStepTotal, smoothStep],
  [Op.F2USat, saturating(Op.F2U)],
  [Op.F2SSat, saturating(Op.F2S)],
  [Op.UBitfieldExtractTotal, bitField(Op.UBitfieldExtract)],
  [Op.SBitfieldExtractTotal, bitField(Op.SBitfieldExtract)],
  [Op.BitfieldInsertTotal, bitField(Op.BitfieldInsert)],
  [Op.LeadingZeros, leadingZeros],
  [Op.TrailingZeros, trailingZeros],
  [Op.IDot, integerDot],
  [Op.MatAdd, perColumn(Op.FAdd)],
  [Op.MatSub, perColumn(Op.FSub)],
  [Op.UniformLoad, uniformLoad],
  [Op.AtomicCompareExchangeWeak, compareExchange],
  [Op.ElementCount, elementCount],
  [Op.SampleClamped, sampleClamped],
  [Op.Sample, sample],
]);
