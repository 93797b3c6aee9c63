import { expect, test } from 'vitest';
import { carryOut } from '../../src/api/optimize.ts';
import { planFor } from '../../src/api/options.ts';
import { checkOutput } from '../../src/api/self-check.ts';

test('reads back WGSL that has no entry point', () => {
  const library = 'fn twice(x: u32) -> u32 { return x + x; }';
  const plan = planFor({ file: 'library.wgsl' }, library);
  expect(checkOutput(library, carryOut(library, plan).output, plan).kind).toBe('same');
});
