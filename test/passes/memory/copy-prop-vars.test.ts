import { test } from 'vitest';
import { copyPropVars } from '../../../src/passes/memory/copy-prop-vars.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';
import { BARRIER, once, shader } from './shader.ts';

test.each([
  ['nothing', '%p', ''],
  ['a store to another element', '%p', 'store %q, %b'],
  ['a store to a restrict buffer', '%p', '%r = access %apart, 1, 0\n store %r, %b'],
  ['a store to the next element', '%any', '%j = iadd %i, 1\n %r = access %data, 1, %j\n store %r, %b'],
  ['a loop that writes elsewhere', '%p', once('store %q, %b')],
  ['a barrier, for private memory', '%private', BARRIER],
])('forwards a store across %s', (_, pointer, between) => {
  const start = `store ${pointer}, %a\n ${between}`;
  expectRewrite(copyPropVars, { before: shader(`${start}\n %x = load ${pointer}`, '%x'), after: shader(start, '%a') });
});

test.each([
  ['a store at a run-time index', '%p', 'store %any, %b'],
  ['a store to another binding', '%p', '%r = access %other, 1, 1\n store %r, %b'],
  ['a conditional store', '%p', 'if %c { store %p, %b }'],
  ['a barrier', '%shared', BARRIER],
  ['a call', '%private', 'call g()'],
  ['an atomic', '%p', '%r = access %data, 2\n %old = atomic_iadd %r, 1, 0, 1'],
])('does not forward across %s', (_, pointer, between) => {
  expectUnchanged(copyPropVars, shader(`store ${pointer}, %a\n ${between}\n %x = load ${pointer}`, '%x'));
});

test('does not forward into a loop that writes later', () => {
  const loop = (write) => `store %private, %a
    loop {
      %x = load %private
      %done = ieq %i, %i
      if %done { return %x }
      continue
    } continuing {
      ${write}
      repeat
    }`;
  expectUnchanged(copyPropVars, shader(loop('store %private, %b')));
  expectUnchanged(copyPropVars, shader(loop('call g()')));
  expectUnchanged(copyPropVars, shader(loop('call g()\n'.repeat(100))));
});

test('forwards into one arm whatever the other stores, but not into a case that is fallen into', () => {
  const arms = (code) => shader(`store %p, %a\n if %c { store %p, %b } else { ${code} }`);
  expectRewrite(copyPropVars, { before: arms('%x = load %p\n return %x'), after: arms('return %a') });
  expectUnchanged(
    copyPropVars,
    shader('store %p, %a\n switch %i { case 0 { store %p, %b\n fallthrough } default { %x = load %p\n return %x } }'),
  );
});

test('leaves volatile and coherent accesses alone', () => {
  expectUnchanged(copyPropVars, shader('store %p, %a\n %x = load %p !volatile', '%x'));
  expectUnchanged(copyPropVars, shader('%r = access %coherent, 1, 0\n store %r, %a\n %x = load %r', '%x'));
});

test('reuses a load, unless only one arm made it', () => {
  expectRewrite(copyPropVars, {
    before: shader('%x = load %any\n %y = load %any', '%y'),
    after: shader('%x = load %any', '%x'),
  });
  expectUnchanged(copyPropVars, shader('if %c { %x = load %any }\n %y = load %any', '%y'));
});

test('takes a lane from a stored vector, unless the mask left it out', () => {
  expectRewrite(copyPropVars, {
    before: shader('store %v, %pair\n %x = load %v1', '%x'),
    after: shader('store %v, %pair\n %x = extract<1> %pair', '%x'),
  });
  expectUnchanged(copyPropVars, shader('store<1> %v, %pair\n %x = load %v1', '%x'));
});

test('builds a vector from the latest store to each lane, if all are known', () => {
  const stores = 'store %v, %pair\n store %v1, %a';
  expectRewrite(copyPropVars, {
    before: shader(`${stores}\n %w = load %v\n %x = dot %w, %w`, '%x'),
    after: shader(`${stores}\n %low = extract<0> %pair\n %w = construct %low, %a\n %x = dot %w, %w`, '%x'),
  });
  expectUnchanged(copyPropVars, shader('store %v1, %a\n %w = load %v'));
});

test('reads the source of a copy while that is unchanged', () => {
  const copy = 'copy %private, %p';
  expectRewrite(copyPropVars, {
    before: shader(`${copy}\n %x = load %private`, '%x'),
    after: shader(`${copy}\n %x = load %p`, '%x'),
  });
  expectUnchanged(copyPropVars, shader(`${copy}\n store %any, %a\n %x = load %private`, '%x'));
  expectUnchanged(copyPropVars, shader(`${copy}\n ${BARRIER}\n %x = load %private`, '%x'));
});

test('drops a store of what was just loaded, unless the memory may have changed', () => {
  expectRewrite(copyPropVars, { before: shader('%x = load %p\n store %p, %x'), after: shader('%x = load %p') });
  expectUnchanged(copyPropVars, shader('%x = load %p\n store %any, %a\n store %p, %x'));
});

test('gives push constants no run-time index, which would have to be uniform', () => {
  const reading = (mode, path) => `
    struct Data @Block { items: f32x2 @Offset(0) }
    %data = var ${mode} Data
    %copy = var private f32x2
    fn f(%n: i32) -> f32 {
      %i = iand %n, 1
      %items = access %data, 0
      copy %copy, %items
      %p = access %copy, %i
      ${path === undefined ? '%x = load %p' : `%q = access ${path}\n %x = load %q`}
      return %x
    }`;
  expectUnchanged(copyPropVars, reading('push'));
  expectRewrite(copyPropVars, { before: reading('ubo'), after: reading('ubo', '%data, 0, %i') });
});
