/** The shortest spelling of a scalar that gives back its bits. */
import { floatFormat } from '../../../ir/bits.ts';
import type { Constant } from '../../../ir/constants.ts';
import { type Expression, PRIMARY, primary, UNARY } from './syntax.ts';

/**
 * What a literal must say of its type. `given`: nothing, since what is around it decides. `default`: enough to become
 * the right type by itself, as in a `let`. `exact`: all.
 */
export type Typing = 'given' | 'default' | 'exact';

const LARGEST: Readonly<Record<number, number>> = { 16: 65504, 32: 2 ** 128 - 2 ** 104 };

/** A float must be finite. */
export function literal(constant: Constant, signed: boolean, typing: Typing, minify: boolean): Expression {
  const { type, number } = constant;
  if (type.kind === 'bool') return primary(String(number !== 0), true);
  const text =
    type.kind === 'int' ? integer(number, signed, typing, minify) : float(number, type.width, typing, minify);
  return { text, level: text[0] === '-' ? UNARY : PRIMARY, isStatic: true };
}

function integer(bits: number, signed: boolean, typing: Typing, minify: boolean): string {
  if (signed && typing !== 'exact') return String(bits | 0);
  if (signed) return bits === 2 ** 31 ? `i32(${bits | 0})` : `${bits | 0}i`;
  const hex = `0x${bits.toString(16)}`;
  const isMask = !minify && bits >= 0xffff && /^0x[0137f8ce]+$/.test(hex);
  return (isMask ? hex : bits) + (typing === 'given' ? '' : 'u');
}

function float(value: number, width: number, typing: Typing, minify: boolean): string {
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const decimal = shortestDecimal(Math.abs(value), width);
  const needsSuffix = typing === 'exact' || (typing === 'default' && width === 16);
  const suffix = needsSuffix ? (width === 16 ? 'h' : 'f') : '';
  if (!minify) return sign + String(decimal).replace(/^\d+$/, '$&.0').replace('e+', 'e') + suffix;
  const [mantissa, exponent] = decimal.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const scientific = `${digits}e${Number(exponent) - digits.length + 1}`;
  const plain = String(decimal).replace(/^0\./, '.');
  // An integer has no negative zero, and an abstract one only 64 bits.
  const mayBeInteger = needsSuffix || (typing === 'given' && !Object.is(value, -0) && decimal < 2 ** 24);
  const fixed = mayBeInteger ? plain : plain.replace(/^\d+$/, '$&.');
  return sign + (scientific.length < fixed.length ? scientific : fixed) + suffix;
}

function shortestDecimal(magnitude: number, width: number): number {
  const { round } = floatFormat(width);
  for (let digits = 1; digits < 17; digits++) {
    const decimal = Number(magnitude.toPrecision(digits));
    if (round(decimal) === magnitude && decimal <= LARGEST[width]) return decimal;
  }
  return magnitude;
}
