import { compile } from '../../compile/compile.ts';
import { isStackOverflow, messageOf } from '../../compile/faults.ts';
import { taskFor } from '../../compile/plan.ts';
import { entriesOf } from '../../drivers/interface.ts';
import type { Candidates, Recipe } from '../../drivers/tuner.ts';
import { bytesOf } from '../../formats/detect.ts';
import { littleEndian } from '../../formats/spirv/binary.ts';
import { BurnishError } from '../../ir/error.ts';
import { readSource } from '../files.ts';
import { type OptimizeJob, planOf } from './optimize.ts';

export interface CandidatesJob extends OptimizeJob {
  readonly recipes: readonly Recipe[];
}

/** With neither, the input has an error. That and all warnings are left to the run that writes the output. */
export interface Made {
  readonly candidates?: Candidates;
  readonly obstacle?: string;
}

export async function makeCandidates(job: CandidatesJob): Promise<Made> {
  let isSound = false;
  try {
    const loaded = await readSource(job.source);
    if (taskFor(loaded.input, await planOf(job, loaded)).to !== 'spirv')
      return { obstacle: 'the output is not SPIR-V' };
    const make = async (tweaks: Recipe): Promise<Uint8Array> => {
      const plan = await planOf({ ...job, options: { ...job.options, tweaks } }, loaded);
      return littleEndian(bytesOf(compile(loaded.input, plan).output));
    };
    const input = await make(['as-is']);
    isSound = true;
    const entries = entriesOf(input, job.source.name);
    const codes: Uint8Array[] = [];
    for (const recipe of job.recipes) {
      const code = await make(recipe);
      // Most are alike, and then take no more memory.
      codes.push(codes.find((earlier) => Buffer.compare(earlier, code) === 0) ?? code);
    }
    return { candidates: { entries, codes } };
  } catch (error) {
    if (isStackOverflow(error)) throw error;
    return isSound ? { obstacle: error instanceof BurnishError ? error.reason : messageOf(error) } : {};
  }
}
