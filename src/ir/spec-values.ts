/** The values that users give specialization constants, as text. */
import { floatFormat, hexadecimalFloat } from './bits.ts';
import type { Constant, ConstantPool } from './constants.ts';
import { BurnishError } from './error.ts';
import { BOOL, type Type } from './types.ts';

/** `type` has its sign. `key` is what the user calls the constant. */
export function parseSpecValue(constants: ConstantPool, text: string, type: Type, key: number | string): Constant {
  // A bool may share its id with an integer, and Vulkan gives both a number.
  if (type === BOOL && /^(true|false|1|0)$/.test(text)) return constants.bool(text === 'true' || text === '1');
  if (type.kind === 'float' && Number.isFinite(floatFormat(type.width).round(floatOf(text))))
    return constants.of(type, floatOf(text));
  const [, minus, digits] = /^(-?)(\d+|0x[\da-f]+)$/i.exec(text) ?? [];
  if (type.kind === 'int' && digits !== undefined) {
    const value = minus ? -BigInt(digits) : BigInt(digits);
    // As in C, a hexadecimal literal may give a signed number's bits.
    const truncate = type.signed && (minus || !/x/i.test(digits)) ? BigInt.asIntN : BigInt.asUintN;
    if (truncate(type.width, value) === value) return constants.of(type, value);
  }
  throw new BurnishError(`"${text}" is no value for specialization constant ${key}, ${describe(type)}`);
}

/** NaN if it is no float literal of C's. `0x3f800000` is none: it could mean the number or the bits. */
function floatOf(text: string): number {
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return Number(text);
  const [, sign, digits] = /^([+-]?)(0x[\da-f]+(?:\.[\da-f]*)?p[+-]?\d+)$/i.exec(text) ?? [];
  return digits === undefined ? Number.NaN : (sign === '-' ? -1 : 1) * hexadecimalFloat(digits);
}

function describe({ kind, width, signed }: Type): string {
  if (kind === 'bool') return 'a bool: give true or false';
  const number = kind === 'int' ? `${signed ? 'signed' : 'unsigned'} integer` : kind;
  return `${width === 8 ? 'an' : 'a'} ${width}-bit ${number}`;
}
