/** Runs jobs on worker threads. One that dies is replaced, and costs only the file that it died of. */

import { rmSync } from 'node:fs';
import { availableParallelism, hostname, tmpdir } from 'node:os';
import type { Worker } from 'node:worker_threads';
import { isGlslName } from '../formats/glsl/stages.ts';
import { describeError } from '../node/errors.ts';
import { makeTemporaryFolder } from '../node/temporary.ts';
import { workerUrl } from './parts.ts';
import type { JobOf, Outcome, Parcel, ResultOf, TaskName } from './tasks/index.ts';
import type { Job } from './tasks/job.ts';

/** Work is weighed in bytes of SPIR-V to optimize. Each thread has to warm up the optimizer anew, so it needs a fair share. */
const WEIGHT_PER_THREAD = 1_000_000;
/** Small files travel together, so that a thread seldom waits for its next message. */
const WEIGHT_PER_PARCEL = 50_000;
/** What it takes to compile a GLSL shader, roughly, even a short one. */
const GLSL_WEIGHT = 20_000;
/** With a native glslang, most of which is its start. */
const NATIVE_GLSL_WEIGHT = 200_000;
/** glslc starts once for a parcel, so that holds many shaders, if each thread still gets two. */
const NATIVE_WEIGHT_PER_PARCEL = 32 * NATIVE_GLSL_WEIGHT;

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
  const weightOf = (job: Job): number => effort * job.source.size + compilingWeightOf(job);
  const weights = jobs.map(weightOf);
  const threads = threadsFor(weights, maxThreads);
  const isNative = jobs.some((job) => compilingWeightOf(job) === NATIVE_GLSL_WEIGHT);
  const room = isNative ? Math.min(NATIVE_WEIGHT_PER_PARCEL, sumOf(weights) / (2 * threads)) : WEIGHT_PER_PARCEL;
  let isOver = false;
  let breakdown: unknown;

  const reportExit = (worker: Worker): void => {
    // Tinypool would wait for ever on a worker that ends without an error.
    const onExit = (status: number): boolean => isOver || worker.emit('error', new Error(`exit status ${status}`));
    worker.once('exit', onExit).once('error', () => worker.off('exit', onExit));
  };
  process.on('worker', reportExit);
  const pool = new Tinypool({
    filename: workerUrl(),
    name: 'runTasks',
    minThreads: threads,
    maxThreads: threads,
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    env: jobs.some(({ source }) => source.glsl.glslang) ? withOwnTemporaryFolder() : undefined,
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
  await Promise.all(parcelsOf(queue, weightOf, room).map(run));
  close();
  process.off('worker', reportExit);
}

/** How many threads pay for jobs of these weights. */
export function threadsFor(weights: readonly number[], limit = availableParallelism()): number {
  return Math.max(Math.min(weights.length, Math.floor(sumOf(weights) / WEIGHT_PER_THREAD), limit), 1);
}

function sumOf(weights: readonly number[]): number {
  return weights.reduce((sum, weight) => sum + weight, 0);
}

function compilingWeightOf({ source }: Job): number {
  if (source.bytes !== undefined || !isGlslName(source.name)) return 0;
  return source.glsl.glslang ? NATIVE_GLSL_WEIGHT : GLSL_WEIGHT;
}

function parcelsOf<Task>(jobs: readonly Task[], weightOf: (job: Task) => number, capacity: number): Task[][] {
  const parcels: Task[][] = [];
  let room = -1;
  for (const job of jobs) {
    if (weightOf(job) > room) {
      parcels.push([]);
      room = capacity;
    }
    parcels[parcels.length - 1].push(job);
    room -= weightOf(job);
  }
  return parcels;
}

/** A worker that is stopped cannot remove the files that it made for a native glslang. */
function withOwnTemporaryFolder(): Record<string, string> {
  const folder = makeTemporaryFolder(tmpdir(), hostname());
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return { ...process.env, TMPDIR: folder, TEMP: folder };
}

function describeDeath(error: unknown): string {
  if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY')
    return `its worker died: ${describeError(error)}`;
  return 'out of memory (NODE_OPTIONS=--max-old-space-size=MEGABYTES sets how much a thread may take)';
}
