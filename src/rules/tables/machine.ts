/** Rules that form the byte, word and rotate instructions of a GPU, which SPIR-V would spell out again. */
import { type Rule, rule } from '../pattern.ts';
import {
  anyConstant,
  anyValue,
  type Binary,
  extractI8,
  extractI16,
  extractU8,
  extractU16,
  iadd,
  iand,
  ieq,
  ior,
  ishl,
  isub,
  rotateLeft,
  sbitfieldExtract,
  sshr,
  ubitfieldExtract,
  usedOnce,
  ushr,
  widthOf,
} from '../vocabulary.ts';

const { a, b } = anyValue;
const { j, k } = anyConstant;

function fields(unsigned: Binary, signed: Binary, width: number): Rule[] {
  const top = 32 - width;
  return Array.from({ length: 32 / width }, (_, index) => [
    rule(ubitfieldExtract(a, index * width, width), unsigned(a, index)),
    rule(sbitfieldExtract(a, index * width, width), signed(a, index)),
    rule(iand(usedOnce(ushr(a, index * width)), 2 ** width - 1), unsigned(a, index)),
    rule(sshr(usedOnce(ishl(a, top - index * width)), top), signed(a, index)),
  ]).flat();
}

export const MACHINE_RULES: readonly Rule[] = [
  ...fields(extractU8, extractI8, 8),
  ...fields(extractU16, extractI16, 16),
  rule(ior(ishl(a, j), ushr(a, k)), rotateLeft(a, j), { when: ieq(iadd(j, k), widthOf(a)) }),
  rule(ior(ishl(a, b), ushr(a, isub(widthOf(a), b))), rotateLeft(a, b)),
];
