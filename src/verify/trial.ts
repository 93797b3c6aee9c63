/**
 * Compares two shaders on one input. Where their bits differ, the first is run again under
 * `Noise`, and the difference is real only if it is well beyond what that does to the output.
 */
import type { Bits } from '../ir/bits.ts';
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { Flag } from '../ir/value.ts';
import { mix } from './inputs/hash.ts';
import { type Inputs, quantityOf } from './inputs/inputs.ts';
import type { Subject } from './interpreter/launch.ts';
import { type FloatObserver, type Freedom, Noise } from './interpreter/noise.ts';
import type { Program } from './interpreter/program.ts';
import { MOVES_TOO_MUCH, Run } from './interpreter/run.ts';
import { definednessOf, findMismatches, type Mismatch, placeName, valueAt } from './mismatches.ts';
import { FloatLog, rewrittenInstructions } from './rewritten.ts';
import { type Difference, formatScalar } from './verdict.ts';

export interface Pair {
  readonly name: string;
  readonly before: Subject;
  readonly after: Subject;
}

/** The size of the noise in each noisy run. Most rounding differences are explained by the first few. */
const NOISE_ULPS = [2, 4, 8].flatMap((ulps) => new Array<number>(12).fill(ulps));
/** A few runs do not find the extremes, so an output may be this many times further off than they moved it. */
const MARGIN = 4;
/** A relative error that is worth a closer look even if noise in every instruction explains it. */
const SUSPICIOUS = 1e-3;
const EQUALITIES = [Op.FEq, Op.FNe, Op.FEqU, Op.FNeU];

type Instructions = ReadonlySet<Instruction>;

export class Trial {
  readonly before: Run;
  /** The steps of all its runs. */
  steps = 0;
  /** Why the input tells nothing, if it does not. Continues "the shader …". */
  wasted: string | undefined;
  /** The memories in which the first shader left undefined values. */
  undefinedOutputs: Iterable<string> = [];
  private readonly pair: Pair;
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
      if (!this.isRouteUnstable()) return { output: 'behaviour', before: 'is defined and ends', after: failure };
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

  /** No rewrite makes a shader as slow as the default limit, short of an endless loop. */
  private run(subject: Subject, observer?: FloatObserver, stepLimit = 50 * this.before.steps + 100_000): Run {
    const run = new Run(subject, this.inputs, stepLimit, observer);
    this.steps += run.steps + run.moved / 2;
    return run;
  }

  private *noisyRuns(subject: Subject, only?: Instructions, keepsSpecials = true): Generator<Run> {
    if (this.freedom.floatMode === 'exact' && !this.freedom.approximates) return;
    for (const [index, ulps] of NOISE_ULPS.entries()) {
      const noise = new Noise(mix(this.inputs.recipe.seed, index), ulps, this.freedom, only);
      noise.keepsSpecials = keepsSpecials;
      yield this.run(subject, noise);
      if (!noise.wasUsed) return;
    }
  }

  private isRouteUnstable(): boolean {
    const { route, mayHaveFaulted } = this.before;
    for (const noisy of this.noisyRuns(this.pair.before)) {
      if (noisy.abandoned !== undefined || noisy.route !== route || noisy.mayHaveFaulted !== mayHaveFaulted)
        return true;
    }
    return false;
  }

  private firstReal(found: readonly Mismatch[]): Mismatch | undefined {
    const mismatches = [
      ...found.filter((mismatch) => !isSignOfZero(mismatch)),
      ...this.fixedSigns(found.filter(isSignOfZero)),
    ];
    if (mismatches.length === 0) return undefined;
    const [real] = this.beyondNoise(mismatches);
    const suspicious = mismatches.filter(isSuspicious);
    if (real !== undefined || suspicious.length === 0) return real;
    const [before, after] = [this.pair.before, this.pair.after].map((subject) => {
      const log = new FloatLog();
      this.run(subject, log);
      return log;
    });
    return this.beyondNoise(suspicious, rewrittenInstructions(before, after), rewrittenInstructions(after, before))[0];
  }

  /**
   * `KeepSpecials` is there for the sake of the tests and casts that a value feeds, which are
   * compared on their own, and it is set wherever it might be needed. So it fixes no float output's sign of zero.
   */
  private fixedSigns(zeros: readonly Mismatch[]): readonly Mismatch[] {
    if (zeros.length === 0 || (this.pair.before.program.flags & Flag.KeepSpecials) === 0) return zeros;
    let open = zeros;
    for (const noisy of this.noisyRuns(this.pair.before, undefined, false)) {
      if (noisy.abandoned === undefined) open = open.filter((zero) => valueAt(noisy, zero) !== zero.after);
      if (open.length === 0) break;
    }
    return open;
  }

  /** The sets, if given, hold the only instructions of each shader that get noise. */
  private beyondNoise(mismatches: readonly Mismatch[], only?: Instructions, onlyAfter?: Instructions): Mismatch[] {
    let open = mismatches.map((mismatch) => ({ mismatch, tolerance: -1 }));
    for (const noisy of this.noisyRuns(this.pair.before, only)) {
      if (noisy.abandoned !== undefined) {
        this.wasted = `${noisy.abandoned}, if floats are rounded otherwise or are not finite`;
        return [];
      }
      open = open.filter((entry) => {
        const { before, after, type } = entry.mismatch;
        const value = valueAt(noisy, entry.mismatch);
        if (value === undefined || value === after) return false;
        if (value !== before) entry.tolerance = Math.max(entry.tolerance, MARGIN * distance(before, value, type));
        return !isWithin(entry.tolerance, before, after, type);
      });
      if (open.length === 0) return [];
    }
    // The second shader may have hit a case that noise seldom does, such as an equality. Noise leads it back out.
    if (open.some(({ mismatch }) => isSuspicious(mismatch)) && mayHitRareCase(this.pair.before.program)) {
      for (const noisy of this.noisyRuns(this.pair.after, onlyAfter)) {
        open = open.filter(({ mismatch, tolerance }) => {
          const { before, after, type } = mismatch;
          const value = noisy.abandoned === undefined ? valueAt(noisy, mismatch) : after;
          return value !== before && !isWithin(tolerance, before, value, type);
        });
        if (open.length === 0) break;
      }
    }
    return open.map(({ mismatch }) => mismatch);
  }
}

/** Exact code that has lost its flags would be led back too, so a shader with any gets this benefit only where it is likely needed. */
function mayHitRareCase({ flags, ops }: Program): boolean {
  return (flags & Flag.Exact) === 0 || EQUALITIES.some((op) => ops.has(op));
}

function isSignOfZero({ before, after, type }: Mismatch): boolean {
  return type.kind === 'float' && isWithin(0, before, after, type);
}

function isSuspicious({ before, after, type }: Mismatch): boolean {
  return !type.isScalar || !isWithin(SUSPICIOUS * Math.abs(Number(quantityOf(before, type))), before, after, type);
}

function isWithin(tolerance: number, expected: Bits, actual: Bits | undefined, type: Type): boolean {
  return actual !== undefined && distance(expected, actual, type) <= tolerance;
}

function distance(a: Bits, b: Bits, type: Type): number {
  if (!type.isScalar) return Infinity;
  const gap = Math.abs(Number(quantityOf(a, type)) - Number(quantityOf(b, type)));
  return Number.isNaN(gap) ? Infinity : gap;
}
