/** The shortest spelling of a constant that gives back its bits. */
import type { Constant } from '../../../ir/constants.ts';
import { scalarsOf } from '../../../ir/extent.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Value } from '../../../ir/value.ts';
import { floatDigits, unsignedDigits } from '../../structured/digits.ts';
import { binary, call, type Expression, literal, unary } from '../../structured/expression.ts';
import { holds } from '../types.ts';
import type { Context } from './context.ts';

/** Beyond so many scalars, zeros are left to WebGL, which gives them to what has no initializer. */
const MAX_SPELLED_ZEROS = 16;

/** An undefined one is zero. */
export function constantText(constant: Constant, signed: boolean, cx: Context): Expression {
  const { constants } = cx.module;
  const { type } = constant;
  if (type.isScalar) return scalar(constant, signed, cx);
  const parts = (whole: Constant): Constant[] =>
    Array.from({ length: whole.type.count }, (_, index) => constants.part(whole, index));
  const name = cx.types.of(type, signed);
  if (type.isAggregate)
    return call(
      name,
      parts(constant).map((part, index) => constantText(part, type.part(index).signed, cx)),
    );
  const zero = constants.zero(type.scalar);
  const lanes = (type.kind === 'matrix' ? parts(constant).flatMap(parts) : parts(constant)).map((lane) =>
    lane.op === Op.Constant ? lane : zero,
  );
  const { lanes: rows } = type.element;
  const followsFromFirst = (lane: Constant, index: number): boolean =>
    lane === (type.kind === 'vector' || index % rows === Math.floor(index / rows) ? lanes[0] : zero);
  return call(
    name,
    (lanes.every(followsFromFirst) ? [lanes[0]] : lanes).map((lane) => laneText(lane, signed, cx)),
  );
}

/** As an argument of a vector's or a matrix's constructor, which converts it. */
export function laneText(lane: Constant, signed: boolean, cx: Context): Expression {
  const number = lane.op === Op.Constant ? lane.number : 0;
  const isSmall = Number.isInteger(number) && Math.abs(number) < 1000 && !Object.is(number, -0);
  return cx.names.minify && isSmall ? withSign(number, literal(Math.abs(number))) : scalar(lane, signed, cx);
}

/** What a declaration has after `=`, if anything. */
export function initialValue(value: Value | undefined, signed: boolean, cx: Context): Expression | undefined {
  return value === undefined || isImplied(value) ? undefined : constantText(value as Constant, signed, cx);
}

/**
 * Whether a declaration gives this value with no initializer. An array's zeros are never spelled out: 1.00 has no way
 * to, and SwiftShader has failed to compile such an array where it was then filled element by element.
 */
export function isImplied({ op, type }: Value): boolean {
  return op === Op.Undef || (op === Op.Null && (scalarsOf(type) > MAX_SPELLED_ZEROS || holds(type, 'array')));
}

function scalar(constant: Constant, signed: boolean, cx: Context): Expression {
  const { type, op } = constant;
  const number = op === Op.Constant ? constant.number : 0;
  if (type.kind === 'bool') return literal(String(number !== 0));
  if (type.kind === 'int')
    return signed
      ? withSign(number | 0, literal(Math.abs(number | 0)))
      : literal(`${unsignedDigits(number, cx.names.minify)}u`);
  let text = cx.floats.get(constant);
  if (text === undefined) {
    text = Number.isFinite(number)
      ? withSign(number, literal(floatDigits(Math.abs(number), 32, cx.names.minify, false)))
      : special(constant, cx);
    cx.floats.set(constant, text);
  }
  return text;
}

/** There is no literal for a NaN or an infinity. Browsers only warn of a division by zero. */
function special({ bits, number }: Constant, { version }: Context): Expression {
  if (version === 300) return call('uintBitsToFloat', [literal(`0x${bits.toString(16)}u`)]);
  return binary(withSign(number, literal(Number.isNaN(number) ? '0.' : '1.')), '/', literal('0.'));
}

function withSign(number: number, magnitude: Expression): Expression {
  return number < 0 || Object.is(number, -0) ? unary('-', magnitude) : magnitude;
}
