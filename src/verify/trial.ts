/** Compares two shaders on one input. Where their bits differ, `Tolerance` says whether the float mode allows that. */
import type { Inputs } from './inputs/inputs.ts';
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
}

export class Trial implements Reruns {
  readonly pair: Pair;
  readonly before: Run;
  /** The steps of all its runs. */
  steps = 0;
  /** Why the input tells nothing, if it does not. Continues "the shader …". */
  wasted: string | undefined;
  /** The memories in which the first shader left undefined values. */
  undefinedOutputs: Iterable<string> = [];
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
  findDifference(): Difference | undefined {
    const { before } = this;
    const after = this.run(this.pair.after);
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
      const { partlyUndefined, hasDefined } = definednessOf(before);
      const isVacuous = partlyUndefined.size > 0 && !hasDefined && this.pair.before.entry !== undefined;
      if (isVacuous) this.wasted = 'writes only undefined values';
      this.undefinedOutputs = partlyUndefined;
      return undefined;
    }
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
