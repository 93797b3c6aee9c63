import { test } from 'vitest';
import { combineStores } from '../../../src/passes/memory/combine-stores.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';
import { BARRIER, shader } from './shader.ts';

test('makes one store of those to each lane, across an access elsewhere', () => {
  expectRewrite(combineStores, {
    before: shader('store %v1, %b\n store %p, %a\n store %v0, %a'),
    after: shader('store %p, %a\n %w = access %data, 0\n %x = construct %a, %b\n store %w, %x'),
  });
});

test('lays a lane over an earlier store of the vector', () => {
  expectRewrite(combineStores, {
    before: shader('store %v, %pair\n store %v1, %a'),
    after: shader('%x = insert<1> %pair, %a\n store %v, %x'),
  });
});

test.each([
  ['a load of the first lane', '%x = load %v0'],
  ['a store at a run-time lane', '%j = iand %n, 1\n %r = access %data, 0, %j\n store %r, 3.0'],
  ['a store to another binding', '%r = access %other, 1, 0\n store %r, 3.0'],
  ['a barrier', BARRIER],
  ['a return', 'if %c { return 1.0 }'],
])('does not combine across %s', (_, between) => {
  expectUnchanged(combineStores, shader(`store %v0, %a\n ${between}\n store %v1, %b`));
});

test('masks out the lanes that were not written, if partial stores are wanted', () => {
  const code = (stores) => `
    %v = var shared f32x4
    fn f(%a: f32, %b: f32) {
      %x = access %v, 0
      %y = access %v, 1
      ${stores}
      return
    }`;
  const before = code('store %x, %a\n store %y, %b');
  expectRewrite(combineStores, {
    before,
    after: code('%w = construct %a, %b, undef(f32), undef(f32)\n store<3> %v, %w'),
  });
  expectUnchanged(using(combineStores, { partial: false }), before);
  expectUnchanged(using(combineStores, { modes: ['ssbo'] }), before);
});

test('gives a store to a device address the alignment of its first lane', () => {
  const code = (stores) => `
    fn f(%v: ptr<global, f32x2>, %a: f32) {
      %x = access %v, 0
      %y = access %v, 1
      ${stores}
      return
    }`;
  expectRewrite(combineStores, {
    before: code('store %y, %a @Aligned(4)\n store %x, %a @Aligned(8)'),
    after: code('%w = construct %a, %a\n store %v, %w @Aligned(8)'),
  });
});
