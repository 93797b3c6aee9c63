/** The digits of numbers, with no sign and no suffix. */
import { floatFormat } from '../../ir/bits.ts';

const LARGEST: Readonly<Record<number, number>> = { 16: 65504, 32: 2 ** 128 - 2 ** 104 };

export function unsignedDigits(bits: number, minify: boolean): string {
  const hex = `0x${bits.toString(16)}`;
  const isMask = !minify && bits >= 0xffff && /^0x[0137f8ce]+$/.test(hex);
  return isMask ? hex : String(bits);
}

/** The fewest that give back the bits of a finite float. */
export function floatDigits(magnitude: number, width: number, minify: boolean, mayBeInteger: boolean): string {
  const decimal = shortestDecimal(magnitude, width);
  // From there on, JavaScript writes an exponent.
  const isWhole = Number.isInteger(decimal) && decimal < 1e21;
  if (!minify) return isWhole ? `${decimal}.0` : String(decimal).replace('e+', 'e');
  const [mantissa, exponent] = decimal.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const scientific = `${digits}e${Number(exponent) - digits.length + 1}`;
  const plain = String(decimal).replace(/^0\./, '.');
  const fixed = isWhole && !mayBeInteger ? `${plain}.` : plain;
  return scientific.length < fixed.length ? scientific : fixed;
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
