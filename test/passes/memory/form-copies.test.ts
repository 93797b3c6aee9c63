import { test } from 'vitest';
import { formCopies } from '../../../src/passes/memory/form-copies.ts';
import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';
import { BARRIER, shader } from './shader.ts';

test('makes a copy of a load that is only stored', () => {
  expectRewrite(formCopies, {
    before: shader('%x = load %p\n store %v0, %a\n store %q, %x'),
    after: shader('store %v0, %a\n copy %q, %p'),
  });
});

test.each([
  ['has another use', '%x = load %p\n store %q, %x\n store %v0, %x'],
  ['may be overwritten first', '%x = load %p\n store %any, %a\n store %q, %x'],
  ['is stored after a barrier', `%x = load %p\n ${BARRIER}\n store %q, %x`],
  ['is volatile', '%x = load %p !volatile\n store %q, %x'],
  ['is stored in part', '%x = load %v\n %r = access %other, 0\n store<1> %r, %x'],
  [
    'differs in sign from its destination',
    '%s = var function s32\n %r = access %data, 2\n %x = load %r\n store %s, %x',
  ],
])('keeps a load that %s', (_, code) => {
  expectUnchanged(formCopies, shader(code));
});
