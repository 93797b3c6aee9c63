/**
 * Kinds of construct that SPIR-V allows, but that some tool which takes a shader after Burnish refuses or misreads.
 * A rewrite that would make one asks `Module.mayUse` first. What has no feature, every such tool takes.
 *
 * The reader starts `module.features` with what its language and version have, and the output narrows it. SPIR-V and IR
 * text may gain only what the live code of every entry point uses, and never what a tool misreads. WGSL may gain all
 * but bit fields, which wgpu's WebGL back end may lack. A target, or a lowering that is named in a pass list, may gain
 * any.
 */
import type { Constant } from './constants.ts';
import * as Op from './ops/index.ts';
import { type OpInfo, opCount } from './ops/op.ts';
import type { Type } from './types.ts';

export const Feature = {
  // GLSL ES 1.00 lacks these.
  /** Shifts, and the logic of bits. */
  BitOps: 1 << 0,
  Unsigned: 1 << 1,
  /** Minimum, maximum, magnitude and sign. */
  IntegerFunctions: 1 << 2,
  IntegerRemainders: 1 << 3,
  /** Rounding floats toward zero. */
  Truncation: 1 << 4,
  NonSquareMatrices: 1 << 5,
  /** An array as a value or an initializer, where otherwise only its elements are read and written. */
  ArrayValues: 1 << 6,

  /** Extracting, inserting, counting and finding bits, which GLSL ES 3.00 lacks. */
  BitFields: 1 << 7,

  // naga refuses these.
  /** A select of matrices, arrays or structs. */
  CompositeSelects: 1 << 8,
  LogicalCopies: 1 << 9,
  /** `and` and `or` of vectors. */
  VectorLogic: 1 << 10,
  /** `smod` of vectors. */
  VectorModulo: 1 << 11,
  /** NaN and infinity as constants. */
  NonFiniteConstants: 1 << 12,

  // These are misread with no error.
  /** Comparisons that treat NaN as no operator of a shading language does. naga takes them for those operators. */
  UnusualComparisons: 1 << 13,
  /**
   * Loading a whole block, or a whole array or a struct with a row-major matrix from one. Reflection then calls the
   * members unused, naga does not transpose the matrix, and SPIRV-Cross has no variable of the block's type to read.
   */
  BulkLoads: 1 << 14,

  // Every tool takes these, in the versions of SPIR-V that have them.
  /** One condition for a select of vectors. */
  ScalarSelects: 1 << 15,
  /** Reading the built-in `HelperInvocation` with a load that is not volatile. */
  PlainHelperLoads: 1 << 16,
} as const;

/** A set of `Feature` bits. */
export type Features = number;

export const ALL_FEATURES: Features = Object.values(Feature).reduce((all, feature) => all | feature, 0);

export const UNIVERSAL_FEATURES: Features = Feature.ScalarSelects | Feature.PlainHelperLoads;

export const SPIRV_1_4 = 0x10400;
const SPIRV_1_6 = 0x10600;

/** Those that a version of SPIR-V has. */
export function featuresOfVersion(version: number): Features {
  if (version < SPIRV_1_4)
    return ALL_FEATURES & ~(Feature.ScalarSelects | Feature.CompositeSelects | Feature.LogicalCopies);
  return version < SPIRV_1_6 ? ALL_FEATURES : ALL_FEATURES & ~Feature.PlainHelperLoads;
}

/** An instruction, or the plan for one. */
export interface Shape {
  readonly op: OpInfo;
  readonly type: Type;
  readonly operands: readonly { readonly type: Type }[];
}

const OPS_WITH: readonly (readonly [Features, readonly OpInfo[]])[] = [
  [Feature.BitOps, [Op.IAnd, Op.IOr, Op.IXor, Op.INot, Op.IShl, Op.UShr, Op.SShr]],
  [Feature.Unsigned, [Op.UDiv, Op.UMod, Op.UShr, Op.ULt, Op.ULe, Op.UMin, Op.UMax, Op.UClamp, Op.UMulHigh]],
  [Feature.Unsigned, [Op.U2U, Op.U2F, Op.F2U, Op.UBitfieldExtract, Op.UFindMsb]],
  [Feature.IntegerFunctions, [Op.UMin, Op.UMax, Op.UClamp, Op.SMin, Op.SMax, Op.SClamp, Op.IAbs, Op.ISign]],
  [Feature.IntegerRemainders, [Op.UMod, Op.SRem, Op.SMod]],
  [Feature.Truncation, [Op.Trunc, Op.FRem]],
  [Feature.BitFields, [Op.UBitfieldExtract, Op.SBitfieldExtract, Op.BitfieldInsert, Op.BitReverse]],
  [Feature.BitFields, [Op.BitCount, Op.FindLsb, Op.UFindMsb, Op.SFindMsb]],
  [Feature.LogicalCopies, [Op.CopyLogical]],
  [Feature.UnusualComparisons, [Op.FNe, Op.FEqU, Op.FLtU, Op.FLeU]],
];

const FEATURES_OF_OP = new Array<Features>(opCount()).fill(0);
for (const [feature, ops] of OPS_WITH) for (const { code } of ops) FEATURES_OF_OP[code] |= feature;

/** Those that show in an op and its types. */
export function featuresOf({ op, type, operands }: Shape): Features {
  let features = FEATURES_OF_OP[op.code] | featuresOfValue(type);
  if (op === Op.Select && type.isComposite && type.kind !== 'vector') features |= Feature.CompositeSelects;
  else if ((op === Op.And || op === Op.Or) && type.kind === 'vector') features |= Feature.VectorLogic;
  else if (op === Op.SMod && type.kind === 'vector') features |= Feature.VectorModulo;
  else if (op === Op.Store || op === Op.Copy) features |= featuresOfValue(operands[0].type.element);
  else if (op === Op.Variable && operands.length > 0) features |= featuresOfValue(type.element);
  return features;
}

/** Those of the numbers in a scalar, a vector or a matrix. */
export function featuresOfConstant(constant: Constant): Features {
  const { op, type } = constant;
  if (op !== Op.Constant || type.scalar.kind !== 'float') return 0;
  if (type.isScalar) return Number.isFinite(constant.number) ? 0 : Feature.NonFiniteConstants;
  return constant.parts.reduce((features, part) => features | featuresOfConstant(part), 0);
}

/** Those that it takes to hold a value of this type. */
export function featuresOfValue(type: Type): Features {
  if (!type.isComposite || type.kind === 'vector') return 0;
  if (type.kind === 'matrix') return type.count === type.element.lanes ? 0 : Feature.NonSquareMatrices;
  if (type.kind === 'array') return Feature.ArrayValues | featuresOfValue(type.element);
  let features = 0;
  for (let i = 0; i < type.count; i++) features |= featuresOfValue(type.members[i].type);
  return features;
}
