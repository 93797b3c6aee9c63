import type { Tinypool } from 'tinypool';
import type { Outcome, Request, ResultOf, TaskName } from './tasks/index.ts';

/** Each thread has to compile and warm up the optimizer anew, so it needs a fair share of work. */
const BYTES_PER_THREAD = 1_000_000;

/** How many times as long as optimizing it takes to verify a shader, roughly. */
export const VERIFY_EFFORT = 20;

/** Passes recurse over nested regions. A thread's stack can be sized, while the main thread's is about 1 MB. */
const STACK_MEGABYTES = 256;

/** How many threads pay for files of these sizes. */
export async function threadsFor(sizes: readonly number[], limit?: number): Promise<number> {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const useful = Math.min(sizes.length, Math.floor(total / BYTES_PER_THREAD));
  return useful < 2 ? 1 : Math.min(useful, limit ?? (await import('node:os')).availableParallelism());
}

/** Worker threads that start with the first request. One that dies fails its request and is replaced. */
export class Pool {
  private readonly threads: number;
  private workers: Promise<Tinypool> | undefined = undefined;
  private closed: Promise<void> | undefined = undefined;

  constructor(threads: number) {
    this.threads = threads;
  }

  async run<Name extends TaskName>(request: Request<Name>): Promise<Outcome<ResultOf<Name>>> {
    this.workers ??= this.start();
    return (await this.workers).run(request, { name: 'runTask' });
  }

  /** Fails the requests that have not been answered. */
  async close(): Promise<void> {
    this.closed ??= this.workers?.then((workers) => workers.destroy());
    await this.closed;
  }

  private async start(): Promise<Tinypool> {
    const { Tinypool } = await import('tinypool');
    return new Tinypool({
      filename: new URL('worker.cjs', import.meta.url).href,
      minThreads: this.threads,
      maxThreads: this.threads,
      resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    });
  }
}
