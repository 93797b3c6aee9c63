/** Rules that pack several ops into one, which the other rules could no longer see into. */
import { NoNaN, RealNumbers, Reassociate } from '../../analysis/float-freedom.ts';
import { hasKind, isPowerOfTwo, isSplat } from '../conditions.ts';
import {
  driverRule,
  type Expression,
  type Operand,
  type Predicate,
  type Rule,
  rule,
  type Variable,
} from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  bitCount,
  bitfieldInsert,
  exp,
  exp2,
  f2f,
  f2fmp,
  f2s,
  f2smp,
  f2u,
  f2ump,
  fadd,
  fclamp,
  feq,
  firstLane,
  fle,
  flt,
  fma,
  fmix,
  fmul,
  fneg,
  fscale,
  fsub,
  i2imp,
  iadd,
  iand,
  ieq,
  inot,
  ior,
  ishl,
  isub,
  log,
  log2,
  s2f,
  s2fmp,
  sbitfieldExtract,
  select,
  smoothstep,
  splat,
  sshr,
  step,
  u2f,
  u2fmp,
  u2u,
  ubitfieldExtract,
  ule,
  ult,
  usedOnce,
  ushr,
} from '../vocabulary.ts';

const { a, b, c } = anyValue;
const { j, k, m } = anyConstant;

const real = { needs: RealNumbers };
const ordered = { needs: NoNaN };

const span = usedOnce(fsub(b, a));
const rest = usedOnce(fsub(1, c));

const fromConstant = { when: feq(j, fneg(k)), needs: RealNumbers };

const mixes: Rule[] = [
  rule(fadd(a, usedOnce(fmul(span, c))), fmix(a, b, c), real),
  rule(fadd(a, usedOnce(fscale(span, c))), fmix(a, b, splat(c)), real),
  rule(fma(span, c, a), fmix(a, b, c), real),
  rule(fma(usedOnce(fadd(b, j)), c, k), fmix(k, b, c), fromConstant),
  rule(fadd(usedOnce(fmul(a, rest)), usedOnce(fmul(b, c))), fmix(a, b, c), real),
  rule(fadd(usedOnce(fscale(a, rest)), usedOnce(fscale(b, c))), fmix(a, b, splat(c)), real),
  rule(fma(a, rest, usedOnce(fmul(b, c))), fmix(a, b, c), real),
  rule(fma(b, c, usedOnce(fmul(a, rest))), fmix(a, b, c), real),
  rule(fadd(usedOnce(fmul(a, rest)), c), fmix(a, 1, c), real),
  rule(fadd(usedOnce(fmul(b, c)), rest), fmix(1, b, c), real),
  rule(fma(b, c, rest), fmix(1, b, c), real),
  rule(fadd(usedOnce(fmul(usedOnce(fadd(b, j)), c)), k), fmix(k, b, c), fromConstant),
  rule(fadd(usedOnce(fscale(usedOnce(fadd(b, j)), c)), k), fmix(k, b, splat(c)), fromConstant),
];

const steps: Rule[] = [
  rule(select(usedOnce(flt(b, a)), 0, 1), step(a, b), ordered),
  rule(select(usedOnce(fle(a, b)), 1, 0), step(a, b), ordered),
  ...[fma(a, -2, 3), fsub(3, usedOnce(fmul(a, 2)))].map((slope) =>
    rule(fmul(usedOnce(fmul(a, a)), usedOnce(slope)), smoothstep(0, 1, a), {
      when: [fle(0, a), fle(a, 1)],
      needs: RealNumbers,
    }),
  ),
  rule(smoothstep(0, 1, fclamp(a, 0, 1)), smoothstep(0, 1, a), ordered),
];

const logarithms: Rule[] = [
  rule(exp2(usedOnce(fmul(a, Math.LOG2E))), exp(a), real),
  rule(fmul(usedOnce(log2(a)), Math.LN2), log(a), real),
];

const isLowMask = (mask: Expression | Variable): Predicate => isPowerOfTwo(iadd(mask, 1));
const fieldFits = (offset: Operand, mask: Operand): Expression => ule(iadd(offset, bitCount(mask)), 32);

const bitFields: Rule[] = [
  rule(iand(usedOnce(ushr(a, k)), m), ubitfieldExtract(a, k, bitCount(m)), { when: [isLowMask(m), fieldFits(k, m)] }),
  rule(ushr(usedOnce(iand(a, m)), k), ubitfieldExtract(a, k, bitCount(ushr(m, k))), { when: isLowMask(ushr(m, k)) }),
  rule(ushr(usedOnce(ishl(a, j)), k), ubitfieldExtract(a, isub(k, j), isub(32, k)), { when: [ule(j, k), ult(k, 32)] }),
  rule(sshr(usedOnce(ishl(a, j)), k), sbitfieldExtract(a, isub(k, j), isub(32, k)), { when: [ule(j, k), ult(k, 32)] }),
  rule(ior(usedOnce(iand(a, j)), usedOnce(ishl(usedOnce(iand(b, m)), k))), bitfieldInsert(a, b, k, bitCount(m)), {
    when: [isLowMask(m), fieldFits(k, m), ieq(j, inot(ishl(m, k)))],
  }),
  rule(ior(usedOnce(iand(a, j)), usedOnce(iand(b, m))), bitfieldInsert(a, b, 0, bitCount(m)), {
    when: [isLowMask(m), ieq(j, inot(m))],
  }),
];

const mediumPrecision: Rule[] = [
  rule(f2fmp(a), f2f(a)),
  rule(f2smp(a), f2s(a)),
  rule(f2ump(a), f2u(a)),
  rule(s2fmp(a), s2f(a)),
  rule(u2fmp(a), u2f(a)),
  rule(i2imp(a), u2u(a)),
];

export const LATE_RULES: readonly Rule[] = [
  ...mixes,
  ...steps,
  ...logarithms,
  ...bitFields,
  ...mediumPrecision,
  // Saves declaring the vector constant.
  rule(fmul(a, k), fscale(a, firstLane(k)), { when: [hasKind(k, 'vector'), isSplat(k)] }),
];

const fuses = { needs: Reassociate };

export const FUSING_RULES: readonly Rule[] = [
  driverRule(fadd(usedOnce(fmul(a, b)), c), fma(a, b, c), fuses),
  driverRule(fadd(usedOnce(fscale(a, b)), c), fma(a, splat(b), c), fuses),
  driverRule(fsub(usedOnce(fmul(a, b)), c), fma(a, b, fneg(c)), fuses),
  driverRule(fsub(c, usedOnce(fmul(a, b))), fma(fneg(a), b, c), fuses),
];
