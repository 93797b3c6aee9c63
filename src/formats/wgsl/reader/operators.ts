/** Picks the overload of an operator, and checks what WGSL demands of its const-expression operands. */
import { isSafeDivisor } from '../../../analysis/effects.ts';
import { signedValue } from '../../../ir/bits.ts';
import { type Constant, isConstant } from '../../../ir/constants.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { BINARY_OPERATORS, PLAIN_FORMS, UNARY_OPERATORS } from '../operators.ts';
import type { Emitter } from './emitter.ts';
import { fits } from './literals.ts';
import { type Operand, Phase } from './operand.ts';
import { ABSTRACT_INT, BOOL, commonType, converts, matrixOf, type Type, U32, vectorOf } from './types.ts';

const ARITHMETIC = '+-*/%';

/** Abstract integers may not wrap. */
const EXACT: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
};

export function unary(emitter: Emitter, operator: string, operand: Operand, at: number): Operand {
  const { type, value } = operand;
  const op = opFor(UNARY_OPERATORS[operator], type) ?? fail(at, `'${operator}' does not apply to ${type}`);
  emitter.begin(at, [operand]);
  return emitter.result(type, emitter.op(op, [value]));
}

function opFor(ops: (typeof BINARY_OPERATORS)[string], type: Type): OpInfo | undefined {
  return type.isScalarOrVector && type.class !== undefined ? ops[type.class] : undefined;
}

export function binary(emitter: Emitter, operator: string, left: Operand, right: Operand, at: number): Operand {
  let result: Operand | undefined;
  emitter.begin(at, [left, right]);
  if (operator === '<<' || operator === '>>') result = shift(emitter, operator, left, right, at);
  else if (left.type.class !== undefined && right.type.class !== undefined) {
    const scalar = commonType(left.type.scalar, right.type.scalar);
    const hasMatrix = left.type.kind === 'matrix' || right.type.kind === 'matrix';
    if (scalar !== undefined) {
      const a = emitter.convertLanes(left, scalar, at);
      const b = emitter.convertLanes(right, scalar, at);
      if (hasMatrix) result = onMatrices(emitter, operator, a, b);
      else if (operator[0] === '>') result = onLanes(emitter, operator.replace('>', '<'), b, a);
      else result = onLanes(emitter, operator, a, b);
    }
  }
  return result ?? fail(at, `'${operator}' does not apply to ${left.type} and ${right.type}`);
}

function onLanes(emitter: Emitter, operator: string, left: Operand, right: Operand): Operand | undefined {
  const type = left.type.lanes >= right.type.lanes ? left.type : right.type;
  let op = opFor(BINARY_OPERATORS[operator], type);
  if (op === undefined) return undefined;
  if (left.type !== right.type) {
    if (!ARITHMETIC.includes(operator) || Math.min(left.type.lanes, right.type.lanes) > 1) return undefined;
    if (op === Op.FMul) {
      const operands = left.type === type ? [left.value, right.value] : [right.value, left.value];
      return emitter.result(type, emitter.op(Op.FScale, operands));
    }
  }
  const a = emitter.splat(left.value, type.lanes);
  const b = emitter.splat(right.value, type.lanes);
  if (type.class !== 'f' && (operator === '/' || operator === '%')) {
    if (right.knownLanes.includes(0)) emitter.refuse('this divides an integer by zero');
    if (emitter.phase === Phase.Const || isSafeDivisor(b, type.class === 'i')) op = PLAIN_FORMS.get(op) as OpInfo;
  } else if (type.scalar === ABSTRACT_INT && operator in EXACT) checkExact(emitter, a, b, type, EXACT[operator]);
  const value = emitter.op(op, [a, b]);
  return emitter.result(value.type.width === 1 ? vectorOf(BOOL, type.lanes) : type, value);
}

function checkExact(emitter: Emitter, a: Value, b: Value, type: Type, compute: (typeof EXACT)[string]): void {
  const integers = (value: Value, signed: boolean): bigint[] =>
    (type.kind === 'vector' ? (value as Constant).parts : [value as Constant]).map(({ bits, type: { width } }) =>
      BigInt(signed ? signedValue(bits, width) : bits),
    );
  const seconds = integers(b, b.type === a.type && type.class === 'i');
  if (integers(a, type.class === 'i').some((first, lane) => !fits(compute(first, seconds[lane]), type.scalar)))
    emitter.refuse(`the result does not fit ${type.scalar}`);
}

function shift(emitter: Emitter, operator: string, left: Operand, right: Operand, at: number): Operand | undefined {
  const { constants, phase } = emitter;
  const { type, value } = phase === Phase.Const ? left : emitter.concretize(left, at);
  const op = opFor(BINARY_OPERATORS[operator], type);
  const counts = vectorOf(U32, type.lanes);
  if (op === undefined || !converts(right.type, counts)) return undefined;
  const count = emitter.convert(right, counts, at);
  if (!type.isAbstract && count.knownLanes.some((lane) => lane >= 32))
    emitter.refuse(`${type.scalar} cannot be shifted by 32 or more`);
  if (phase === Phase.Const && op === Op.IShl)
    checkExact(emitter, value, count.value, type, (a, by) => a << (by > 64n ? 64n : by));
  // A count is taken modulo 32. An abstract number is used up by 63 places as it is by more.
  if (isConstant(count.value)) emitter.phase = Phase.Const;
  const limit = constants.of(counts.ir, type.ir.width - 1);
  const places = emitter.op(type.isAbstract ? Op.UMin : Op.IAnd, [count.value, limit]);
  emitter.phase = phase;
  return emitter.result(type, emitter.op(op, [value, places]));
}

function onMatrices(emitter: Emitter, operator: string, left: Operand, right: Operand): Operand | undefined {
  const [a, b] = [left.type, right.type];
  const emit = (type: Type, op: OpInfo, operands = [left.value, right.value]): Operand =>
    emitter.result(type, emitter.op(op, operands));
  if (operator === '+' || operator === '-')
    return a === b ? emit(a, operator === '+' ? Op.MatAdd : Op.MatSub) : undefined;
  if (operator !== '*') return undefined;
  if (b.kind === 'scalar') return emit(a, Op.MatScale);
  if (a.kind === 'scalar') return emit(b, Op.MatScale, [right.value, left.value]);
  if (a.ir.count !== (b.kind === 'matrix' ? b.element : b).lanes) return undefined;
  if (a.kind === 'vector') return emit(vectorOf(a.scalar, b.ir.count), Op.VecMat);
  return b.kind === 'vector' ? emit(a.element, Op.MatVec) : emit(matrixOf(a.element, b.ir.count), Op.MatMul);
}
