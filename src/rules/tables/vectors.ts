/** Scaling, geometry and matrix products. */
import { NoSignedZero, RealNumbers, Reassociate, Vanishing } from '../../analysis/float-freedom.ts';
import { hasKind, isIdentity, isSplat } from '../conditions.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  cos,
  cross,
  determinant,
  distance,
  dot,
  exp,
  exp2,
  f2s,
  f2u,
  fabs,
  fadd,
  fclamp,
  fdiv,
  feq,
  firstLane,
  fle,
  floor,
  flt,
  fmax,
  fmin,
  fmul,
  fneg,
  fneu,
  fract,
  fscale,
  fsub,
  iadd,
  iand,
  ieq,
  imul,
  ine,
  isub,
  length,
  log2,
  matMul,
  matScale,
  matVec,
  normalize,
  not,
  outerProduct,
  pow,
  reflect,
  rsqrt,
  s2f,
  sin,
  splat,
  sqrt,
  transpose,
  u2f,
  usedOnce,
  vecMat,
} from '../vocabulary.ts';

const { a, b, c, d } = anyValue;
const { j, k, m } = anyConstant;

const regroups = { needs: Reassociate };
const real = { needs: RealNumbers };

const scaling: Rule[] = [
  rule(fmul(a, splat(b)), fscale(a, b)),
  rule(fscale(1, a), splat(a)),
  rule(fscale(0, a), 0, { needs: Vanishing }),
  rule(fscale(k, fneg(a)), fscale(fneg(k), a)),
  rule(fneg(usedOnce(fscale(k, a))), fscale(fneg(k), a)),
  rule(fscale(usedOnce(splat(a)), b), splat(fmul(a, b))),
  // One product of scalars in place of one for each lane.
  rule(fscale(usedOnce(fscale(a, b)), c), fscale(a, fmul(b, c)), regroups),
  rule(fmul(usedOnce(fscale(a, b)), usedOnce(fscale(c, d))), fscale(fmul(a, c), fmul(b, d)), regroups),
  rule(fscale(usedOnce(fmul(a, j)), k), fmul(a, fscale(j, k)), regroups),
  rule(fmul(usedOnce(fscale(a, j)), k), fmul(a, fscale(k, j)), regroups),
  rule(fmul(usedOnce(fscale(j, a)), k), fscale(fmul(j, k), a), regroups),
  rule(fscale(k, usedOnce(fmul(a, j))), fscale(fscale(k, j), a), regroups),
  rule(fdiv(usedOnce(fscale(a, j)), k), fmul(a, fscale(fdiv(1, k), j)), regroups),
  rule(fdiv(usedOnce(fscale(j, a)), k), fscale(fdiv(j, k), a), regroups),
  ...[fadd, fsub].flatMap((sum) => [
    rule(sum(usedOnce(fscale(a, c)), usedOnce(fscale(b, c))), fscale(sum(a, b), c), real),
    rule(sum(usedOnce(fscale(a, b)), usedOnce(fscale(a, c))), fscale(a, sum(b, c)), real),
    rule(sum(usedOnce(fscale(a, b)), a), fscale(a, sum(b, 1)), real),
    rule(sum(usedOnce(dot(a, b)), usedOnce(dot(a, c))), dot(a, sum(b, c)), real),
    rule(fscale(usedOnce(sum(usedOnce(fscale(a, j)), k)), m), sum(fscale(a, fmul(j, m)), fscale(k, m)), real),
  ]),
];

const spread = usedOnce(splat(a));

/** What is the same in every lane is computed once. */
const splats: Rule[] = [
  ...[fneg, fabs, floor, fract, sqrt, rsqrt, exp, exp2, log2, sin, cos, not, s2f, u2f, f2s, f2u].map((op) =>
    rule(op(spread), splat(op(a))),
  ),
  ...[fadd, fsub, fdiv, fmin, fmax, pow, feq, fneu, flt, fle, iadd, isub, imul, iand, ieq, ine].flatMap((op) => [
    rule(op(spread, usedOnce(splat(b))), splat(op(a, b))),
    rule(op(spread, k), splat(op(a, firstLane(k))), { when: isSplat(k) }),
  ]),
  ...[fsub, fdiv, fmin, fmax, flt, fle].map((op) =>
    rule(op(k, spread), splat(op(firstLane(k), a)), { when: isSplat(k) }),
  ),
  rule(fclamp(spread, 0, 1), splat(fclamp(a, 0, 1))),
  rule(fdiv(usedOnce(fscale(b, c)), spread), fscale(b, fdiv(c, a)), regroups),
  rule(fdiv(b, spread), fscale(b, fdiv(1, a)), regroups),
];

const squared = usedOnce(dot(a, a));
const incidence = dot(fneg(a), b);

const geometry: Rule[] = [
  rule(dot(a, 0), 0, { needs: Vanishing }),
  rule(dot(fneg(a), fneg(b)), dot(a, b)),
  rule(dot(fneg(a), k), dot(a, fneg(k))),
  rule(dot(fabs(a), fabs(a)), dot(a, a)),
  rule(fneg(usedOnce(dot(fneg(a), b))), dot(a, b), { needs: NoSignedZero }),
  rule(dot(usedOnce(fmul(a, b)), 1), dot(a, b), regroups),
  rule(dot(usedOnce(fmul(a, j)), k), dot(a, fmul(j, k)), real),
  rule(dot(usedOnce(fscale(a, b)), c), fmul(dot(a, c), b), real),
  rule(fmul(usedOnce(dot(a, j)), k), dot(a, fscale(j, k)), real),

  rule(length(a), fabs(a), { when: hasKind(a, 'float') }),
  rule(length(fneg(a)), length(a)),
  rule(length(fabs(a)), length(a)),
  rule(length(usedOnce(fsub(a, b))), distance(a, b), regroups),
  rule(distance(a, 0), length(a), regroups),
  rule(sqrt(squared), length(a), regroups),
  rule(fmul(length(a), length(a)), dot(a, a), regroups),
  rule(fdiv(1, usedOnce(length(a))), rsqrt(dot(a, a)), real),

  rule(fscale(a, usedOnce(rsqrt(squared))), normalize(a), real),
  rule(fdiv(a, usedOnce(splat(usedOnce(length(a))))), normalize(a), real),
  rule(normalize(normalize(a)), normalize(a), real),
  // At 16 bits, the scale is there to keep the squares from overflowing.
  rule(normalize(fscale(a, k)), normalize(a), { when: flt(0, k), needs: RealNumbers, widths: [32, 64] }),
  rule(fneg(usedOnce(normalize(fneg(a)))), normalize(a), regroups),
  rule(fneg(usedOnce(normalize(usedOnce(fsub(a, b))))), normalize(fsub(b, a)), real),

  rule(cross(a, a), 0, real),
  rule(cross(fneg(a), b), cross(b, a), real),
  rule(cross(a, fneg(b)), cross(b, a), real),
  rule(fneg(usedOnce(cross(a, b))), cross(b, a), real),
  rule(reflect(a, fneg(b)), reflect(a, b), real),
  rule(fneg(usedOnce(reflect(fneg(a), b))), reflect(a, b), real),
  rule(fsub(a, usedOnce(fscale(b, usedOnce(fmul(usedOnce(dot(a, b)), 2))))), reflect(a, b), real),
  // As Unity's compiler spells it, for an incident vector that is itself a negation.
  rule(fsub(usedOnce(fscale(b, usedOnce(fneg(usedOnce(fadd(incidence, incidence)))))), a), reflect(fneg(a), b), real),
  rule(fsub(a, usedOnce(fscale(b, usedOnce(fadd(dot(a, b), dot(a, b)))))), reflect(a, b), real),
];

const matrices: Rule[] = [
  rule(transpose(transpose(a)), a),
  rule(determinant(transpose(a)), determinant(a), real),
  rule(transpose(usedOnce(matMul(usedOnce(transpose(a)), b))), matMul(transpose(b), a), regroups),
  rule(transpose(usedOnce(matMul(a, usedOnce(transpose(b))))), matMul(b, transpose(a)), regroups),
  rule(transpose(usedOnce(outerProduct(a, b))), outerProduct(b, a)),
  rule(matVec(usedOnce(matScale(a, b)), c), fscale(matVec(a, c), b), real),
  rule(vecMat(c, usedOnce(matScale(a, b))), fscale(vecMat(c, a), b), real),
  rule(matVec(a, 0), 0, { needs: Vanishing }),
  rule(vecMat(0, a), 0, { needs: Vanishing }),
  rule(matVec(k, a), a, { when: isIdentity(k), needs: Vanishing }),
  rule(vecMat(a, k), a, { when: isIdentity(k), needs: Vanishing }),
  rule(matMul(k, a), a, { when: isIdentity(k), needs: Vanishing }),
  rule(matMul(a, k), a, { when: isIdentity(k), needs: Vanishing }),
  rule(matScale(a, 1), a),
  rule(matScale(usedOnce(matScale(a, b)), c), matScale(a, fmul(b, c)), regroups),
];

export const vectors: Rule[] = [...scaling, ...geometry, ...splats, ...matrices];
