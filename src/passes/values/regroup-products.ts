/**
 * Takes a vector through a chain of matrices one at a time, with relaxed floats.
 *
 *     (a * b) * v     becomes     a * (b * v)
 *
 * That is a fraction of the work on most GPUs. Adreno and Apple multiply uniform matrices once for a whole
 * draw, and there it is more: so this is a pass of its own, which can be skipped.
 */
import { PRODUCT_RULES } from '../../rules/tables/products.ts';
import { rulePass } from '../rule-pass.ts';

export const regroupProducts = rulePass(
  {
    name: 'regroup-products',
    summary: 'Takes a vector through a chain of matrices one at a time, with relaxed floats.',
  },
  () => PRODUCT_RULES,
);
