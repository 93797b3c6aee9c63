import { test } from 'vitest';
import { deref } from '../../../src/passes/visitors.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

const shader = (code) => `
  struct Node { pair: f32x2 @Offset(0) }
  fn f(%t: ptr<global, Node>, %i: i32) {
    ${code}
    store %p, 1.0 @Aligned(4)
    return
  }`;

test.each([
  ['a path from a path', '%a = access %t, 0\n %p = access %a, 1'],
  ['a cast to the same type', '%a: ptr<global, Node> = bitcast %t\n %p = access %a, 0, 1'],
  ['a step of no strides', '%p = ptr_access %t, 0, 0, 1'],
  ['a path of no steps', '%a = access %t\n %p = access %a, 0, 1'],
])('simplifies %s', (_, code) => {
  expectRewrite(deref, { before: shader(code), after: shader('%p = access %t, 0, 1') });
});

test('looks through an integer only if it holds the whole address', () => {
  const through = (type, base) => `%n: ${type} = ptr_to_int %t\n ${base}`;
  const back = '%a: ptr<global, Node> = int_to_ptr %n\n %p = access %a, 0, 1';
  expectRewrite(deref, { before: shader(through('i64', back)), after: shader('%p = access %t, 0, 1') });
  expectUnchanged(deref, shader(through('i32', back)));
});

test('keeps a cast to another pointee', () => {
  expectUnchanged(deref, shader('%p: ptr<global, f32> = bitcast %t'));
});
