import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validate } from '../../../src/ir/validate.ts';
import { memoryPasses } from '../../../src/passes/memory/index.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { variablePasses } from '../../../src/passes/variables/index.ts';
import { compareModules } from '../../../src/verify/index.ts';
import { parse } from '../../support/rewrite.ts';
import { randomProgram } from './random-program.ts';

const passes = fc.constantFrom(...variablePasses, ...memoryPasses);

test('the variable and memory passes, in any order, keep what a random function computes', () => {
  const property = fc.property(fc.gen(), fc.array(passes, { minLength: 4 }), fc.boolean(), (draw, chosen, option) => {
    const text = randomProgram((n) => draw(() => fc.noBias(fc.nat(n - 1))));
    const module = parse(text);
    for (const pass of chosen) {
      pass.run({ ...DEFAULT_SETTINGS, module }, { ...pass.defaults, trimLanes: option, withinArrays: option });
      validate(module);
    }
    expect(compareModules(parse(text), module, {}).kind, text).toBe('same');
  });
  fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
});
