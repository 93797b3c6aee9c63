/** Runs a task on many files. One that fails does not stop the rest, and messages come in the files' order. */
import { setImmediate } from 'node:timers/promises';
import { tuneEngine } from './engine.ts';
import { describeError, Exit } from './errors.ts';
import { Pool, threadsFor } from './pool.ts';
import { type JobOf, type Outcome, type ResultOf, runTask, type TaskName } from './tasks/index.ts';
import { log, printLine, startProgress } from './terminal.ts';

export interface Batch<Name extends TaskName, Job extends JobOf<Name>> {
  readonly task: Name;
  readonly jobs: readonly Job[];
  readonly maxThreads?: number;
  /** How many times slower than plain optimizing the task is, roughly. */
  readonly effort?: number;
  /** Runs on the main thread, without a pause, so a dying worker or Ctrl-C never cuts a write short. */
  finish(job: Job, result: ResultOf<Name>): void;
  /** What to print of a result, in the files' order. */
  report?(job: Job, result: ResultOf<Name>): string | undefined;
}

/** Returns how many jobs were not done, each of which has been named, and sets the exit status if any. */
export async function runBatch<Name extends TaskName, Job extends JobOf<Name>>(
  batch: Batch<Name, Job>,
): Promise<number> {
  const { task, jobs } = batch;
  if (jobs.length > 1) await tuneEngine();
  const threads = await threadsFor(
    jobs.map(({ source }) => source.size * (batch.effort ?? 1)),
    batch.maxThreads,
  );
  const pool = new Pool(threads);
  const progress = await startProgress(jobs.length);
  let isInterrupted = false;
  let undone = 0;

  const interrupt = (): void => {
    isInterrupted = true;
    void pool.close();
  };

  const compute = async (job: Job): Promise<Outcome<ResultOf<Name>>> => {
    if (threads > 1) return pool.run({ task, job });
    const outcome = await runTask({ task, job });
    return outcome.needsMoreStack ? pool.run({ task, job }) : outcome;
  };

  const settle = async (job: Job): Promise<{ messages: string[]; report?: string }> => {
    let messages: string[] = [];
    let report: string | undefined;
    try {
      // Signals and the progress bar get their turn between files.
      if (jobs.length > 1) await setImmediate();
      if (isInterrupted) throw new Error('interrupted');
      const outcome = await compute(job);
      messages = outcome.messages;
      if (outcome.result === undefined) undone++;
      else {
        batch.finish(job, outcome.result);
        report = batch.report?.(job, outcome.result);
      }
    } catch (error) {
      messages.push(describeError(isInterrupted ? 'not done: interrupted' : error, job.source.name));
      undone++;
    }
    progress?.increment();
    return { messages, report };
  };

  if (jobs.length > 1) process.once('SIGINT', interrupt);
  // The largest go first, so that no thread is left alone with one at the end.
  const queued = threads > 1 ? jobs.toSorted((a, b) => b.source.size - a.source.size) : [];
  const started = new Map(queued.map((job) => [job, settle(job)]));
  for (const job of jobs) {
    const { messages, report } = await (started.get(job) ?? settle(job));
    for (const message of messages) log(message);
    if (report !== undefined) printLine(report);
  }
  process.off('SIGINT', interrupt);
  progress?.stop();
  await pool.close();
  if (undone > 0) process.exitCode = isInterrupted ? Exit.Interrupted : Exit.Failed;
  return undone;
}
