/** The values that users give specialization constants, as text. */
import { floatFormat } from './bits.ts';
import type { Constant, ConstantPool } from './constants.ts';
import { BurnishError } from './error.ts';
import { BOOL, type Type } from './types.ts';

/** `type` has its sign. `key` is what the user calls the constant. */
export function parseSpecValue(constants: ConstantPool, text: string, type: Type, key: number | string): Constant {
  if (type === BOOL && /^(true|false)$/.test(text)) return constants.bool(text === 'true');
  if (type.kind === 'float' && text.trim() !== '' && Number.isFinite(floatFormat(type.width).round(Number(text)))) {
    return constants.of(type, Number(text));
  }
  const [, minus, digits] = /^(-?)(\d+|0x[\da-f]+)$/i.exec(text) ?? [];
  if (type.kind === 'int' && digits !== undefined) {
    const value = minus ? -BigInt(digits) : BigInt(digits);
    // As in C, a hexadecimal literal may give a signed number's bits.
    const truncate = type.signed && (minus || !/x/i.test(digits)) ? BigInt.asIntN : BigInt.asUintN;
    if (truncate(type.width, value) === value) return constants.of(type, value);
  }
  throw new BurnishError(`"${text}" is no value for specialization constant ${key}, ${describe(type)}`);
}

function describe({ kind, width, signed }: Type): string {
  if (kind === 'bool') return 'a bool: give true or false';
  const number = kind === 'int' ? `${signed ? 'signed' : 'unsigned'} integer` : kind;
  return `${width === 8 ? 'an' : 'a'} ${width}-bit ${number}`;
}
