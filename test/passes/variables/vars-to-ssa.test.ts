import { expect, test } from 'vitest';
import { printModule } from '../../../src/formats/text/index.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { varsToSsa } from '../../../src/passes/variables/vars-to-ssa.ts';
import { expectRewrite, expectUnchanged, parse } from '../../support/rewrite.ts';

test('replaces a load with the value stored', () => {
  expectRewrite(varsToSsa, {
    before: `
      fn f(%a: f32) -> f32 {
        %v = var function f32
        store %v, %a
        %x = load %v
        return %x
      }`,
    after: 'fn f(%a: f32) -> f32 { return %a }',
  });
});

test('merges at an if, under the name and precision of the variable', () => {
  const before = `
    fn f(%c: bool, %a: f32, %b: f32) -> f32 {
      %shade = var function f32 !relaxed
      store %shade, %a
      if %c { store %shade, %b }
      %x = load %shade
      return %x
    }`;
  expectRewrite(varsToSsa, {
    before,
    after: `
      fn f(%c: bool, %a: f32, %b: f32) -> f32 {
        %r !relaxed = if %c { yield %b } else { yield %a }
        return %r
      }`,
  });
  const module = parse(before);
  varsToSsa.run({ ...DEFAULT_SETTINGS, module }, {});
  expect(printModule(module)).toContain('return %shade');
});

test('carries a variable round a loop, through its continuing region and out', () => {
  expectRewrite(varsToSsa, {
    before: `
      fn f(%n: i32) -> i32 {
        %v = var function i32
        store %v, %n
        loop {
          %a = load %v
          %b = ushr %a, 1
          store %v, %b
          continue
        } continuing {
          %c = load %v
          %more = ult 9, %c
          repeat_if %more () else ()
        }
        %x = load %v
        return %x
      }`,
    after: `
      fn f(%n: i32) -> i32 {
        %x = loop (%a = %n) {
          %b = ushr %a, 1
          continue %b
        } continuing (%c) {
          %more = ult 9, %c
          repeat_if %more (%c) else (%c)
        }
        return %x
      }`,
  });
});

test('keeps a variable live round a loop that reads it before writing it', () => {
  expectRewrite(varsToSsa, {
    before: `
      fn f(%c: bool) -> i32 {
        %v = var function i32
        store %v, 0
        loop {
          %a = load %v
          %done = ult 2, %a
          if %done { return %a }
          if %c { store %v, 3 } else { store %v, 4 }
          continue
        } continuing { repeat }
        unreachable
      }`,
    after: `
      fn f(%c: bool) -> i32 {
        loop (%a = 0) {
          %done = ult 2, %a
          if %done { return %a }
          %b = if %c { yield 3 } else { yield 4 }
          continue %b
        } continuing (%d) { repeat %d }
        unreachable
      }`,
  });
});

test('feeds a case both from the switch and from the case that falls into it', () => {
  expectRewrite(varsToSsa, {
    before: `
      fn f(%s: i32) -> i32 {
        %v = var function i32
        store %v, 1
        switch %s {
          case 0 {
            store %v, 2
            fallthrough
          }
          default {
            %x = load %v
            return %x
          }
        }
        unreachable
      }`,
    after: `
      fn f(%s: i32) -> i32 {
        switch %s {
          case 0 { fallthrough 2 }
          default (%x = 1) { return %x }
        }
        unreachable
      }`,
  });
});

test('gives a temporary no param outside the construct that fills it', () => {
  expectRewrite(varsToSsa, {
    before: `
      fn f(%c: bool, %d: bool) -> i32 {
        %t = var function i32
        loop {
          if %c { store %t, 1 } else { store %t, 2 }
          %x = load %t
          if %d { return %x }
          break
        } continuing { repeat }
        return 0
      }`,
    after: `
      fn f(%c: bool, %d: bool) -> i32 {
        loop {
          %x = if %c { yield 1 } else { yield 2 }
          if %d { return %x }
          break
        } continuing { repeat }
        return 0
      }`,
  });
});

test('does not take a store to one lane for a store to the vector', () => {
  expectRewrite(varsToSsa, {
    before: `
      fn f(%c: bool, %a: f32x2, %b: f32x2) -> f32x2 {
        %v = var function f32x2
        if %c { store %v, %a } else { store %v, %b }
        %p = access %v, 0
        store %p, 1.0
        %x = load %v
        return %x
      }`,
    after: `
      fn f(%c: bool, %a: f32x2, %b: f32x2) -> f32x2 {
        %m = if %c { yield %a } else { yield %b }
        %x = insert<0> %m, 1.0
        return %x
      }`,
  });
});

test('does masked stores, copies and run-time lanes on the value', () => {
  expectRewrite(varsToSsa, {
    before: `
      fn f(%a: f32x4, %b: f32x4, %n: i32) -> f32 {
        %v = var function f32x4
        %w = var function f32x4
        %i = iand %n, 3
        store %v, %a
        store<5> %v, %b
        copy %w, %v
        %p = access %w, %i
        store %p, 2.0
        %q = access %w, 1
        %x = load %q
        return %x
      }`,
    after: `
      fn f(%a: f32x4, %b: f32x4, %n: i32) -> f32 {
        %i = iand %n, 3
        %s = shuffle<4, 1, 6, 3> %a, %b
        %t = insert_dynamic %s, 2.0, %i
        %x = extract<1> %t
        return %x
      }`,
  });
});

test.each([
  ['an array with a run-time index', 'array<f32, 4>', '%p = access %v, %i\n store %p, 1.0'],
  ['an array with an index out of range', 'array<f32, 4>', '%p = access %v, 4\n store %p, 1.0'],
  ['a variable with a volatile access', 'f32', 'store %v, 1.0 !volatile'],
  ['a variable whose address escapes', 'f32', 'call g(%v)'],
])('keeps %s', (_, type, code) => {
  expectUnchanged(
    varsToSsa,
    `fn g(%p: ptr<function, f32>) { return }
     fn f(%i: i32) {
       %v = var function ${type}
       ${code}
       return
     }`,
  );
});

const withSampler = (code) => `
  %a = var handle sampler
  %b = var handle sampler
  fn g(%s: sampler) { return }
  fn f(%c: bool) {
    %x = load %a
    %y = load %b
    ${code}
    return
  }`;

test('promotes a handle only if that takes no param', () => {
  const holding = (store) => `%v = var function sampler\n store %v, %x\n ${store}\n %z = load %v\n call g(%z)`;
  expectRewrite(varsToSsa, { before: withSampler(holding('store %v, %y')), after: withSampler('call g(%y)') });
  expectUnchanged(varsToSsa, withSampler(holding('if %c { store %v, %y }')));
});
