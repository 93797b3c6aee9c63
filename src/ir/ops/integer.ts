import { type Bits, signedValue, wrap } from '../bits.ts';
import { onSigned, onUnsigned, pairOf, perLane, widthOf } from './evaluators.ts';
import { defineOp, Effect, type Evaluator, type OpInfo, type OpTraits } from './op.ts';
import { both, first, int, ints, same, sameLanes, stated, typed, uniform } from './signatures.ts';

function arithmetic(name: string, arity: number, evaluator: Evaluator, traits?: OpTraits): OpInfo {
  return defineOp(name, uniform(ints, arity), { lanewise: true, evaluator, ...traits });
}

const commutative = { commutative: true };

const sum = onUnsigned(
  (a, b) => a + b,
  (a, b) => a + b,
);
const difference = onUnsigned(
  (a, b) => a - b,
  (a, b) => a - b,
);
const product = onUnsigned((a, b) => a * b, Math.imul);
const highHalf = (a: bigint, b: bigint, width: number): bigint => (a * b) >> BigInt(width);

export const IAdd = arithmetic('iadd', 2, sum, commutative);
export const ISub = arithmetic('isub', 2, difference);
export const IMul = arithmetic('imul', 2, product, commutative);
export const UMulHigh = arithmetic('umul_high', 2, onUnsigned(highHalf), commutative);
export const SMulHigh = arithmetic('smul_high', 2, onSigned(highHalf), commutative);
export const INeg = arithmetic(
  'ineg',
  1,
  onUnsigned(
    (a) => -a,
    (a) => -a,
  ),
);
export const IAbs = arithmetic(
  'iabs',
  1,
  onSigned((a) => (a < 0n ? -a : a), Math.abs),
);
export const ISign = arithmetic(
  'isign',
  1,
  onSigned((a) => BigInt(Math.sign(Number(a))), Math.sign),
);

/** Undefined for a zero divisor, and for the one signed quotient that overflows. */
function division(name: string, on: typeof onSigned, divide: (a: bigint, b: bigint) => bigint): OpInfo {
  const evaluator = on((a, b, width) =>
    b === 0n || (b === -1n && a === -1n << BigInt(width - 1)) ? undefined : divide(a, b),
  );
  return arithmetic(name, 2, evaluator, { effects: Effect.MayFault, expensive: true });
}

export const UDiv = division('udiv', onUnsigned, (a, b) => a / b);
export const UMod = division('umod', onUnsigned, (a, b) => a % b);
export const SDiv = division('sdiv', onSigned, (a, b) => a / b);
/** Takes the sign of the dividend. */
export const SRem = division('srem', onSigned, (a, b) => a % b);
/** Takes the sign of the divisor. */
export const SMod = division('smod', onSigned, (a, b) => ((a % b) + b) % b);

type Reading = (bits: Bits, width: number) => Bits;

const unsignedValue: Reading = (bits) => bits;

function extremum(name: string, read: Reading, prefersLess: boolean): OpInfo {
  const evaluator = perLane(
    ({ type: { width } }) =>
      (a, b) =>
        read(a, width) < read(b, width) === prefersLess ? a : b,
  );
  return arithmetic(name, 2, evaluator, commutative);
}

export const UMin = extremum('umin', unsignedValue, true);
export const UMax = extremum('umax', unsignedValue, false);
export const SMin = extremum('smin', signedValue, true);
export const SMax = extremum('smax', signedValue, false);

function clamp(name: string, read: Reading): OpInfo {
  const evaluator = perLane((site) => {
    const width = widthOf(site);
    return (x, low, high) => {
      if (read(low, width) > read(high, width)) return undefined;
      return read(x, width) < read(low, width) ? low : read(x, width) > read(high, width) ? high : x;
    };
  });
  return arithmetic(name, 3, evaluator);
}

export const UClamp = clamp('uclamp', unsignedValue);
export const SClamp = clamp('sclamp', signedValue);

export const IAnd = arithmetic(
  'iand',
  2,
  onUnsigned(
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  commutative,
);
export const IOr = arithmetic(
  'ior',
  2,
  onUnsigned(
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  commutative,
);
export const IXor = arithmetic(
  'ixor',
  2,
  onUnsigned(
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
  commutative,
);
export const INot = arithmetic(
  'inot',
  1,
  onUnsigned(
    (a) => ~a,
    (a) => ~a,
  ),
);

/** The count may have another width. From the base's width up, the result is undefined. */
function shift(
  name: string,
  on: typeof onSigned,
  exact: (a: bigint, by: bigint) => bigint,
  quick: (a: number, by: number) => number,
): OpInfo {
  const evaluator = on(
    (a, by, width) => (by < 0n || by >= width ? undefined : exact(a, by)),
    (a, by, width) => (by < 0 || by >= width ? undefined : quick(a, by)),
  );
  return defineOp(name, typed([ints, both(ints, sameLanes)], first), { lanewise: true, evaluator });
}

export const IShl = shift(
  'ishl',
  onUnsigned,
  (a, by) => a << by,
  (a, by) => a << by,
);
export const UShr = shift(
  'ushr',
  onUnsigned,
  (a, by) => a >> by,
  (a, by) => a >>> by,
);
export const SShr = shift(
  'sshr',
  onSigned,
  (a, by) => a >> by,
  (a, by) => a >> by,
);

const digits = (value: bigint, width: number): string[] => [...value.toString(2).padStart(width, '0')];
const highestBit = (value: bigint): bigint => (value === 0n ? -1n : BigInt(value.toString(2).length - 1));

export const BitCount = defineOp('bit_count', stated([ints], both(ints, sameLanes), undefined, first), {
  lanewise: true,
  evaluator: onUnsigned((a, _, width) => BigInt(digits(a, width).filter((digit) => digit === '1').length)),
});
export const BitReverse = arithmetic(
  'bit_reverse',
  1,
  onUnsigned((a, _, width) => BigInt(`0b${digits(a, width).reverse().join('')}`)),
);
export const FindLsb = arithmetic(
  'find_lsb',
  1,
  onUnsigned((a) => highestBit(a & -a)),
);
export const UFindMsb = arithmetic('ufind_msb', 1, onUnsigned(highestBit));
export const SFindMsb = arithmetic(
  'sfind_msb',
  1,
  onSigned((a) => highestBit(a < 0n ? ~a : a)),
);

/** Operands: base, then a scalar offset and count. */
function bitfieldExtract(name: string, take: (count: number, value: bigint) => bigint): OpInfo {
  return defineOp(name, typed([ints, int, int], first), {
    lanewise: true,
    evaluator: perLane(
      ({ type: { width } }) =>
        (base, offset, count) =>
          Number(offset) + Number(count) > width
            ? undefined
            : wrap(take(Number(count), BigInt(base) >> BigInt(offset)), width),
    ),
  });
}

export const UBitfieldExtract = bitfieldExtract('ubitfield_extract', BigInt.asUintN);
export const SBitfieldExtract = bitfieldExtract('sbitfield_extract', BigInt.asIntN);
export const BitfieldInsert = defineOp('bitfield_insert', typed([ints, same, int, int], first), {
  lanewise: true,
  evaluator: perLane(({ type: { width } }) => (base, field, offset, count) => {
    if (Number(offset) + Number(count) > width) return undefined;
    const mask = ((1n << BigInt(count)) - 1n) << BigInt(offset);
    return wrap((BigInt(base) & ~mask) | ((BigInt(field) << BigInt(offset)) & mask), width);
  }),
});

/** The result is a struct: the low part, then the carry, borrow or high part. */
function extended(name: string, low: Evaluator, high: Evaluator, traits?: OpTraits): OpInfo {
  const signature = stated(
    [ints, same],
    (type, site) => type.members.length === 2 && type.members.every((half) => same(half.type.signless, site)),
  );
  return defineOp(name, signature, { evaluator: pairOf(low, high), ...traits });
}

export const IAddCarry = extended(
  'iadd_carry',
  sum,
  onUnsigned((a, b, width) => (a + b) >> BigInt(width)),
  commutative,
);
export const ISubBorrow = extended(
  'isub_borrow',
  difference,
  onUnsigned((a, b) => (a < b ? 1n : 0n)),
);
export const UMulExtended = extended('umul_extended', product, onUnsigned(highHalf), commutative);
export const SMulExtended = extended('smul_extended', product, onSigned(highHalf), commutative);
