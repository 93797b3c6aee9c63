import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validate } from '../../../src/ir/validate.ts';
import { motionPasses } from '../../../src/passes/motion/index.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { valuePasses } from '../../../src/passes/values/index.ts';
import { OPTIMIZE } from '../../../src/pipelines/portable.ts';
import { runPipeline } from '../../../src/pipelines/runner.ts';
import { compareModules } from '../../../src/verify/index.ts';
import { parse } from '../../support/rewrite.ts';
import { randomProgram } from './random-program.ts';

const passes = fc.array(fc.constantFrom(...valuePasses, ...motionPasses), { minLength: 6 });

test('the value and motion passes, in any order, keep what a random function computes, and then settle', () => {
  const property = fc.property(fc.gen(), passes, fc.boolean(), (draw, chosen, option) => {
    const text = randomProgram((n) => draw(() => fc.noBias(fc.nat(n - 1))));
    const context = { ...DEFAULT_SETTINGS, module: parse(text) };
    for (const pass of chosen) {
      pass.run(context, { ...pass.defaults, mayGrow: option, valueNumber: option });
      validate(context.module);
    }
    expect(compareModules(parse(text), context.module, {}).kind, text).toBe('same');
    runPipeline(OPTIMIZE, context, { unsettled: () => expect.unreachable(text) });
    validate(context.module);
  });
  fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
});
