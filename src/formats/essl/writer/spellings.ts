/** GLSL ES's operators and built-in functions, from the side of the ops. */
import { NONE } from '../../../ir/decorations.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { EITHER_OPERAND, type ScalarForms } from '../../structured/swizzles.ts';

function table(rows: Readonly<Record<string, OpInfo | readonly OpInfo[]>>): ReadonlyMap<OpInfo, string> {
  return new Map(Object.entries(rows).flatMap(([name, ops]) => [ops].flat().map((op) => [op, name] as const)));
}

export const UNARY_OPERATORS = table({ '-': [Op.FNeg, Op.INeg], '~': Op.INot });

export const BINARY_OPERATORS = table({
  '+': [Op.FAdd, Op.IAdd, Op.MatAdd],
  '-': [Op.FSub, Op.ISub, Op.MatSub],
  '*': [Op.FMul, Op.IMul, Op.FScale, Op.MatScale, Op.MatVec, Op.VecMat, Op.MatMul],
  '/': [Op.FDiv, Op.SDiv, Op.UDiv],
  '%': [Op.SRem, Op.UMod],
  '&': Op.IAnd,
  '|': Op.IOr,
  '^': Op.IXor,
  '<<': Op.IShl,
  '>>': [Op.SShr, Op.UShr],
  '&&': Op.And,
  '||': Op.Or,
  '<': [Op.FLt, Op.SLt, Op.ULt],
  '<=': [Op.FLe, Op.SLe, Op.ULe],
  '==': [Op.FEq, Op.IEq, Op.Xnor],
  '!=': [Op.FNeU, Op.INe, Op.Xor],
});

export const VECTOR_COMPARISONS: Readonly<Record<string, string>> = {
  '<': 'lessThan',
  '<=': 'lessThanEqual',
  '==': 'equal',
  '!=': 'notEqual',
};

const FUNCTIONS_OF_100 = table({
  radians: Op.Radians,
  degrees: Op.Degrees,
  sin: Op.Sin,
  cos: Op.Cos,
  tan: Op.Tan,
  asin: Op.Asin,
  acos: Op.Acos,
  atan: [Op.Atan, Op.Atan2],
  pow: Op.Pow,
  exp: Op.Exp,
  log: Op.Log,
  exp2: Op.Exp2,
  log2: Op.Log2,
  sqrt: Op.Sqrt,
  inversesqrt: Op.Rsqrt,
  abs: Op.FAbs,
  sign: Op.FSign,
  floor: Op.Floor,
  ceil: Op.Ceil,
  fract: Op.Fract,
  mod: Op.FMod,
  min: [Op.FMin, Op.NMin],
  max: [Op.FMax, Op.NMax],
  clamp: [Op.FClamp, Op.NClamp],
  mix: Op.FMix,
  step: Op.Step,
  smoothstep: Op.SmoothStep,
  length: Op.Length,
  distance: Op.Distance,
  dot: Op.Dot,
  cross: Op.Cross,
  normalize: Op.Normalize,
  faceforward: Op.FaceForward,
  reflect: Op.Reflection,
  refract: Op.Refraction,
  any: Op.Any,
  all: Op.All,
  dFdx: Op.Ddx,
  dFdy: Op.Ddy,
  fwidth: Op.Fwidth,
});

const FUNCTIONS_OF_300 = table({
  sinh: Op.Sinh,
  cosh: Op.Cosh,
  tanh: Op.Tanh,
  asinh: Op.Asinh,
  acosh: Op.Acosh,
  atanh: Op.Atanh,
  abs: Op.IAbs,
  sign: Op.ISign,
  trunc: Op.Trunc,
  round: Op.Round,
  roundEven: Op.RoundEven,
  min: [Op.SMin, Op.UMin],
  max: [Op.SMax, Op.UMax],
  clamp: [Op.SClamp, Op.UClamp],
  isnan: Op.IsNan,
  isinf: Op.IsInf,
  packSnorm2x16: Op.PackSnorm2x16,
  unpackSnorm2x16: Op.UnpackSnorm2x16,
  packUnorm2x16: Op.PackUnorm2x16,
  unpackUnorm2x16: Op.UnpackUnorm2x16,
  packHalf2x16: Op.PackHalf2x16,
  unpackHalf2x16: Op.UnpackHalf2x16,
  outerProduct: Op.OuterProduct,
  transpose: Op.Transpose,
  determinant: Op.Determinant,
  inverse: Op.Inverse,
  interpolateAtCentroid: Op.InterpolateAtCentroid,
  interpolateAtSample: Op.InterpolateAtSample,
  interpolateAtOffset: Op.InterpolateAtOffset,
});

export const FUNCTIONS = { 100: FUNCTIONS_OF_100, 300: new Map([...FUNCTIONS_OF_100, ...FUNCTIONS_OF_300]) } as const;

/** The operators that 1.00 reserves. */
export const OPERATORS_OF_300 = /^([%&|^~]|<<|>>)$/;

const SCALAR_ARGUMENTS: Readonly<Record<string, ReturnType<ScalarForms>>> = {
  mod: [[1]],
  min: [[1]],
  max: [[1]],
  clamp: [[1, 2]],
  mix: [[2]],
  step: [[0]],
  smoothstep: [[0, 1]],
  '<<': [[1]],
  '>>': [[1]],
};

export const scalarForms: ScalarForms = (op) => {
  const name = BINARY_OPERATORS.get(op) ?? FUNCTIONS[300].get(op) ?? '';
  return SCALAR_ARGUMENTS[name] ?? (/^[-+*/%&|^]$/.test(name) ? EITHER_OPERAND : NONE);
};
