/**
 * Worker threads that take parcels in turn. Not a pool from npm: those are ES modules, and Node's loader of them
 * takes longer to start in each thread than a hundred small shaders take to optimize.
 */
import { Worker, type WorkerOptions } from 'node:worker_threads';
import type { Outcome, Parcel } from './tasks/index.ts';

interface Order {
  readonly parcel: Parcel;
  resolve(outcomes: Outcome<unknown>[]): void;
  reject(cause: unknown): void;
}

export class Threads {
  /** Why no parcel is taken any more. */
  private closedBy: unknown;
  private readonly options: WorkerOptions;
  private readonly waiting: Order[] = [];
  private readonly inHand = new Map<Worker, Order | undefined>();
  private readonly idle: Worker[] = [];

  constructor(count: number, options: WorkerOptions) {
    this.options = options;
    for (let i = 0; i < count; i++) this.start();
  }

  /** Rejects if the thread dies of it. */
  run(parcel: Parcel): Promise<Outcome<unknown>[]> {
    return new Promise((resolve, reject) => {
      if (this.closedBy !== undefined) return reject(this.closedBy);
      this.waiting.push({ parcel, resolve, reject });
      const worker = this.idle.pop();
      if (worker !== undefined) this.employ(worker);
    });
  }

  /** The threads are not waited for: one that is blocked in the system must not hold back the summary. */
  close(cause: unknown): void {
    this.closedBy ??= cause;
    for (const order of [...this.inHand.values(), ...this.waiting.splice(0)]) order?.reject(cause);
    for (const worker of this.inHand.keys()) void worker.terminate();
    this.inHand.clear();
  }

  private start(): void {
    const worker = new Worker(new URL('worker.cjs', import.meta.url), this.options);
    this.inHand.set(worker, undefined);
    // Its first message says only that it is ready.
    worker.on('message', (outcomes: Outcome<unknown>[]) => {
      if (!this.inHand.has(worker)) return;
      this.inHand.get(worker)?.resolve(outcomes);
      this.employ(worker);
    });
    worker.on('error', (error) => this.replace(worker, error));
    worker.on('exit', (status) => this.replace(worker, new Error(`exit status ${status}`)));
  }

  private employ(worker: Worker): void {
    const order = this.waiting.shift();
    this.inHand.set(worker, order);
    if (order === undefined) this.idle.push(worker);
    else worker.postMessage(order.parcel);
  }

  private replace(worker: Worker, cause: unknown): void {
    const order = this.inHand.get(worker);
    if (!this.inHand.delete(worker)) return;
    order?.reject(cause);
    // A thread that dies with no work in hand could not start, and neither could the next.
    if (order === undefined) this.close(cause);
    else this.start();
  }
}
