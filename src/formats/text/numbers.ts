/** Scalars as text, bit for bit. */
import { type Bits, floatFormat, signedValue, wrap } from '../../ir/bits.ts';
import type { Type } from '../../ir/types.ts';

const INTEGER = /^-?(\d+|0x[\da-f]+)$/i;
const DECIMAL = /^-?\d+(\.\d*)?(e[+-]?\d+)?$/i;
const SPECIAL_FLOATS = new Map([
  ['nan', Number.NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

export function isInteger(text: string): boolean {
  return INTEGER.test(text);
}

export function spellScalar(type: Type, bits: Bits): string {
  if (type.kind === 'bool') return bits ? 'true' : 'false';
  if (type.kind === 'float') return spellFloat(bits, type.width);
  const signed = signedValue(bits, type.width);
  return signed < 0 && signed >= -0x10000 ? `${signed}` : spellUnsigned(bits);
}

export function spellUnsigned(bits: Bits): string {
  return bits < 2 ** 24 ? `${bits}` : `0x${bits.toString(16)}`;
}

/** The shortest decimal that reads back as the same bits. A NaN with a payload is its bits in hexadecimal. */
function spellFloat(bits: Bits, width: number): string {
  const { decode, encode } = floatFormat(width);
  const value = decode(bits);
  if (Number.isNaN(value)) return bits === encode(value) ? 'nan' : `0x${bits.toString(16)}`;
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0.0';
  let digits = 1;
  while (encode(Number(value.toPrecision(digits))) !== bits) digits++;
  const text = `${Number.isInteger(value) && Math.abs(value) < 1e10 ? value : Number(value.toPrecision(digits))}`;
  return isInteger(text) ? `${text}.0` : text;
}

/** Undefined if the text is no value of that type. */
export function readScalar(type: Type, text: string): Bits | undefined {
  const { kind, width } = type;
  if (kind === 'bool') return text === 'true' ? 1 : text === 'false' ? 0 : undefined;
  if (kind === 'int' || text.startsWith('0x')) return readInteger(text, width);
  const value = DECIMAL.test(text) ? Number(text) : SPECIAL_FLOATS.get(text);
  return value === undefined ? undefined : floatFormat(width).encode(value);
}

function readInteger(text: string, width: number): Bits | undefined {
  if (!isInteger(text)) return undefined;
  const value = text.startsWith('-') ? -BigInt(text.slice(1)) : BigInt(text);
  return BigInt.asIntN(width, value) === value || BigInt.asUintN(width, value) === value
    ? wrap(value, width)
    : undefined;
}
