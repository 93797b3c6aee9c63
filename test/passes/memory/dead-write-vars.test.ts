import { test } from 'vitest';
import { deadWriteVars } from '../../../src/passes/memory/dead-write-vars.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';
import { BARRIER, once, shader } from './shader.ts';

test.each([
  ['nothing', ''],
  ['a load of another element', '%x = load %q'],
  ['a loop that does not read it', once('%x = load %q')],
])('drops a store that is overwritten after %s', (_, between) => {
  const rest = `${between}\n store %p, %b`;
  expectRewrite(deadWriteVars, { before: shader(`store %p, %a\n ${rest}`), after: shader(rest) });
});

test.each([
  ['a load that may alias', '%x = load %any'],
  ['a copy from it', 'copy %private, %p'],
  ['a barrier', BARRIER],
  ['a demote', 'demote_if %c'],
  ['a return', 'if %c { return 1.0 }'],
])('keeps a store that is overwritten after %s', (_, between) => {
  expectUnchanged(deadWriteVars, shader(`store %p, %a\n ${between}\n store %p, %b`));
});

test('drops a conditional store before a certain one, but not the reverse', () => {
  expectRewrite(deadWriteVars, {
    before: shader('if %c { store %p, %a }\n store %p, %b'),
    after: shader('if %c { yield }\n store %p, %b'),
  });
  expectUnchanged(deadWriteVars, shader('store %p, %a\n if %c { store %p, %b }'));
});

test('keeps a store when a break can skip the next', () => {
  expectUnchanged(deadWriteVars, shader(once('store %p, %a\n if %c { break }\n store %p, %b')));
});

test('keeps volatile stores', () => {
  expectUnchanged(deadWriteVars, shader('store %p, %a !volatile\n store %p, %b !volatile'));
});

test('adds up the lanes that are overwritten, and trims only when asked', () => {
  const lanes = 'store %v0, %a\n store %v1, %b';
  expectRewrite(deadWriteVars, { before: shader(`store %v, %pair\n ${lanes}`), after: shader(lanes) });
  const before = shader('store %v, %pair\n store %v0, %a');
  expectUnchanged(deadWriteVars, before);
  expectRewrite(using(deadWriteVars, { trimLanes: true }), {
    before,
    after: shader('store<2> %v, %pair\n store %v0, %a'),
  });
});

test('drops the last store to a local, unless a loop can come back to read it', () => {
  const local = '%t = var function f32\n store %t, %a';
  expectRewrite(deadWriteVars, {
    before: shader(`${local}\n %x = load %t\n store %t, %b`, '%x'),
    after: shader(`${local}\n %x = load %t`, '%x'),
  });
  expectUnchanged(
    deadWriteVars,
    shader(`${local}\n loop { %x = load %t\n store %t, %b\n continue } continuing { repeat_if %c () else () }`),
  );
});
