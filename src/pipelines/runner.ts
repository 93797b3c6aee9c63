import { protectFloats } from '../analysis/float-protection.ts';
import { now } from '../ir/changes.ts';
import { countEdit } from '../ir/value.ts';
import type { Pass, PassContext, PassOptions } from '../passes/pass.ts';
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

/** What is known of one pass, with one set of options. */
interface History {
  readonly options: PassOptions;
  /** When it last ran. */
  ranAt: number;
  /** The count of changes at which it last found nothing. While that stands, it would find nothing again. */
  idleAt: number;
}

class Runner {
  private readonly context: PassContext & { since: number };
  private readonly observer: Observer;
  private readonly histories = new Map<Pass, History[]>();
  private changes = 0;
  private isProtected = false;

  constructor(context: PassContext, observer: Observer) {
    this.context = { ...context, since: 0 };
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
    const history = this.historyOf(step);
    if (history.idleAt === this.changes) return false;
    this.context.since = history.ranAt;
    const run = (): boolean => this.runProtected(step);
    const progress = this.observer.around === undefined ? run() : this.observer.around(step, run);
    history.ranAt = now();
    if (progress) {
      this.changes++;
      countEdit();
    } else history.idleAt = this.changes;
    return progress;
  }

  /** Every pass finds the floats flagged, and what it hides of the reasons stays flagged. */
  private runProtected({ pass, options }: PassStep): boolean {
    const { module } = this.context;
    if (!this.isProtected) protectFloats(module);
    this.isProtected = true;
    const progress = pass.run(this.context, options);
    if (progress) protectFloats(module);
    return progress;
  }

  private historyOf({ pass, options }: PassStep): History {
    let histories = this.histories.get(pass);
    if (histories === undefined) {
      histories = [];
      this.histories.set(pass, histories);
    }
    for (let i = 0; i < histories.length; i++) if (areSame(histories[i].options, options)) return histories[i];
    const history = { options, ranAt: 0, idleAt: -1 };
    histories.push(history);
    return history;
  }
}

function areSame(a: PassOptions, b: PassOptions): boolean {
  if (a !== b) for (const key in a) if (a[key] !== b[key]) return false;
  return true;
}
