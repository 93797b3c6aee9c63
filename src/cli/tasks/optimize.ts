import { describePassStep } from '../../api/describe.ts';
import { messageOf } from '../../api/faults.ts';
import { bytesOf, FORMATS } from '../../api/formats.ts';
import { carryOut, type Watcher } from '../../api/optimize.ts';
import { type OptimizeOptions, planFor } from '../../api/options.ts';
import { validate } from '../../ir/validate.ts';
import { readSource } from '../files.ts';
import { type PassTimes, timed } from '../pass-times.ts';
import type { Job } from './index.ts';

/** What to look at between passes. */
export interface Probes {
  /** Names of passes, or `all`. */
  readonly printAfter?: readonly string[];
  readonly timePasses?: boolean;
  readonly validateAfterAll?: boolean;
}

export interface OptimizeJob extends Job {
  readonly options: OptimizeOptions;
  readonly probes: Probes;
}

export interface Optimized {
  readonly output: Uint8Array;
  readonly times: PassTimes;
}

export async function optimizeFile(job: OptimizeJob, log: (message: string) => void): Promise<Optimized> {
  const { source, options } = job;
  const times: PassTimes = new Map();
  const plan = planFor({ ...options, file: source.name });
  const { output, warnings } = carryOut(readSource(source), plan, watcherFor(job, times, log));
  for (const warning of warnings) log(`${source.name}: warning: ${warning}`);
  return { output: bytesOf(output), times };
}

function watcherFor({ source, probes }: OptimizeJob, times: PassTimes, log: (message: string) => void): Watcher {
  return (step, module, run) => {
    const progress = probes.timePasses ? timed(times, step.pass.name, run) : run();
    if (probes.printAfter?.some((name) => name === step.pass.name || name === 'all')) {
      const heading = `// ${source.name}: after ${describePassStep(step)}`;
      log(progress ? `${heading}\n${FORMATS.ir.write(module, {})}` : `${heading}: no change`);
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
