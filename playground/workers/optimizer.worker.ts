import { expose } from 'comlink';
import { type Job, settingsFor } from '../session/session.ts';
import { figuresOf, figuresOfTargets } from './figures.ts';
import { judgeRun, listingOf, optimizeJob, type Result } from './jobs.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import { passNames, problemInPassList } from './pass-list.ts';
import type { Run } from './run.ts';

const optimizer = {
  async optimize(job: Job): Promise<Outcome<Result>> {
    const { pipeline, target, passList } = settingsFor(job);
    const problem = pipeline === 'list' && target === '' ? problemInPassList(passList) : undefined;
    return problem === undefined ? outcomeOf(() => optimizeJob(job)) : { problem };
  },
  judge: (run: Run) => outcomeOf(() => judgeRun(run)),
  measure: (run: Run) => outcomeOf(() => figuresOf(run)),
  measureTargets: (run: Run) => outcomeOf(() => figuresOfTargets(run)),
  list: (spirv: Uint8Array) => outcomeOf(() => listingOf(spirv)),
  passNames: () => outcomeOf(passNames),
};

export type Optimizer = typeof optimizer;

expose(optimizer);
