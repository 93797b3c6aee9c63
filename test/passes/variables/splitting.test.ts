import { test } from 'vitest';
import { splitArrayVars } from '../../../src/passes/variables/split-array-vars.ts';
import { splitStructVars } from '../../../src/passes/variables/split-struct-vars.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';

const PAIR = 'struct Pair { a: f32, b: f32x2 }';

test('gives each member a variable, and moves the whole member by member', () => {
  expectRewrite(splitStructVars, {
    before: `${PAIR}
      fn f(%x: Pair) -> Pair {
        %s = var function Pair
        store %s, %x
        %p = access %s, 1, 0
        store %p, 1.0
        %y = load %s
        return %y
      }`,
    after: `${PAIR}
      fn f(%x: Pair) -> Pair {
        %a = var function f32
        %b = var function f32x2
        %xa = extract<0> %x
        store %a, %xa
        %xb = extract<1> %x
        store %b, %xb
        %p = access %b, 0
        store %p, 1.0
        %ya = load %a
        %yb = load %b
        %y: Pair = construct %ya, %yb
        return %y
      }`,
  });
});

test.each([
  ['only moved whole', 'store %s, %x'],
  ['whose address escapes', '%p = access %s, 0\n store %p, 1.0\n call g(%s)'],
])('keeps a struct %s', (_, code) => {
  expectUnchanged(
    splitStructVars,
    `${PAIR}
     fn g(%p: ptr<function, Pair>) { return }
     fn f(%x: Pair) {
       %s = var function Pair
       ${code}
       return
     }`,
  );
});

test('makes variables for just the elements that are used', () => {
  expectRewrite(splitArrayVars, {
    before: `
      fn f(%x: f32) -> f32 {
        %t = var function array<f32, 1000>
        %p = access %t, 0
        %q = access %t, 1
        store %p, %x
        store %q, 2.0
        %y = load %p
        return %y
      }`,
    after: `
      fn f(%x: f32) -> f32 {
        %t0 = var function f32
        %t1 = var function f32
        store %t0, %x
        store %t1, 2.0
        %y = load %t0
        return %y
      }`,
  });
});

test('shares out the initializer of a private array', () => {
  expectRewrite(splitArrayVars, {
    before: `
      %t = var private array<f32, 2> = array<f32, 2>(3.0, 4.0)
      fn f() -> f32 {
        %p = access %t, 1
        %y = load %p
        return %y
      }`,
    after: `
      %t1 = var private f32 = 4.0
      fn f() -> f32 {
        %y = load %t1
        return %y
      }`,
  });
});

test('keeps a long array that is also moved whole', () => {
  expectUnchanged(
    splitArrayVars,
    `fn f() -> f32 {
       %t = var function array<f32, 1000>
       store %t, null(array<f32, 1000>)
       %p = access %t, 1
       %y = load %p
       return %y
     }`,
  );
});

test('splits a level under a run-time index only when asked', () => {
  const before = `
    fn f(%n: i32) -> f32 {
      %t = var function array<array<f32, 2>, 4>
      %i = iand %n, 3
      %p = access %t, %i, 1
      store %p, 1.0
      %y = load %p
      return %y
    }`;
  expectUnchanged(splitArrayVars, before);
  expectRewrite(using(splitArrayVars, { withinArrays: true }), {
    before,
    after: before.replace('array<f32, 2>', 'f32').replace('%i, 1', '%i'),
  });
});
