/** Float products, quotients, signs and rounding. */
import { NoNaN, NoSignedZero, NoSpecials, RealNumbers, Reassociate, Vanishing } from '../../analysis/float-freedom.ts';
import { hasExactReciprocal, isWhole } from '../conditions.ts';
import { type Expression, type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  type Binary,
  ceil,
  degrees,
  fabs,
  fadd,
  fdiv,
  fle,
  floor,
  fma,
  fmod,
  fmul,
  fneg,
  fract,
  frem,
  fscale,
  fsign,
  fsub,
  quantizeToF16,
  radians,
  round,
  roundEven,
  trunc,
  usedOnce,
} from '../vocabulary.ts';

const { a, b, c, d } = anyValue;
const { j, k, m, n } = anyConstant;

const regroups = { needs: Reassociate };
const real = { needs: RealNumbers };

/** The rules that `fmul` and `fscale` share. The second operand of `fscale` is the scalar. */
function products(times: Binary): Rule[] {
  return [
    rule(times(a, 1), a),
    rule(times(a, -1), fneg(a)),
    rule(times(a, 0), 0, { needs: Vanishing }),
    rule(times(fneg(a), fneg(b)), times(a, b)),
    rule(times(fneg(a), k), times(a, fneg(k))),
    rule(fneg(usedOnce(times(a, k))), times(a, fneg(k))),
    rule(times(usedOnce(times(a, j)), k), times(a, fmul(j, k)), regroups),
    rule(times(usedOnce(times(usedOnce(times(a, j)), b)), k), times(times(a, b), fmul(j, k)), regroups),
    rule(times(usedOnce(fdiv(a, j)), k), fmul(a, times(fdiv(1, j), k)), regroups),
    rule(times(usedOnce(fdiv(j, a)), k), fdiv(times(j, k), a), regroups),
    rule(times(usedOnce(radians(a)), k), times(a, radians(k)), regroups),
    rule(times(usedOnce(degrees(a)), k), times(a, degrees(k)), regroups),
    rule(radians(usedOnce(times(a, k))), times(a, radians(k)), regroups),
    rule(degrees(usedOnce(times(a, k))), times(a, degrees(k)), regroups),
  ];
}

/** A negated factor or divisor moves out to the sum or negation that can absorb it. */
function negatedOperands(op: Binary, negated: Expression): Rule[] {
  return [
    rule(fneg(usedOnce(negated)), op(a, b)),
    rule(fadd(c, usedOnce(negated)), fsub(c, op(a, b))),
    rule(fsub(c, usedOnce(negated)), fadd(c, op(a, b))),
  ];
}

export const floats: Rule[] = [
  ...products(fmul),
  ...products(fscale),
  ...[fmul, fscale, fdiv].flatMap((op) => negatedOperands(op, op(fneg(a), b))),
  ...[fscale, fdiv].flatMap((op) => negatedOperands(op, op(a, fneg(b)))),
  rule(fmul(usedOnce(fmul(a, j)), usedOnce(fmul(b, k))), fmul(fmul(a, b), fmul(j, k)), regroups),
  rule(fmul(usedOnce(fneg(a)), usedOnce(fsub(b, c))), fmul(a, fsub(c, b)), { needs: NoSignedZero }),
  rule(fmul(a, usedOnce(fdiv(1, b))), fdiv(a, b), regroups),
  rule(fmul(fdiv(a, b), b), a, real),

  rule(fdiv(a, 1), a),
  rule(fdiv(a, k), fmul(a, fdiv(1, k)), { when: hasExactReciprocal(k) }),
  rule(fdiv(0, a), 0, { needs: NoSpecials }),
  rule(fdiv(a, a), 1, real),
  rule(fdiv(fneg(a), fneg(b)), fdiv(a, b)),
  rule(fdiv(fneg(a), k), fdiv(a, fneg(k))),
  rule(fdiv(k, fneg(a)), fdiv(fneg(k), a)),
  rule(fneg(usedOnce(fdiv(a, k))), fdiv(a, fneg(k))),
  rule(fneg(usedOnce(fdiv(k, a))), fdiv(fneg(k), a)),
  rule(fdiv(fmul(a, b), b), a, real),
  rule(fdiv(a, fdiv(1, b)), fmul(a, b), regroups),
  rule(fdiv(usedOnce(fmul(a, j)), k), fmul(a, fdiv(j, k)), regroups),
  rule(fdiv(usedOnce(fdiv(a, j)), k), fdiv(a, fmul(j, k)), regroups),
  rule(fdiv(usedOnce(fdiv(j, a)), k), fdiv(fdiv(j, k), a), regroups),
  rule(fdiv(k, usedOnce(fmul(a, j))), fdiv(fdiv(k, j), a), regroups),
  rule(fdiv(k, usedOnce(fdiv(a, j))), fdiv(fmul(k, j), a), regroups),
  rule(fdiv(k, fdiv(j, a)), fmul(a, fdiv(k, j)), regroups),
  rule(fadd(usedOnce(fdiv(a, c)), usedOnce(fdiv(b, c))), fdiv(fadd(a, b), c), real),
  rule(fsub(usedOnce(fdiv(a, c)), usedOnce(fdiv(b, c))), fdiv(fsub(a, b), c), real),

  // Each of these leaves at most the one fma that it found.
  rule(fma(a, 1, c), fadd(a, c)),
  rule(fma(a, -1, c), fsub(c, a)),
  rule(fma(a, 0, c), c, { needs: Vanishing }),
  rule(fma(a, b, 0), fmul(a, b), { needs: NoSignedZero }),
  rule(fma(j, k, c), fadd(c, fmul(j, k)), regroups),
  rule(fma(a, k, a), fmul(a, fadd(k, 1)), real),
  rule(fma(fneg(a), fneg(b), c), fma(a, b, c)),
  rule(fma(fneg(a), k, c), fma(a, fneg(k), c)),
  rule(fma(fabs(a), fabs(a), c), fma(a, a, c)),
  rule(fma(usedOnce(fneg(a)), usedOnce(fsub(b, d)), c), fma(a, fsub(d, b), c), { needs: NoSignedZero }),
  rule(fma(usedOnce(fmul(a, j)), k, c), fma(a, fmul(j, k), c), regroups),
  rule(fma(usedOnce(fadd(a, a)), k, c), fma(a, fadd(k, k), c), regroups),
  rule(fadd(usedOnce(fma(a, b, j)), k), fma(a, b, fadd(j, k)), real),
  rule(fsub(usedOnce(fma(a, b, j)), k), fma(a, b, fsub(j, k)), real),
  rule(fsub(m, usedOnce(fma(a, j, k))), fma(a, fneg(j), fsub(m, k)), real),
  rule(fmul(usedOnce(fma(a, j, k)), m), fma(a, fmul(j, m), fmul(k, m)), real),
  rule(fma(usedOnce(fma(a, j, k)), m, n), fma(a, fmul(j, m), fadd(fmul(k, m), n)), real),
  rule(fneg(usedOnce(fma(a, j, k))), fma(a, fneg(j), fneg(k)), { needs: NoSignedZero }),

  rule(fabs(fabs(a)), fabs(a)),
  rule(fabs(fneg(a)), fabs(a)),
  rule(fabs(a), a, { when: fle(0, a), needs: NoSignedZero | NoNaN }),
  rule(fabs(a), fneg(a), { when: fle(a, 0), needs: NoSignedZero | NoNaN }),
  rule(fmul(fabs(a), fabs(a)), fmul(a, a)),
  rule(fmul(usedOnce(fabs(a)), usedOnce(fabs(b))), fabs(fmul(a, b))),
  rule(fsign(fsign(a)), fsign(a)),
  rule(fmul(fsign(a), fabs(a)), a, { needs: NoSignedZero | NoNaN }),
  rule(fmul(fsign(a), a), fabs(a), { needs: NoSignedZero | NoNaN }),

  ...[floor, ceil, trunc, round, roundEven].map((toWhole) => rule(toWhole(a), a, { when: isWhole(a) })),
  rule(fneg(usedOnce(floor(fneg(a)))), ceil(a)),
  rule(fneg(usedOnce(ceil(fneg(a)))), floor(a)),
  rule(fneg(usedOnce(trunc(fneg(a)))), trunc(a)),
  rule(fract(a), 0, { when: isWhole(a), needs: NoSpecials }),
  rule(fsub(a, usedOnce(floor(a))), fract(a), regroups),
  rule(fsub(a, usedOnce(fract(a))), floor(a), real),
  rule(fadd(floor(a), fract(a)), a, real),
  rule(fmod(a, 1), fract(a), regroups),
  rule(frem(a, 1), fract(a), { when: fle(0, a), needs: RealNumbers }),
  rule(fsub(a, usedOnce(fmul(b, usedOnce(floor(usedOnce(fdiv(a, b))))))), fmod(a, b), real),
  rule(fsub(a, usedOnce(fmul(b, usedOnce(trunc(usedOnce(fdiv(a, b))))))), frem(a, b), real),
  rule(quantizeToF16(quantizeToF16(a)), quantizeToF16(a)),
];
