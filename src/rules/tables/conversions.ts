/** Conversions and casts. One to the type that its operand already has disappears as it is built. */
import { NoNaN, NoSpecials } from '../../analysis/float-freedom.ts';
import { isNumeric, isNumericRoot, narrowsLast, survivesAsFloat, widensFirst } from '../conditions.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyValue,
  bitcast,
  f2f,
  f2fmp,
  f2s,
  f2u,
  feq,
  fle,
  floor,
  flt,
  fne,
  fneu,
  i2imp,
  ieq,
  ine,
  packDouble,
  s2f,
  s2s,
  sle,
  slt,
  trunc,
  u2f,
  u2u,
  ule,
  ult,
  unpackDouble,
  usedOnce,
} from '../vocabulary.ts';

const { a, b } = anyValue;

export const conversions: Rule[] = [
  rule(bitcast(bitcast(a)), bitcast(a), { when: [isNumeric(a), isNumericRoot] }),
  rule(packDouble(unpackDouble(a)), a),

  // Narrowing first rounds, so that pair stays.
  rule(f2f(f2f(a)), f2f(a), { when: widensFirst(a) }),
  rule(u2u(u2u(a)), u2u(a), { when: widensFirst(a) }),
  rule(s2s(s2s(a)), s2s(a), { when: widensFirst(a) }),
  rule(s2s(u2u(a)), u2u(a), { when: widensFirst(a) }),
  ...[u2u, s2s].flatMap((last) => [u2u, s2s].map((first) => rule(last(first(a)), first(a), { when: narrowsLast }))),
  rule(f2fmp(f2f(a)), a, { when: widensFirst(a) }),
  rule(i2imp(u2u(a)), a, { when: widensFirst(a) }),
  rule(i2imp(s2s(a)), a, { when: widensFirst(a) }),
  rule(u2f(u2u(a)), u2f(a), { when: widensFirst(a) }),
  rule(s2f(u2u(a)), u2f(a), { when: widensFirst(a) }),
  rule(s2f(s2s(a)), s2f(a), { when: widensFirst(a) }),
  rule(f2u(f2f(a)), f2u(a), { when: widensFirst(a) }),
  rule(f2s(f2f(a)), f2s(a), { when: widensFirst(a) }),

  ...[f2u, f2s].flatMap((back) => [u2f, s2f].map((there) => rule(back(there(a)), a, { when: survivesAsFloat(a) }))),
  rule(f2s(trunc(a)), f2s(a)),
  rule(f2u(trunc(a)), f2u(a)),
  rule(f2u(floor(a)), f2u(a)),
  rule(f2s(floor(a)), f2s(a), { when: fle(0, a), needs: NoNaN }),
  // GPUs saturate, and make zero of a NaN.
  rule(s2f(usedOnce(f2s(a))), trunc(a), { needs: NoSpecials }),

  ...[
    [feq, ieq],
    [fne, ine],
    [fneu, ine],
  ].flatMap(([onFloat, onInteger]) => [u2f, s2f].map((convert) => rule(onFloat(convert(a), 0), onInteger(a, 0)))),
  rule(flt(0, u2f(a)), ine(a, 0)),
  rule(flt(0, s2f(a)), slt(0, a)),
  rule(flt(s2f(a), 0), slt(a, 0)),
  rule(fle(0, s2f(a)), sle(0, a)),
  rule(fle(s2f(a), 0), sle(a, 0)),
  ...[ieq, ine].flatMap((test) =>
    [u2u, s2s].flatMap((widen) => [
      rule(test(widen(a), 0), test(a, 0), { when: widensFirst(a) }),
      rule(test(widen(a), widen(b)), test(a, b), { when: widensFirst(a) }),
    ]),
  ),
  ...[ult, ule].map((test) => rule(test(u2u(a), u2u(b)), test(a, b), { when: widensFirst(a) })),
  ...[slt, sle].map((test) => rule(test(s2s(a), s2s(b)), test(a, b), { when: widensFirst(a) })),
];
