/** The types and the meaning of each operator. GLSL ES converts nothing by itself. */
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { BOOL, F32, matrixOf, type Type, VOID, vectorOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { holds, holdsSampler, INT, typeName } from '../types.ts';
import type { Context } from './context.ts';
import type { Emitter } from './emitter.ts';
import type { Token } from './lexer.ts';
import { isBlock } from './selectors.ts';
import { type Build, type Expression, HAS_EFFECTS, highestPrecision, node, Trait } from './tree.ts';

/** For floats, signed integers and unsigned ones. */
export type OpsByScalar = readonly [OpInfo | undefined, OpInfo, OpInfo];

export function opFor(ops: OpsByScalar, { scalar }: Type): OpInfo | undefined {
  return scalar === F32 ? ops[0] : scalar.kind !== 'int' ? undefined : ops[scalar === INT ? 1 : 2];
}

const ARITHMETIC = new Map<string, OpsByScalar>([
  ['+', [Op.FAdd, Op.IAdd, Op.IAdd]],
  ['-', [Op.FSub, Op.ISub, Op.ISub]],
  ['*', [Op.FMul, Op.IMul, Op.IMul]],
  ['/', [Op.FDiv, Op.SDiv, Op.UDiv]],
  ['%', [undefined, Op.SRem, Op.UMod]],
  ['&', [undefined, Op.IAnd, Op.IAnd]],
  ['|', [undefined, Op.IOr, Op.IOr]],
  ['^', [undefined, Op.IXor, Op.IXor]],
  ['<<', [undefined, Op.IShl, Op.IShl]],
  ['>>', [undefined, Op.SShr, Op.UShr]],
]);

export const LESS: OpsByScalar = [Op.FLt, Op.SLt, Op.ULt];
export const LESS_OR_EQUAL: OpsByScalar = [Op.FLe, Op.SLe, Op.ULe];

interface Operation {
  readonly type: Type;
  readonly build: Build;
  readonly traits?: number;
}

export function binary(cx: Context, { text, at }: Token, left: Expression, right: Expression): Expression {
  const args = [left, right];
  if (text === '&&' || text === '||') {
    if (left.type !== BOOL || right.type !== BOOL) mismatch(at, text, args);
    const folded = cx.fold(BOOL, undefined, args, (emit, values) => emit.op(text === '&&' ? Op.And : Op.Or, values));
    return folded ?? node('choose', text, BOOL, undefined, args);
  }
  const { type, build, traits } = operation(cx, text, at, left.type, right.type) ?? mismatch(at, text, args);
  const precision = text === '<<' || text === '>>' ? left.precision : highestPrecision(args);
  return (
    cx.fold(type, precision, args, build) ?? node('apply', { build, operator: text }, type, precision, args, traits)
  );
}

function operation(cx: Context, operator: string, at: number, a: Type, b: Type): Operation | undefined {
  const ops = ARITHMETIC.get(operator);
  if (ops === undefined) return a === b ? comparison(cx, operator, a) : undefined;
  if (ops[0] === undefined) cx.needs300(at, `'${operator}'`);
  const op = opFor(ops, a);
  const isShift = operator === '<<' || operator === '>>';
  if (op === undefined || (isShift ? b.scalar.kind !== 'int' || a.lanes < b.lanes : a.scalar !== b.scalar))
    return undefined;
  if (op === Op.FMul && (a !== b || a.kind === 'matrix')) return product(a, b);
  if (a.signless !== b.signless && !a.isScalar && !b.isScalar) return undefined;
  const traits = a.scalar !== F32 && (operator === '/' || operator === '%') ? Trait.Guarded : 0;
  return { type: a.isScalar && !isShift ? b : a, build: (emit, args) => lanewise(emit, op, args), traits };
}

/** Scalars are spread, and matrices go column by column. */
export function lanewise(emit: Emitter, op: OpInfo, args: readonly Value[]): Value {
  const { type } = args.find((arg) => !arg.type.isScalar) ?? args[0];
  const lanes = type.kind === 'matrix' ? type.element.lanes : type.lanes;
  const spread = args.map((arg) => (arg.type.isScalar ? emit.splat(arg, lanes) : arg));
  if (type.kind !== 'matrix') return emit.op(op, spread);
  const column = (index: number): Value[] => spread.map((arg) => (arg.type === type ? emit.part(arg, index) : arg));
  return emit.tabulate(type, (index) => emit.op(op, column(index)));
}

function product(a: Type, b: Type): Operation | undefined {
  const by = (op: OpInfo, type: Type): Operation => ({ type, build: (emit, args) => emit.op(op, args) });
  if (b.isScalar) return by(a.kind === 'matrix' ? Op.MatScale : Op.FScale, a);
  if (a.isScalar) {
    return { type: b, build: (emit, [k, x]) => emit.op(b.kind === 'matrix' ? Op.MatScale : Op.FScale, [x, k]) };
  }
  if (b.kind === 'vector') return a.kind === 'matrix' && a.count === b.count ? by(Op.MatVec, a.element) : undefined;
  if (a.count !== b.element.count) return undefined;
  return a.kind === 'vector' ? by(Op.VecMat, vectorOf(F32, b.count)) : by(Op.MatMul, matrixOf(a.element, b.count));
}

function comparison(cx: Context, operator: string, type: Type): Operation | undefined {
  if (operator === '==' || operator === '!=') {
    cx.compared.split(type);
    const build: Build = (emit, [a, b]) => compareWhole(emit, a, b, operator === '==');
    return isValue(cx, type) ? { type: BOOL, build } : undefined;
  }
  const op = operator === '^^' ? type === BOOL && Op.Xor : opFor(operator.length === 1 ? LESS : LESS_OR_EQUAL, type);
  if (!op || !type.isScalar) return undefined;
  return { type: BOOL, build: (emit, [a, b]) => emit.op(op, operator[0] === '>' ? [b, a] : [a, b]) };
}

export function equalityOf({ scalar }: Type, isEqual: boolean): OpInfo {
  const ops = scalar === F32 ? [Op.FNeU, Op.FEq] : scalar === BOOL ? [Op.Xor, Op.Xnor] : [Op.INe, Op.IEq];
  return ops[Number(isEqual)];
}

function compareWhole(emit: Emitter, a: Value, b: Value, isEqual: boolean): Value {
  const { type } = a;
  if (type.isScalarOrVector) {
    const lanes = emit.op(equalityOf(type, isEqual), [a, b]);
    return type.isScalar ? lanes : emit.op(isEqual ? Op.All : Op.Any, [lanes]);
  }
  const comparePart = (index: number): Value => compareWhole(emit, emit.part(a, index), emit.part(b, index), isEqual);
  let result = comparePart(0);
  for (let index = 1; index < type.count; index++)
    result = emit.op(isEqual ? Op.And : Op.Or, [result, comparePart(index)]);
  return result;
}

/** Whether it can be assigned and compared. */
export function isValue(cx: Context, type: Type): boolean {
  if (type.width > 0) return true;
  return type !== VOID && !holdsSampler(type) && !isBlock(type) && (cx.version === 300 || !holds(type, 'array'));
}

export function unary(cx: Context, { text, at }: Token, operand: Expression): Expression {
  const { type, precision } = operand;
  if (text === '~') cx.needs300(at, "'~'");
  const arithmetic = opFor(text === '~' ? [undefined, Op.INot, Op.INot] : [Op.FNeg, Op.INeg, Op.INeg], type);
  const op = (text === '!' ? type === BOOL && Op.Not : arithmetic) || mismatch(at, text, [operand]);
  const build: Build = (emit, args) => (text === '+' ? args[0] : lanewise(emit, op, args));
  return cx.fold(type, precision, [operand], build) ?? node('apply', { build }, type, precision, [operand]);
}

export function increment(cx: Context, { text, at }: Token, target: Expression, givesOld: boolean): Expression {
  const { type, precision } = target;
  checkWritable(cx, at, target);
  const op = opFor(ARITHMETIC.get(text[0]) as OpsByScalar, type) ?? mismatch(at, text, [target]);
  const args = [target, cx.constant(type.scalar, cx.constants.of(type.scalar, 1))];
  const build: Build = (emit, values) => lanewise(emit, op, values);
  return node('assign', { build, operator: text, givesOld }, type, precision, args, HAS_EFFECTS);
}

export function assignment(cx: Context, { text, at }: Token, target: Expression, value: Expression): Expression {
  const { type } = target;
  const args = [target, value];
  checkWritable(cx, at, target);
  const combined = text === '=' ? undefined : operation(cx, text.slice(0, -1), at, type, value.type);
  if (text === '=' ? type !== value.type || !isValue(cx, type) : combined?.type !== type) mismatch(at, text, args);
  return node('assign', { build: combined?.build, operator: text }, type, target.precision, args, HAS_EFFECTS);
}

/** Also notes that the variable changes. */
export function checkWritable(cx: Context, at: number, target: Expression): void {
  let root = target;
  for (; root.kind === 'part' || root.kind === 'swizzle'; root = root.args[0]) {
    if (root.kind === 'swizzle' && new Set(root.detail).size < root.detail.length)
      fail(at, 'a swizzle that repeats a component cannot be assigned to');
  }
  if (root.kind !== 'variable') fail(at, 'only a variable, or a part of one, can be assigned to');
  const variable = root.detail;
  if (variable.isReadOnly) fail(at, `'${variable.name}' is read-only`);
  if (variable.isLoopIndex) cx.exceedWebgl1(at, "a loop's body may not change its index");
  variable.needsMemory = true;
}

export function conditional(cx: Context, at: number, args: readonly Expression[]): Expression {
  const [test, yes, no] = args;
  const { type } = yes;
  if (test.type !== BOOL || type !== no.type || (type.width === 0 && (type !== VOID || cx.version === 300)))
    mismatch(at, '?:', args);
  const precision = highestPrecision(args);
  const folded = cx.fold(type, precision, args, (emit, values) => emit.op(Op.Select, values));
  return folded ?? node('choose', '?', type, precision, args);
}

export function sequence(cx: Context, at: number, first: Expression, last: Expression): Expression {
  const args = [first, last];
  // Only version 100 counts it among the constant expressions.
  if (cx.version === 100 && args.every(({ kind }) => kind === 'constant')) return last;
  if (cx.version === 300 && args.some(({ type }) => type === VOID || isBlock(type) || holds(type, 'array')))
    mismatch(at, ',', args);
  return node('sequence', undefined, last.type, last.precision, args);
}

export function typeList(args: readonly Expression[]): string {
  return `(${args.map(({ type }) => typeName(type)).join(', ')})`;
}

function mismatch(at: number, operator: string, args: readonly Expression[]): never {
  fail(at, `'${operator}' does not take ${typeList(args)}`);
}
