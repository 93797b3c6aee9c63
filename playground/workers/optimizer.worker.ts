import { expose } from 'comlink';
import type { Job } from '../session/session.ts';
import { type Judgement, judgeRun, listingOf, optimizeJob, type Result } from './jobs.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import type { Run } from './run.ts';

const optimizer = {
  optimize: (job: Job): Promise<Outcome<Result>> => outcomeOf(() => optimizeJob(job)),
  judge: (run: Run): Promise<Outcome<Judgement>> => outcomeOf(() => judgeRun(run)),
  list: (spirv: Uint8Array): Promise<Outcome<string>> => outcomeOf(() => listingOf(spirv)),
};

export type Optimizer = typeof optimizer;

expose(optimizer);
