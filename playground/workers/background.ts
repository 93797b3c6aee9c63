/** A worker that takes one task at a time, and is replaced if it will not finish one that nobody wants any more. */
import { type Remote, wrap } from 'comlink';

/** A new worker starts cold, so a task that was given up has this long to end by itself. */
const GRACE_MS = 1000;

export type Task<Api, T> = (api: Remote<Api>) => Promise<T>;

export class Background<Api> {
  private readonly spawn: () => Worker;
  private thread: { readonly worker: Worker; readonly api: Remote<Api> } | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(spawn: () => Worker) {
    this.spawn = spawn;
  }

  run<T>(task: Task<Api, T>, signal: AbortSignal): Promise<T> {
    const turn = this.queue.then(() => this.attend(task, signal));
    // Its caller hears of a failure; the next task only waits for the end.
    this.queue = Promise.allSettled([turn]);
    return turn;
  }

  private async attend<T>(task: Task<Api, T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    this.thread ??= this.start();
    const { worker, api } = this.thread;
    const finished = new AbortController();
    try {
      return await new Promise<T>((resolve, reject) => {
        const end = (reason: unknown): void => {
          if (finished.signal.aborted) return;
          worker.terminate();
          this.thread = undefined;
          reject(reason);
        };
        const untilFinished = { signal: finished.signal };
        worker.addEventListener(
          'error',
          () => end(new Error('the optimizer failed to load: check the connection')),
          untilFinished,
        );
        signal.addEventListener('abort', () => setTimeout(end, GRACE_MS, signal.reason), untilFinished);
        task(api).then(resolve, reject);
      });
    } finally {
      finished.abort();
    }
  }

  private start(): { worker: Worker; api: Remote<Api> } {
    const worker = this.spawn();
    return { worker, api: wrap<Api>(worker) };
  }
}
