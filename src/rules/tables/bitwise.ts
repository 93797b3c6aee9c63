/** And, or, exclusive or and not: on the bits of integers, and on booleans. */
import { areDisjoint, isPowerOfTwo, isSubset } from '../conditions.ts';
import { type Operand, type Rule, rule } from '../pattern.ts';
import {
  all,
  and,
  any,
  anyConstant,
  anyValue,
  type Binary,
  bitCount,
  bitReverse,
  findLsb,
  iadd,
  iand,
  ieq,
  ineg,
  inot,
  ior,
  isub,
  ixor,
  not,
  or,
  splat,
  type Unary,
  usedOnce,
  xnor,
  xor,
} from '../vocabulary.ts';

const { a, b, c } = anyValue;
const { j, k } = anyConstant;

function lattice(meet: Binary, join: Binary, flip: Unary, absorbing: Operand, neutral: Operand): Rule[] {
  return [
    rule(meet(a, a), a),
    rule(meet(a, neutral), a),
    rule(meet(a, absorbing), absorbing),
    rule(meet(a, flip(a)), absorbing),
    rule(meet(a, join(a, b)), a),
    rule(meet(a, meet(a, b)), meet(a, b)),
    rule(meet(a, join(flip(a), b)), meet(a, b)),
    rule(meet(flip(a), join(a, b)), meet(flip(a), b)),
    rule(meet(a, meet(flip(a), b)), absorbing),
    rule(meet(flip(a), meet(a, b)), absorbing),
    rule(meet(join(a, b), join(a, flip(b))), a),
    rule(meet(meet(a, b), join(a, c)), meet(a, b)),
    rule(meet(meet(a, j), k), meet(a, meet(j, k))),
    rule(meet(meet(a, b), meet(a, c)), meet(meet(a, b), c)),
    rule(meet(usedOnce(join(a, b)), usedOnce(join(a, c))), join(a, meet(b, c))),
    rule(meet(usedOnce(flip(a)), usedOnce(flip(b))), flip(join(a, b))),
    rule(flip(usedOnce(meet(usedOnce(flip(a)), b))), join(a, flip(b))),
  ];
}

function algebra(both: Binary, either: Binary, differ: Binary, flip: Unary, ones: Operand): Rule[] {
  return [
    rule(flip(flip(a)), a),
    ...lattice(both, either, flip, 0, ones),
    ...lattice(either, both, flip, ones, 0),
    rule(differ(a, a), 0),
    rule(differ(a, 0), a),
    rule(differ(a, ones), flip(a)),
    rule(differ(a, flip(a)), ones),
    rule(differ(a, differ(a, b)), b),
    rule(differ(flip(a), flip(b)), differ(a, b)),
    rule(differ(flip(a), k), differ(a, flip(k))),
    rule(differ(differ(a, j), k), differ(a, differ(j, k))),
    rule(differ(differ(a, b), differ(a, c)), differ(b, c)),
    rule(differ(both(a, b), either(a, b)), differ(a, b)),
    rule(differ(usedOnce(both(a, b)), usedOnce(both(a, c))), both(a, differ(b, c))),
    rule(flip(usedOnce(differ(a, k))), differ(a, flip(k))),
    rule(flip(usedOnce(differ(flip(a), b))), differ(a, b)),
    rule(either(both(a, flip(b)), both(flip(a), b)), differ(a, b)),
    rule(either(both(a, b), differ(a, b)), either(a, b)),
    rule(both(either(a, b), flip(both(a, b))), differ(a, b)),
  ];
}

export const bitwise: Rule[] = [
  ...algebra(iand, ior, ixor, inot, -1),
  rule(iadd(inot(a), 1), ineg(a)),
  rule(iadd(inot(a), k), isub(isub(k, 1), a)),
  rule(isub(-1, a), inot(a)),
  rule(inot(ineg(a)), isub(a, 1)),
  rule(ineg(inot(a)), iadd(a, 1)),
  rule(inot(usedOnce(isub(a, 1))), ineg(a)),
  rule(iadd(iand(a, b), ior(a, b)), iadd(a, b)),
  rule(isub(ior(a, b), iand(a, b)), ixor(a, b)),
  rule(isub(a, iand(a, k)), iand(a, inot(k))),
  rule(iadd(iand(a, j), iand(a, k)), iand(a, ior(j, k)), { when: ieq(iand(j, k), 0) }),
  rule(ior(iand(a, j), iand(a, k)), iand(a, ior(j, k))),
  rule(iand(ineg(a), 1), iand(a, 1)),

  rule(iand(a, k), a, { when: isSubset(a, k) }),
  rule(iand(a, k), k, { when: isSubset(k, a) }),
  rule(iand(a, k), 0, { when: areDisjoint(a, k) }),
  rule(ior(a, k), a, { when: isSubset(k, a) }),
  rule(ior(a, k), k, { when: isSubset(a, k) }),
  rule(iand(ior(a, b), k), iand(a, k), { when: areDisjoint(b, k) }),
  rule(iand(ixor(a, b), k), iand(a, k), { when: areDisjoint(b, k) }),
  // A carry moves only upward.
  rule(iand(iadd(a, b), k), iand(a, k), { when: [isPowerOfTwo(iadd(k, 1)), areDisjoint(b, k)] }),

  rule(bitReverse(bitReverse(a)), a),
  rule(bitCount(bitReverse(a)), bitCount(a)),
  rule(findLsb(ineg(a)), findLsb(a)),

  ...algebra(and, or, xor, not, true),
  rule(xnor(a, a), true),
  rule(xnor(a, true), a),
  rule(xnor(a, false), not(a)),
  rule(xnor(not(a), b), xor(a, b)),
  rule(xor(not(a), b), xnor(a, b)),
  rule(not(usedOnce(xor(a, b))), xnor(a, b)),
  rule(not(usedOnce(xnor(a, b))), xor(a, b)),
  rule(all(splat(a)), a),
  rule(any(splat(a)), a),
  rule(not(usedOnce(all(not(a)))), any(a)),
  rule(not(usedOnce(any(not(a)))), all(a)),
  rule(all(usedOnce(not(a))), not(any(a))),
  rule(any(usedOnce(not(a))), not(all(a))),
];
