import { FloatProtection } from '../analysis/float-protection.ts';
import { Wake } from '../ir/edit.ts';
import { Worklist } from '../ir/worklist.ts';
import { type Pass, type PassContext, type PassOptions, type Turn, turnOf } from '../passes/pass.ts';
import type { PassStep, Pipeline, Step } from './pipeline.ts';

/** Passes that undo each other would loop for ever. Real shaders settle in a handful of rounds. */
export const MAX_ROUNDS = 64;

export interface Observer {
  /** A pass is about to run. */
  starting?(step: PassStep): void;
  /** Wraps each run of a pass, to time, print, validate or verify it. Calls `run` once and returns its result. */
  around?(step: PassStep, run: () => boolean): boolean;
  /** A loop was cut off at `MAX_ROUNDS`. The module is valid, but a pass has a bug. */
  unsettled?(): void;
}

/** Says whether any pass made progress. */
export function runPipeline(pipeline: Pipeline, context: PassContext, observer: Observer = {}): boolean {
  return new Runner(context, observer).sequence(pipeline, 0);
}

/** One pass with one set of options, wherever it stands in the pipeline. */
interface Worker {
  readonly pass: Pass;
  readonly options: PassOptions;
  readonly turn: Turn;
  /** The `Wake` bits of the changes since its last turn. */
  woken: number;
}

class Runner {
  private readonly context: PassContext;
  private readonly observer: Observer;
  private readonly workers: Worker[] = [];
  private protection: FloatProtection | undefined = undefined;

  constructor(context: PassContext, observer: Observer) {
    this.context = context;
    this.observer = observer;
  }

  sequence(pipeline: Pipeline, round: number): boolean {
    let progress = false;
    for (let i = 0; i < pipeline.length; i++) if (this.step(pipeline[i], round)) progress = true;
    return progress;
  }

  private step(step: Step, round: number): boolean {
    switch (step.kind) {
      case 'pass':
        return this.pass(step);
      case 'loop':
        return this.loop(step.body);
      case 'quiet':
        this.sequence(step.body, round);
        return false;
      case 'ifProgress':
        if (!this.step(step.step, round)) return false;
        this.sequence(step.body, round);
        return true;
      case 'when':
        return step.condition.holds(this.context, round) && this.sequence(step.body, round);
    }
  }

  private loop(body: Pipeline): boolean {
    for (let round = 0; round < MAX_ROUNDS; round++) if (!this.sequence(body, round)) return round > 0;
    this.observer.unsettled?.();
    return true;
  }

  private pass(step: PassStep): boolean {
    if (this.protection === undefined) this.settle();
    const worker = this.workerFor(step);
    if ((worker.woken & (step.pass.wakesOn ?? Wake.Anything)) === 0) return false;
    this.observer.starting?.(step);
    return this.observer.around === undefined ? this.run(step, worker) : this.runObserved(step, worker);
  }

  private runObserved(step: PassStep, worker: Worker): boolean {
    return this.observer.around?.(step, () => this.run(step, worker)) === true;
  }

  private run({ pass, options }: PassStep, worker: Worker): boolean {
    worker.woken = 0;
    worker.turn.worklist.advance();
    const progress = pass.run(worker.turn, options);
    if (progress) this.settle();
    return progress;
  }

  /** Restores what every pass relies on, and wakes those that the changes concern. */
  private settle(): void {
    const { module } = this.context;
    module.editor.attach();
    this.protection ??= new FloatProtection(module);
    this.protection.update();
    const wakes = module.editor.takeWakes() | Wake.Anything;
    for (let i = 0; i < this.workers.length; i++) this.workers[i].woken |= wakes;
  }

  private workerFor({ pass, options }: PassStep): Worker {
    const { workers } = this;
    for (let i = 0; i < workers.length; i++)
      if (workers[i].pass === pass && areSame(workers[i].options, options)) return workers[i];
    const { module } = this.context;
    const turn = turnOf(this.context, new Worklist(module));
    const worker = { pass, options, turn, woken: module.editor.wakesEver | Wake.Anything };
    workers.push(worker);
    return worker;
  }
}

function areSame(a: PassOptions, b: PassOptions): boolean {
  if (a !== b) for (const key in a) if (a[key] !== b[key]) return false;
  return true;
}
