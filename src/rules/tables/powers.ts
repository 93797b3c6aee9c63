/** Roots, powers, logarithms and trigonometry. */
import { NoSignedZero, RealNumbers, Reassociate } from '../../analysis/float-freedom.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  cos,
  degrees,
  exp,
  exp2,
  fabs,
  fadd,
  fdiv,
  flt,
  fmul,
  fneg,
  fscale,
  fsub,
  ldexp,
  log,
  log2,
  pow,
  radians,
  rsqrt,
  sin,
  splat,
  sqrt,
  tan,
  type Unary,
  usedOnce,
} from '../vocabulary.ts';

const { a, b } = anyValue;
const { j, k } = anyConstant;

const regroups = { needs: Reassociate };
const real = { needs: RealNumbers };

function inverses(raise: Unary, logarithm: Unary): Rule[] {
  return [
    rule(raise(logarithm(a)), a, real),
    rule(logarithm(raise(a)), a, real),
    rule(raise(usedOnce(fmul(usedOnce(logarithm(a)), b))), pow(a, b), real),
    rule(raise(usedOnce(fscale(usedOnce(logarithm(a)), b))), pow(a, splat(b)), real),
    rule(fmul(usedOnce(raise(a)), usedOnce(raise(b))), raise(fadd(a, b)), real),
    rule(fdiv(usedOnce(raise(a)), usedOnce(raise(b))), raise(fsub(a, b)), real),
    rule(fdiv(1, usedOnce(raise(a))), raise(fneg(a)), real),
    rule(sqrt(usedOnce(raise(a))), raise(fmul(a, 0.5)), real),
    rule(rsqrt(usedOnce(raise(a))), raise(fmul(a, -0.5)), real),
    rule(pow(usedOnce(raise(a)), b), raise(fmul(a, b)), real),
    rule(logarithm(usedOnce(sqrt(a))), fmul(logarithm(a), 0.5), real),
    rule(logarithm(usedOnce(rsqrt(a))), fmul(logarithm(a), -0.5), real),
    rule(logarithm(usedOnce(fdiv(1, a))), fneg(logarithm(a)), real),
  ];
}

export const powers: Rule[] = [
  rule(pow(a, 0), 1, real),
  rule(pow(a, 1), a, regroups),
  rule(pow(a, 2), fmul(a, a), regroups),
  rule(pow(a, -1), fdiv(1, a), regroups),
  rule(pow(a, 0.5), sqrt(a), { needs: Reassociate | NoSignedZero }),
  rule(pow(a, -0.5), rsqrt(a), regroups),
  rule(pow(1, a), 1, real),
  rule(pow(2, a), exp2(a), regroups),
  rule(pow(Math.E, a), exp(a), regroups),
  rule(pow(usedOnce(pow(a, j)), k), pow(a, fmul(j, k)), { when: [flt(0, j), flt(0, k)], needs: RealNumbers }),
  rule(pow(usedOnce(sqrt(a)), k), pow(a, fmul(k, 0.5)), real),
  rule(sqrt(usedOnce(pow(a, k))), pow(a, fmul(k, 0.5)), real),
  ...inverses(exp2, log2),
  ...inverses(exp, log),

  rule(sqrt(fmul(a, a)), fabs(a), regroups),
  rule(fmul(sqrt(a), sqrt(a)), a, real),
  rule(fmul(a, usedOnce(rsqrt(a))), sqrt(a), real),
  rule(fdiv(a, sqrt(a)), sqrt(a), real),
  rule(fdiv(1, sqrt(a)), rsqrt(a), real),
  rule(fdiv(1, rsqrt(a)), sqrt(a), real),
  rule(fdiv(a, usedOnce(sqrt(b))), fmul(a, rsqrt(b)), real),
  rule(fdiv(a, usedOnce(rsqrt(b))), fmul(a, sqrt(b)), real),
  rule(sqrt(usedOnce(fdiv(1, a))), rsqrt(a), real),
  rule(rsqrt(usedOnce(fdiv(1, a))), sqrt(a), real),
  rule(ldexp(a, 0), a),

  rule(cos(fneg(a)), cos(a), regroups),
  rule(cos(fabs(a)), cos(a), regroups),
  rule(fneg(usedOnce(sin(fneg(a)))), sin(a), regroups),
  rule(fdiv(usedOnce(sin(a)), usedOnce(cos(a))), tan(a), regroups),
  rule(radians(degrees(a)), a, regroups),
  rule(degrees(radians(a)), a, regroups),
];
