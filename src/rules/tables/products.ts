/** Chains of matrix products that end in a vector. */
import { RealNumbers } from '../../analysis/float-freedom.ts';
import { type Rule, rule } from '../pattern.ts';
import { anyValue, matMul, matVec, usedOnce, vecMat } from '../vocabulary.ts';

const { a, b, c } = anyValue;
const real = { needs: RealNumbers };

export const PRODUCT_RULES: readonly Rule[] = [
  rule(matVec(usedOnce(matMul(a, b)), c), matVec(a, matVec(b, c)), real),
  rule(vecMat(c, usedOnce(matMul(a, b))), vecMat(vecMat(c, a), b), real),
];
