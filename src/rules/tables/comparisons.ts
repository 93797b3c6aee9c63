/** Comparisons, and booleans made of two. */
import { NoInfinity, NoNaN, RealNumbers } from '../../analysis/float-freedom.ts';
import { isNeverNaN, isPowerOfTwo } from '../conditions.ts';
import { beyondDrivers, type Rule, rule } from '../pattern.ts';
import {
  all,
  and,
  any,
  anyConstant,
  anyValue,
  type Binary,
  bitCount,
  dot,
  fabs,
  fadd,
  fclamp,
  feq,
  fequ,
  fle,
  fleu,
  flt,
  fltu,
  fmax,
  fmin,
  fmul,
  fne,
  fneg,
  fneu,
  fsign,
  fsub,
  INT_MIN,
  iabs,
  iadd,
  iand,
  ieq,
  ine,
  ineg,
  inot,
  ior,
  ishl,
  isInf,
  isign,
  isNan,
  isub,
  ixor,
  length,
  not,
  or,
  sle,
  slt,
  smax,
  smin,
  sqrt,
  step,
  typedLike,
  ule,
  ult,
  umax,
  umin,
  usedOnce,
  ushr,
} from '../vocabulary.ts';

const { a, b, c } = anyValue;
const { j, k, m } = anyConstant;

interface Order {
  readonly less: Binary;
  readonly atMost: Binary;
  readonly equal: Binary;
  readonly min: Binary;
  readonly max: Binary;
  /** What it takes to assume that any two values are ordered. */
  readonly needs: number;
}

function order({ less, atMost, equal, min, max, needs }: Order): Rule[] {
  return [
    rule(less(a, a), false),
    rule(less(a, k), true, { when: less(a, k) }),
    rule(less(k, a), true, { when: less(k, a) }),
    rule(atMost(a, k), true, { when: atMost(a, k) }),
    rule(atMost(k, a), true, { when: atMost(k, a) }),
    rule(less(a, k), false, { when: atMost(k, a), needs }),
    rule(less(k, a), false, { when: atMost(a, k), needs }),
    rule(atMost(a, k), false, { when: less(k, a), needs }),
    rule(atMost(k, a), false, { when: less(a, k), needs }),

    rule(less(max(a, b), a), false, { needs }),
    rule(less(a, min(a, b)), false, { needs }),
    rule(less(min(a, b), a), less(b, a), { needs }),
    rule(less(a, max(a, b)), less(a, b), { needs }),
    rule(atMost(min(a, b), a), true, { needs }),
    rule(atMost(a, max(a, b)), true, { needs }),
    rule(less(k, max(a, j)), less(k, a), { when: atMost(j, k), needs }),
    rule(less(min(a, j), k), less(a, k), { when: atMost(k, j), needs }),

    rule(or(less(a, b), equal(a, b)), atMost(a, b)),
    rule(and(atMost(a, b), atMost(b, a)), equal(a, b)),
    rule(and(less(a, b), atMost(b, a)), false),
    rule(and(less(a, b), less(b, a)), false),
    rule(and(less(a, b), atMost(a, b)), less(a, b)),
    rule(or(less(a, b), atMost(a, b)), atMost(a, b)),
    ...[less, atMost].flatMap((below) => [
      rule(and(usedOnce(below(a, b)), usedOnce(below(a, c))), below(a, min(b, c)), { needs }),
      rule(and(usedOnce(below(b, a)), usedOnce(below(c, a))), below(max(b, c), a), { needs }),
      rule(or(usedOnce(below(a, b)), usedOnce(below(a, c))), below(a, max(b, c)), { needs }),
      rule(or(usedOnce(below(b, a)), usedOnce(below(c, a))), below(min(b, c), a), { needs }),
    ]),
  ];
}

/** No shading language has these. Translators write the nearest operator, which gives the opposite for a NaN. */
const UNSPELLABLE = [fne, fequ, fltu, fleu];

/** `opposite(b, a)` is true exactly where `test(a, b)` is false. */
function negation(test: Binary, opposite: Binary): Rule[] {
  const needs = UNSPELLABLE.includes(opposite) ? NoNaN : 0;
  return [
    rule(not(usedOnce(test(a, b))), opposite(b, a), { needs }),
    rule(or(test(a, b), opposite(b, a)), true),
    rule(not(usedOnce(any(usedOnce(test(a, b))))), all(opposite(b, a)), { needs }),
    rule(not(usedOnce(all(usedOnce(test(a, b))))), any(opposite(b, a)), { needs }),
  ];
}

const OPPOSITES = [
  [ieq, ine],
  [ult, ule],
  [slt, sle],
  [feq, fneu],
  [fne, fequ],
  [flt, fleu],
  [fle, fltu],
];

const integerComparisons: Rule[] = [
  rule(ieq(a, a), true),
  rule(ine(a, a), false),
  rule(ule(a, a), true),
  rule(sle(a, a), true),
  rule(ult(a, 0), false),
  rule(ule(0, a), true),
  ...order({ less: ult, atMost: ule, equal: ieq, min: umin, max: umax, needs: 0 }),
  ...order({ less: slt, atMost: sle, equal: ieq, min: smin, max: smax, needs: 0 }),
  rule(ult(0, a), ine(a, 0)),
  rule(ule(a, 0), ieq(a, 0)),
  rule(ieq(a, k), false, { when: ine(a, k) }),
  rule(ine(a, k), true, { when: ine(a, k) }),
  ...[ieq, ine].flatMap((test) => [
    rule(test(usedOnce(iadd(a, j)), k), test(a, isub(k, j))),
    rule(test(usedOnce(isub(a, j)), k), test(a, iadd(k, j))),
    rule(test(usedOnce(isub(j, a)), k), test(a, isub(j, k))),
    rule(test(usedOnce(ixor(a, j)), k), test(a, ixor(k, j))),
    rule(test(usedOnce(isub(a, b)), 0), test(a, b)),
    rule(test(usedOnce(ixor(a, b)), 0), test(a, b)),
    rule(test(iadd(a, b), a), test(b, 0)),
    rule(test(iadd(a, b), iadd(a, c)), test(b, c)),
    rule(test(ineg(a), k), test(a, ineg(k))),
    rule(test(inot(a), k), test(a, inot(k))),
    rule(test(ineg(a), ineg(b)), test(a, b)),
    rule(test(iabs(a), 0), test(a, 0)),
    rule(test(isign(a), 0), test(a, 0)),
    rule(test(bitCount(a), 0), test(a, 0)),
    rule(test(usedOnce(iand(usedOnce(ushr(a, k)), m)), 0), test(iand(a, ishl(m, k)), 0)),
  ]),
  rule(ieq(usedOnce(ushr(a, k)), 0), ult(a, typedLike(a, ishl(1, k)))),
  rule(ine(usedOnce(ushr(a, k)), 0), ule(typedLike(a, ishl(1, k)), a)),
  rule(ine(usedOnce(iand(a, INT_MIN)), 0), slt(a, 0)),
  rule(ieq(usedOnce(iand(a, INT_MIN)), 0), sle(0, a)),
  rule(and(ieq(a, j), ieq(a, k)), false, { when: ine(j, k) }),
  rule(and(ieq(a, j), ine(a, k)), ieq(a, j), { when: ine(j, k) }),
  rule(or(ine(a, j), ine(a, k)), true, { when: ine(j, k) }),
  rule(and(ieq(a, b), ine(a, b)), false),
  rule(and(usedOnce(ieq(a, 0)), usedOnce(ieq(b, 0))), ieq(ior(a, b), 0)),
  rule(or(usedOnce(ine(a, 0)), usedOnce(ine(b, 0))), ine(ior(a, b), 0)),
  rule(or(usedOnce(ieq(a, j)), usedOnce(ieq(a, k))), ieq(ior(a, ixor(j, k)), ior(j, k)), {
    when: isPowerOfTwo(ixor(j, k)),
  }),

  // Two bounds are one unsigned comparison.
  ...[
    [slt, ult],
    [sle, ule],
  ].flatMap(([signed, unsigned]) =>
    beyondDrivers(
      rule(and(sle(0, a), signed(a, b)), unsigned(a, b), { when: sle(0, b) }),
      rule(or(slt(a, 0), signed(b, a)), unsigned(b, a), { when: sle(0, b) }),
      rule(and(usedOnce(sle(j, a)), usedOnce(signed(a, k))), unsigned(isub(a, j), isub(k, j)), { when: sle(j, k) }),
      rule(and(usedOnce(ule(j, a)), usedOnce(unsigned(a, k))), unsigned(isub(a, j), isub(k, j)), { when: ule(j, k) }),
    ),
  ),
];

const real = { needs: RealNumbers };
const finite = { needs: NoNaN | NoInfinity };

const floatComparisons: Rule[] = [
  ...order({ less: flt, atMost: fle, equal: feq, min: fmin, max: fmax, needs: NoNaN }),
  rule(fne(a, a), false),
  rule(fequ(a, a), true),
  rule(fleu(a, a), true),
  rule(isNan(a), false, { when: isNeverNaN(a) }),
  ...[isNan, isInf].flatMap((test) => [rule(test(fneg(a)), test(a)), rule(test(fabs(a)), test(a))]),
  rule(feq(a, k), false, { when: fne(a, k), needs: NoNaN }),
  rule(or(flt(a, b), flt(b, a)), fne(a, b), { needs: NoNaN }),

  ...[flt, fle, fltu, fleu].flatMap((below) => [
    rule(below(fneg(a), fneg(b)), below(b, a)),
    rule(below(fneg(a), k), below(fneg(k), a)),
    rule(below(k, fneg(a)), below(a, fneg(k))),
    rule(below(usedOnce(fsub(a, b)), 0), below(a, b), finite),
    rule(below(0, usedOnce(fsub(a, b))), below(b, a), finite),
  ]),
  ...[flt, fle].flatMap((below) => [
    rule(below(a, fneg(a)), below(a, 0)),
    rule(below(fneg(a), a), below(0, a)),
    rule(below(usedOnce(fmul(a, k)), 0), below(a, 0), { ...finite, when: fle(1, k) }),
    rule(below(0, usedOnce(fmul(a, k))), below(0, a), { ...finite, when: fle(1, k) }),
    rule(below(usedOnce(fadd(a, j)), 0), below(a, fneg(j)), finite),
    rule(below(0, usedOnce(fadd(a, j))), below(fneg(j), a), finite),
    ...beyondDrivers(
      rule(below(usedOnce(length(a)), k), below(dot(a, a), fmul(k, k)), { ...real, when: flt(0, k) }),
      rule(below(k, usedOnce(length(a))), below(fmul(k, k), dot(a, a)), { ...real, when: flt(0, k) }),
      rule(below(usedOnce(sqrt(a)), k), below(a, fmul(k, k)), { ...real, when: [flt(0, k), fle(0, a)] }),
      rule(below(k, usedOnce(sqrt(a))), below(fmul(k, k), a), { ...real, when: [flt(0, k), fle(0, a)] }),
      rule(and(usedOnce(below(j, a)), usedOnce(below(a, k))), below(fabs(a), k), { when: feq(j, fneg(k)) }),
      rule(or(usedOnce(below(a, j)), usedOnce(below(k, a))), below(k, fabs(a)), { when: feq(j, fneg(k)) }),
    ),
  ]),
  ...[feq, fne, fequ, fneu].flatMap((test) => [
    rule(test(fneg(a), fneg(b)), test(a, b)),
    rule(test(fneg(a), k), test(a, fneg(k))),
    rule(test(fabs(a), 0), test(a, 0)),
    rule(test(sqrt(a), 0), test(a, 0)),
    rule(test(usedOnce(length(a)), 0), test(dot(a, a), 0)),
    rule(test(usedOnce(fsub(a, b)), 0), test(a, b), finite),
  ]),
  rule(fltu(a, k), false, { when: fle(k, a), needs: NoNaN }),
  rule(fltu(k, a), false, { when: fle(a, k), needs: NoNaN }),
  rule(flt(0, sqrt(a)), flt(0, a)),
  rule(flt(0, fabs(a)), fne(a, 0), { needs: NoNaN }),
  rule(fle(fabs(a), 0), feq(a, 0)),
  rule(flt(0, fclamp(a, 0, 1)), flt(0, a), { needs: NoNaN }),
  rule(flt(fclamp(a, 0, 1), 1), flt(a, 1), { needs: NoNaN }),
  rule(flt(fsign(a), 0), flt(a, 0), { needs: NoNaN }),
  rule(flt(0, fsign(a)), flt(0, a), { needs: NoNaN }),
  rule(feq(step(a, b), 0), flt(b, a), { needs: NoNaN }),
  rule(feq(step(a, b), 1), fle(a, b), { needs: NoNaN }),
  rule(flt(k, step(a, b)), fle(a, b), { when: [fle(0, k), flt(k, 1)], needs: NoNaN }),
];

export const comparisons: Rule[] = [
  ...OPPOSITES.flatMap(([x, y]) => [...negation(x, y), ...negation(y, x)]),
  ...integerComparisons,
  ...floatComparisons,
];
