/** Times, prints or validates the IR after each pass. */

import { describePassStep } from '../../compile/describe.ts';
import { messageOf } from '../../compile/faults.ts';
import type { Watcher } from '../../compile/plan.ts';
import { printModule } from '../../formats/text/index.ts';
import { validate } from '../../ir/validate.ts';
import { type PassTimes, timed } from '../pass-times.ts';
import type { Job, Probes } from './job.ts';

export function watcherFor({ source }: Job, probes: Probes, times: PassTimes, log: (message: string) => void): Watcher {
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
