import { expect, test } from 'vitest';
import { compile } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { planFor } from '../../src/compile/plan.ts';
import { checkOutput } from '../../src/compile/self-check.ts';

test('reads back WGSL that has no entry point', () => {
  const library = 'fn twice(x: u32) -> u32 { return x + x; }';
  const plan = planFor(FULL_KIT, { file: 'library.wgsl' }, library);
  expect(checkOutput(library, compile(library, plan).output, plan).kind).toBe('same');
});
