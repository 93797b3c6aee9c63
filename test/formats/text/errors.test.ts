import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseModule, printModule } from '../../../src/formats/text/index.ts';
import { optimize } from '../../../src/index.ts';
import { BurnishError } from '../../../src/ir/error.ts';

function refusal(text) {
  try {
    printModule(parseModule(text));
  } catch (error) {
    if (error instanceof BurnishError) return error.message;
    throw error;
  }
}

test.each([
  ['', "1:1: expected 'burnish-ir 1', found the end of the text"],
  ['burnish-ir 2', '1:12: this text is in format 2, which needs a newer Burnish: this one reads format 1'],
  [
    'burnish-ir 2\n$ new syntax',
    '1:12: this text is in format 2, which needs a newer Burnish: this one reads format 1',
  ],
  ['\uFEFFburnish-ir 0', '1:12: there is no format 0'],
])('refuses the header %j', (text, message) => {
  expect(refusal(text)).toBe(message);
});

test.each([
  ['version 2.0', '2:9: the SPIR-V version must be 1.0 to 1.6'],
  ['extension "open', '2:11: malformed string'],
  ['%x = spec_constant $', '2:20: unexpected character "$"'],
  ['%x = spec_constant i8(256)', '2:23: 256 is not a value of type i8'],
  ['%x = spec_constant f32x3(1, 2)', '2:25: a constant of this type has 3 parts'],
  ['%x = spec_constant 1 !fast', '2:22: unknown flag !fast'],
  ['%x = var private Missing', '2:18: unknown type Missing'],
  ['%x = var private mat<i32x2, 2>', '2:22: expected a vector of floats'],
  ['%x = ineg %x', '2:11: %x is defined in terms of itself'],
  ['struct S { inner: array<S, 2> }', '2:8: S holds a struct that holds itself'],
  ['fn f() { return }\nfn f() { return }', '3:4: f is already defined'],
  ['fn f() {\n  frobnicate\n}', '3:3: unknown op frobnicate'],
  ['fn f() {\n  call g()\n}', '3:8: unknown function g'],
  ['fn f() {\n  if true { %x = ineg 1 }\n  ineg %x\n}', '4:8: %x is not defined here'],
  ['fn f(%x: i32) {\n  %x = ineg 1\n}', '3:3: %x is already defined'],
  ['fn f() {\n  %x = f2f 1.0\n}', '3:8: the result type of f2f does not follow from these operands'],
  ['fn f() {\n  %x = demote\n}', '3:3: demote has no result'],
  ['fn f() {\n  break\n}', '3:3: break stands in no loop'],
  ['fn f() {\n  switch 0 { default { fallthrough } }\n}', '3:24: the last case has none to fall into'],
  ['fn f() {\n  return', '3:9: expected an instruction, found the end of the text'],
  ['fn f() {\r\n  %x = fadd 1, 2\r\n  return\r\n}', '3:8: the operands, literals or result type do not fit fadd'],
  ['fn f() {}', '2:4: a region must end in a terminator'],
])('refuses %j', (text, message) => {
  expect(refusal(`burnish-ir 1\n${text}`)).toBe(message);
});

test('refuses nesting that is deeper than the stack', () => {
  expect(refusal(`burnish-ir 1 fn f() { ${'if true { '.repeat(20000)}`)).toMatch(
    /^1:\d+: control flow nests deeper than the limit of 1023$/,
  );
});

test('takes a damaged text or names a place in it', () => {
  const pieces = readFileSync(new URL('version-1.bir', import.meta.url), 'utf8').match(/[%@!]?[\w.#]+|\s+|./g);
  const index = fc.nat(pieces.length - 1);
  const property = fc.property(index, fc.nat(3), fc.array(index, { maxLength: 2 }), (start, count, inserted) => {
    const message = refusal(pieces.toSpliced(start, count, ...inserted.map((at) => pieces[at])).join(''));
    if (message !== undefined) expect(message).toMatch(/^\d+:\d+: /);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['@Location', '@Location takes a whole number'],
  ['@Location(-1)', '@Location takes a whole number'],
  ['@BuiltIn(0)', '@BuiltIn takes a BuiltIn'],
  ['@AlignmentId(sixteen)', '@AlignmentId takes a value'],
  ['@Flat(1)', '@Flat takes no arguments'],
])('the library refuses %s', (decoration, reason) => {
  expect(() => optimize(`burnish-ir 1\n%v = var in f32 ${decoration}`)).toThrow(`2:17: ${reason}`);
});
