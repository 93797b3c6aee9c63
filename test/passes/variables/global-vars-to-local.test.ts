import { test } from 'vitest';
import { globalVarsToLocal } from '../../../src/passes/variables/global-vars-to-local.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const entry = (name) => `entry GLCompute "${name}" ${name} @LocalSize(1, 1, 1)`;

test('gives each entry point its own variable, with the initial value', () => {
  expectRewrite(globalVarsToLocal, {
    before: `
      %g = var private f32x2 = f32x2(1.0)
      ${entry('a')}
      ${entry('b')}
      fn a() {
        %p = access %g, 1
        store %p, 2.0
        return
      }
      fn b() {
        %x = load %g
        return
      }`,
    after: `
      ${entry('a')}
      ${entry('b')}
      fn a() {
        %g = var function f32x2
        store %g, f32x2(1.0)
        %p = access %g, 1
        store %p, 2.0
        return
      }
      fn b() {
        %g = var function f32x2
        store %g, f32x2(1.0)
        %x = load %g
        return
      }`,
  });
});

test.each([
  ['of a function that can run twice', 'fn g() { store %g, 2.0\n return }', 'call g()\n call g()'],
  ['whose address escapes', 'fn g(%p: ptr<private, f32>) { return }', 'call g(%g)'],
  ['that only holds its initializer', '', '%x = load %g'],
])('keeps a variable %s', (_, callee, code) => {
  expectUnchanged(
    globalVarsToLocal,
    `%g = var private f32 = 1.0
     ${entry('main')}
     ${callee}
     fn main() {
       ${code}
       return
     }`,
  );
});
