/** The rules that each option of `lower-ops` switches on. */
import { NoInfinity, NoNaN, NoSignedZero, RealNumbers, Reassociate } from '../../analysis/float-freedom.ts';
import { driverRule, type Expression, lowering, type Operand, type Rule, type Variable } from '../pattern.ts';
import { FUSING_RULES } from '../tables/late.ts';
import * as words from '../vocabulary.ts';

const { a, b, c, d } = words.anyValue;
const { exp2, fadd, fdiv, floor, fmul, fsub, log2, rcp, rsqrt, select, sqrt, trunc, typedLike } = words;
const { iadd, iand, ieq, ineg, inot, ior, ishl, isub, pair, signBitOf, smax, smin, sshr, ult, ushr, widthOf } = words;
const { flt, ixor, ufindMsb } = words;

const rounds = { needs: Reassociate };
const real = { needs: RealNumbers };
/** Vulkan searches for bits at no other width. */
const ofWords = { widths: [32] };

/** A scalar offset or count in every lane of `a`. */
const spread = (scalar: Variable): Expression => typedLike(a, words.splat(words.u2u(scalar)));
/** A shift count that may be the width itself, where what it shifts goes unused. */
const wrapped = (count: Operand): Expression => iand(count, signBitOf(a));
const oneIf = (condition: Expression): Expression => typedLike(a, select(condition, 1, 0));

/** Below -126 the exponent field is zero, and so is the power. */
const powerOfTwo = (exponent: Expression): Expression => words.bitcast(ishl(iadd(exponent, 127), 23));
const exponent = smin(smax(b, -254), 254);
const halfExponent = sshr(exponent, 1);

const sum = iadd(a, b);
const bitsOutside = (count: Variable): Expression => isub(widthOf(a), spread(count));
const offset = wrapped(spread(c));
const fieldMask = ishl(ushr(-1, wrapped(bitsOutside(d))), offset);

function fieldByShifts(extract: words.Ternary, shiftDown: words.Binary): Rule {
  const outside = bitsOutside(c);
  const atTop = ishl(a, wrapped(isub(outside, spread(b))));
  return lowering(extract(a, b, c), select(ieq(c, 0), 0, shiftDown(atTop, wrapped(outside))));
}

function partsByShifts(unsigned: words.Binary, signed: words.Binary, width: number): Rule[] {
  const start = words.imul(spread(b), width);
  return [
    lowering(unsigned(a, b), iand(ushr(a, start), 2 ** width - 1)),
    lowering(signed(a, b), sshr(ishl(a, isub(32 - width, start)), 32 - width)),
  ];
}

export const OPTION_RULES = {
  lower_fpow: [lowering(words.pow(a, b), exp2(fmul(log2(a), b)), real)],
  // SPIR-V's one comparison that gives 1.0 or 0.0.
  lower_scmp: [lowering(words.step(a, b), select(flt(b, a), 0, 1))],
  lower_ffract: [lowering(words.fract(a), fsub(a, floor(a)))],
  lower_fmod: [
    lowering(words.fmod(a, b), fsub(a, fmul(b, floor(fdiv(a, b))))),
    lowering(words.frem(a, b), fsub(a, fmul(b, trunc(fdiv(a, b))))),
  ],
  lower_fdiv: [
    lowering(fdiv(1, b), rcp(b)),
    lowering(fdiv(a, b), fmul(a, rcp(b)), rounds),
    driverRule(rcp(rcp(a)), a, rounds),
    driverRule(rcp(sqrt(a)), rsqrt(a), real),
  ],
  // `rsqrt` is undefined for -0.
  lower_fsqrt: [lowering(sqrt(a), rcp(rsqrt(words.fabs(a))), real)],
  lower_fsign: [
    lowering(words.fsign(a), select(flt(a, 0), -1, select(flt(0, a), 1, 0)), { needs: NoNaN | NoSignedZero }),
  ],
  lower_iabs: [lowering(words.iabs(a), smax(a, ineg(a)))],
  lower_find_lsb: [lowering(words.findLsb(a), ufindMsb(iand(a, ineg(a))), ofWords)],
  // The highest bit that differs from the sign.
  lower_ifind_msb: [lowering(words.sfindMsb(a), ufindMsb(ixor(a, sshr(a, 31))), ofWords)],
  lower_isign: [lowering(words.isign(a), smin(smax(a, -1), 1))],
  lower_ldexp: [
    lowering(words.ldexp(a, b), fmul(fmul(a, powerOfTwo(halfExponent)), powerOfTwo(isub(exponent, halfExponent))), {
      widths: [32],
      needs: Reassociate | NoInfinity,
    }),
  ],
  lower_uadd_carry: [lowering(words.iaddCarry(a, b), pair(sum, oneIf(ult(sum, a))))],
  lower_usub_borrow: [lowering(words.isubBorrow(a, b), pair(isub(a, b), oneIf(ult(a, b))))],
  fuse_ffma: FUSING_RULES,
  lower_ffma: [lowering(words.fma(a, b, c), fadd(fmul(a, b), c), rounds)],
  lower_extract_byte: partsByShifts(words.extractU8, words.extractI8, 8),
  lower_extract_word: partsByShifts(words.extractU16, words.extractI16, 16),
  lower_bitfield_insert_to_shifts: [
    lowering(
      words.bitfieldInsert(a, b, c, d),
      select(ieq(d, 0), a, ior(iand(a, inot(fieldMask)), iand(ishl(b, offset), fieldMask))),
    ),
  ],
  lower_bitfield_extract_to_shifts: [
    fieldByShifts(words.ubitfieldExtract, ushr),
    fieldByShifts(words.sbitfieldExtract, sshr),
  ],
  lower_rotate: [lowering(words.rotateLeft(a, b), ior(ishl(a, wrapped(b)), ushr(a, wrapped(ineg(b)))))],
} satisfies Record<string, readonly Rule[]>;
