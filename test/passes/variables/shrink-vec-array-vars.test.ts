import { test } from 'vitest';
import { shrinkVecArrayVars } from '../../../src/passes/variables/shrink-vec-array-vars.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const shader = (type, code, result = 'f32') => `
  fn f(%n: i32, %v: f32x4) -> ${result} {
    %i = iand %n, 7
    %t = var function ${type}
    ${code}
    return %x
  }`;
const FILL = '%p = access %t, %i\n store %p, %v\n %w = load %p';

test('drops the lanes that are never read, and keeps the length under a run-time index', () => {
  const use = '%x = shuffle<0, 1> %w, %w';
  expectRewrite(shrinkVecArrayVars, {
    before: shader('array<f32x4, 8>', `${FILL}\n ${use}`, 'f32x2'),
    after: shader(
      'array<f32x2, 8>',
      `%p = access %t, %i
       %low = shuffle<0, 1> %v, %v
       store %p, %low
       %q = access %t, %i
       %kept = load %q
       %w = shuffle<0, 1, 4294967295, 4294967295> %kept, %kept
       ${use}`,
      'f32x2',
    ),
  });
});

test('drops trailing elements, and renumbers lanes', () => {
  expectRewrite(shrinkVecArrayVars, {
    before: shader(
      'array<f32x4, 8>',
      '%p = access %t, 1, 2\n store %p, 1.0\n %q = access %t, 5\n store %q, %v\n %x = load %p',
    ),
    after: shader('array<f32, 2>', '%p = access %t, 1\n store %p, 1.0\n %q = access %t, 1\n %x = load %q'),
  });
});

test('keeps an array whose lanes are all used, or that is copied', () => {
  expectUnchanged(shrinkVecArrayVars, shader('array<f32x4, 8>', `${FILL}\n %x = dot %w, %w`));
  const copied = '%x = extract<0> %w\n %u = var function array<f32x4, 8>\n copy %u, %t';
  expectUnchanged(shrinkVecArrayVars, shader('array<f32x4, 8>', `${FILL}\n ${copied}`));
});
