/** Integer products, quotients and magnitudes. Nothing here makes `srem` or `smod`, which Vulkan leaves open below 0. */
import { isPowerOfTwo } from '../conditions.ts';
import { rule, type Rule } from '../pattern.ts';
import { anyValue, anyConstant, widthOf, signBitOf, usedOnce, ineg, iabs, isign, findLsb, iadd, isub, imul, umulHigh, smulHigh, udiv, umod, sdiv, srem, smod, iand, ixor, ieq, ult, ule, slt, sle, ishl, ushr, sshr } from '../vocabulary.ts';

const { a, b } = anyValue;
const { j, k, m } = anyConstant;

export const integers: Rule[] = [
  rule(imul(a, 0), 0),
  rule(imul(a, 1), a),
  rule(imul(a, -1), ineg(a)),
  rule(imul(imul(a, j), k), imul(a, imul(j, k))),
  rule(imul(usedOnce(ishl(a, j)), k), imul(a, ishl(k, j))),
  rule(ishl(usedOnce(imul(a, j)), k), imul(a, ishl(j, k))),
  rule(imul(ineg(a), k), imul(a, ineg(k))),
  rule(imul(ineg(a), ineg(b)), imul(a, b)),
  rule(ineg(usedOnce(imul(a, k))), imul(a, ineg(k))),
  rule(imul(a, k), ishl(a, findLsb(k)), { when: isPowerOfTwo(k) }),
  rule(imul(a, usedOnce(ishl(1, b))), ishl(a, b)),
  rule(imul(usedOnce(imul(a, j)), usedOnce(imul(b, k))), imul(imul(a, b), imul(j, k))),
  rule(iadd(usedOnce(imul(usedOnce(iadd(a, j)), k)), m), iadd(imul(a, k), iadd(imul(j, k), m))),
  rule(iadd(usedOnce(ishl(usedOnce(iadd(a, j)), k)), m), iadd(ishl(a, k), iadd(ishl(j, k), m))),
  rule(iadd(usedOnce(imul(a, j)), usedOnce(ishl(a, k))), imul(a, iadd(j, ishl(1, k)))),
  rule(ishl(usedOnce(iadd(usedOnce(ishl(a, j)), m)), k), iadd(ishl(a, iadd(j, k)), ishl(m, k)), {
    when: ult(iadd(j, k), widthOf(a)),
  }),
  rule(umulHigh(a, 0), 0),
  rule(umulHigh(a, 1), 0),
  rule(smulHigh(a, 0), 0),
  rule(smulHigh(a, 1), sshr(a, signBitOf(a))),

  rule(udiv(a, 1), a),
  rule(udiv(0, a), 0),
  rule(udiv(a, k), 0, { when: ult(a, k) }),
  rule(udiv(a, k), ushr(a, findLsb(k)), { when: isPowerOfTwo(k) }),
  rule(udiv(a, usedOnce(ishl(1, b))), ushr(a, b)),
  rule(udiv(usedOnce(udiv(a, j)), k), udiv(a, imul(j, k)), { when: ieq(umulHigh(j, k), 0) }),
  rule(udiv(imul(a, k), k), a, { when: ule(a, udiv(-1, k)) }),
  rule(umod(a, 1), 0),
  rule(umod(0, a), 0),
  rule(umod(a, a), 0),
  rule(umod(a, k), a, { when: ult(a, k) }),
  rule(umod(umod(a, j), k), umod(a, k), { when: ieq(umod(j, k), 0) }),
  rule(umod(a, k), iand(a, isub(k, 1)), { when: isPowerOfTwo(k) }),
  rule(isub(a, usedOnce(imul(usedOnce(udiv(a, k)), k))), umod(a, k)),
  rule(iadd(imul(udiv(a, k), k), umod(a, k)), a),

  rule(sdiv(a, 1), a),
  rule(sdiv(a, -1), ineg(a)),
  rule(sdiv(0, a), 0),
  rule(sdiv(a, k), udiv(a, k), { when: [slt(0, k), sle(0, a)] }),
  ...[srem, smod].flatMap((remainder) => [
    rule(remainder(a, 1), 0),
    rule(remainder(a, -1), 0),
    rule(remainder(0, a), 0),
    rule(remainder(a, a), 0),
    rule(remainder(a, k), umod(a, k), { when: [slt(0, k), sle(0, a)] }),
  ]),
  rule(smod(a, k), iand(a, isub(k, 1)), { when: [isPowerOfTwo(k), slt(0, k)] }),
  rule(iadd(imul(sdiv(a, k), k), srem(a, k)), a),

  rule(iabs(iabs(a)), iabs(a)),
  rule(iabs(ineg(a)), iabs(a)),
  rule(iabs(a), a, { when: sle(0, a) }),
  rule(iabs(a), ineg(a), { when: sle(a, 0) }),
  rule(imul(iabs(a), iabs(a)), imul(a, a)),
  rule(imul(isign(a), iabs(a)), a),
  rule(imul(isign(a), a), iabs(a)),
  rule(isign(isign(a)), isign(a)),
  rule(isign(a), a, { when: [sle(-1, a), sle(a, 1)] }),
  rule(isub(usedOnce(ixor(a, sshr(a, signBitOf(a)))), sshr(a, signBitOf(a))), iabs(a)),
  rule(ixor(usedOnce(iadd(a, sshr(a, signBitOf(a)))), sshr(a, signBitOf(a))), iabs(a)),
];
