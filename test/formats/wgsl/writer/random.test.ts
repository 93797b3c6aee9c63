import { afterAll, expect, test } from 'vitest';
import { LEGALIZING } from '../../../../src/compile/compile.ts';
import { readWgsl, writeWgsl } from '../../../../src/formats/wgsl/index.ts';
import { cloneModule } from '../../../../src/ir/clone.ts';
import { Inexpressible } from '../../../../src/ir/error.ts';
import { returnOutputs } from '../../../../src/lowerings/to-wgsl/outputs.ts';
import { runPipeline } from '../../../../src/pipelines/runner.ts';
import { TO_WGSL } from '../../../../src/pipelines/to-wgsl.ts';
import { Dice } from '../../../property/dice.ts';
import { randomProgram } from '../../../property/program.ts';
import { check, explain, wholePipeline } from '../../../property/properties.ts';
import { closeDawn, expectValidWgsl } from '../../../support/dawn.ts';

afterAll(closeDawn);

test('random programs become WGSL that Dawn accepts and that does the same', async () => {
  let tried = 0;
  for (let seed = 0; tried < 20; seed++) {
    expect(seed).toBeLessThan(100);
    const write = (module) => {
      runPipeline(TO_WGSL, { ...LEGALIZING, module });
      returnOutputs(module);
      return writeWgsl(module, { minify: seed % 3 === 0 });
    };
    const program = randomProgram(seed, 'webgpu');
    try {
      await expectValidWgsl(write(cloneModule(program)));
    } catch (error) {
      if (error instanceof Inexpressible) continue;
      throw error;
    }
    const roundTrip = { name: 'WGSL', floatMode: 'exact' as const, apply: (module) => readWgsl(write(module)) };
    const failure = check(seed, seed % 2 === 0 ? wholePipeline('-O', new Dice(seed), roundTrip) : roundTrip, program);
    if (failure !== undefined) expect.fail(explain(failure));
    tried++;
  }
});
