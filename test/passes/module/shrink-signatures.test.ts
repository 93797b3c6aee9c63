import { test } from 'vitest';
import { shrinkSignatures } from '../../../src/passes/module/shrink-signatures.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

test('drops unused and constant parameters, and an unused result', () => {
  expectRewrite(shrinkSignatures, {
    before: `
      %o = var out i32 @Location(0)
      fn g(%a: i32, %same: i32, %onlyReturned: i32) -> i32 {
        %s = iadd %a, %same
        store %o, %s
        %r = ineg %onlyReturned
        return %r
      }
      fn f(%x: i32) {
        %a = call g(1, 5, %x)
        %b = call g(2, 5, %x)
        return
      }`,
    after: `
      %o = var out i32 @Location(0)
      fn g(%a: i32) {
        %s = iadd %a, 5
        store %o, %s
        return
      }
      fn f(%x: i32) {
        call g(1)
        call g(2)
        return
      }`,
  });
});

const writeThenRead = (second) => `
  fn g(%written: ptr<function, i32>, %read: ptr<function, i32>) -> i32 {
    store %written, 1
    %v = load %read
    return %v
  }
  fn f(%x: i32) -> i32 {
    %a = var function i32
    %b = var function i32
    store %b, %x
    %r = call g(%a, ${second})
    return %r
  }`;

test('passes by value a local that is only read', () => {
  expectRewrite(shrinkSignatures, {
    before: writeThenRead('%b'),
    after: `
      fn g(%written: ptr<function, i32>, %read: i32) -> i32 {
        %copy = var function i32
        store %copy, %read
        store %written, 1
        %v = load %copy
        return %v
      }
      fn f(%x: i32) -> i32 {
        %a = var function i32
        %b = var function i32
        store %b, %x
        %v = load %b
        %r = call g(%a, %v)
        return %r
      }`,
  });
});

test('keeps a pointer that another parameter writes through', () => {
  expectUnchanged(shrinkSignatures, writeThenRead('%a'));
});
