import { f16round, getFloat16, setFloat16 } from '@petamoriken/float16';

/** A scalar's bit pattern, unsigned: a bigint at 64 bits, a number below. A boolean is 0 or 1. */
export type Bits = number | bigint;

/** The contents of a value: bits, the parts of a composite, or `undefined` where nothing defines them. */
export type Data = Bits | undefined | readonly Data[];

export interface FloatFormat {
  decode(bits: Bits): number;
  /** Rounds to nearest even. Every NaN becomes the same quiet NaN, so that results are alike on all machines. */
  encode(value: number): Bits;
  round(value: number): number;
  readonly smallestNormal: number;
}

const scratch = new DataView(new ArrayBuffer(8));
const singleBits = new Uint32Array(1);
const single = new Float32Array(singleBits.buffer);

const HALF: FloatFormat = {
  decode(bits) {
    scratch.setUint16(0, bits as number);
    return getFloat16(scratch, 0);
  },
  encode(value) {
    if (Number.isNaN(value)) return 0x7e00;
    setFloat16(scratch, 0, value);
    return scratch.getUint16(0);
  },
  round: f16round,
  smallestNormal: 2 ** -14,
};

const SINGLE: FloatFormat = {
  decode(bits) {
    singleBits[0] = bits as number;
    return single[0];
  },
  encode(value) {
    if (Number.isNaN(value)) return 0x7fc00000;
    single[0] = value;
    return singleBits[0];
  },
  round: Math.fround,
  smallestNormal: 2 ** -126,
};

const DOUBLE: FloatFormat = {
  decode(bits) {
    scratch.setBigUint64(0, bits as bigint, true);
    return scratch.getFloat64(0, true);
  },
  encode(value) {
    if (Number.isNaN(value)) return 0x7ff8000000000000n;
    scratch.setFloat64(0, value, true);
    return scratch.getBigUint64(0, true);
  },
  round: (value) => value,
  smallestNormal: 2 ** -1022,
};

export function floatFormat(width: number): FloatFormat {
  return width === 32 ? SINGLE : width === 16 ? HALF : DOUBLE;
}

/** The low `width` bits of an integer, which may be negative. */
export function wrap(value: number | bigint, width: number): Bits {
  if (width === 64) return BigInt.asUintN(64, BigInt(value));
  if (typeof value === 'bigint') return Number(BigInt.asUintN(width, value));
  return (value << (32 - width)) >>> (32 - width);
}

/** The bits read as two's complement. */
export function signedValue(bits: Bits, width: number): number | bigint {
  return typeof bits === 'bigint' ? BigInt.asIntN(64, bits) : (bits << (32 - width)) >> (32 - width);
}

/** The value of a literal such as `0x1.8p3`, with no sign or suffix. */
export function hexadecimalFloat(text: string): number {
  const [mantissa, exponent = '0'] = text.slice(2).split(/p/i);
  const [whole, fraction = ''] = mantissa.split('.');
  const digits = (whole + fraction).replace(/^0+/, '');
  if (digits === '') return 0;
  // Digits past these cannot move a double by more than its last bit.
  const kept = digits.slice(0, 32);
  const power = Number(exponent) + 4 * (digits.length - kept.length - fraction.length);
  const half = Math.trunc(power / 2);
  return Number(BigInt(`0x${kept}`)) * 2 ** half * 2 ** (power - half);
}
