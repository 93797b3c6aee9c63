/** A worker that takes one task at a time, and is replaced if it will not finish one that nobody wants any more. */
import { type Remote, wrap } from 'comlink';
import { NotLoaded } from '../../src/ir/error.ts';
import type { Outcome } from './outcome.ts';

/** A new worker starts cold, so a task that was given up has this long to end by itself. */
const GRACE_MS = 1000;

export type Task<Api, T> = (api: Remote<Api>) => Promise<Outcome<T>>;

export class Background<Api> {
  private readonly spawn: () => Worker;
  private thread: { readonly worker: Worker; readonly api: Remote<Api> } | undefined;
  /** A browser remembers an import that failed for as long as its worker lives. */
  private hasFailedImport = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(spawn: () => Worker) {
    this.spawn = spawn;
  }

  run<T>(task: Task<Api, T>, signal: AbortSignal): Promise<Outcome<T>> {
    const turn = this.queue.then(() => this.attend(task, signal));
    // Its caller hears of a failure; the next task only waits for the end.
    this.queue = Promise.allSettled([turn]);
    return turn;
  }

  private async attend<T>(task: Task<Api, T>, signal: AbortSignal): Promise<Outcome<T>> {
    signal.throwIfAborted();
    // Offline, it is still good for all else, and no other could start.
    if (this.hasFailedImport && navigator.onLine) this.stop();
    this.thread ??= this.start();
    const { worker, api } = this.thread;
    const finished = new AbortController();
    try {
      const outcome = await new Promise<Outcome<T>>((resolve, reject) => {
        const end = (reason: unknown): void => {
          if (finished.signal.aborted) return;
          this.stop();
          reject(reason);
        };
        const untilFinished = { signal: finished.signal };
        worker.addEventListener(
          'error',
          () => end(new NotLoaded('a part of the playground could not be loaded')),
          untilFinished,
        );
        signal.addEventListener('abort', () => setTimeout(end, GRACE_MS, signal.reason), untilFinished);
        task(api).then(resolve, reject);
      });
      this.hasFailedImport ||= outcome.problem?.isNotLoaded === true;
      return outcome;
    } finally {
      finished.abort();
    }
  }

  private stop(): void {
    this.thread?.worker.terminate();
    this.thread = undefined;
    this.hasFailedImport = false;
  }

  private start(): { worker: Worker; api: Remote<Api> } {
    const worker = this.spawn();
    return { worker, api: wrap<Api>(worker) };
  }
}
