/**
 * Runs a task on many files. One that fails does not stop the rest, and messages come in the files' order.
 *
 * Workers compute, even with one job, and the main thread writes. So it outlives a shader that
 * exhausts a heap, answers a signal at once, and is never stopped in the middle of a file.
 */

import { setImmediate } from 'node:timers/promises';
import { describeError } from '../node/errors.ts';
import { onStopSignal } from '../node/signals.ts';
import { Exit } from './errors.ts';
import type { Workload } from './pool.ts';
import { type JobOf, type Outcome, type ResultOf, runTask, type TaskName } from './tasks/index.ts';
import { grouped, log, type Progress, printLine, startProgress } from './terminal.ts';

/** How many times as long as optimizing it takes to verify a shader, roughly. */
export const VERIFY_EFFORT = 20;

/** A larger shader may exhaust the heap, which only a worker can do and be told of it. */
const MAIN_THREAD_BYTES = 4_000_000;

export interface Batch<Name extends TaskName, Job extends JobOf<Name>> extends Workload<Name, Job> {
  readonly memory?: Memory<Job, ResultOf<Name>>;
  /** What the progress bar counts. The default is files. */
  readonly unit?: string;
  /** Takes the place of logging each of a job's messages. */
  say?(job: Job, message: string): void;
  /** Runs on the main thread. If it throws, the job is not done. */
  finish(job: Job, result: ResultOf<Name>): void;
  /** What to print of a result, in the files' order. */
  report?(job: Job, result: ResultOf<Name>): string | undefined;
}

/** What earlier runs made of jobs. */
export interface Memory<Job, Result> {
  recall(job: Job): Outcome<Result> | undefined;
  /** Comes before `finish`, which may replace the job's input. */
  keep(job: Job, result: Result, messages: readonly string[]): void;
}

export interface Ending {
  /** The names of the files that failed or were not reached. If there are any, the exit status has been set. */
  readonly undone: readonly string[];
  readonly isInterrupted: boolean;
}

export async function runBatch<Name extends TaskName, Job extends JobOf<Name>>(
  batch: Batch<Name, Job>,
): Promise<Ending> {
  const progress = await startProgress(batch.jobs.length, batch.unit);
  const ledger = new Ledger(batch, progress);
  const stoppedWith = batch.jobs.length === 1 ? await runOne(batch, ledger) : await runMany(batch, ledger);
  progress?.stop();
  const undone = ledger.close();
  if (undone.length > 0) process.exitCode = stoppedWith ?? Exit.Failed;
  return { undone, isInterrupted: stoppedWith !== undefined && undone.length > 0 };
}

/** A batch's last words: its totals, and the files that are not among them. */
export function summary(totals: string, { undone, isInterrupted }: Ending): string {
  if (undone.length === 0) return totals;
  const heading = `${totals}; ${isInterrupted ? 'interrupted, with ' : ''}${grouped(undone.length)} not done:`;
  return [heading, ...undone].join('\n  ');
}

/** A thread would take longer to start than most shaders take, so this needs a reason to start one. */
async function runOne<Name extends TaskName, Job extends JobOf<Name>>(
  batch: Batch<Name, Job>,
  ledger: Ledger<Name, Job>,
): Promise<number | undefined> {
  const [job] = batch.jobs;
  if (job.source.size > MAIN_THREAD_BYTES) return runMany(batch, ledger);
  const outcome = batch.memory?.recall(job) ?? (await runTask({ task: batch.task, job }));
  if (outcome.needsMoreStack) return runMany(batch, ledger);
  ledger.settle(job, outcome);
  return undefined;
}

/** Returns the exit status for the signal that stopped it, if one did. */
async function runMany<Name extends TaskName, Job extends JobOf<Name>>(
  batch: Batch<Name, Job>,
  ledger: Ledger<Name, Job>,
): Promise<number | undefined> {
  const stopper = new AbortController();
  const { signal } = stopper;
  const release = onStopSignal((_, status) => stopper.abort(status));
  try {
    const left = batch.memory === undefined ? batch.jobs : await unrecalled(batch, ledger, signal);
    if (left.length === 0) return signal.reason;
    const { runOnThreads } = await import('./pool.ts');
    await runOnThreads({ ...batch, jobs: left }, (job, outcome) => ledger.settle(job, outcome), signal);
    return signal.reason;
  } finally {
    release();
  }
}

async function unrecalled<Name extends TaskName, Job extends JobOf<Name>>(
  batch: Batch<Name, Job>,
  ledger: Ledger<Name, Job>,
  signal: AbortSignal,
): Promise<Job[]> {
  const left: Job[] = [];
  for (const job of batch.jobs) {
    // Signals and the progress bar get their turn between files.
    await setImmediate();
    if (signal.aborted) return [];
    const outcome = batch.memory?.recall(job);
    if (outcome === undefined) left.push(job);
    else ledger.settle(job, outcome);
  }
  return left;
}

/** Finishes jobs in any order, and speaks of them in theirs. */
class Ledger<Name extends TaskName, Job extends JobOf<Name>> {
  private readonly batch: Batch<Name, Job>;
  private readonly progress: Progress | undefined;
  private readonly done = new Set<Job>();
  private readonly unsaid = new Map<Job, { messages: readonly string[]; report: string | undefined }>();
  private said = 0;

  constructor(batch: Batch<Name, Job>, progress: Progress | undefined) {
    this.batch = batch;
    this.progress = progress;
  }

  settle(job: Job, { result, messages }: Outcome<ResultOf<Name>>): void {
    let report: string | undefined;
    try {
      if (result !== undefined) {
        this.batch.memory?.keep(job, result, messages);
        this.batch.finish(job, result);
        report = this.batch.report?.(job, result);
        this.done.add(job);
      }
    } catch (error) {
      messages.push(describeError(error, job.source.name));
    }
    this.unsaid.set(job, { messages, report });
    this.progress?.increment();
    while (this.unsaid.has(this.batch.jobs[this.said])) this.sayNext();
  }

  /** Returns the names of the files that were not done. */
  close(): string[] {
    while (this.said < this.batch.jobs.length) this.sayNext();
    return this.batch.jobs.filter((job) => !this.done.has(job)).map(({ source }) => source.name);
  }

  private sayNext(): void {
    const job = this.batch.jobs[this.said++];
    const { messages = [], report } = this.unsaid.get(job) ?? {};
    this.unsaid.delete(job);
    for (const message of messages) {
      if (this.batch.say === undefined) log(message);
      else this.batch.say(job, message);
    }
    if (report !== undefined) printLine(report);
  }
}
