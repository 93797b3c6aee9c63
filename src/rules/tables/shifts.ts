/** Shifts and bit fields. A shift by the width or more is undefined, so two shifts merge only below it. */
import { areDisjoint, isSubset } from '../conditions.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  bitfieldInsert,
  iadd,
  iand,
  ieq,
  ine,
  ineg,
  inot,
  ior,
  ishl,
  isub,
  ixor,
  sbitfieldExtract,
  signBitOf,
  sle,
  sshr,
  typedLike,
  ubitfieldExtract,
  ule,
  ult,
  usedOnce,
  ushr,
  widthOf,
} from '../vocabulary.ts';

const { a, b, c, d } = anyValue;
const { j, k, m } = anyConstant;

const total = iadd(j, k);
/** The bits of `a` that a right shift by `k` keeps. */
const keptBits = typedLike(a, ishl(-1, k));

export const shifts: Rule[] = [
  ...[ishl, ushr, sshr].flatMap((shift) => [
    rule(shift(a, 0), a),
    rule(shift(0, a), 0),
    rule(shift(shift(a, j), k), shift(a, total), { when: ult(total, widthOf(a)) }),
    ...[iand, ior, ixor].map((combine) =>
      rule(combine(usedOnce(shift(a, c)), usedOnce(shift(b, c))), shift(combine(a, b), c)),
    ),
  ]),
  ...[iadd, isub].map((combine) => rule(combine(usedOnce(ishl(a, c)), usedOnce(ishl(b, c))), ishl(combine(a, b), c))),
  ...[ishl, ushr].map((shift) =>
    rule(shift(shift(a, j), k), 0, { when: [ult(j, widthOf(a)), ult(k, widthOf(a)), ule(widthOf(a), total)] }),
  ),
  rule(sshr(sshr(a, j), k), sshr(a, signBitOf(a)), {
    when: [ult(j, widthOf(a)), ult(k, widthOf(a)), ule(widthOf(a), total)],
  }),
  rule(sshr(-1, a), -1),
  rule(sshr(a, b), ushr(a, b), { when: sle(0, a) }),
  rule(ushr(sshr(a, b), signBitOf(a)), ushr(a, signBitOf(a))),
  rule(ineg(ushr(a, signBitOf(a))), sshr(a, signBitOf(a))),
  rule(ineg(sshr(a, signBitOf(a))), ushr(a, signBitOf(a))),
  rule(iand(usedOnce(sshr(a, k)), m), iand(ushr(a, k), m), { when: ule(m, typedLike(a, ushr(-1, k))) }),

  rule(ushr(ishl(a, k), k), iand(a, ushr(-1, k))),
  rule(ishl(ushr(a, k), k), iand(a, ishl(-1, k))),
  rule(ishl(sshr(a, k), k), iand(a, ishl(-1, k))),
  rule(ushr(ishl(a, j), k), ishl(a, isub(j, k)), { when: [ult(k, j), isSubset(a, typedLike(a, ushr(-1, j)))] }),
  rule(ushr(ishl(a, j), k), ushr(a, isub(k, j)), { when: [ult(j, k), isSubset(a, typedLike(a, ushr(-1, j)))] }),
  rule(ushr(a, k), 0, { when: areDisjoint(a, keptBits) }),
  rule(ushr(ior(b, a), k), ushr(b, k), { when: areDisjoint(a, keptBits) }),
  rule(ushr(iadd(a, m), k), ushr(a, k), { when: [areDisjoint(m, keptBits), isSubset(a, keptBits)] }),
  rule(ushr(iand(a, m), k), ushr(a, k), { when: ieq(iand(m, keptBits), keptBits) }),
  rule(ishl(iand(a, m), k), ishl(a, k), { when: ieq(ishl(m, k), keptBits) }),
  rule(iand(usedOnce(ushr(usedOnce(iand(a, j)), k)), m), iand(ushr(a, k), iand(ushr(j, k), m))),
  rule(iand(usedOnce(ishl(usedOnce(iand(a, j)), k)), m), iand(ishl(a, k), iand(ishl(j, k), m))),
  rule(ishl(usedOnce(iand(ushr(a, k), m)), k), iand(a, ishl(m, k))),

  ...[ubitfieldExtract, sbitfieldExtract].flatMap((extract) => [
    rule(extract(a, b, 0), 0),
    rule(extract(0, b, c), 0),
    rule(extract(a, 0, widthOf(a)), a),
  ]),
  rule(ubitfieldExtract(a, j, k), ushr(a, j), { when: [ieq(total, widthOf(a)), ine(k, 0)] }),
  rule(sbitfieldExtract(a, j, k), sshr(a, j), { when: [ieq(total, widthOf(a)), ine(k, 0)] }),
  rule(ubitfieldExtract(a, 0, k), iand(a, inot(keptBits))),
  rule(ubitfieldExtract(bitfieldInsert(a, b, c, d), c, d), ubitfieldExtract(b, 0, d)),
  rule(bitfieldInsert(a, b, c, 0), a),
  rule(bitfieldInsert(a, b, 0, widthOf(a)), b),
  rule(bitfieldInsert(a, ubitfieldExtract(a, c, d), c, d), a),
];
