/** One mutant, and what Burnish makes of it. */

import { finish, type Job, prepare, run } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { planFor, taskFor } from '../../src/compile/plan.ts';
import { BurnishError, optimize, type ReportFormat, report, type Shader } from '../../src/index.ts';
import { Inexpressible } from '../../src/ir/error.ts';
import { validate } from '../../src/ir/validate.ts';
import { Dice } from '../property/dice.ts';
import type { Fixtures } from './fixtures.ts';
import { mutateSpirv } from './spirv-mutants.ts';
import { mutateText } from './text-mutants.ts';
import { USES } from './uses.ts';

export type Reader = keyof Fixtures;

/** Each with the name that its mutants go by. */
export const READERS: Record<Reader, string> = {
  spirv: 'a.spv',
  wgsl: 'a.wgsl',
  vert: 'a.vert',
  frag: 'a.frag',
  ir: 'a.bir',
  run: 'a.txt',
};

export type Outcome = 'accepted' | 'refused' | { readonly failure: string };

const PLAN = planFor(FULL_KIT, {});
const REPORT_FORMATS: ReportFormat[] = ['shader-db', 'radeonsi', 'markdown', 'json', 'html'];

export function mutantOf(reader: Reader, seed: number, fixtures: Fixtures): { original: Shader; mutant: Shader } {
  const dice = new Dice(seed);
  const [original, donor] = dice.several(2, 2, () => dice.recent<Shader>(fixtures[reader]));
  const mutant =
    typeof original === 'string'
      ? mutateText(original, donor as string, dice)
      : mutateSpirv(original, donor as Uint8Array, dice);
  return { original, mutant };
}

/** `isWide` puts a shader to one more use than `-O`. */
export function tryMutant(reader: Reader, seed: number, fixtures: Fixtures, isWide: boolean): Outcome {
  const { original, mutant } = mutantOf(reader, seed, fixtures);
  const file = READERS[reader];
  return outcomeOf(() => {
    if (reader === 'run') report(original, mutant, { format: REPORT_FORMATS[seed % REPORT_FORMATS.length] });
    else {
      // As `optimize` does it, with a check that the reader lets no invalid IR through.
      const job = prepare(taskFor(mutant, { ...PLAN, file }));
      validate(job.module);
      run(job, PLAN.pipeline);
      write(job);
      if (isWide) new Dice(~seed).pick(Object.values(USES))(mutant, file);
    }
  });
}

function write(job: Job): void {
  try {
    finish(job);
  } catch (error) {
    if (!((error as Error).cause instanceof Inexpressible)) throw error;
    // It has gentler pipelines to fall back on.
    optimize(job.input, { file: job.plan.file, final: true });
  }
}

/** Only Burnish's own error is a refusal. One that wraps another exception is a fault in disguise. */
export function outcomeOf(work: () => void): Outcome {
  try {
    work();
    return 'accepted';
  } catch (thrown) {
    let error = thrown;
    while (error instanceof BurnishError && error.cause !== undefined) error = error.cause;
    return error instanceof BurnishError ? 'refused' : { failure: (error as Error).stack ?? String(error) };
  }
}
