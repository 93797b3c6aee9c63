/** Selects, and the numbers that front ends make of booleans with them: 1 and 0, or all bits and none. */
import { NoNaN, NoSignedZero, NoSpecials, RealNumbers } from '../../analysis/float-freedom.ts';
import { fitsRootLanes, hasScalarSelect, isNumeric, isPowerOfTwo, losesNoUniformWork } from '../conditions.ts';
import { beyondDrivers, type Expression, type Operand, type Rule, rule } from '../pattern.ts';
import {
  and,
  anyConstant,
  anyValue,
  type Binary,
  bitcast,
  cos,
  exp2,
  f2f,
  f2s,
  f2u,
  fabs,
  fadd,
  fclamp,
  fdiv,
  feq,
  fequ,
  fle,
  floor,
  flt,
  fmax,
  fmin,
  fmix,
  fmul,
  fne,
  fneg,
  fneu,
  fract,
  fscale,
  fsign,
  fsub,
  iabs,
  iadd,
  iand,
  ieq,
  imul,
  ine,
  ineg,
  inot,
  ior,
  ishl,
  isub,
  ixor,
  log2,
  not,
  or,
  rsqrt,
  s2f,
  s2s,
  select,
  signBitOf,
  sin,
  sle,
  slt,
  smax,
  smin,
  splat,
  sqrt,
  sshr,
  step,
  type Unary,
  u2f,
  u2u,
  ule,
  ult,
  umax,
  umin,
  usedOnce,
  ushr,
  xnor,
  xor,
} from '../vocabulary.ts';

const { a, b, c, p, q } = anyValue;
const { j, k, m, n } = anyConstant;

const basics: Rule[] = [
  rule(select(true, a, b), a),
  rule(select(false, a, b), b),
  rule(select(p, a, a), a),
  rule(select(not(p), a, b), select(p, b, a)),
  rule(select(splat(p), a, b), select(p, a, b), { when: hasScalarSelect }),
  rule(select(p, true, false), p),
  rule(select(p, false, true), not(p)),
  rule(select(p, true, a), or(p, a)),
  rule(select(p, a, false), and(p, a)),
  rule(select(p, p, a), or(p, a)),
  rule(select(p, a, p), and(p, a)),
  rule(select(p, not(a), a), xor(p, a)),
  rule(select(p, a, not(a)), xnor(p, a)),
  rule(select(p, select(p, a, b), c), select(p, a, c)),
  rule(select(p, a, select(p, b, c)), select(p, a, c)),
  rule(select(p, usedOnce(select(q, a, b)), b), select(and(p, q), a, b)),
  rule(select(p, a, usedOnce(select(q, a, b))), select(or(p, q), a, b)),
  rule(select(ieq(a, b), a, b), b),
  rule(select(ine(a, b), a, b), a),
  rule(select(feq(a, b), a, b), b, { needs: NoSignedZero }),
  rule(select(fneu(a, b), a, b), a, { needs: NoSignedZero }),
];

function extrema(below: Binary, min: Binary, max: Binary, needs = 0): Rule[] {
  return [rule(select(below(a, b), a, b), min(a, b), { needs }), rule(select(below(a, b), b, a), max(a, b), { needs })];
}

function magnitudes(below: Binary, negate: Unary, absolute: Unary, needs = 0): Rule[] {
  return [
    rule(select(below(a, 0), negate(a), a), absolute(a), { needs }),
    rule(select(below(0, a), a, negate(a)), absolute(a), { needs }),
  ];
}

const unordered = NoNaN | NoSignedZero;

const idioms: Rule[] = [
  ...[ult, ule].flatMap((below) => extrema(below, umin, umax)),
  ...[slt, sle].flatMap((below) => [...extrema(below, smin, smax), ...magnitudes(below, ineg, iabs)]),
  ...[flt, fle].flatMap((below) => [
    ...extrema(below, fmin, fmax, unordered),
    ...magnitudes(below, fneg, fabs, unordered),
  ]),
  rule(select(slt(a, 0), -1, 0), sshr(a, signBitOf(a))),
  rule(select(slt(a, 0), 1, 0), ushr(a, signBitOf(a))),
  rule(select(ine(a, 0), 1, 0), a, { when: ule(a, 1) }),
  rule(select(ieq(a, 1), 1, 0), a, { when: ule(a, 1) }),
  rule(select(ine(iand(a, k), 0), k, 0), iand(a, k), { when: isPowerOfTwo(k) }),
  rule(select(flt(a, 0), 0, usedOnce(fmin(a, 1))), fclamp(a, 0, 1), { needs: unordered }),
  rule(select(flt(1, a), 1, usedOnce(fmax(a, 0))), fclamp(a, 0, 1), { needs: unordered }),
  rule(s2f(usedOnce(isub(select(flt(0, a), 1, 0), select(flt(a, 0), 1, 0)))), fsign(a), { needs: unordered }),
  rule(s2f(usedOnce(isub(select(flt(a, 0), -1, 0), select(flt(0, a), -1, 0)))), fsign(a), { needs: unordered }),
  rule(fsub(select(flt(0, a), 1, 0), select(flt(a, 0), 1, 0)), fsign(a), { needs: unordered }),
];

const choice = select(p, j, k);
const onEither = (op: Unary): Expression => select(p, op(j), op(k));

/** An op on a choice of two constants is a choice of two results. This undoes a round trip from boolean to number and back. */
const ofConstants: Rule[] = [
  ...[ieq, ine, feq, fne, fequ, fneu, ult, ule, slt, sle, flt, fle].map((test) =>
    rule(
      test(choice, m),
      onEither((x) => test(x, m)),
      { when: fitsRootLanes(p) },
    ),
  ),
  ...[ult, ule, slt, sle, flt, fle].map((test) =>
    rule(
      test(m, choice),
      onEither((x) => test(m, x)),
      { when: fitsRootLanes(p) },
    ),
  ),
  ...[u2f, s2f, f2u, f2s, u2u, s2s, f2f, bitcast, ineg, inot, fneg, fabs].map((op) =>
    rule(op(usedOnce(choice)), onEither(op)),
  ),
  ...[
    iadd,
    isub,
    imul,
    iand,
    ior,
    ixor,
    ishl,
    ushr,
    sshr,
    umin,
    umax,
    smin,
    smax,
    fadd,
    fsub,
    fmul,
    fscale,
    fmin,
    fmax,
  ].map((op) =>
    rule(
      op(usedOnce(choice), m),
      onEither((x) => op(x, m)),
    ),
  ),
  ...[isub, ishl, ushr, fsub, fmin, fmax].map((op) =>
    rule(
      op(m, usedOnce(choice)),
      onEither((x) => op(m, x)),
    ),
  ),
  ...[iadd, isub, imul, fadd, fsub, fmul].map((op) =>
    rule(op(usedOnce(choice), select(p, m, n)), select(p, op(j, m), op(k, n))),
  ),
  ...[fadd, fsub, fmul].map((op) =>
    rule(op(usedOnce(step(b, a)), select(flt(a, b), j, k)), select(flt(a, b), op(0, j), op(1, k)), { needs: NoNaN }),
  ),
];

const flag = (condition: Operand, whenTrue: Operand): Expression => usedOnce(select(condition, whenTrue, 0));

const masks: Rule[] = [
  rule(iand(flag(p, j), flag(q, k)), select(and(p, q), iand(j, k), 0)),
  rule(ior(flag(p, k), flag(q, k)), select(or(p, q), k, 0)),
  rule(ixor(flag(p, k), flag(q, k)), select(xor(p, q), k, 0)),
  rule(imul(flag(p, j), flag(q, k)), select(and(p, q), imul(j, k), 0)),
  rule(fmul(flag(p, 1), flag(q, 1)), select(and(p, q), 1, 0)),
  rule(fmin(flag(p, 1), flag(q, 1)), select(and(p, q), 1, 0)),
  rule(fmax(flag(p, 1), flag(q, 1)), select(or(p, q), 1, 0)),
  rule(fneu(usedOnce(fadd(select(p, 1, 0), select(q, 1, 0))), 0), or(p, q)),
  rule(iand(a, flag(p, -1)), select(p, a, 0)),
  rule(iand(a, usedOnce(select(p, 0, -1))), select(p, 0, a)),
  rule(ior(a, flag(p, -1)), select(p, -1, a)),
  rule(ior(flag(p, a), select(p, 0, b)), select(p, a, b)),
  rule(imul(a, flag(p, 1)), select(p, a, 0)),
  rule(fmul(a, flag(p, 1)), select(p, a, 0), { needs: NoSpecials }),
  rule(fmul(a, usedOnce(select(p, 0, 1))), select(p, 0, a), { needs: NoSpecials }),
  rule(fscale(a, flag(p, 1)), select(p, a, 0), { when: hasScalarSelect, needs: NoSpecials }),
  rule(fadd(flag(p, a), select(p, 0, b)), select(p, a, b), { needs: NoSignedZero }),
  rule(fmix(a, b, select(p, 1, 0)), select(p, b, a), { when: fitsRootLanes(p), needs: RealNumbers }),
  rule(fmix(a, b, select(p, 0, 1)), select(p, a, b), { when: fitsRootLanes(p), needs: RealNumbers }),
  rule(bitcast(usedOnce(select(p, bitcast(a), k))), select(p, a, bitcast(k)), { when: isNumeric(a) }),
  rule(bitcast(usedOnce(select(p, k, bitcast(a)))), select(p, bitcast(k), a), { when: isNumeric(a) }),
];

/** What both arms do is done once, to the operand chosen. */
const factors: Rule[] = [
  ...[ineg, inot, fneg, fabs, floor, fract, sqrt, rsqrt, exp2, log2, sin, cos, u2f, s2f, f2u, f2s, bitcast].map((op) =>
    rule(select(p, usedOnce(op(a)), usedOnce(op(b))), op(select(p, a, b)), {
      when: [isNumeric(a), fitsRootLanes(p), losesNoUniformWork],
    }),
  ),
  ...[iadd, isub, imul, iand, ior, ixor, ishl, ushr, fadd, fsub, fmul, fscale, fdiv, fmin, fmax].map((op) =>
    rule(select(p, usedOnce(op(a, c)), usedOnce(op(b, c))), op(select(p, a, b), c), { when: losesNoUniformWork }),
  ),
  ...[isub, fsub, fscale, fdiv, fmin, fmax].map((op) =>
    rule(select(p, usedOnce(op(c, a)), usedOnce(op(c, b))), op(c, select(p, a, b)), { when: losesNoUniformWork }),
  ),
];

export const selects: Rule[] = [...basics, ...idioms, ...ofConstants, ...masks, ...beyondDrivers(...factors)];
