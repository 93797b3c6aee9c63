/** Sums and differences. Integers obey these laws as they wrap; floats, only as real numbers. */
import { NoSignedZero, RealNumbers } from '../../analysis/float-freedom.ts';
import { type Expression, type Operand, type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  type Binary,
  fadd,
  fmul,
  fneg,
  fsub,
  iadd,
  imul,
  ineg,
  isub,
  type Unary,
  usedOnce,
} from '../vocabulary.ts';

const { a, b, c } = anyValue;
const { j, k, m } = anyConstant;

function laws(add: Binary, sub: Binary, mul: Binary, neg: Unary, needs: number): Rule[] {
  const law = (search: Expression, replacement: Operand): Rule => rule(search, replacement, { needs });
  // Counting from one base lets equal indices be merged. For floats that would only add rounding.
  const inner = needs === 0 ? (expression: Expression): Expression => expression : usedOnce;
  return [
    law(sub(a, a), 0),
    law(add(sub(a, b), b), a),
    law(sub(add(a, b), b), a),
    law(sub(a, sub(a, b)), b),
    law(sub(a, add(a, b)), neg(b)),
    law(sub(sub(a, b), a), neg(b)),
    law(sub(add(a, b), add(a, c)), sub(b, c)),
    law(sub(sub(a, b), sub(a, c)), sub(c, b)),
    law(sub(sub(a, c), sub(b, c)), sub(a, b)),
    law(sub(add(a, b), sub(a, c)), add(b, c)),
    law(add(sub(a, b), sub(b, c)), sub(a, c)),
    law(add(add(a, c), sub(b, c)), add(a, b)),
    law(sub(usedOnce(add(add(a, b), c)), a), add(b, c)),

    law(add(inner(add(a, j)), k), add(a, add(j, k))),
    law(add(inner(sub(a, j)), k), add(a, sub(k, j))),
    law(add(inner(sub(j, a)), k), sub(add(j, k), a)),
    law(sub(inner(add(a, j)), k), add(a, sub(j, k))),
    law(sub(inner(sub(a, j)), k), sub(a, add(j, k))),
    law(sub(inner(sub(j, a)), k), sub(sub(j, k), a)),
    law(sub(k, inner(add(a, j))), sub(sub(k, j), a)),
    law(sub(k, inner(sub(a, j))), sub(add(k, j), a)),
    law(sub(k, inner(sub(j, a))), add(a, sub(k, j))),
    law(neg(usedOnce(add(a, k))), sub(neg(k), a)),

    law(add(usedOnce(add(a, j)), usedOnce(add(b, k))), add(add(a, b), add(j, k))),
    law(sub(usedOnce(add(a, j)), usedOnce(add(b, k))), add(sub(a, b), sub(j, k))),
    law(add(usedOnce(add(usedOnce(add(a, j)), b)), k), add(add(a, b), add(j, k))),
    law(add(usedOnce(add(usedOnce(sub(a, j)), b)), k), add(add(a, b), sub(k, j))),
    law(sub(usedOnce(add(usedOnce(add(a, j)), b)), k), add(add(a, b), sub(j, k))),
    law(add(usedOnce(sub(usedOnce(add(a, j)), b)), k), add(sub(a, b), add(j, k))),

    law(add(usedOnce(mul(a, b)), usedOnce(mul(a, c))), mul(a, add(b, c))),
    law(sub(usedOnce(mul(a, b)), usedOnce(mul(a, c))), mul(a, sub(b, c))),
    law(add(usedOnce(mul(a, k)), a), mul(a, add(k, 1))),
    law(sub(usedOnce(mul(a, k)), a), mul(a, sub(k, 1))),
    law(sub(a, usedOnce(mul(a, k))), mul(a, sub(1, k))),
    law(mul(usedOnce(add(a, a)), k), mul(a, add(k, k))),
    law(mul(usedOnce(add(usedOnce(mul(a, j)), k)), m), add(mul(a, mul(j, m)), mul(k, m))),
    law(mul(usedOnce(sub(usedOnce(mul(a, j)), k)), m), sub(mul(a, mul(j, m)), mul(k, m))),
  ];
}

/** Negations are absorbed, and never made: `a - b` is the canonical form. */
function negations(add: Binary, sub: Binary, neg: Unary, signedZero: number): Rule[] {
  return [
    rule(neg(neg(a)), a),
    rule(sub(a, 0), a),
    rule(add(a, neg(b)), sub(a, b)),
    rule(sub(a, neg(b)), add(a, b)),
    rule(sub(neg(a), k), sub(neg(k), a)),
    // -0 + 0 is +0, and so is a - a.
    rule(add(a, 0), a, { needs: signedZero }),
    rule(sub(0, a), neg(a), { needs: signedZero }),
    rule(neg(usedOnce(sub(a, b))), sub(b, a), { needs: signedZero }),
    rule(add(usedOnce(sub(usedOnce(neg(a)), b)), c), sub(c, add(a, b)), { needs: signedZero }),
    rule(sub(c, usedOnce(sub(usedOnce(neg(a)), b))), add(c, add(a, b)), { needs: signedZero }),
  ];
}

export const sums: Rule[] = [
  ...negations(iadd, isub, ineg, 0),
  ...laws(iadd, isub, imul, ineg, 0),

  rule(fadd(a, -0), a),
  rule(fsub(-0, a), fneg(a)),
  rule(fsub(a, 0), a, { needs: NoSignedZero }),
  ...negations(fadd, fsub, fneg, NoSignedZero),
  ...laws(fadd, fsub, fmul, fneg, RealNumbers),
];
