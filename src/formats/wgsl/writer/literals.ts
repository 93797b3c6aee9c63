/** The shortest spelling of a scalar that gives back its bits. */

import { floatFormat } from '../../../ir/bits.ts';
import type { Constant } from '../../../ir/constants.ts';
import { call, type Expression, literal, unary } from '../../structured/expression.ts';

/**
 * What a literal must say of its type. `given`: nothing, since what is around it decides. `default`: enough to become
 * the right type by itself, as in a `let`. `exact`: all.
 */
export type Typing = 'given' | 'default' | 'exact';

const LARGEST: Readonly<Record<number, number>> = { 16: 65504, 32: 2 ** 128 - 2 ** 104 };

/** A float must be finite. */
export function scalarLiteral(constant: Constant, signed: boolean, typing: Typing, minify: boolean): Expression {
  const { type, number } = constant;
  if (type.kind === 'bool') return literal(String(number !== 0));
  if (type.kind === 'int')
    return signed ? signedInteger(number | 0, typing) : literal(unsigned(number, typing, minify));
  const magnitude = literal(float(number, type.width, typing, minify));
  return number < 0 || Object.is(number, -0) ? unary('-', magnitude) : magnitude;
}

function signedInteger(value: number, typing: Typing): Expression {
  if (typing === 'exact' && value === -(2 ** 31)) return call('i32', [signedInteger(value, 'given')]);
  const magnitude = literal(Math.abs(value) + (typing === 'exact' ? 'i' : ''));
  return value < 0 ? unary('-', magnitude) : magnitude;
}

function unsigned(bits: number, typing: Typing, minify: boolean): string {
  const hex = `0x${bits.toString(16)}`;
  const isMask = !minify && bits >= 0xffff && /^0x[0137f8ce]+$/.test(hex);
  return (isMask ? hex : bits) + (typing === 'given' ? '' : 'u');
}

/** Without its sign. */
function float(value: number, width: number, typing: Typing, minify: boolean): string {
  const decimal = shortestDecimal(Math.abs(value), width);
  const needsSuffix = typing === 'exact' || (typing === 'default' && width === 16);
  const suffix = needsSuffix ? (width === 16 ? 'h' : 'f') : '';
  // From there on, JavaScript writes an exponent.
  const isWhole = Number.isInteger(decimal) && decimal < 1e21;
  if (!minify) return (isWhole ? `${decimal}.0` : String(decimal).replace('e+', 'e')) + suffix;
  const [mantissa, exponent] = decimal.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const scientific = `${digits}e${Number(exponent) - digits.length + 1}`;
  const plain = String(decimal).replace(/^0\./, '.');
  // An integer has no negative zero, and an abstract one only 64 bits.
  const mayBeInteger = needsSuffix || (typing === 'given' && !Object.is(value, -0) && decimal < 2 ** 24);
  const fixed = isWhole && !mayBeInteger ? `${plain}.` : plain;
  return (scientific.length < fixed.length ? scientific : fixed) + suffix;
}

function shortestDecimal(magnitude: number, width: number): number {
  if (Number.isInteger(magnitude) && magnitude < 2048) return magnitude;
  const { round } = floatFormat(width);
  for (let digits = 1; digits < 17; digits++) {
    const decimal = Number(magnitude.toPrecision(digits));
    if (round(decimal) === magnitude && decimal <= LARGEST[width]) return decimal;
  }
  return magnitude;
}
