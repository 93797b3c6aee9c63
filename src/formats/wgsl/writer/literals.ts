/** The shortest spelling of a scalar that gives back its bits. */

import type { Constant } from '../../../ir/constants.ts';
import { floatDigits, unsignedDigits } from '../../structured/digits.ts';
import { call, type Expression, literal, unary } from '../../structured/expression.ts';

/**
 * What a literal must say of its type. `given`: nothing, since what is around it decides. `default`: enough to become
 * the right type by itself, as in a `let`. `exact`: all.
 */
export type Typing = 'given' | 'default' | 'exact';

/** A float must be finite. */
export function scalarLiteral(constant: Constant, signed: boolean, typing: Typing, minify: boolean): Expression {
  const { type, number } = constant;
  if (type.kind === 'bool') return literal(String(number !== 0));
  if (type.kind === 'int')
    return signed
      ? signedInteger(number | 0, typing)
      : literal(unsignedDigits(number, minify) + (typing === 'given' ? '' : 'u'));
  const magnitude = literal(float(number, type.width, typing, minify));
  return number < 0 || Object.is(number, -0) ? unary('-', magnitude) : magnitude;
}

function signedInteger(value: number, typing: Typing): Expression {
  if (typing === 'exact' && value === -(2 ** 31)) return call('i32', [signedInteger(value, 'given')]);
  const magnitude = literal(Math.abs(value) + (typing === 'exact' ? 'i' : ''));
  return value < 0 ? unary('-', magnitude) : magnitude;
}

/** Without its sign. */
function float(value: number, width: number, typing: Typing, minify: boolean): string {
  const needsSuffix = typing === 'exact' || (typing === 'default' && width === 16);
  const suffix = needsSuffix ? (width === 16 ? 'h' : 'f') : '';
  // An integer has no negative zero, and an abstract one only 64 bits.
  const mayBeInteger = needsSuffix || (typing === 'given' && !Object.is(value, -0) && Math.abs(value) < 2 ** 24);
  return floatDigits(Math.abs(value), width, minify, mayBeInteger) + suffix;
}
