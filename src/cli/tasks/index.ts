/** The work on one file. Jobs and results are plain data, so it runs on any thread; each task loads when first needed. */

import { isStackOverflow } from '../../compile/faults.ts';
import type { Glslang } from '../../formats/glsl/glslang.ts';
import { describeError } from '../../node/errors.ts';
import type { Job } from './job.ts';

const TASKS = {
  compile: async () => (await import('./compile.ts')).compileSource,
  optimize: async () => (await import('./optimize.ts')).optimizeFile,
  statistics: async () => (await import('./statistics.ts')).measureFile,
  driverInput: async () => (await import('./driver-input.ts')).prepareForDriver,
  candidates: async () => (await import('./candidates.ts')).makeCandidates,
  verify: async () => (await import('./verify.ts')).verifyFiles,
};

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type JobOf<Name extends TaskName> = Parameters<Task<Name>>[0];
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

export interface Request<Name extends TaskName> {
  readonly task: Name;
  readonly job: JobOf<Name>;
}

export interface Outcome<Result> {
  /** Undefined if the job failed. The last message says why. */
  readonly result?: Result;
  readonly messages: string[];
  readonly needsMoreStack?: boolean;
}

export async function runTask<Name extends TaskName>(
  { task, job }: Request<Name>,
  glslang?: Glslang,
): Promise<Outcome<ResultOf<Name>>> {
  const run = (await TASKS[task]()) as (job: Job, log: (message: string) => void, glslang?: Glslang) => unknown;
  const messages: string[] = [];
  try {
    return { result: (await run(job, (message) => messages.push(message), glslang)) as ResultOf<Name>, messages };
  } catch (error) {
    messages.push(describeError(error, job.source.name));
    return { messages, needsMoreStack: isStackOverflow(error) };
  }
}

/** What a thread is sent at once. */
export type Parcel = readonly Request<TaskName>[];

export async function runTasks(requests: Parcel): Promise<Outcome<unknown>[]> {
  const { glsl } = requests[0].job.source;
  if (glsl.glslang) {
    // Shaders that wait for it together can share a process.
    const glslang = await (await import('../../node/glsl.ts')).glslangFor(glsl);
    return Promise.all(requests.map((request) => runTask(request, glslang)));
  }
  const outcomes: Outcome<unknown>[] = [];
  for (const request of requests) outcomes.push(await runTask(request));
  return outcomes;
}
