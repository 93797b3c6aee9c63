/** Decides when a run is given up. Most long runs are endless, so once some have ended, few get to go on much longer. */
import type { Run } from './interpreter/run.ts';

export const FEW_RUNS = 3;
/** The limit doubles between these while too few runs end. */
const FIRST_STEP_LIMIT = 100_000;
const LAST_STEP_LIMIT = 6_400_000;
const MAX_SLACK = 15_000;
const PROMISING_STEPS = 400_000;

export class Pace {
  /** How many runs were compared, and the steps of all trials. */
  compared = 0;
  spent = 0;
  private limit = FIRST_STEP_LIMIT;
  private longest = 0;
  private overruns = 0;
  private readonly slack: number;

  /** `size` is the number of the shader's instructions. */
  constructor(size: number) {
    this.slack = Math.min(2 * size + 2000, MAX_SLACK);
  }

  /** For a new input, or one that is made from a run of so many steps. */
  limitAfter(steps: number | undefined): number {
    const isPatient = this.compared < FEW_RUNS || (steps === undefined && this.overruns < FEW_RUNS);
    return isPatient ? this.limit : Math.min(this.limit, 3 * Math.min(this.longest, steps ?? Infinity) + this.slack);
  }

  expect(steps: number): void {
    if (this.compared === 0) this.limit = Math.min(Math.max(this.limit, 2 * steps), LAST_STEP_LIMIT);
  }

  noteCompared({ steps }: Run): void {
    this.compared++;
    this.longest = Math.max(this.longest, steps);
  }

  /** Where it was `promising`, the runs that are made from it may go on for longer. */
  noteWasted({ steps }: Run, promising: boolean): void {
    if (steps <= this.limit) return;
    this.overruns++;
    if (promising) this.longest = Math.max(this.longest, Math.min(steps, PROMISING_STEPS));
    const mayRise = this.compared < FEW_RUNS || (promising && this.limit < PROMISING_STEPS);
    if (mayRise) this.limit = Math.min(2 * this.limit, LAST_STEP_LIMIT);
  }
}
