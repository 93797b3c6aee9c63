/** The built-in functions. A name's overloads are made when a shader first calls it. */
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { BOOL, F32, matrixOf, member, structOf, type Type, vectorOf } from '../../../ir/types.ts';
import { INT, typesOf, UINT } from '../types.ts';
import { equalityOf, LESS, LESS_OR_EQUAL, lanewise, type OpsByScalar, opFor } from './operators.ts';
import type { Overload } from './overloads.ts';
import { TEXTURE_FUNCTIONS, textureOverloads } from './texture-functions.ts';
import type { Build, Passing } from './tree.ts';

/**
 * Signatures, each its parameters and then its result. `f`, `i`, `u` and `b` stand for a scalar or a vector of one size
 * throughout, and capitals for vectors alone. `m` is any matrix, and `t` its transpose; `c` is its column, and `r` its row.
 * A parameter that starts with `>` is `out`, and one with `&` is an input of the stage.
 */
type Row = readonly [
  signatures: string,
  how: OpInfo | ((params: readonly Type[]) => Build),
  traits?: Partial<Overload>,
];

const NEW = { version: 300 } as const;
const HIGH = { version: 300, precision: 'highp' } as const;

const ROWS = new Map<string, Row[]>();

function define(name: string, ...rows: Row[]): void {
  ROWS.set(name, rows);
}

function defineAlike(signatures: string, ops: Record<string, OpInfo>, traits?: Partial<Overload>): void {
  for (const [name, op] of Object.entries(ops)) define(name, [signatures, op, traits]);
}

defineAlike('f f', { radians: Op.Radians, degrees: Op.Degrees, sin: Op.Sin, cos: Op.Cos, tan: Op.Tan, asin: Op.Asin });
defineAlike('f f', { acos: Op.Acos, exp: Op.Exp, log: Op.Log, exp2: Op.Exp2, log2: Op.Log2, sqrt: Op.Sqrt });
defineAlike('f f', { inversesqrt: Op.Rsqrt, floor: Op.Floor, ceil: Op.Ceil, fract: Op.Fract, normalize: Op.Normalize });
defineAlike('f f', { sinh: Op.Sinh, cosh: Op.Cosh, tanh: Op.Tanh, asinh: Op.Asinh, acosh: Op.Acosh }, NEW);
defineAlike('f f', { atanh: Op.Atanh, trunc: Op.Trunc, round: Op.Round, roundEven: Op.RoundEven }, NEW);
defineAlike('f b', { isnan: Op.IsNan, isinf: Op.IsInf }, NEW);
defineAlike('f f f', { pow: Op.Pow, reflect: Op.Reflection });
defineAlike('B bool', { any: Op.Any, all: Op.All });
define('not', ['B B', Op.Not]);
define('atan', ['f f', Op.Atan], ['f f f', Op.Atan2]);
define('abs', ['f f', Op.FAbs], ['i i', Op.IAbs, NEW]);
define('sign', ['f f', Op.FSign], ['i i', Op.ISign, NEW]);
define('mod', ['f f f, F float F', Op.FMod]);
define('step', ['f f f, float F F', Op.Step]);
define('smoothstep', ['f f f f, float float F F', Op.SmoothStep]);
define('mix', ['f f f f, F F float F', Op.FMix], [
  'f f b f',
  () => (emit, args) => emit.op(Op.Select, args.toReversed()),
  NEW,
]);

for (const [name, bounds, [float, signed, unsigned]] of [
  ['min', 1, [Op.FMin, Op.SMin, Op.UMin]],
  ['max', 1, [Op.FMax, Op.SMax, Op.UMax]],
  ['clamp', 2, [Op.FClamp, Op.SClamp, Op.UClamp]],
] as const) {
  const signatures = (x: string, scalar: string): string =>
    [x, scalar].map((bound) => `${x} ${`${bound} `.repeat(bounds)}${x}`).join(', ');
  define(
    name,
    [signatures('f', 'float'), float],
    [signatures('i', 'int'), signed, NEW],
    [signatures('u', 'uint'), unsigned, NEW],
  );
}

define('length', ['f float', Op.Length]);
define('distance', ['f f float', Op.Distance]);
define('dot', ['F F float', Op.Dot], ['float float float', Op.FMul]);
define('cross', ['vec3 vec3 vec3', Op.Cross]);
define('faceforward', ['f f f f', Op.FaceForward]);
define('refract', ['f f float f', Op.Refraction]);
define('matrixCompMult', ['m m m', Op.FMul]);
define('outerProduct', ['c r m', Op.OuterProduct, NEW]);
define('transpose', ['m t', Op.Transpose, NEW]);
define('determinant', ['mat2 float, mat3 float, mat4 float', Op.Determinant, NEW]);
define('inverse', ['mat2 mat2, mat3 mat3, mat4 mat4', Op.Inverse, NEW]);

for (const [name, signature] of Object.entries({
  floatBitsToInt: 'f i',
  floatBitsToUint: 'f u',
  intBitsToFloat: 'i f',
  uintBitsToFloat: 'u f',
})) {
  const build: Build = (emit, args) =>
    emit.opAs(vectorOf(signature[0] === 'f' ? UINT : F32, args[0].type.lanes), Op.Bitcast, args);
  define(name, [signature, () => build, HIGH]);
}
defineAlike(
  'vec2 uint',
  { packSnorm2x16: Op.PackSnorm2x16, packUnorm2x16: Op.PackUnorm2x16, packHalf2x16: Op.PackHalf2x16 },
  HIGH,
);
defineAlike('uint vec2', { unpackSnorm2x16: Op.UnpackSnorm2x16, unpackUnorm2x16: Op.UnpackUnorm2x16 }, HIGH);
define('unpackHalf2x16', ['uint vec2', Op.UnpackHalf2x16, { version: 300, precision: 'mediump' }]);

const modf: Row[1] = ([type]) => {
  const pair = structOf([member(type), member(type)]);
  return (emit, [x, whole]) => {
    const halves = emit.opAs(pair, Op.Modf, [x]);
    emit.builder.store(whole, emit.part(halves, 1));
    return emit.part(halves, 0);
  };
};
define('modf', ['f >f f', modf, { version: 300, isRunTime: true }]);

function defineOrder(name: string, ops: OpsByScalar, isSwapped: boolean): void {
  const how: Row[1] = ([type]) => {
    const op = opFor(ops, type) as OpInfo;
    return (emit, args) => emit.op(op, isSwapped ? args.toReversed() : args);
  };
  define(name, ['F F B, I I B, U U B', how]);
}
defineOrder('lessThan', LESS, false);
defineOrder('greaterThan', LESS, true);
defineOrder('lessThanEqual', LESS_OR_EQUAL, false);
defineOrder('greaterThanEqual', LESS_OR_EQUAL, true);
for (const name of ['equal', 'notEqual']) {
  const build: Build = (emit, args) => emit.op(equalityOf(args[0].type, name === 'equal'), args);
  define(name, ['F F B, I I B, U U B, B B B', () => build]);
}

const OF_FRAGMENT = { stage: 'Fragment', isRunTime: true, precision: 'first' } as const;
for (const [name, op] of Object.entries({ dFdx: Op.Ddx, dFdy: Op.Ddy, fwidth: Op.Fwidth })) {
  const old = { ...OF_FRAGMENT, version: 100, extension: 'GL_OES_standard_derivatives' } as const;
  define(name, ['f f', op, old], ['f f', op, { ...OF_FRAGMENT, ...NEW }]);
}
const INTERPOLATES = { ...OF_FRAGMENT, ...NEW, extension: 'GL_OES_shader_multisample_interpolation' } as const;
define('interpolateAtCentroid', ['&f f', Op.InterpolateAtCentroid, INTERPOLATES]);
define('interpolateAtSample', ['&f int f', Op.InterpolateAtSample, INTERPOLATES]);
define('interpolateAtOffset', ['&f vec2 f', Op.InterpolateAtOffset, INTERPOLATES]);

const SCALARS: Record<string, Type> = { f: F32, i: INT, u: UINT, b: BOOL };
const PASSING: Record<string, Passing> = { '>': 'out', '&': 'reference' };

function typeOf(word: string, size: number, columns: number): Type {
  const [column, row] = [vectorOf(F32, size), vectorOf(F32, columns)];
  if (word === 'm' || word === 't') return word === 'm' ? matrixOf(column, columns) : matrixOf(row, size);
  if (word === 'c' || word === 'r') return word === 'c' ? column : row;
  return typesOf(300).get(word) ?? vectorOf(SCALARS[word.toLowerCase()], size);
}

function expanded([signatures, how, traits]: Row): Overload[] {
  return signatures.split(', ').flatMap((signature) => {
    const words = signature.split(' ');
    const sizes = /\b[fiub]\b/.test(signature) ? [1, 2, 3, 4] : /\b\w\b/.test(signature) ? [2, 3, 4] : [2];
    return sizes.flatMap((size) =>
      (words.includes('m') ? [2, 3, 4] : [2]).map((columns): Overload => {
        const types = words.map((word) => typeOf(word.replace(/\W/, ''), size, columns));
        const result = types.pop() as Type;
        const params = types.map((type, index) => ({ type, passing: PASSING[words[index][0]] ?? 'in' }));
        if (typeof how === 'function') return { ...traits, params, result, build: how(types) };
        const build: Build = (emit, args) => (how.lanewise ? lanewise(emit, how, args) : emit.opAs(result, how, args));
        return { ...traits, params, result, build };
      }),
    );
  });
}

const NAMES = new Set([...ROWS.keys(), ...TEXTURE_FUNCTIONS]);
const known = new Map<string, readonly Overload[]>();

/** Of either version and stage, with those of extensions. */
export function builtInFunctionNames(): ReadonlySet<string> {
  return NAMES;
}

export function isBuiltInFunction(name: string): boolean {
  return NAMES.has(name);
}

export function overloadsOf(name: string): readonly Overload[] {
  if (!NAMES.has(name)) return [];
  if (!known.has(name)) known.set(name, ROWS.get(name)?.flatMap(expanded) ?? textureOverloads(name));
  return known.get(name) as readonly Overload[];
}
