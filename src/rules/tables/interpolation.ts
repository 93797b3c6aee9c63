/** Mixes and steps. */
import { NoNaN, RealNumbers, Vanishing } from '../../analysis/float-freedom.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  fadd,
  fclamp,
  fle,
  flt,
  fmix,
  fmul,
  fsub,
  smoothstep,
  step,
  usedOnce,
} from '../vocabulary.ts';

const { a, b, c, d } = anyValue;
const { j, k, m } = anyConstant;

const real = { needs: RealNumbers };

export const interpolation: Rule[] = [
  rule(fmix(a, b, 0), a, { needs: Vanishing }),
  rule(fmix(a, b, 1), b, { needs: Vanishing }),
  rule(fmix(a, a, c), a, real),
  rule(fmix(0, b, c), fmul(b, c), real),
  rule(fmix(a, 0, k), fmul(a, fsub(1, k)), real),
  rule(fmix(a, b, usedOnce(fsub(1, c))), fmix(b, a, c), real),
  rule(fmix(a, usedOnce(fadd(a, b)), c), fadd(a, fmul(b, c)), real),
  rule(fmix(usedOnce(fmul(a, c)), usedOnce(fmul(b, c)), d), fmul(fmix(a, b, d), c), real),
  rule(fmul(usedOnce(fmix(j, k, a)), m), fmix(fmul(j, m), fmul(k, m), a), real),
  rule(fadd(usedOnce(fmix(j, k, a)), m), fmix(fadd(j, m), fadd(k, m), a), real),

  rule(step(a, a), 1, { needs: NoNaN }),
  rule(step(k, a), 1, { when: fle(k, a), needs: NoNaN }),
  rule(step(k, a), 0, { when: flt(a, k), needs: NoNaN }),
  rule(smoothstep(0, 1, fclamp(a, 0, 1)), smoothstep(0, 1, a), { needs: NoNaN }),
];
