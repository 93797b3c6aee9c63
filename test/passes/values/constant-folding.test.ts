import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { constantFolding } from '../../../src/passes/visitors.ts';
import { canonical, expectRewrite, expectUnchanged, parse } from '../../support/rewrite.ts';

const returning = (type, code) => `fn f() -> ${type} {\n ${code}\n return %r }`;

test.each([
  ['i32', '%r = imul 2, 3', '6'],
  ['i32', '%x = iadd 1, 2\n %r = ishl %x, 4', '48'],
  ['i8', '%r = iadd i8(200), i8(100)', 'i8(44)'],
  ['f16', '%r = fadd f16(2048.0), f16(1.0)', 'f16(2048.0)'],
  ['f32', '%r = fadd -0.0, -0.0', '-0.0'],
  ['f32', '%r = fmul 3.0, 0.5 !exact', '1.5'],
  ['i32', '%r = smod -7, 3', '2'],
  ['f32x2', '%r = insert<1> undef(f32x2), 1.0', 'f32x2(undef(f32), 1.0)'],
  ['f32', '%r = extract<70000> null(array<f32, 100000>)', '0.0'],
])('folds to %s: %s', (type, code, result) => {
  expectRewrite(constantFolding, { before: returning(type, code), after: `fn f() -> ${type} { return ${result} }` });
});

test.each([
  ['a division by zero', 'i32', '%r = udiv 1, 0'],
  ['a shift by the width', 'i32', '%r = ishl 1, 32'],
  ['a vector with one undefined lane', 'f32x2', '%r = sqrt f32x2(4.0, -1.0)'],
  ['a mask of an undef', 'i32', '%r = iand undef(i32), 1'],
  ['a pinned conversion', 'f16', '%r: f16 = f2f 0.1 !pinned'],
  ['an exact op that GPUs only approximate', 'f32', '%r = sin 1.0 !exact'],
  ['an insert into a long array', 'array<f32, 100000>', '%r = insert<5> null(array<f32, 100000>), 1.0'],
])('keeps %s', (_, type, code) => {
  expectUnchanged(constantFolding, returning(type, code));
});

test.each(['RoundingModeRTZ', 'DenormFlushToZero'])('under %s, folds floats only of other widths', (mode) => {
  const shader = (code) => `
    %wide = var private f32
    %narrow = var private f16
    entry GLCompute "main" main @LocalSize(1, 1, 1) @${mode}(32)
    fn main() {
      %x = fadd 1.0, 0.1
      store %wide, %x
      ${code}
      return
    }`;
  expectRewrite(constantFolding, {
    before: shader('%y = fadd f16(1.0), f16(2.0)\n store %narrow, %y'),
    after: shader('store %narrow, f16(3.0)'),
  });
});

test('keeps an op on a specialization constant', () => {
  expectUnchanged(constantFolding, `%n = spec_constant 3 @SpecId(0)\n ${returning('i32', '%r = iadd %n, 1')}`);
});

test('leaves a folded global for the types that name it', () => {
  const module = parse('%n = iadd 3, 1\n fn f() -> i32 { return %n }');
  constantFolding.run({ ...DEFAULT_SETTINGS, module }, {});
  expect(canonical(module)).toBe(canonical(parse('%n = iadd 3, 1\n fn f() -> i32 { return 4 }')));
});

const fragment = (code) => `
  %color = var out f32 @Location(0)
  entry Fragment "main" main @OriginUpperLeft
  fn main() {
    ${code}
  }`;
const rest = 'store %color, 1.0\n return';

test.each([
  ['discard_if false', rest],
  ['discard_if true', 'discard'],
  ['terminate_if true', 'terminate'],
  ['demote_if true', `demote\n ${rest}`],
])('resolves %s', (kill, after) => {
  expectRewrite(constantFolding, { before: fragment(`${kill}\n ${rest}`), after: fragment(after) });
});

test('leaves to the GPU an approximate op that feeds an invariant output', () => {
  const shader = `%o = var out f32 @Location(0) @Invariant
    fn f() { %s = sin 0.5\n store %o, %s\n return }`;
  expectUnchanged(constantFolding, shader);
});
