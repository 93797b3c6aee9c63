/** Runs jobs on worker threads. One that dies is replaced, and costs only the file that it died of. */

import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { isGlslName } from '../formats/glsl/stages.ts';
import { describeError } from '../node/errors.ts';
import type { JobOf, Outcome, ResultOf, TaskName } from './tasks/index.ts';
import type { Job } from './tasks/job.ts';
import { Threads } from './threads.ts';

/** Work is weighed in bytes of SPIR-V to optimize. Each thread has to warm up the optimizer anew, so it needs a fair share. */
const WEIGHT_PER_THREAD = 1_000_000;
/** Small files travel together, so that a thread seldom waits for its next message. */
const WEIGHT_PER_PARCEL = 50_000;
/** What it takes to compile a GLSL shader, roughly, even a short one. */
const GLSL_WEIGHT = 20_000;

/** Passes recurse over nested regions. A thread's stack can be sized, while the main thread's is about 1 MB. */
const STACK_MEGABYTES = 256;

export interface Workload<Name extends TaskName, Task extends JobOf<Name>> {
  readonly task: Name;
  readonly jobs: readonly Task[];
  readonly maxThreads?: number;
  /** How many times slower than plain optimizing the task is, roughly. */
  readonly effort?: number;
}

/** Settles every job, unless `signal` stops it first. */
export async function runOnThreads<Name extends TaskName, Task extends JobOf<Name>>(
  { task, jobs, maxThreads, effort = 1 }: Workload<Name, Task>,
  settle: (job: Task, outcome: Outcome<ResultOf<Name>>) => void,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return;
  const weightOf = ({ source }: Job): number => effort * source.size + (isGlslName(source.name) ? GLSL_WEIGHT : 0);
  const count = threadsFor(jobs.map(weightOf), maxThreads);
  const threads = new Threads(count, {
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    env: jobs[0].source.glsl.glslang === undefined ? undefined : withOwnTemporaryFolder(),
  });
  const close = (): void => threads.close(new Error('the batch is over'));
  signal.addEventListener('abort', close);

  const run = async (parcel: readonly Task[]): Promise<unknown> => {
    let outcomes: Outcome<ResultOf<Name>>[];
    try {
      outcomes = (await threads.run(parcel.map((job) => ({ task, job })))) as typeof outcomes;
    } catch (error) {
      if (signal.aborted) return;
      if (parcel.length > 1) return Promise.all(parcel.map((job) => run([job])));
      outcomes = parcel.map(({ source }) => ({ messages: [`${source.name}: ${describeDeath(error)}`] }));
    }
    for (const [index, job] of parcel.entries()) settle(job, outcomes[index]);
  };
  // The largest go first, so that no thread is left alone with one at the end.
  const queue = count > 1 ? jobs.toSorted((a, b) => weightOf(b) - weightOf(a)) : jobs;
  await Promise.all(parcelsOf(queue, weightOf).map(run));
  close();
}

/** How many threads pay for jobs of these weights. */
export function threadsFor(weights: readonly number[], limit = availableParallelism()): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return Math.max(Math.min(weights.length, Math.floor(total / WEIGHT_PER_THREAD), limit), 1);
}

function parcelsOf<Task>(jobs: readonly Task[], weightOf: (job: Task) => number): Task[][] {
  const parcels: Task[][] = [];
  let room = -1;
  for (const job of jobs) {
    if (weightOf(job) > room) {
      parcels.push([]);
      room = WEIGHT_PER_PARCEL;
    }
    parcels[parcels.length - 1].push(job);
    room -= weightOf(job);
  }
  return parcels;
}

/** A worker that is stopped cannot remove the files that it made for a native glslang. */
function withOwnTemporaryFolder(): Record<string, string> {
  const folder = mkdtempSync(join(tmpdir(), 'burnish-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return { ...process.env, TMPDIR: folder, TEMP: folder };
}

function describeDeath(error: unknown): string {
  if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY')
    return `its worker died: ${describeError(error)}`;
  return 'out of memory (NODE_OPTIONS=--max-old-space-size=MEGABYTES sets how much a thread may take)';
}
