import { floatFormat, hexadecimalFloat } from '../../../ir/bits.ts';
import type { ConstantPool } from '../../../ir/constants.ts';
import { fail } from '../../source/fault.ts';
import { Operand, Phase } from './operand.ts';
import { ABSTRACT_FLOAT, ABSTRACT_INT, BOOL, F16, F32, I32, type Type, U32 } from './types.ts';

const SUFFIXES: Readonly<Record<string, Type>> = { i: I32, u: U32, f: F32, h: F16 };
/** The commonest kind, which always fits. */
const PLAIN_FLOAT = /^\d{0,30}\.\d*$/;

export function readLiteral(text: string, at: number, constants: ConstantPool): Operand {
  if (text === 'true' || text === 'false') return new Operand(BOOL, constants.bool(text === 'true'), Phase.Const);
  if (PLAIN_FLOAT.test(text))
    return new Operand(ABSTRACT_FLOAT, constants.of(ABSTRACT_FLOAT.ir, Number(text)), Phase.Const);
  const isHexadecimal = /^0x/i.test(text);
  const isFloat = (isHexadecimal ? /[.p]/i : /[.efh]/i).test(text);
  const suffix = (isHexadecimal && !/p/i.test(text) ? /[iu]$/ : /[iufh]$/).exec(text)?.[0] ?? '';
  const digits = text.slice(0, text.length - suffix.length);
  if (isHexadecimal && /[IUH]$|p.*F$/.test(text)) fail(at, 'the suffix of a number is in lower case');
  const type = SUFFIXES[suffix] ?? (isFloat ? ABSTRACT_FLOAT : ABSTRACT_INT);
  const value = !isFloat ? BigInt(digits) : isHexadecimal ? hexadecimalFloat(digits) : Number(digits);
  if (!fits(value, type)) fail(at, `${text} does not fit ${type}`);
  const constant = constants.of(type.ir, value);
  if (isHexadecimal && isFloat && constant.number !== value) fail(at, `${type} cannot hold ${text} exactly`);
  return new Operand(type, constant, Phase.Const);
}

/** Whether a number is within the range of a scalar type. */
export function fits(value: number | bigint, { ir }: Type): boolean {
  if (ir.kind === 'float') return Number.isFinite(floatFormat(ir.width).round(Number(value)));
  const limit = 2 ** (ir.signed ? ir.width - 1 : ir.width);
  return value < limit && value >= (ir.signed ? -limit : 0);
}
