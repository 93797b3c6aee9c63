/** Random values. Where an op is undefined for some operands, they are first brought into its domain. */
import { Feature } from '../../src/ir/features.ts';
import * as Op from '../../src/ir/ops/index.ts';
import type { OpInfo } from '../../src/ir/ops/op.ts';
import { BOOL, F32, I32, matrixOf, type Type, vectorOf, withScalar } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { indexBelow, loadOf } from './places.ts';
import type { Scope } from './scope.ts';

const INTEGER_UNARY = [Op.INeg, Op.INot, Op.IAbs, Op.ISign];
const INTEGER_COMMON = [Op.IAdd, Op.IAdd, Op.ISub, Op.IMul, Op.IAnd, Op.IOr, Op.IXor];
const INTEGER_EXTREMA = [Op.UMin, Op.UMax, Op.SMin, Op.SMax];
const WORD_UNARY = [Op.BitCount, Op.BitReverse, Op.FindLsb, Op.UFindMsb, Op.SFindMsb];
const INTEGER_TESTS = [Op.IEq, Op.INe, Op.ULt, Op.ULe, Op.SLt, Op.SLe];
const FLOAT_UNARY = [Op.FNeg, Op.FNeg, Op.FAbs, Op.FAbs, Op.FSign, Op.Floor, Op.Ceil, Op.Trunc, Op.RoundEven, Op.Fract];
const FLOAT_COMMON = [Op.FAdd, Op.FSub, Op.FMul];
const FLOAT_EXTREMA = [Op.FMin, Op.FMax, Op.NMin, Op.NMax, Op.Step];
const FLOAT_TESTS = [Op.FEq, Op.FNe, Op.FLt, Op.FLe, Op.FEqU, Op.FNeU, Op.FLtU, Op.FLeU];

/** Gives an operand of the type. */
type Source = (type: Type) => Value;

/** A constant, a visible value, or a new expression at most `depth` deep. */
export function randomValue(scope: Scope, declared: Type, depth = 2): Value {
  const { dice } = scope;
  const type = declared.signless;
  if (dice.chance(0.2)) return scope.constant(type);
  if (depth > 0 && dice.chance(0.5)) return expression(scope, type, depth);
  const visible = scope.values.filter((value) => value.type === type);
  if (visible.length > 0 && dice.chance(0.75)) return dice.recent(visible);
  return loadOf(scope, type) ?? (depth >= 0 ? expression(scope, type, depth) : scope.constant(type));
}

/** An integer that the inputs decide, so that branches on it go every way. */
export function unpredictable(scope: Scope): Value {
  const { builder, dice, world } = scope;
  const { uniforms, apart } = world.globals;
  const steps = [0, dice.below(4)].map((step) => scope.number(I32, step));
  const input = scope.emit(Op.Load, builder.access(dice.pick([uniforms, apart]), steps));
  return dice.chance(0.5) ? input : scope.emit(dice.pick([Op.IAdd, Op.IXor]), input, randomValue(scope, I32, 0));
}

export function condition(scope: Scope): Value {
  const { dice } = scope;
  const known = scope.values.filter((value) => value.type === BOOL);
  return dice.oneOf(
    [5, () => bitTest(scope, unpredictable(scope))],
    [3, () => comparison(scope, BOOL, (type) => randomValue(scope, type, 1))],
    [1, () => dice.recent(known)],
    [1, () => randomValue(scope, BOOL)],
  );
}

function bitTest(scope: Scope, value: Value): Value {
  const bit = scope.emit(Op.IAnd, value, scope.number(value.type, scope.dice.pick([1, 1, 2, 3])));
  return scope.emit(scope.dice.pick([Op.IEq, Op.INe]), bit, scope.number(value.type, 0));
}

export function expression(scope: Scope, type: Type, depth: number): Value {
  const { dice, world } = scope;
  const of: Source = (wanted) => randomValue(scope, wanted, depth - 1);
  const canSelect = type.isScalarOrVector || world.module.mayUse(Feature.CompositeSelects);
  const { kind } = type.scalar;
  return dice.oneOf(
    [kind === 'int' && 12, () => integer(scope, type, of)],
    [kind === 'bool' && 12, () => boolean(scope, type, of)],
    [kind === 'float' && type.isScalarOrVector && 12, () => float(scope, type, of)],
    [type.kind === 'matrix' && 4, () => matrix(scope, type, of)],
    [type.isComposite && 8, () => assembled(scope, type, of)],
    [type.isScalar && 1, () => lane(scope, type, of)],
    [2, () => partOfVisible(scope, type) ?? of(type)],
    [
      canSelect && 2,
      () => scope.emit(Op.Select, of(dice.chance(0.3) ? BOOL : withScalar(type, BOOL)), of(type), of(type)),
    ],
  );
}

function integer(scope: Scope, type: Type, of: Source): Value {
  const { dice } = scope;
  const isWord = type.width === 32;
  const k = (value: number): Value => scope.number(type, value);
  const binary = (ops: readonly OpInfo[]): Value => scope.emit(dice.pick(ops), of(type), of(type));
  const otherInteger = withScalar(type, scope.scalar('int') as Type);
  const floats = scope.scalar('float');
  const small = (limit: number): Value =>
    dice.chance(0.7) ? k(dice.below(limit)) : scope.emit(Op.IAnd, of(type), k(limit - 1));
  const positive = (): Value => (dice.chance(0.6) ? k(1 + dice.below(16)) : scope.emit(Op.IOr, small(64), k(1)));
  const field = (): Value[] => [indexBelow(scope, 17), indexBelow(scope, 17)];
  return dice.oneOf(
    [14, () => binary(INTEGER_COMMON)],
    [2, () => binary(INTEGER_EXTREMA)],
    [3, () => scope.emit(dice.pick(INTEGER_UNARY), of(type))],
    [4, () => scope.emit(dice.pick([Op.IShl, Op.UShr, Op.SShr]), of(type), small(type.width))],
    [2, () => scope.emit(dice.pick([Op.UDiv, Op.UMod, Op.SDiv, Op.SRem, Op.SMod]), of(type), positive())],
    [1, () => scope.emit(dice.pick([Op.UClamp, Op.SClamp]), of(type), small(4), k(3 + dice.below(100)))],
    [1, () => scope.emit(Op.Select, of(withScalar(type, BOOL)), k(1), k(0))],
    [
      isWord && 1,
      () => (dice.chance(0.7) ? scope.emit(dice.pick(WORD_UNARY), of(type)) : binary([Op.UMulHigh, Op.SMulHigh])),
    ],
    [
      isWord && 1,
      () =>
        dice.chance(0.7)
          ? scope.emit(dice.pick([Op.UBitfieldExtract, Op.SBitfieldExtract]), of(type), ...field())
          : scope.emit(Op.BitfieldInsert, of(type), of(type), ...field()),
    ],
    [otherInteger !== type && 12, () => scope.emitAs(type, dice.pick([Op.U2U, Op.S2S]), of(otherInteger))],
    [
      floats !== undefined && 1,
      () => {
        const source = withScalar(type, floats as Type);
        const [op, low] = dice.pick([
          [Op.F2U, 0],
          [Op.F2S, -100],
        ] as const);
        return scope.emitAs(type, op, within(scope, of(source), low, 100));
      },
    ],
  );
}

/** A number between the bounds, even for a NaN. */
export function within(scope: Scope, value: Value, low: number, high: number): Value {
  const [least, most] = [low, high].map((bound) => scope.number(value.type, bound));
  if (scope.world.host !== 'webgl') return scope.emit(Op.NClamp, value, least, most);
  const below = scope.emit(Op.Select, scope.emit(Op.FLt, value, most), value, most);
  return scope.emit(Op.Select, scope.emit(Op.FLt, least, below), below, least);
}

function boolean(scope: Scope, type: Type, of: Source): Value {
  const { dice, world } = scope;
  return dice.oneOf(
    [8, () => comparison(scope, type, of)],
    [
      (type.isScalar || world.module.mayUse(Feature.VectorLogic)) && 4,
      () => scope.emit(dice.pick([Op.And, Op.And, Op.Or, Op.Or, Op.Xor, Op.Xnor]), of(type), of(type)),
    ],
    [2, () => scope.emit(Op.Not, of(type))],
    [type.isScalar && 1, () => scope.emit(dice.pick([Op.All, Op.Any]), of(vectorOf(BOOL, 2 + dice.below(3))))],
  );
}

function comparison(scope: Scope, type: Type, of: Source): Value {
  const { dice } = scope;
  const scalar = (dice.chance(0.25) ? scope.scalar('float') : undefined) ?? (scope.scalar('int') as Type);
  const compared = withScalar(type, scalar);
  if (scalar.kind === 'float' && dice.chance(0.1)) return scope.emit(dice.pick([Op.IsNan, Op.IsInf]), of(compared));
  if (scalar.kind === 'float') return scope.emit(dice.pick(FLOAT_TESTS), of(compared), of(compared));
  return dice.chance(0.8)
    ? scope.emit(dice.pick(INTEGER_TESTS), of(compared), of(compared))
    : bitTest(scope, of(compared));
}

function float(scope: Scope, type: Type, of: Source): Value {
  const { dice } = scope;
  const k = (value: number): Value => scope.number(type, value);
  const positive = (): Value =>
    dice.chance(0.4) ? k(dice.pick([0.5, 1, 2, 3])) : scope.emit(Op.FAdd, scope.emit(Op.FAbs, of(type)), k(1));
  const bounded = (): Value => scope.emit(Op.FClamp, of(type), k(dice.pick([0, -1, -2])), k(dice.pick([1, 2])));
  const otherFloat = withScalar(type, scope.scalar('float') ?? F32);
  const integers = withScalar(type, I32);
  const vector = vectorOf(type.scalar, 2 + dice.below(3));
  const isNarrow = type.width <= 32;
  return dice.oneOf(
    [12, () => scope.emit(dice.pick(FLOAT_COMMON), of(type), of(type))],
    [3, () => scope.emit(dice.pick(FLOAT_EXTREMA), of(type), of(type))],
    [4, () => scope.emit(dice.pick(FLOAT_UNARY), of(type))],
    [1, bounded],
    [2, () => scope.emit(dice.pick([Op.Fma, Op.FMix]), of(type), of(type), of(type))],
    [2, () => scope.emit(Op.FDiv, of(type), positive())],
    [1, () => scope.emit(dice.pick([Op.Sqrt, Op.Rsqrt, ...(isNarrow ? [Op.Log, Op.Log2] : [])]), positive())],
    [isNarrow && 1, () => scope.emit(dice.pick([Op.Sin, Op.Cos, Op.Exp, Op.Exp2]), bounded())],
    [isNarrow && 1, () => scope.emit(Op.Pow, positive(), k(dice.pick([0, 0.5, 1, 2, 3, -1])))],
    [
      2,
      () =>
        scope.emitAs(type, dice.pick([Op.U2F, Op.S2F]), scope.emit(Op.IAnd, of(integers), scope.number(integers, 63))),
    ],
    [otherFloat !== type && 8, () => scope.emitAs(type, Op.F2F, of(otherFloat))],
    [type.isScalar && 2, () => scope.emit(dice.pick([Op.Dot, Op.Dot, Op.Distance]), of(vector), of(vector))],
    [type.isScalar && 1, () => scope.emit(Op.Length, of(vector))],
    [!type.isScalar && 3, () => scope.emit(Op.FScale, of(type), of(type.scalar))],
    [type.lanes === 3 && 1, () => scope.emit(Op.Cross, of(type), of(type))],
    [!type.isScalar && 1, () => scope.emit(Op.MatVec, of(matrixOf(type, 2)), of(vectorOf(type.scalar, 2)))],
    [type.lanes === 2 && 1, () => scope.emit(Op.VecMat, of(vector), of(matrixOf(vector, 2)))],
  );
}

function matrix(scope: Scope, type: Type, of: Source): Value {
  const row = vectorOf(type.scalar, type.count);
  return scope.dice.oneOf(
    [1, () => scope.emit(Op.Transpose, of(matrixOf(row, type.element.lanes)))],
    [1, () => scope.emit(Op.MatScale, of(type), of(type.scalar))],
    [1, () => scope.emit(Op.MatMul, of(type), of(matrixOf(row, type.count)))],
    [1, () => scope.emit(Op.OuterProduct, of(type.element), of(row))],
  );
}

function assembled(scope: Scope, type: Type, of: Source): Value {
  const { dice, builder } = scope;
  const indices = Array.from({ length: type.count }, (_, index) => index);
  const isVector = type.kind === 'vector';
  const insert = (whole: Value, index: number): Value =>
    builder.emit(Op.Insert, [whole, of(type.part(index))], [index]);
  const shuffle = (): Value => {
    const first = of(vectorOf(type.scalar, 2 + dice.below(3)));
    const second = dice.chance(0.5) ? first : of(type);
    return builder.emit(
      Op.Shuffle,
      [first, second],
      indices.map(() => dice.below(first.type.lanes + second.type.lanes)),
    );
  };
  const reassemble = (whole: Value): Value =>
    builder.construct(
      type,
      indices.map((index) => (dice.chance(0.8) ? builder.extract(whole, [index]) : of(type.part(index)))),
    );
  const deepInsert = (): Value => {
    const [path, part] = randomPart(scope, type);
    return builder.emit(Op.Insert, [of(type), of(part)], path);
  };
  return scope.offer(
    dice.oneOf(
      [
        4,
        () =>
          builder.construct(
            type,
            indices.map((index) => of(type.part(index))),
          ),
      ],
      [2, () => reassemble(of(type))],
      [3, deepInsert],
      [1, () => indices.reduce(insert, builder.constants.undef(type))],
      [isVector && 4, shuffle],
      [isVector && 1, () => builder.construct(type, new Array(type.count).fill(of(type.scalar)))],
      [
        type.lanes > 2 && 2,
        () => builder.emit(Op.Construct, [of(vectorOf(type.scalar, 2)), of(vectorOf(type.scalar, type.lanes - 2))]),
      ],
      [isVector && 1, () => builder.emit(Op.InsertDynamic, [of(type), of(type.scalar), indexBelow(scope, type.lanes)])],
    ),
  );
}

function randomPart(scope: Scope, whole: Type): [path: number[], part: Type] {
  const index = scope.dice.below(whole.count);
  const part = whole.part(index);
  const [rest, inner] = part.isComposite && scope.dice.chance(0.6) ? randomPart(scope, part) : [[], part];
  return [[index, ...rest], inner];
}

function lane(scope: Scope, type: Type, of: Source): Value {
  const lanes = 2 + scope.dice.below(3);
  const vector = of(vectorOf(type, lanes));
  if (scope.dice.chance(0.3)) return scope.emit(Op.ExtractDynamic, vector, indexBelow(scope, lanes));
  return scope.offer(scope.builder.extract(vector, [scope.dice.below(lanes)]));
}

function partOfVisible(scope: Scope, type: Type): Value | undefined {
  for (const whole of scope.values
    .filter((value) => value.type.isComposite)
    .slice(-6)
    .reverse()) {
    const [path, part] = randomPart(scope, whole.type);
    if (part.signless === type) return scope.offer(scope.builder.extract(whole, path));
  }
  return undefined;
}
