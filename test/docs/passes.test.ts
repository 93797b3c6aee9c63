import { expect, test } from 'vitest';
import { passManual } from '../../scripts/pass-manual.ts';
import { CALLABLE_PASSES } from '../../src/lowerings/index.ts';

test('docs/passes.md is current; `npm run docs` writes it', async () => {
  await expect(passManual()).toMatchFileSnapshot('../../docs/passes.md');
});

test('every pass has a name of its own that a pass list can spell', () => {
  const names = CALLABLE_PASSES.map((pass) => pass.name);
  expect(names).toEqual([...new Set(names)]);
  expect(names.filter((name) => !/^[a-z][a-z\d-]*$/.test(name) || name === 'loop' || name === 'all')).toEqual([]);
});
