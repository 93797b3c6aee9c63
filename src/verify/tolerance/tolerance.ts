/**
 * Decides which differences between two runs the float mode allows. It runs the first shader again
 * with the mode's liberties taken at random, and a difference is real unless that explains it.
 * It knows only what the input says of itself, and nothing of what the optimizer chose to protect.
 */
import { isRelaxed } from '../../analysis/float-freedom.ts';
import type { Bits } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { mix } from '../inputs/hash.ts';
import { quantityOf } from '../inputs/inputs.ts';
import type { Program } from '../interpreter/program.ts';
import type { Probes, Run, Subject } from '../interpreter/run.ts';
import { type Mismatch, valueAt } from '../mismatches.ts';
import { Inspections, inspects } from './inspections.ts';
import { type Freedom, Noise } from './noise.ts';
import { FloatLog, rewrittenInstructions } from './rewritten.ts';
import { isAvoidableNaN, ZeroProducts, ZeroSigns } from './zeros.ts';

/** Two shaders on one input. */
export interface Reruns {
  readonly pair: { readonly before: Subject; readonly after: Subject };
  /** The plain run of the first. */
  readonly before: Run;
  /** Set where the liberties make the first shader undefined. */
  wasted: string | undefined;
  run(subject: Subject, probes: Probes): Run;
}

/** The size of the noise in each noisy run. Most rounding differences are explained by the first few. */
const NOISE_ULPS = [2, 4, 8].flatMap((ulps) => new Array<number>(12).fill(ulps));
/** A few runs do not find the extremes, so an output may be this many times further off than they moved it. */
const MARGIN = 4;
/** A relative error that is worth a closer look even if noise in every instruction explains it. */
const SUSPICIOUS = 1e-3;
/** Each run gives a zero the other sign half the time, or less where exact code combines several. */
const SIGN_RUNS = 36;
const EQUALITIES = [Op.FEq, Op.FNe, Op.FEqU, Op.FNeU];

type Instructions = ReadonlySet<Instruction>;

export class Tolerance {
  private readonly reruns: Reruns;
  private readonly freedom: Freedom;
  private readonly level: 'exact' | 'default' | 'relaxed';

  constructor(reruns: Reruns, freedom: Freedom) {
    const { floatMode = 'default', approximates } = freedom;
    this.reruns = reruns;
    this.freedom = freedom;
    this.level = approximates || isRelaxed(floatMode) ? 'relaxed' : floatMode === 'exact' ? 'exact' : 'default';
  }

  firstBeyond(mismatches: readonly Mismatch[]): Mismatch | undefined {
    if (mismatches.length === 0 || this.level === 'exact') return mismatches[0];
    const open = this.freedom.floatMode === 'exact' ? mismatches : this.beyondZeroSigns(mismatches);
    if (this.level === 'relaxed') return this.firstBeyondRounding(open);
    return this.beyondNoise(this.beyondZeroProducts(open), this.roundable)[0];
  }

  /** Whether the liberties can lead the first shader another way. */
  isRouteUnstable(): boolean {
    const { pair, before } = this.reruns;
    if (this.level === 'exact') return false;
    for (const { abandoned, route, mayHaveFaulted } of this.noisyRuns(pair.before, this.roundable)) {
      if (abandoned !== undefined || route !== before.route || mayHaveFaulted !== before.mayHaveFaulted) return true;
    }
    return false;
  }

  /** The instructions that may round otherwise, if not all. By default, they are those that a compiler can fold. */
  private get roundable(): Instructions | undefined {
    return this.level === 'default' ? approximateConstants(this.reruns.before.program) : undefined;
  }

  private seedOf(index: number): number {
    return mix(this.reruns.before.inputs.recipe.seed, index);
  }

  /** The sign of an output's zero counts only if exact code has the last word on it. */
  private beyondZeroSigns(mismatches: readonly Mismatch[]): readonly Mismatch[] {
    const zeros = (this.reruns.before.program.flags & Flag.Exact) === 0 ? [] : mismatches.filter(isSignOfZero);
    const untouched = this.unflipped(zeros, true);
    const fixed = this.unflipped(
      zeros.filter((zero) => !untouched.includes(zero)),
      false,
    );
    return [...mismatches.filter((mismatch) => !isSignOfZero(mismatch)), ...fixed];
  }

  private unflipped(zeros: readonly Mismatch[], byExact: boolean): readonly Mismatch[] {
    let open = zeros;
    for (let index = 0; index < SIGN_RUNS && open.length > 0; index++) {
      const run = this.reruns.run(this.reruns.pair.before, { floats: new ZeroSigns(this.seedOf(index), byExact) });
      if (run.abandoned === undefined) open = open.filter((zero) => valueAt(run, zero) !== zero.after);
    }
    return open;
  }

  private beyondZeroProducts(mismatches: readonly Mismatch[]): readonly Mismatch[] {
    if (!mismatches.some(wasNaN)) return mismatches;
    const run = this.reruns.run(this.reruns.pair.before, { floats: new ZeroProducts() });
    if (run.abandoned !== undefined) return mismatches;
    return mismatches.filter(
      (mismatch) => !wasNaN(mismatch) || !isAvoidableNaN(valueAt(run, mismatch), mismatch.type.width),
    );
  }

  private firstBeyondRounding(mismatches: readonly Mismatch[]): Mismatch | undefined {
    const [real] = this.beyondNoise(mismatches);
    const suspicious = mismatches.filter(isSuspicious);
    if (real !== undefined || suspicious.length === 0) return real;
    const [before, after] = [this.reruns.pair.before, this.reruns.pair.after].map((subject) => {
      const log = new FloatLog();
      this.reruns.run(subject, { floats: log });
      return log;
    });
    return this.beyondNoise(suspicious, rewrittenInstructions(before, after), rewrittenInstructions(after, before))[0];
  }

  /** The sets, if given, hold the only instructions of each shader that get noise. */
  private beyondNoise(mismatches: readonly Mismatch[], only?: Instructions, onlyAfter?: Instructions): Mismatch[] {
    if (mismatches.length === 0) return [];
    const { pair } = this.reruns;
    let open = mismatches.map((mismatch) => ({ mismatch, tolerance: -1 }));
    for (const noisy of this.noisyRuns(pair.before, only)) {
      if (noisy.abandoned !== undefined) {
        this.reruns.wasted = `${noisy.abandoned}, if floats are rounded otherwise or are not finite`;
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
    const mayLeadBack = this.level === 'relaxed' && mayHitRareCase(pair.before.program);
    if (mayLeadBack && open.some(({ mismatch }) => isSuspicious(mismatch))) {
      for (const noisy of this.noisyRuns(pair.after, onlyAfter)) {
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

  private *noisyRuns(subject: Subject, only?: Instructions): Generator<Run> {
    if (only?.size === 0 && this.level === 'default') return;
    const { instructions, flags } = subject.program;
    const inspectors = instructions.filter((inst) => inspects(inst, (flags & Flag.NoContraction) !== 0));
    for (const [index, ulps] of NOISE_ULPS.entries()) {
      const [careful, careless] = [0, 1].map(() => new Noise(this.seedOf(index), ulps, this.freedom, only));
      careful.keepsSpecials = true;
      const inspections = new Inspections(inspectors);
      if (inspectors.length > 0) this.reruns.run(subject, { floats: inspections.noting(careful) });
      yield this.reruns.run(subject, { floats: inspections.repeating(careless) });
      if (!careful.wasUsed && !careless.wasUsed) return;
    }
  }
}

export function approximateConstants({ instructions }: Program): Instructions {
  const computed = new Set<Value>();
  const isKnown = (value: Value): boolean => value.op.isConstant || computed.has(value);
  for (const inst of instructions) if (inst.op.evaluator && inst.operands.every(isKnown)) computed.add(inst);
  return new Set(instructions.filter((inst) => inst.op.approximate && computed.has(inst)));
}

function wasNaN({ before, type }: Mismatch): boolean {
  return type.kind === 'float' && Number.isNaN(quantityOf(before, type));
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
