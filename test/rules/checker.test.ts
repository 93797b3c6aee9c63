import { expect, test } from 'vitest';
import { NoInfinity, NoNaN, NoSignedZero, NoSpecials, RealNumbers } from '../../src/analysis/float-freedom.ts';
import { rule } from '../../src/rules/pattern.ts';
import * as P from '../../src/rules/vocabulary.ts';
import { checkRule } from './checker/index.ts';

const { a, b, c } = P.anyValue;
const { j, k } = P.anyConstant;

test.each([
  ['ignores the sign of zero', rule(P.fadd(a, 0), a)],
  ['ignores NaN', rule(P.not(P.flt(a, b)), P.fle(b, a))],
  ['ignores infinity', rule(P.flt(a, Infinity), true, { needs: NoNaN | NoSignedZero })],
  ['ignores the NaN of infinity minus infinity', rule(P.fsub(a, a), 0, { needs: NoInfinity })],
  ['rounds differently', rule(P.fadd(P.fadd(a, j), k), P.fadd(a, P.fadd(j, k)), { needs: NoSpecials })],
  ['is false of the reals', rule(P.fsub(P.fsub(a, b), c), P.fsub(a, P.fsub(b, c)), { needs: RealNumbers })],
  ['is off by a thousandth', rule(P.radians(a), P.fmul(a, 0.01747), { needs: RealNumbers })],
  ['fails only at INT_MIN', rule(P.sle(0, P.iabs(a)), true)],
  ['fails on wrap-around', rule(P.udiv(P.imul(a, k), k), a)],
  ['fails for one byte', rule(P.ieq(P.imul(a, 3), 77), false)],
  ['fails only above 8 bits', rule(P.iand(a, 255), a)],
  ['makes an undefined shift', rule(P.ishl(P.ishl(a, j), k), P.ishl(a, P.iadd(j, k)))],
  ['lets bounds cross', rule(P.smin(P.smax(a, b), c), P.sclamp(a, b, c))],
  ['has too weak a condition', rule(P.umod(a, k), a, { when: P.ule(a, k) })],
  [
    'multiplies matrices in the wrong order',
    rule(P.transpose(P.matMul(a, b)), P.matMul(P.transpose(a), P.transpose(b)), { needs: RealNumbers }),
  ],
])('catches a rule that %s', (_, wrong) => {
  expect(() => checkRule(wrong)).toThrow(/wrong for/);
});

test.each([
  ['no valid types', rule(P.fadd(P.iadd(a, b), c), c), /no valid types/],
  ['a condition that never holds', rule(P.iadd(a, k), a, { when: P.ult(k, 0) }), /never applied/],
  ['a replacement of another type', rule(P.ieq(a, b), a), /never applied/],
  ['a search that is never defined', rule(P.udiv(a, 0), a), /undefined or excused/],
])('refuses a rule with %s', (_, idle, message) => {
  expect(() => checkRule(idle)).toThrow(message);
});

test.each([
  ['an instruction', rule(P.iadd(P.imul(a, b), P.imul(a, c)), P.imul(a, P.iadd(b, c)))],
  ['a slow instruction', rule(P.ushr(a, 1), P.udiv(a, 2))],
  ['an fma', rule(P.fadd(P.usedOnce(P.fmul(a, b)), c), P.fma(a, b, c), { needs: RealNumbers })],
])('keeps a rule that can add %s out of a portable table', (what, costly) => {
  expect(() => checkRule(costly)).not.toThrow();
  expect(() => checkRule(costly, { neverWorse: true })).toThrow(`it can add ${what}`);
});
