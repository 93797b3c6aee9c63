/**
 * What WGSL has and SPIR-V lacks: above all, arithmetic that is defined for every operand. Each is
 * one op so that it can be written as WGSL again. `lower-wgsl` spells them out for SPIR-V.
 */
import { type Bits, type Data, floatFormat, signedValue, wrap } from '../bits.ts';
import { I32, isRawBuffer } from '../types.ts';
import { isDefined, onFloats, onSigned, onUnsigned, partOf, perLane, widthOf } from './evaluators.ts';
import { FAdd, FMax, FMin, FSub } from './float.ts';
import { BitfieldInsert, SBitfieldExtract, SMax, SMin, UBitfieldExtract, UMax, UMin } from './integer.ts';
import { defineOp, Effect, type Evaluator, type OpInfo } from './op.ts';
import {
  always,
  both,
  type Constraint,
  firstLane,
  firstPointee,
  floats,
  int,
  ints,
  matrix,
  nothing,
  pointeeOfFirst,
  pointer,
  same,
  sameLanes,
  stated,
  typed,
  uniform,
  vector,
} from './signatures.ts';

const { Reads, Writes, Fence, Convergent, MayFault } = Effect;

/** Divides by one where the divisor is zero or the quotient would overflow. */
function totalDivision(name: string, on: typeof onSigned, divide: (a: bigint, b: bigint) => bigint): OpInfo {
  const evaluator = on((a, b) => divide(a, b === 0n ? 1n : b));
  return defineOp(`${name}_total`, uniform(ints, 2), { lanewise: true, expensive: true, evaluator });
}

export const UDivTotal = totalDivision('udiv', onUnsigned, (a, b) => a / b);
export const UModTotal = totalDivision('umod', onUnsigned, (a, b) => a % b);
export const SDivTotal = totalDivision('sdiv', onSigned, (a, b) => a / b);
export const SRemTotal = totalDivision('srem', onSigned, (a, b) => a % b);

/** `min(max(x, low), high)`, whichever bound is the greater. */
function totalClamp(name: string, kind: Constraint, min: OpInfo, max: OpInfo): OpInfo {
  const evaluator: Evaluator = (site) => {
    const [lesser, greater] = [min, max].map((op) => (op.evaluator as Evaluator)(site));
    return ([x, low, high]) => lesser([greater([x, low, low]), high, high]);
  };
  return defineOp(`${name}_total`, uniform(kind, 3), { lanewise: true, variesOnNaN: min.variesOnNaN, evaluator });
}

export const UClampTotal = totalClamp('uclamp', ints, UMin, UMax);
export const SClampTotal = totalClamp('sclamp', ints, SMin, SMax);
export const FClampTotal = totalClamp('fclamp', floats, FMin, FMax);

/** The edges may come in either order. */
export const SmoothStepTotal = defineOp('smoothstep_total', uniform(floats, 3), {
  lanewise: true,
  approximate: true,
  expensive: true,
  evaluator: onFloats((from, to, x, r) => {
    const t = Math.min(Math.max(r(r(x - from) / r(to - from)), 0), 1);
    return Number.isNaN(t) ? undefined : r(t * t) * r(3 - 2 * t);
  }),
});

/** The least and the greatest number that a float type and a 32-bit integer type both hold. */
export function saturationBounds(floatWidth: number, signed: boolean): [low: number, high: number] {
  if (floatWidth === 16) return [signed ? -65504 : 0, 65504];
  const limit = 2 ** (signed ? 31 : 32);
  return [signed ? -limit : 0, limit - (floatWidth === 32 ? limit / 2 ** 24 : 1)];
}

/** Truncates, within `saturationBounds`. */
function saturating(name: string, signed: boolean): OpInfo {
  const result: Constraint = (type, site) => type.scalar === I32 && sameLanes(type, site);
  const evaluator = perLane((site) => {
    const { decode } = floatFormat(widthOf(site));
    const [low, high] = saturationBounds(widthOf(site), signed);
    return (a) => wrap(decode(a) > low ? Math.trunc(Math.min(decode(a), high)) : low, 32);
  });
  return defineOp(`${name}_sat`, stated([floats], result), { lanewise: true, evaluator });
}

export const F2USat = saturating('f2u', false);
export const F2SSat = saturating('f2s', true);

/** The field, whose offset and count are the last two operands, ends where the word does. */
function clampedField(plain: OpInfo): OpInfo {
  const evaluator: Evaluator = (site) => {
    const evaluate = (plain.evaluator as Evaluator)(site);
    const { width } = site.type;
    return (args) => {
      const field = args.slice(-2);
      if (!isDefined(field)) return undefined;
      const offset = Math.min(Number(field[0]), width);
      return evaluate([...args.slice(0, -2), offset, Math.min(Number(field[1]), width - offset)]);
    };
  };
  return defineOp(`${plain.name}_total`, plain.signature, { lanewise: true, evaluator });
}

export const UBitfieldExtractTotal = clampedField(UBitfieldExtract);
export const SBitfieldExtractTotal = clampedField(SBitfieldExtract);
export const BitfieldInsertTotal = clampedField(BitfieldInsert);

const bitLength = (value: bigint): number => (value === 0n ? 0 : value.toString(2).length);

export const LeadingZeros = defineOp('leading_zeros', uniform(ints, 1), {
  lanewise: true,
  evaluator: onUnsigned((a, _, width) => BigInt(width - bitLength(a))),
});
export const TrailingZeros = defineOp('trailing_zeros', uniform(ints, 1), {
  lanewise: true,
  evaluator: onUnsigned((a, _, width) => BigInt(a === 0n ? width : bitLength(a & -a) - 1)),
});

/** The sum of the products of signed lanes, before it wraps. */
export function exactDot(a: Data, b: Data, width: number): bigint {
  const lane = (of: Data, index: number): bigint => BigInt(signedValue(partOf(of, index) as Bits, width));
  return (a as readonly Data[]).reduce<bigint>((sum, _, index) => sum + lane(a, index) * lane(b, index), 0n);
}

export const IDot = defineOp('idot', typed([both(ints, vector), same], firstLane), {
  commutative: true,
  evaluator:
    ({ type: { width } }) =>
    (args) =>
      isDefined(args) ? wrap(exactDot(args[0], args[1], width), width) : undefined,
});

function perColumn(name: string, op: OpInfo): OpInfo {
  const evaluator: Evaluator = ({ type, operands, literals }) => {
    const column = (op.evaluator as Evaluator)({ type: type.element, operands, literals });
    return ([a, b]) => Array.from({ length: type.count }, (_, index) => column([partOf(a, index), partOf(b, index)]));
  };
  return defineOp(name, uniform(matrix, 2), { commutative: op.commutative, evaluator });
}

export const MatAdd = perColumn('mat_add', FAdd);
export const MatSub = perColumn('mat_sub', FSub);

/** A load between two workgroup barriers, which the uniformity analysis takes to be uniform. */
export const UniformLoad = defineOp('uniform_load', typed([pointer], firstPointee), {
  effects: Reads | Writes | Fence | Convergent | MayFault,
});

/**
 * Operands: the pointer, the comparator, the new value. Gives a struct: the old value, and whether it
 * was replaced. That may be false though the two were equal.
 */
export const AtomicCompareExchangeWeak = defineOp(
  'atomic_compare_exchange_weak',
  stated(
    [pointer, pointeeOfFirst, pointeeOfFirst],
    (type, site) =>
      type.members.length === 2 && pointeeOfFirst(type.part(0).signless, site) && type.part(1).kind === 'bool',
  ),
  { effects: Reads | Writes | Fence | MayFault },
);

/** `array_length` for a parameter that points at the run-time array itself. */
export const ElementCount = defineOp(
  'element_count',
  typed([(type, site) => pointer(type, site) && type.element.isRuntimeArray], always(I32)),
  { effects: MayFault },
);

const bytes: Constraint = (type, site) => pointer(type, site) && isRawBuffer(type.element);
const sameMode: Constraint = (type, site) => pointer(type, site) && type.mode === site.operands[0].type.mode;

/**
 * Operands: a raw buffer, an offset in bytes, and perhaps a size. Points at those bytes as a struct. The literal has
 * bit `i` if operand `i` was a const-expression, which counts towards the least size of the binding.
 */
export const BufferView = defineOp('buffer_view', stated([bytes, int], sameMode, int));
/** A raw buffer as one that is shorter, or whose type has no size. */
export const BufferCast = defineOp('buffer_cast', stated([bytes], both(sameMode, bytes)));

/** On two words as one unsigned number, the first being the low half. */
function onWordPair(name: string): OpInfo {
  return defineOp(name, typed([pointer, pointeeOfFirst], nothing), { effects: Reads | Writes | Fence | MayFault });
}

export const AtomicStoreMin = onWordPair('atomic_store_min');
export const AtomicStoreMax = onWordPair('atomic_store_max');
