import { expect, test } from 'vitest';
import { MAX_GROWN_NESTING } from '../../../src/ir/limits.ts';
import { validate } from '../../../src/ir/validate.ts';
import { nestingOf } from '../../../src/passes/control-flow/nesting.ts';
import { inline } from '../../../src/passes/module/inline.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { expectRewrite, expectUnchanged, parse, using } from '../../support/rewrite.ts';

function inlined(text, options = {}) {
  const module = parse(text);
  inline.run({ ...DEFAULT_SETTINGS, module }, { ...inline.defaults, ...options });
  validate(module);
  return module;
}

/** `f0` is the leaf, and each of the others has `body(callee)`. */
const tower = (height, body) =>
  Array.from(
    { length: height },
    (_, level) => `fn f${level}(%x: i32, %c: bool) -> i32 {\n${level === 0 ? 'return %x' : body(`f${level - 1}`)}\n}`,
  ).join('\n');

const twice = (callee) => `%a = call ${callee}(%x, %c)\n%b = call ${callee}(%a, %c)\n%s = iadd %a, %b\nreturn %s`;

test('replaces each call with the body', () => {
  expectRewrite(inline, {
    before: `
      fn square(%x: i32) -> i32 {
        %y = imul %x, %x
        return %y
      }
      fn f(%x: i32) -> i32 {
        %a = call square(%x)
        %b = call square(%a)
        return %b
      }`,
    after: `
      fn f(%x: i32) -> i32 {
        %a = imul %x, %x
        %b = imul %a, %a
        return %b
      }`,
  });
});

test('carries a return out of a loop with a flag', () => {
  expectRewrite(inline, {
    before: `
      fn g(%c: bool, %x: i32) -> i32 {
        loop {
          if %c { return %x }
          break
        } continuing { repeat }
        return 0
      }
      fn f(%c: bool, %x: i32) -> i32 {
        %r = call g(%c, %x)
        return %r
      }`,
    after: `
      fn f(%c: bool, %x: i32) -> i32 {
        %r = switch 0 {
          default {
            %returned, %value = loop {
              if %c { break true, %x }
              break false, undef(i32)
            } continuing { repeat }
            if %returned { leave %value }
            leave 0
          }
        }
        return %r
      }`,
  });
});

test('starts the paths into a pointer argument from its root', () => {
  expectRewrite(inline, {
    before: `
      %t = var private array<i32x2, 2>
      fn g(%p: ptr<private, i32x2>) {
        %q = access %p, 1
        store %q, 7
        return
      }
      fn f() {
        %p = access %t, 0
        call g(%p)
        return
      }`,
    after: `
      %t = var private array<i32x2, 2>
      fn f() {
        %p = access %t, 0
        %q = access %t, 0, 1
        store %q, 7
        return
      }`,
  });
});

const callInContinuing = (otherwise) => `
  fn g(%c: bool) {
    if %c { } else { ${otherwise} }
    return
  }
  fn f(%c: bool) {
    loop { continue } continuing {
      call g(%c)
      repeat_if false () else ()
    }
    return
  }`;

test('puts no kill in a continuing region', () => {
  expectUnchanged(using(inline, { exhaustive: true }), callInContinuing('discard'));
});

test('puts no unreachable in a continuing region', () => {
  expect(inlined(callInContinuing('unreachable')).functions).toHaveLength(1);
});

test('obeys dont_inline, unless the target cannot call', () => {
  const module = parse(tower(2, twice));
  module.functions[0].hint = 'dont_inline';
  const context = { ...DEFAULT_SETTINGS, module };
  expect(inline.run(context, inline.defaults)).toBe(false);
  expect(inline.run(context, { ...inline.defaults, exhaustive: true })).toBe(true);
});

test('with no budget, inlines only what gets no larger', () => {
  const steps = Array.from({ length: 20 }, (_, index) => `%v${index + 1} = imul %v${index}, %v0`).join('\n');
  const large = `fn g(%v0: i32, %c: bool) -> i32 {\n${steps}\nreturn %v20\n}`;
  expectUnchanged(using(inline, { budget: 0 }), `${large}\nfn f(%x: i32, %c: bool) -> i32 {\n${twice('g')}\n}`);
  const calledOnce = `${large}\nfn f(%x: i32) -> i32 {\n%r = call g(%x, true)\nreturn %r\n}`;
  expect(inlined(calledOnce, { budget: 0 }).functions).toHaveLength(1);
});

test('leaves an exponential call tree as calls, or refuses it', () => {
  const { functions } = inlined(tower(60, twice));
  expect(functions.length).toBeGreaterThan(10);
  expect(Math.max(...functions.map(({ body }) => body.instructions().length))).toBeLessThan(50);
  expect(() => inlined(tower(60, twice), { exhaustive: true })).toThrow(/limit of 1000000 instructions/);
});

test('nests no deeper than SPIR-V allows', () => {
  const { functions } = inlined(tower(1100, (callee) => `if %c { %a = call ${callee}(%x, %c) }\nreturn %x`));
  expect(functions).toHaveLength(2);
  expect(Math.max(...functions.map(({ body }) => nestingOf(body)))).toBe(MAX_GROWN_NESTING);
});
