/** Compares two shaders on one input. Where their bits differ, `Tolerance` says whether the float mode allows that. */
import type { Data } from '../ir/bits.ts';
import { Inputs } from './inputs/inputs.ts';
import type { Stepper } from './interpreter/invocation.ts';
import type { Probes, Subject } from './interpreter/run.ts';
import { Run } from './interpreter/run.ts';
import { MOVES_TOO_MUCH } from './interpreter/run-state.ts';
import { VERTEX_STRIDE } from './interpreter/slots.ts';
import { definednessOf, findMismatches, type Mismatch, placeName } from './mismatches.ts';
import type { Freedom } from './tolerance/noise.ts';
import { type Reruns, Tolerance } from './tolerance/tolerance.ts';
import { type Difference, formatScalar } from './verdict.ts';

export interface Pair {
  readonly name: string;
  readonly before: Subject;
  readonly after: Subject;
  /** Both came in SPIR-V's own terms, and neither is linked to other stages. */
  readonly isPlain?: boolean;
}

/** What starting and judging a trial costs, in steps. */
export const TRIAL_STEPS = 300;

export class Trial implements Reruns {
  readonly pair: Pair;
  readonly before: Run;
  after: Run | undefined = undefined;
  /** Where the outcomes differ, once that is found. */
  mismatch: Mismatch | undefined = undefined;
  /** The steps of all its runs. */
  steps = 0;
  /** Why the input tells nothing, if it does not. Continues "the shader …". */
  wasted: string | undefined;
  /** The memories in which the first shader left undefined values. */
  undefinedOutputs: Iterable<string> = [];
  /** Whether all that the first shader wrote is NaN or undefined, which would hide most faults. */
  isBlank = false;
  private readonly inputs: Inputs;
  private readonly freedom: Freedom;

  constructor(pair: Pair, inputs: Inputs, freedom: Freedom, stepLimit: number) {
    this.pair = pair;
    this.inputs = inputs;
    this.freedom = freedom;
    this.before = this.run(pair.before, undefined, stepLimit);
    this.wasted = this.before.abandoned;
  }

  /** Runs the second shader. The input must not be wasted, though it may turn out to be. */
  findDifference(stepper?: Stepper): Difference | undefined {
    const after = this.run(this.pair.after, { stepper });
    this.after = after;
    const difference = this.differenceFrom(after);
    if (this.wasForcedAlike(after, difference !== undefined)) return difference;
    this.wasted = 'could not be forced alike';
    return undefined;
  }

  /** An optimizer may have decided the branch without the value that was forced, even if it kept that value. */
  private wasForcedAlike({ forcings, route }: Run, mustTurn: boolean): boolean {
    const { recipe } = this.inputs;
    if (recipe.forced === undefined) return true;
    const routeWithout = (value: Data): number => {
      const forced = new Map([...(recipe.forced ?? [])].filter(([other]) => other !== value));
      const run = new Run(this.pair.after, new Inputs({ ...recipe, forced }), this.patience);
      this.steps += run.steps;
      return run.route;
    };
    return [...this.before.forcings].every(
      (value) => forcings.has(value) && !(mustTurn && routeWithout(value) === route),
    );
  }

  private differenceFrom(after: Run): Difference | undefined {
    const { before } = this;
    if (after.abandoned === MOVES_TOO_MUCH) {
      this.wasted = MOVES_TOO_MUCH;
      return undefined;
    }
    const failure = after.abandoned ?? (before.mayHaveFaulted ? undefined : after.fault);
    if (failure !== undefined) {
      if (!new Tolerance(this, this.freedom).isRouteUnstable())
        return { output: 'behaviour', before: 'is defined and ends', after: failure };
      this.wasted = 'takes branches that depend on rounding';
      return undefined;
    }
    const [size, newSize] = [before, after].map(({ launch }) => launch.size.join(' × '));
    if (size !== newSize) return { output: 'workgroup size', before: size, after: newSize };
    const mismatch = this.firstReal(findMismatches(before, after));
    if (mismatch === undefined) {
      const { partlyUndefined, hasDefined, isBlank } = definednessOf(before);
      const isVacuous = partlyUndefined.size > 0 && !hasDefined && this.pair.before.entry !== undefined;
      if (isVacuous) this.wasted = 'writes only undefined values';
      this.isBlank = isBlank && this.pair.before.entry !== undefined;
      this.undefinedOutputs = partlyUndefined;
      return undefined;
    }
    this.mismatch = mismatch;
    const [was, is] = [mismatch.before, mismatch.after].map((bits) => formatScalar(bits, mismatch.type));
    return { output: placeName(mismatch), before: was, after: is };
  }

  /** Compares other subjects on the same input. */
  compare(pair: Pair): Difference | undefined {
    const trial = new Trial(pair, this.inputs, this.freedom, this.patience);
    const difference = trial.wasted === undefined ? trial.findDifference() : undefined;
    this.steps += trial.steps;
    return difference;
  }

  run(subject: Subject, probes?: Probes, stepLimit = this.patience): Run {
    const run = new Run(subject, this.inputs, stepLimit, probes);
    this.steps += run.steps + run.moved / 2;
    return run;
  }

  /** No rewrite makes a shader this slow, short of an endless loop. */
  private get patience(): number {
    return 50 * this.before.steps + 100_000;
  }

  private firstReal(mismatches: readonly Mismatch[]): Mismatch | undefined {
    const invariant = mismatches.filter((mismatch) => this.isInvariant(mismatch));
    const others = mismatches.filter((mismatch) => !this.isInvariant(mismatch));
    return (
      new Tolerance(this, { ...this.freedom, floatMode: 'exact' }).firstBeyond(invariant) ??
      new Tolerance(this, this.freedom).firstBeyond(others)
    );
  }

  /** An output is no more invariant than the stages that feed it. */
  private isInvariant({ memory, address }: Mismatch): boolean {
    const { program, storage, feed } = this.before;
    return (
      memory.describe === program.stageSlots.describe &&
      feed === undefined &&
      storage.invariantOutputs.has(address % VERTEX_STRIDE)
    );
  }
}
