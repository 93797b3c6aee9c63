/** Minimum, maximum and clamp. A clamp is undefined if its bounds cross, so one is made only where they cannot. */
import { NoNaN, NoSignedZero } from '../../analysis/float-freedom.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  type Binary,
  fabs,
  fclamp,
  fle,
  flt,
  fmax,
  fmin,
  fneg,
  INT_MAX,
  INT_MIN,
  iabs,
  ineg,
  nclamp,
  nmax,
  nmin,
  sclamp,
  sle,
  smax,
  smin,
  type Ternary,
  uclamp,
  ule,
  umax,
  umin,
  usedOnce,
} from '../vocabulary.ts';

const { a, b, c } = anyValue;
const { j, k, m } = anyConstant;

interface Order {
  readonly min: Binary;
  readonly max: Binary;
  readonly clamp: Ternary;
  readonly atMost: Binary;
  /** What it takes to ignore which of two operands comes out when they are equal or unordered. */
  readonly needs: number;
}

function picks(pick: Binary, other: Binary, isNoWorse: Binary, needs: number): Rule[] {
  return [
    rule(pick(a, a), a),
    rule(pick(a, pick(a, b)), pick(a, b), { needs }),
    rule(pick(a, other(a, b)), a, { needs }),
    rule(pick(pick(a, j), k), pick(a, pick(j, k)), { needs }),
    rule(pick(pick(a, b), other(a, b)), pick(a, b), { needs }),
    rule(pick(pick(a, b), pick(a, c)), pick(pick(a, b), c), { needs }),
    rule(pick(usedOnce(other(a, b)), usedOnce(other(a, c))), other(a, pick(b, c)), { needs }),
    rule(pick(usedOnce(pick(a, j)), usedOnce(pick(b, k))), pick(pick(a, b), pick(j, k)), { needs }),
    rule(pick(a, k), a, { when: isNoWorse(a, k), needs }),
    rule(pick(a, k), k, { when: isNoWorse(k, a), needs }),
  ];
}

function order({ min, max, clamp, atMost, needs }: Order): Rule[] {
  return [
    ...picks(min, max, atMost, needs),
    ...picks(max, min, (x, y) => atMost(y, x), needs),
    rule(min(usedOnce(max(a, b)), c), clamp(a, b, c), { when: atMost(b, c), needs }),
    rule(max(usedOnce(min(a, c)), b), clamp(a, b, c), { when: atMost(b, c), needs }),
    rule(clamp(a, b, b), b, { needs }),
    rule(clamp(clamp(a, b, c), b, c), clamp(a, b, c)),
    rule(clamp(a, j, k), a, { when: [atMost(j, a), atMost(a, k)], needs }),
    rule(clamp(max(a, m), j, k), clamp(a, max(j, m), k), { when: atMost(m, k), needs }),
    rule(clamp(min(a, m), j, k), clamp(a, j, min(k, m)), { when: atMost(j, m), needs }),
    rule(min(usedOnce(clamp(a, j, k)), m), clamp(a, j, min(k, m)), { when: atMost(j, m), needs }),
    rule(max(usedOnce(clamp(a, j, k)), m), clamp(a, max(j, m), k), { when: atMost(m, k), needs }),
  ];
}

const needs = NoNaN | NoSignedZero;

export const extrema: Rule[] = [
  ...order({ min: umin, max: umax, clamp: uclamp, atMost: ule, needs: 0 }),
  ...order({ min: smin, max: smax, clamp: sclamp, atMost: sle, needs: 0 }),
  ...order({ min: fmin, max: fmax, clamp: fclamp, atMost: fle, needs }),

  rule(umin(a, 0), 0),
  rule(umax(a, 0), a),
  rule(umin(a, -1), a),
  rule(umax(a, -1), -1),
  rule(uclamp(a, 0, b), umin(a, b)),
  rule(smin(a, INT_MAX), a),
  rule(smax(a, INT_MIN), a),
  rule(smax(a, ineg(a)), iabs(a)),
  rule(sclamp(a, j, k), smin(a, k), { when: sle(j, a) }),
  rule(sclamp(a, j, k), smax(a, j), { when: sle(a, k) }),

  // In this order it is the clamp's own definition, whatever the GPU makes of a NaN.
  rule(fmin(usedOnce(fmax(a, b)), c), fclamp(a, b, c), { when: fle(b, c) }),
  // Float clamps stay whole even if one bound is idle: most GPUs clamp to [0, 1] for free.
  rule(fmax(a, fneg(a)), fabs(a), { needs }),
  rule(fmax(a, fabs(a)), fabs(a), { needs }),
  rule(fmin(a, fabs(a)), a, { needs }),
  rule(fmin(usedOnce(fneg(a)), usedOnce(fneg(b))), fneg(fmax(a, b)), { needs }),
  rule(fmax(usedOnce(fneg(a)), usedOnce(fneg(b))), fneg(fmin(a, b)), { needs }),
  rule(fneg(usedOnce(fmin(fneg(a), k))), fmax(a, fneg(k)), { needs }),
  rule(fneg(usedOnce(fmax(fneg(a), k))), fmin(a, fneg(k)), { needs }),

  // These keep the rule that a NaN operand is ignored.
  ...[nmin, nmax].flatMap((pick) => [
    rule(pick(a, a), a),
    rule(pick(pick(a, b), b), pick(a, b)),
    rule(pick(pick(a, j), k), pick(a, pick(j, k))),
  ]),
  rule(nmin(usedOnce(nmax(a, j)), k), nclamp(a, j, k), { when: fle(j, k) }),
  rule(nclamp(nclamp(a, b, c), b, c), nclamp(a, b, c)),
  rule(nclamp(nmax(a, j), j, k), nclamp(a, j, k)),
  rule(nmax(nclamp(a, j, k), j), nclamp(a, j, k), { when: flt(j, k) }),
  rule(nmin(nclamp(a, j, k), k), nclamp(a, j, k)),
];
