/** The built-in functions, but for those on textures. */
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { Semantics } from '../../ir/wgsl.ts';
import { forInts, type OpsByClass } from './operators.ts';

export { Scope } from '../../ir/wgsl.ts';

export interface BuiltinFunction {
  readonly name: string;
  /** The scalars that it is generic over: a letter for each class, `F` for `f32` alone, and `a` if they may be abstract. */
  readonly scalars: string;
  /**
   * `T` is the scalar or a vector of it, `V` a vector, `V3` one of three lanes, `S` the scalar, `t` either `T` or `S`,
   * `M` a matrix and `Q` a square one. `B` is `bool`, alone or for each lane of `T`; `I` is `i32` for each lane; `K`
   * is `i32` or `u32`. Any other word is a type.
   */
  readonly params: readonly string[];
  /** As a param, or `*` where the op decides. */
  readonly result: string;
  /** Takes the arguments in order, a subgroup op after its scope. Empty if the function is not one op. */
  readonly ops: OpsByClass;
  /** `pure` may be a const-expression, `derivative` is for fragment shaders, `subgroup` needs its extension. */
  readonly family: 'pure' | 'derivative' | 'subgroup';
  /** The op's literals. */
  readonly literals: readonly number[];
}

type Row = readonly [name: string, scalars: string, signature: string, ops?: OpsByClass | OpInfo, literal?: number];

const onFloats = (signature: string, ops: Record<string, OpInfo>): Row[] =>
  Object.entries(ops).map(([name, op]) => [name, 'fa', signature, op]);

const PURE: readonly Row[] = [
  ...onFloats('T>T', {
    acos: Op.Acos,
    acosh: Op.Acosh,
    asin: Op.Asin,
    asinh: Op.Asinh,
    atan: Op.Atan,
    atanh: Op.Atanh,
    ceil: Op.Ceil,
    cos: Op.Cos,
    cosh: Op.Cosh,
    degrees: Op.Degrees,
    exp: Op.Exp,
    exp2: Op.Exp2,
    floor: Op.Floor,
    fract: Op.Fract,
    inverseSqrt: Op.Rsqrt,
    log: Op.Log,
    log2: Op.Log2,
    radians: Op.Radians,
    round: Op.RoundEven,
    sin: Op.Sin,
    sinh: Op.Sinh,
    sqrt: Op.Sqrt,
    tan: Op.Tan,
    tanh: Op.Tanh,
    trunc: Op.Trunc,
  }),
  ...onFloats('T T>T', { atan2: Op.Atan2, pow: Op.Pow, step: Op.Step }),
  ...onFloats('T T T>T', { fma: Op.Fma, smoothstep: Op.SmoothStepTotal }),
  ['abs', 'fiua', 'T>T', { f: Op.FAbs, i: Op.IAbs }],
  ['sign', 'fia', 'T>T', { f: Op.FSign, i: Op.ISign }],
  ['min', 'fiua', 'T T>T', { f: Op.FMin, i: Op.SMin, u: Op.UMin }],
  ['max', 'fiua', 'T T>T', { f: Op.FMax, i: Op.SMax, u: Op.UMax }],
  ['clamp', 'fiua', 'T T T>T', { f: Op.FClampTotal, i: Op.SClampTotal, u: Op.UClampTotal }],
  ['saturate', 'fa', 'T>T'],
  ['mix', 'fa', 'T T t>T', Op.FMix],
  ['ldexp', 'fa', 'T I>T', Op.Ldexp],
  ['frexp', 'fa', 'T>*', Op.Frexp],
  ['modf', 'fa', 'T>*', Op.Modf],
  ['quantizeToF16', 'F', 'T>T', Op.QuantizeToF16],
  ['select', 'fiuba', 'T T B>T'],
  ['all', 'b', 'T>S', Op.All],
  ['any', 'b', 'T>S', Op.Any],

  ['dot', 'fiua', 'V V>S', { f: Op.Dot, ...forInts(Op.IDot) }],
  ['length', 'fa', 'T>S', Op.Length],
  ['distance', 'fa', 'T T>S', Op.Distance],
  ['normalize', 'fa', 'V>V', Op.Normalize],
  ['cross', 'fa', 'V3 V3>V', Op.Cross],
  ['faceForward', 'fa', 'V V V>V', Op.FaceForward],
  ['reflect', 'fa', 'V V>V', Op.Reflection],
  ['refract', 'fa', 'V V S>V', Op.Refraction],
  ['determinant', 'fa', 'Q>S', Op.Determinant],
  ['transpose', 'fa', 'M>*', Op.Transpose],

  ['countLeadingZeros', 'iu', 'T>T', Op.LeadingZeros],
  ['countTrailingZeros', 'iu', 'T>T', Op.TrailingZeros],
  ['countOneBits', 'iu', 'T>T', Op.BitCount],
  ['reverseBits', 'iu', 'T>T', Op.BitReverse],
  ['firstLeadingBit', 'iu', 'T>T', { i: Op.SFindMsb, u: Op.UFindMsb }],
  ['firstTrailingBit', 'iu', 'T>T', Op.FindLsb],
  ['extractBits', 'iu', 'T u32 u32>T', { i: Op.SBitfieldExtractTotal, u: Op.UBitfieldExtractTotal }],
  ['insertBits', 'iu', 'T T u32 u32>T', Op.BitfieldInsertTotal],

  ['pack4x8snorm', 'F', 'vec4f>u32', Op.PackSnorm4x8],
  ['pack4x8unorm', 'F', 'vec4f>u32', Op.PackUnorm4x8],
  ['pack2x16snorm', 'F', 'vec2f>u32', Op.PackSnorm2x16],
  ['pack2x16unorm', 'F', 'vec2f>u32', Op.PackUnorm2x16],
  ['pack2x16float', 'F', 'vec2f>u32', Op.PackHalf2x16],
  ['unpack4x8snorm', 'u', 'u32>vec4f', Op.UnpackSnorm4x8],
  ['unpack4x8unorm', 'u', 'u32>vec4f', Op.UnpackUnorm4x8],
  ['unpack2x16snorm', 'u', 'u32>vec2f', Op.UnpackSnorm2x16],
  ['unpack2x16unorm', 'u', 'u32>vec2f', Op.UnpackUnorm2x16],
  ['unpack2x16float', 'u', 'u32>vec2f', Op.UnpackHalf2x16],
  ['pack4xI8', 'i', 'vec4i>u32'],
  ['pack4xU8', 'u', 'vec4u>u32'],
  ['pack4xI8Clamp', 'i', 'vec4i>u32'],
  ['pack4xU8Clamp', 'u', 'vec4u>u32'],
  ['unpack4xI8', 'u', 'u32>vec4i'],
  ['unpack4xU8', 'u', 'u32>vec4u'],
  ['dot4I8Packed', 'u', 'u32 u32>i32'],
  ['dot4U8Packed', 'u', 'u32 u32>u32'],
];

const DERIVATIVES = Object.entries({
  dpdx: Op.Ddx,
  dpdxCoarse: Op.DdxCoarse,
  dpdxFine: Op.DdxFine,
  dpdy: Op.Ddy,
  dpdyCoarse: Op.DdyCoarse,
  dpdyFine: Op.DdyFine,
  fwidth: Op.Fwidth,
  fwidthCoarse: Op.FwidthCoarse,
  fwidthFine: Op.FwidthFine,
}).map(([name, op]): Row => [name, 'F', 'T>T', op]);

const { Reduce, InclusiveScan, ExclusiveScan } = Op.GroupOperation;
const SUM = { f: Op.SubgroupFAdd, ...forInts(Op.SubgroupIAdd) };
const PRODUCT = { f: Op.SubgroupFMul, ...forInts(Op.SubgroupIMul) };

/** In the order of the last operand of `subgroup_quad_swap`. */
export const QUAD_SWAPS: readonly string[] = ['quadSwapX', 'quadSwapY', 'quadSwapDiagonal'];

const SUBGROUP: readonly Row[] = [
  ['subgroupAdd', 'fiu', 'T>T', SUM, Reduce],
  ['subgroupInclusiveAdd', 'fiu', 'T>T', SUM, InclusiveScan],
  ['subgroupExclusiveAdd', 'fiu', 'T>T', SUM, ExclusiveScan],
  ['subgroupMul', 'fiu', 'T>T', PRODUCT, Reduce],
  ['subgroupInclusiveMul', 'fiu', 'T>T', PRODUCT, InclusiveScan],
  ['subgroupExclusiveMul', 'fiu', 'T>T', PRODUCT, ExclusiveScan],
  ['subgroupMin', 'fiu', 'T>T', { f: Op.SubgroupFMin, i: Op.SubgroupSMin, u: Op.SubgroupUMin }, Reduce],
  ['subgroupMax', 'fiu', 'T>T', { f: Op.SubgroupFMax, i: Op.SubgroupSMax, u: Op.SubgroupUMax }, Reduce],
  ['subgroupAnd', 'iu', 'T>T', Op.SubgroupIAnd, Reduce],
  ['subgroupOr', 'iu', 'T>T', Op.SubgroupIOr, Reduce],
  ['subgroupXor', 'iu', 'T>T', Op.SubgroupIXor, Reduce],
  ['subgroupAll', 'b', 'bool>bool', Op.SubgroupAll],
  ['subgroupAny', 'b', 'bool>bool', Op.SubgroupAny],
  ['subgroupBallot', 'b', 'bool>vec4u', Op.SubgroupBallot],
  ['subgroupElect', 'b', '>bool', Op.SubgroupElect],
  ['subgroupBroadcast', 'fiu', 'T K>T', Op.SubgroupBroadcast],
  ['subgroupBroadcastFirst', 'fiu', 'T>T', Op.SubgroupBroadcastFirst],
  ['subgroupShuffle', 'fiu', 'T K>T', Op.SubgroupShuffle],
  ['subgroupShuffleXor', 'fiu', 'T u32>T', Op.SubgroupShuffleXor],
  ['subgroupShuffleUp', 'fiu', 'T u32>T', Op.SubgroupShuffleUp],
  ['subgroupShuffleDown', 'fiu', 'T u32>T', Op.SubgroupShuffleDown],
  ['quadBroadcast', 'fiu', 'T K>T', Op.SubgroupQuadBroadcast],
  ...QUAD_SWAPS.map((name): Row => [name, 'fiu', 'T>T']),
];

function entries(rows: readonly Row[], family: BuiltinFunction['family']): [string, BuiltinFunction][] {
  return rows.map(([name, scalars, signature, given = {}, literal]) => {
    const [params, result] = signature.split('>');
    const classes = [...scalars.toLowerCase().replace('a', '')];
    const ops = 'code' in given ? Object.fromEntries(classes.map((letter) => [letter, given])) : given;
    const literals = literal === undefined ? [] : [literal];
    return [name, { name, scalars, params: params.split(' ').filter(Boolean), result, ops, family, literals }];
  });
}

export const BUILTIN_FUNCTIONS: ReadonlyMap<string, BuiltinFunction> = new Map([
  ...entries(PURE, 'pure'),
  ...entries(DERIVATIVES, 'derivative'),
  ...entries(SUBGROUP, 'subgroup'),
]);

/** The op takes the pointer, a scope and no semantics, then the function's other argument. */
export const ATOMIC_FUNCTIONS: ReadonlyMap<string, OpsByClass> = new Map([
  ['atomicLoad', forInts(Op.AtomicLoad)],
  ['atomicStore', forInts(Op.AtomicStore)],
  ['atomicAdd', forInts(Op.AtomicIAdd)],
  ['atomicSub', forInts(Op.AtomicISub)],
  ['atomicMin', { i: Op.AtomicSMin, u: Op.AtomicUMin }],
  ['atomicMax', { i: Op.AtomicSMax, u: Op.AtomicUMax }],
  ['atomicAnd', forInts(Op.AtomicAnd)],
  ['atomicOr', forInts(Op.AtomicOr)],
  ['atomicXor', forInts(Op.AtomicXor)],
  ['atomicExchange', forInts(Op.AtomicExchange)],
]);

/** Those on an `atomic<vec2u>`. The op takes the function's arguments. */
export const WIDE_ATOMIC_FUNCTIONS: ReadonlyMap<string, OpInfo> = new Map([
  ['atomicStoreMin', Op.AtomicStoreMin],
  ['atomicStoreMax', Op.AtomicStoreMax],
]);

/** The semantics of the `control_barrier`, whose two scopes are the workgroup. */
export const BARRIERS: ReadonlyMap<string, number> = new Map([
  ['workgroupBarrier', Semantics.AcquireRelease | Semantics.Workgroup],
  ['storageBarrier', Semantics.AcquireRelease | Semantics.Buffers],
  ['textureBarrier', Semantics.AcquireRelease | Semantics.Images],
]);
