import { carryOut, type Watcher } from '../../api/carry-out.ts';
import { describePassStep } from '../../api/describe.ts';
import { messageOf } from '../../api/faults.ts';
import { bytesOf } from '../../api/formats.ts';
import { FULL_KIT } from '../../api/kits/full.ts';
import { type OptimizeOptions, planFor } from '../../api/options.ts';
import { printModule } from '../../formats/text/index.ts';
import { validate } from '../../ir/validate.ts';
import type { Verdict } from '../../verify/index.ts';
import { describeConstantFile } from '../constant-file.ts';
import { readSource } from '../files.ts';
import { type PassTimes, timed } from '../pass-times.ts';
import type { Job } from './index.ts';

/** What to look at along the way. */
export interface Probes {
  /** Names of passes, or `all`. */
  readonly printAfter?: readonly string[];
  readonly printConstantFile?: boolean;
  readonly timePasses?: boolean;
  readonly validateAfterAll?: boolean;
  readonly verify?: boolean;
}

export interface OptimizeJob extends Job {
  readonly options: OptimizeOptions;
  readonly probes: Probes;
}

export interface Optimized {
  readonly output: Uint8Array;
  readonly includes: readonly string[];
  readonly times: PassTimes;
  readonly verdict: Verdict | undefined;
}

export async function optimizeFile(job: OptimizeJob, log: (message: string) => void): Promise<Optimized> {
  const { source, options, probes } = job;
  const { input, includes } = await readSource(source);
  const times: PassTimes = new Map();
  const plan = planFor(FULL_KIT, { ...options, file: source.name }, input);
  const { output, warnings, constantFile } = carryOut(input, plan, watcherFor(job, times, log));
  for (const warning of warnings) log(`${source.name}: warning: ${warning}`);
  if (probes.printConstantFile && constantFile)
    log(`${source.name}: constant file\n${describeConstantFile(constantFile)}`);
  const verdict = probes.verify
    ? (await import('../../api/self-check.ts')).checkOutput(input, output, plan)
    : undefined;
  if (verdict?.kind === 'inconclusive') log(`${source.name}: warning: not verified: ${verdict.reason}`);
  return { output: bytesOf(output), includes, times, verdict };
}

function watcherFor({ source, probes }: OptimizeJob, times: PassTimes, log: (message: string) => void): Watcher {
  return (step, module, run) => {
    const progress = probes.timePasses ? timed(times, step.pass.name, run) : run();
    if (probes.printAfter?.some((name) => name === step.pass.name || name === 'all')) {
      const heading = `// ${source.name}: after ${describePassStep(step)}`;
      log(progress ? `${heading}\n${printModule(module)}` : `${heading}: no change`);
    }
    try {
      if (probes.validateAfterAll) validate(module);
    } catch (cause) {
      // Not the input's fault, so not a `BurnishError`.
      throw new Error(`it left invalid IR: ${messageOf(cause)}`, { cause });
    }
    return progress;
  };
}
