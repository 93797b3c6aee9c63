/** Runs jobs on worker threads. One that dies is replaced, and costs only the file that it died of. */

import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { isGlslName } from '../formats/glsl/stages.ts';
import { describeError } from '../node/errors.ts';
import type { JobOf, Outcome, Parcel, ResultOf, TaskName } from './tasks/index.ts';
import type { Job } from './tasks/job.ts';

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
  const { Tinypool } = await import('tinypool');
  if (signal.aborted) return;
  const weightOf = ({ source }: Job): number => effort * source.size + (isGlslName(source.name) ? GLSL_WEIGHT : 0);
  const threads = threadsFor(jobs.map(weightOf), maxThreads);
  let isOver = false;
  let breakdown: unknown;

  const reportExit = (worker: Worker): void => {
    // Tinypool would wait for ever on a worker that ends without an error.
    const onExit = (status: number): boolean => isOver || worker.emit('error', new Error(`exit status ${status}`));
    worker.once('exit', onExit).once('error', () => worker.off('exit', onExit));
  };
  process.on('worker', reportExit);
  const pool = new Tinypool({
    filename: new URL('worker.cjs', import.meta.url).href,
    name: 'runTasks',
    minThreads: threads,
    maxThreads: threads,
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    env: jobs[0].source.glsl.glslang === undefined ? undefined : withOwnTemporaryFolder(),
  });
  const close = (): void => {
    if (isOver) return;
    isOver = true;
    // Not waited for: a thread that is blocked in the system must not hold back the summary.
    pool.destroy().catch(describeError);
  };
  signal.addEventListener('abort', close);
  // A thread that dies with no work in hand could not start, and neither could the next.
  pool.on('error', (error) => {
    breakdown ??= error;
    close();
  });

  const run = async (parcel: readonly Task[]): Promise<unknown> => {
    let outcomes: Outcome<ResultOf<Name>>[];
    try {
      outcomes = await pool.run(parcel.map((job) => ({ task, job })) satisfies Parcel);
    } catch (error) {
      if (signal.aborted) return;
      if (parcel.length > 1 && !isOver) return Promise.all(parcel.map((job) => run([job])));
      outcomes = parcel.map(({ source }) => ({ messages: [`${source.name}: ${describeDeath(breakdown ?? error)}`] }));
    }
    for (const [index, job] of parcel.entries()) settle(job, outcomes[index]);
  };
  // The largest go first, so that no thread is left alone with one at the end.
  const queue = threads > 1 ? jobs.toSorted((a, b) => weightOf(b) - weightOf(a)) : jobs;
  await Promise.all(parcelsOf(queue, weightOf).map(run));
  close();
  process.off('worker', reportExit);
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
