/** The rules that each option of `lower-alu` switches on: integer ops by masks and half-width products. */
import { type Expression, literal, lowering, type Pattern, type Rule } from '../pattern.ts';
import * as words from '../vocabulary.ts';

const { a, b } = words.anyValue;
const { iadd, iand, imul, ior, ishl, isub, pair, signBitOf, smulHigh, sshr, umulHigh, ushr } = words;

/** Vulkan has bit counts and reversals at no other width. */
const ofWords = { widths: [32] };

/** The lower of each two neighbouring groups of `size` bits: 0x55555555, 0x33333333, … */
const lowerGroups = (size: number): number => (2 ** 32 - 1) / (2 ** size + 1);

function swapGroups(word: Pattern, size: number): Expression {
  return ior(iand(ushr(word, size), lowerGroups(size)), ishl(iand(word, lowerGroups(size)), size));
}

const perPair = isub(a, iand(ushr(a, 1), lowerGroups(1)));
const perNibble = iadd(iand(perPair, lowerGroups(2)), iand(ushr(perPair, 2), lowerGroups(2)));
const perByte = iand(iadd(perNibble, ushr(perNibble, 4)), lowerGroups(4));

const HALF_WIDTH = literal('width / 2', (width) => width / 2);
const LOW_HALF = literal('2^(width / 2) - 1', (width) => 2 ** (width / 2) - 1);
const high = (value: Pattern): Expression => ushr(value, HALF_WIDTH);
const low = (value: Pattern): Expression => iand(value, LOW_HALF);
const [aLow, aHigh, bLow, bHigh] = [low(a), high(a), low(b), high(b)];
// A product of two halves leaves room to add a third, so none of these sums overflows.
const firstCross = iadd(imul(aHigh, bLow), high(imul(aLow, bLow)));
const secondCross = iadd(imul(aLow, bHigh), low(firstCross));

/** Read as unsigned, a negative factor is too large by 2^width, which adds the other factor to the high half. */
const excess = (factor: Pattern, other: Pattern): Expression => iand(sshr(factor, signBitOf(a)), other);

export const BIT_RULES = {
  lower_bitfield_reverse: [lowering(words.bitReverse(a), [1, 2, 4, 8, 16].reduce<Pattern>(swapGroups, a), ofWords)],
  lower_bit_count: [lowering(words.bitCount(a), words.u2u(ushr(imul(perByte, 0x01010101), 24)), ofWords)],
  lower_mul_high: [
    lowering(umulHigh(a, b), iadd(iadd(imul(aHigh, bHigh), high(firstCross)), high(secondCross))),
    lowering(smulHigh(a, b), isub(isub(umulHigh(a, b), excess(a, b)), excess(b, a))),
    lowering(words.umulExtended(a, b), pair(imul(a, b), umulHigh(a, b))),
    lowering(words.smulExtended(a, b), pair(imul(a, b), smulHigh(a, b))),
  ],
} satisfies Record<string, readonly Rule[]>;
