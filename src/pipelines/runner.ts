import type { PassContext } from '../passes/pass.ts';
import type { PassStep, Pipeline, Step } from './pipeline.ts';

/** Passes that undo each other would loop for ever. Real shaders settle in a handful of rounds. */
export const MAX_ROUNDS = 64;

export interface Observer {
  /** Wraps each run of a pass, to time, print, validate or verify it. Calls `run` once and returns its result. */
  around?(step: PassStep, run: () => boolean): boolean;
  /** A loop was cut off at `MAX_ROUNDS`. The module is valid, but a pass has a bug. */
  unsettled?(): void;
}

/** Says whether any pass made progress. */
export function runPipeline(pipeline: Pipeline, context: PassContext, observer: Observer = {}): boolean {
  return new Runner(context, observer).sequence(pipeline, 0);
}

class Runner {
  private readonly context: PassContext;
  private readonly observer: Observer;
  /** The steps that have found nothing since the module last changed, and so would find nothing again. */
  private idle: PassStep[] = [];

  constructor(context: PassContext, observer: Observer) {
    this.context = context;
    this.observer = observer;
  }

  sequence(pipeline: Pipeline, round: number): boolean {
    let progress = false;
    for (const step of pipeline) if (this.step(step, round)) progress = true;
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
    if (this.idle.some((other) => isSameRun(step, other))) return false;
    const run = (): boolean => step.pass.run(this.context, step.options);
    const progress = this.observer.around === undefined ? run() : this.observer.around(step, run);
    if (progress) this.idle = [];
    else this.idle.push(step);
    return progress;
  }
}

function isSameRun(a: PassStep, b: PassStep): boolean {
  return a.pass === b.pass && Object.keys(a.options).every((key) => a.options[key] === b.options[key]);
}
