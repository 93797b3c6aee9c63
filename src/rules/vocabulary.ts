/** The words in which rules are written: variables, literals, and a function for each op. */
import { NONE } from '../ir/decorations.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import {
  type Expression,
  hasOwnType,
  type Literal,
  literal,
  type Operand,
  type Role,
  toPattern,
  type Variable,
} from './pattern.ts';

function variable(name: string, slot: number, isConstant = false): Variable {
  return { kind: 'variable', name, slot, isConstant };
}

export const anyValue = {
  a: variable('a', 0),
  b: variable('b', 1),
  c: variable('c', 2),
  d: variable('d', 3),
  p: variable('p', 4),
  q: variable('q', 5),
};
export const anyConstant = {
  j: variable('j', 6, true),
  k: variable('k', 7, true),
  m: variable('m', 8, true),
  n: variable('n', 9, true),
};

export const INT_MIN = literal('INT_MIN', (width) => 1n << BigInt(width - 1));
export const INT_MAX = literal('INT_MAX', (width) => (1n << BigInt(width - 1)) - 1n);

/** The number of bits in a lane. In a search, the variable must appear further left. */
export function widthOf(value: Variable): Literal {
  return literal(`width(${value.name})`, (_, match) => match.bound(value).type.width);
}

export function signBitOf(value: Variable): Literal {
  return literal(`width(${value.name}) - 1`, (_, match) => match.bound(value).type.width - 1);
}

/** Matches only if the rewrite saves the instruction: it has no other user, and is not outside a loop around the root. */
export function usedOnce(expression: Expression): Expression {
  return { ...expression, isUsedOnce: true };
}

/** Gives a conversion its type where its place does not. */
export function typedLike(model: Variable, expression: Expression): Expression {
  return { ...expression, hasOwnType: true, typedLike: model };
}

export type Unary = (a: Operand) => Expression;
export type Binary = (a: Operand, b: Operand) => Expression;
export type Ternary = (a: Operand, b: Operand, c: Operand) => Expression;

/** The function that spells `op`. `isStated` is for an op whose operands do not decide its type. */
export function word<const Roles extends readonly Role[]>(
  op: OpInfo,
  roles: Roles,
  isStated = false,
): (...operands: { [Index in keyof Roles]: Operand }) => Expression {
  const isTypedAnyway = !roles.includes('result');
  return (...given) => {
    const operands = given.map(toPattern);
    let isTyped = isTypedAnyway;
    for (let i = 0; i < operands.length && !isTyped; i++) isTyped = roles[i] === 'result' && hasOwnType(operands[i]);
    return {
      kind: 'expression',
      op,
      operands,
      roles,
      literals: NONE,
      hasOwnType: isTyped && !isStated,
      isUsedOnce: false,
      typedLike: undefined,
    };
  };
}

const unary = (op: OpInfo): Unary => word(op, ['result']);
const binary = (op: OpInfo): Binary => word(op, ['result', 'result']);
const ternary = (op: OpInfo): Ternary => word(op, ['result', 'result', 'result']);
const ofPeers = (op: OpInfo): Binary => word(op, ['peer', 'peer']);
const ofOne = (op: OpInfo): Unary => word(op, ['own']);
const ofTwo = (op: OpInfo): Binary => word(op, ['own', 'own']);
const shift = (op: OpInfo): Binary => word(op, ['result', 'count']);
/** In a replacement, a conversion to the type that its operand already has is left out. */
const conversion = (op: OpInfo): Unary => word(op, ['own'], true);

export const ineg = unary(Op.INeg);
export const iabs = unary(Op.IAbs);
export const isign = unary(Op.ISign);
export const inot = unary(Op.INot);
export const bitReverse = unary(Op.BitReverse);
export const bitCount = unary(Op.BitCount);
export const findLsb = unary(Op.FindLsb);
export const ufindMsb = unary(Op.UFindMsb);
export const sfindMsb = unary(Op.SFindMsb);
export const not = unary(Op.Not);
export const fneg = unary(Op.FNeg);
export const fabs = unary(Op.FAbs);
export const fsign = unary(Op.FSign);
export const floor = unary(Op.Floor);
export const ceil = unary(Op.Ceil);
export const trunc = unary(Op.Trunc);
export const round = unary(Op.Round);
export const roundEven = unary(Op.RoundEven);
export const fract = unary(Op.Fract);
export const radians = unary(Op.Radians);
export const degrees = unary(Op.Degrees);
export const sin = unary(Op.Sin);
export const cos = unary(Op.Cos);
export const tan = unary(Op.Tan);
export const exp = unary(Op.Exp);
export const exp2 = unary(Op.Exp2);
export const log = unary(Op.Log);
export const log2 = unary(Op.Log2);
export const sqrt = unary(Op.Sqrt);
export const rsqrt = unary(Op.Rsqrt);
export const quantizeToF16 = unary(Op.QuantizeToF16);
export const rcp = unary(Op.Rcp);
export const normalize = unary(Op.Normalize);

export const iadd = binary(Op.IAdd);
export const isub = binary(Op.ISub);
export const imul = binary(Op.IMul);
export const umulHigh = binary(Op.UMulHigh);
export const smulHigh = binary(Op.SMulHigh);
export const udiv = binary(Op.UDiv);
export const umod = binary(Op.UMod);
export const sdiv = binary(Op.SDiv);
export const srem = binary(Op.SRem);
export const smod = binary(Op.SMod);
export const umin = binary(Op.UMin);
export const umax = binary(Op.UMax);
export const smin = binary(Op.SMin);
export const smax = binary(Op.SMax);
export const iand = binary(Op.IAnd);
export const ior = binary(Op.IOr);
export const ixor = binary(Op.IXor);
export const rotateLeft = binary(Op.RotateLeft);
export const and = binary(Op.And);
export const or = binary(Op.Or);
export const xor = binary(Op.Xor);
export const xnor = binary(Op.Xnor);
export const fadd = binary(Op.FAdd);
export const fsub = binary(Op.FSub);
export const fmul = binary(Op.FMul);
export const fdiv = binary(Op.FDiv);
export const frem = binary(Op.FRem);
export const fmod = binary(Op.FMod);
export const fmin = binary(Op.FMin);
export const fmax = binary(Op.FMax);
export const nmin = binary(Op.NMin);
export const nmax = binary(Op.NMax);
export const step = binary(Op.Step);
export const pow = binary(Op.Pow);
export const cross = binary(Op.Cross);
export const reflect = binary(Op.Reflection);

export const uclamp = ternary(Op.UClamp);
export const sclamp = ternary(Op.SClamp);
export const fma = ternary(Op.Fma);
export const fclamp = ternary(Op.FClamp);
export const nclamp = ternary(Op.NClamp);
export const fmix = ternary(Op.FMix);
export const smoothstep = ternary(Op.SmoothStep);

export const ieq = ofPeers(Op.IEq);
export const ine = ofPeers(Op.INe);
export const ult = ofPeers(Op.ULt);
export const ule = ofPeers(Op.ULe);
export const slt = ofPeers(Op.SLt);
export const sle = ofPeers(Op.SLe);
export const feq = ofPeers(Op.FEq);
export const fne = ofPeers(Op.FNe);
export const flt = ofPeers(Op.FLt);
export const fle = ofPeers(Op.FLe);
export const fequ = ofPeers(Op.FEqU);
export const fneu = ofPeers(Op.FNeU);
export const fltu = ofPeers(Op.FLtU);
export const fleu = ofPeers(Op.FLeU);
export const dot = ofPeers(Op.Dot);
export const distance = ofPeers(Op.Distance);

export const isNan = ofOne(Op.IsNan);
export const isInf = ofOne(Op.IsInf);
export const all = ofOne(Op.All);
export const any = ofOne(Op.Any);
export const length = ofOne(Op.Length);
export const transpose = ofOne(Op.Transpose);
export const determinant = ofOne(Op.Determinant);
export const packDouble = ofOne(Op.PackDouble2x32);
export const unpackDouble = ofOne(Op.UnpackDouble2x32);
export const modf = word(Op.Modf, ['own'], true);
export const iaddCarry = word(Op.IAddCarry, ['peer', 'peer'], true);
export const isubBorrow = word(Op.ISubBorrow, ['peer', 'peer'], true);
export const umulExtended = word(Op.UMulExtended, ['peer', 'peer'], true);
export const smulExtended = word(Op.SMulExtended, ['peer', 'peer'], true);
export const matVec = ofTwo(Op.MatVec);
export const vecMat = ofTwo(Op.VecMat);
export const matMul = ofTwo(Op.MatMul);
export const outerProduct = ofTwo(Op.OuterProduct);

export const f2f = conversion(Op.F2F);
export const u2u = conversion(Op.U2U);
export const s2s = conversion(Op.S2S);
export const f2u = conversion(Op.F2U);
export const f2s = conversion(Op.F2S);
export const u2f = conversion(Op.U2F);
export const s2f = conversion(Op.S2F);
export const bitcast = conversion(Op.Bitcast);
export const f2fmp = conversion(Op.F2FMp);
export const f2smp = conversion(Op.F2SMp);
export const f2ump = conversion(Op.F2UMp);
export const s2fmp = conversion(Op.S2FMp);
export const u2fmp = conversion(Op.U2FMp);
export const i2imp = conversion(Op.I2IMp);

export const ishl = shift(Op.IShl);
export const ushr = shift(Op.UShr);
export const sshr = shift(Op.SShr);
export const ldexp = shift(Op.Ldexp);
export const extractU8 = word(Op.ExtractU8, ['result', 'word']);
export const extractI8 = word(Op.ExtractI8, ['result', 'word']);
export const extractU16 = word(Op.ExtractU16, ['result', 'word']);
export const extractI16 = word(Op.ExtractI16, ['result', 'word']);
export const ubitfieldExtract = word(Op.UBitfieldExtract, ['result', 'word', 'word']);
export const sbitfieldExtract = word(Op.SBitfieldExtract, ['result', 'word', 'word']);
export const bitfieldInsert = word(Op.BitfieldInsert, ['result', 'result', 'word', 'word']);

export const select = word(Op.Select, ['own', 'result', 'result']);
export const fscale = word(Op.FScale, ['result', 'lane']);
export const matScale = word(Op.MatScale, ['result', 'lane']);
/** A vector constructed with one scalar in every lane. */
export const splat = word(Op.Construct, ['lane'], true);
/** In a replacement: the struct of two results that `modf` and the extended integer ops give. */
export const pair = word(Op.Construct, ['own', 'own'], true);

/** For replacements and conditions only. */
export function firstLane(vector: Operand): Expression {
  return { ...ofOne(Op.Extract)(vector), literals: [0] };
}
