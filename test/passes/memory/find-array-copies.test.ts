import { test } from 'vitest';
import { findArrayCopies } from '../../../src/passes/memory/find-array-copies.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const shader = (code) => `
  %b = var private array<f32, 2> = array<f32, 2>(1.0, 2.0)
  fn f() -> array<f32, 2> {
    %a = var function array<f32, 2>
    %a0 = access %a, 0
    %a1 = access %a, 1
    %b0 = access %b, 0
    %b1 = access %b, 1
    %x = load %b0
    ${code}
    %all = load %a
    return %all
  }`;

test('makes one copy of an array copied element by element', () => {
  expectRewrite(findArrayCopies, {
    before: shader('store %a0, %x\n %y = load %b1\n store %a1, %y'),
    after: shader('%y = load %b1\n copy %a, %b'),
  });
});

test.each([
  ['the source changes before the first store', 'store %b0, 5.0\n store %a0, %x\n copy %a1, %b1'],
  ['the source changes midway', 'store %a0, %x\n store %b0, 5.0\n copy %a1, %b1'],
  ['the destination changes midway', 'store %a0, %x\n store %a0, 5.0\n copy %a1, %b1'],
  ['the destination is read midway', 'store %a0, %x\n %y = load %a0\n copy %a1, %b1'],
  ['an element comes from elsewhere', 'store %a0, %x\n copy %a1, %b0'],
])('finds no copy if %s', (_, code) => {
  expectUnchanged(findArrayCopies, shader(code));
});

test('folds up an array of arrays', () => {
  const code = (copies) => `
    %a = var private array<array<f32, 1>, 2>
    %b = var private array<array<f32, 1>, 2>
    fn f() {
      %a0 = access %a, 0, 0
      %a1 = access %a, 1, 0
      %b0 = access %b, 0, 0
      %b1 = access %b, 1, 0
      ${copies}
      return
    }`;
  const rows = '%p = access %a, 0\n %q = access %b, 0\n %r = access %a, 1\n %s = access %b, 1';
  expectRewrite(findArrayCopies, {
    before: code('copy %a0, %b0\n copy %a1, %b1'),
    after: code(`${rows}\n copy %a, %b`),
  });
});
