/** Chooses inputs for one entry point or function, until two modules differ on one or it has seen enough. */

import { Promises } from './audit/promises.ts';
import { findRace } from './audit/races.ts';
import { mix, pick } from './inputs/hash.ts';
import { Inputs, type Recipe } from './inputs/inputs.ts';
import { PROFILES, type Vocabulary } from './inputs/profiles.ts';
import { NAN_HABITS, type NanHabit } from './interpreter/nan-habits.ts';
import { Leads } from './leads.ts';
import type { Freedom } from './tolerance/noise.ts';
import { type Pair, Trial } from './trial.ts';
import { type Difference, type Differs, formatScalar, type NamedValue } from './verdict.ts';

export interface CompareOptions extends Freedom {
  /** Chooses the inputs. */
  readonly seed?: number;
  /** How many inputs to try on each entry point. Without it, more are tried while they reach new code. */
  readonly runs?: number;
  /** The steps after which one run is given up. Without it, the limit rises while no run ends. */
  readonly stepLimit?: number;
}

const MIN_RUNS = 3 * PROFILES.length;
/** Inputs that tell nothing are made up for, up to this many in all. */
const MAX_FRESH_RUNS = 200;
const FEW_RUNS = 3;
const FIRST_AUDITS = 2;
/** A small shader gets more than the least number of runs, up to this many steps. */
const MIN_STEPS = 60_000;
/** What starting and judging a trial costs, in steps. */
const TRIAL_STEPS = 300;
/** The steps after which a search stops, if it has compared a few inputs. A long shader gets more. */
const BUDGET = 1_000_000;
const BUDGET_PER_INSTRUCTION = 1000;
/** The steps after which it stops in any case. */
const HARD_BUDGET = 30_000_000;
/** The limit of one run doubles between these while too few runs end. */
const FIRST_STEP_LIMIT = 100_000;
const LAST_STEP_LIMIT = 6_400_000;

export class Search {
  /** How many inputs were compared. */
  compared = 0;
  /** Why inputs told nothing. */
  readonly wasted = new Set<string>();
  private steps = 0;
  private stepLimit = FIRST_STEP_LIMIT;
  private freshRuns = 0;
  /** The steps of the longest run that was compared, and how many runs were cut off. */
  private longest = 0;
  private overruns = 0;
  private readonly leads: Leads;
  private readonly promises: Promises;
  private readonly pair: Pair;
  private readonly vocabulary: Vocabulary;
  private readonly options: CompareOptions;
  private readonly findings: Findings;

  constructor(pair: Pair, vocabulary: Vocabulary, options: CompareOptions, findings: Findings) {
    this.pair = pair;
    this.vocabulary = vocabulary;
    this.options = options;
    this.findings = findings;
    this.promises = new Promises(pair, options);
    this.leads = new Leads(options.seed ?? 0);
  }

  findDifference(): Differs | undefined {
    const { pair, leads, options, findings } = this;
    for (let index = 0; this.mayGoOn(index); index++) {
      const isFresh = this.wantsFreshRun && (leads.isEmpty || index < PROFILES.length || index % 2 === 0);
      if (!isFresh && leads.isEmpty) break;
      const inputs = new Inputs(isFresh ? this.freshRecipe() : leads.follow());
      const trial = new Trial(pair, inputs, options, this.nextStepLimit(isFresh));
      const news = [...findings.unreached].filter((region) => trial.before.reached[region] > 0);
      // An input that differs from an earlier one in a single value, and reaches nothing new, is seldom worth comparing.
      const isWorthComparing = isFresh || news.length > 0 || index % 4 === 1 || options.runs !== undefined;
      if (trial.wasted === undefined && isWorthComparing) {
        const difference = trial.findDifference() ?? this.audit(trial, news);
        if (difference !== undefined)
          return { kind: 'differs', entry: pair.name, input: valuesOf(inputs), ...difference };
        if (trial.wasted === undefined) this.credit(trial, news);
      }
      if (trial.wasted !== undefined) this.writeOff(trial.wasted, trial);
      this.steps += trial.steps + TRIAL_STEPS;
      leads.collect(trial.before, findings.unreached);
    }
    return undefined;
  }

  /** Looks for what no plain run shows. That takes several more runs, so only inputs with something new get it. */
  private audit(trial: Trial, news: readonly number[]): Difference | undefined {
    const isThorough = this.options.runs === undefined;
    const isDue = this.compared < (isThorough ? FIRST_AUDITS : 1) || (isThorough && news.length > 0);
    if (!isDue || trial.wasted !== undefined) return undefined;
    return findRace(trial, isThorough) ?? this.promises.findBroken(trial);
  }

  private mayGoOn(index: number): boolean {
    const { runs } = this.options;
    if (this.steps > HARD_BUDGET) return false;
    if (runs !== undefined) return index < runs || (this.compared === 0 && index < MIN_RUNS);
    const budget = BUDGET + BUDGET_PER_INSTRUCTION * this.pair.before.program.code.length;
    return this.steps < budget || this.compared < FEW_RUNS;
  }

  private get wantsFreshRun(): boolean {
    if (this.options.runs !== undefined || this.steps < MIN_STEPS) return true;
    return this.freshRuns < (this.compared < MIN_RUNS ? MAX_FRESH_RUNS : MIN_RUNS);
  }

  /** Most long runs are endless, so once enough have ended, only a few get to go on much longer than those. */
  private nextStepLimit(isFresh: boolean): number {
    if (this.options.stepLimit !== undefined) return this.options.stepLimit;
    const isPatient = this.compared < FEW_RUNS || (isFresh && this.overruns < FEW_RUNS);
    return isPatient ? this.stepLimit : Math.min(this.stepLimit, 3 * this.longest + 2000);
  }

  private freshRecipe(): Recipe {
    const index = this.freshRuns++;
    return {
      seed: mix(this.options.seed ?? 0, index),
      profile: pick(PROFILES, index),
      vocabulary: this.vocabulary,
      pins: new Map(),
      specializes: index % 3 !== 0,
      aliases: index % 5 === 2,
      isSmooth: index % 4 !== 1,
      nanHabit: this.nanHabitFor(index),
    };
  }

  /** Each profile meets each habit in turn. Lowerings and translations need not keep to any. */
  private nanHabitFor(index: number): NanHabit | undefined {
    const [before, after] = [this.pair.before.program, this.pair.after.program];
    if (this.options.approximates || before.module.dialect !== after.module.dialect) return undefined;
    const hasChoice = [...before.ops, ...after.ops].some((op) => op.variesOnNaN);
    return hasChoice ? pick([undefined, ...NAN_HABITS], Math.floor(index / PROFILES.length)) : undefined;
  }

  private credit({ before, undefinedOutputs }: Trial, news: readonly number[]): void {
    const { unreached, notes } = this.findings;
    this.compared++;
    this.longest = Math.max(this.longest, before.steps);
    for (const region of news) unreached.delete(region);
    if (before.fault !== undefined) notes.add(`On some inputs it ${before.fault}.`);
    for (const { name = 'a variable' } of before.uninitialized)
      notes.add(`On some inputs it reads ${name} while that is unset, or holds an operation's undefined result.`);
    for (const name of undefinedOutputs) notes.add(`On some inputs it leaves undefined values in ${name}.`);
  }

  private writeOff(reason: string, { before }: Trial): void {
    this.wasted.add(reason);
    this.findings.notes.add(`On some inputs it ${reason}; those were not compared.`);
    if (before.steps <= this.stepLimit) return;
    this.overruns++;
    if (this.compared < FEW_RUNS) this.stepLimit = Math.min(2 * this.stepLimit, LAST_STEP_LIMIT);
  }
}

/** What the searches of a module's entry points add to. */
export interface Findings {
  /** The numbers of the first module's regions that no compared input has reached. */
  readonly unreached: Set<number>;
  readonly notes: Set<string>;
}

function valuesOf({ sources, recipe: { nanHabit } }: Inputs): NamedValue[] {
  const values = [...sources].flatMap(([name, { values, describe }]) =>
    [...values]
      .sort(([a], [b]) => a - b)
      .map(([address, { bits, type }]) => ({ name: name + describe(address), value: formatScalar(bits, type) })),
  );
  return nanHabit === undefined ? values : [{ name: 'min and max of a NaN', value: nanHabit.gives }, ...values];
}
