/** Chooses inputs for one entry point or function, until two modules differ on one or it has seen enough. */
import type { FloatMode } from '../passes/pass.ts';
import { mix, pick } from './inputs/hash.ts';
import { Inputs, type Recipe } from './inputs/inputs.ts';
import { PROFILES, type Vocabulary } from './inputs/profiles.ts';
import { type Pair, Trial } from './trial.ts';
import { type Differs, formatScalar, type NamedValue } from './verdict.ts';

export interface CompareOptions {
  /** The freedom that the optimizer had. */
  readonly floatMode?: FloatMode;
  /** Chooses the inputs. */
  readonly seed?: number;
  /** How many inputs to try on each entry point. Without it, more are tried while they reach new code. */
  readonly runs?: number;
  /** The steps after which one run is given up. Without it, the limit rises while no run ends. */
  readonly stepLimit?: number;
}

const MIN_RUNS = 3 * PROFILES.length;
const MAX_RUNS = 600;
/** A small shader gets more than the least number of runs, up to this many steps. */
const MIN_STEPS = 60_000;
/** What starting and judging a trial costs, in steps. */
const TRIAL_STEPS = 300;
/** While some region is unreached, this many runs may go by without reaching a new one. */
const PATIENCE = 100;
const FIRST_STEP_LIMIT = 100_000;
const LAST_STEP_LIMIT = 6_400_000;
/** The steps after which a search stops if it has compared a few inputs, and after which it stops in any case. */
const BUDGET = 1_500_000;
const HARD_BUDGET = 30_000_000;
const FEW_RUNS = 3;

export class Search {
  /** How many inputs were compared. */
  compared = 0;
  /** Why inputs told nothing, with how many each reason cost. */
  readonly wasted = new Map<string, number>();
  private steps = 0;
  private stepLimit = FIRST_STEP_LIMIT;
  private lastNews = 0;
  /** The inputs that reached new code. Inputs near them are the likeliest to reach more. */
  private readonly fruitful: Recipe[] = [];
  private readonly pair: Pair;
  private readonly vocabulary: Vocabulary;
  private readonly options: CompareOptions;
  private readonly findings: Findings;

  constructor(pair: Pair, vocabulary: Vocabulary, options: CompareOptions, findings: Findings) {
    this.pair = pair;
    this.vocabulary = vocabulary;
    this.options = options;
    this.findings = findings;
  }

  findDifference(): Differs | undefined {
    for (let index = 0; this.wantsRun(index); index++) {
      const inputs = new Inputs(this.recipe(index));
      const trial = new Trial(
        this.pair,
        inputs,
        this.options.floatMode ?? 'default',
        this.options.stepLimit ?? this.stepLimit,
      );
      if (trial.difference !== undefined) {
        return { kind: 'differs', entry: this.pair.name, input: valuesOf(inputs), ...trial.difference };
      }
      this.learn(trial, inputs.recipe, index);
    }
    return undefined;
  }

  private wantsRun(index: number): boolean {
    if (this.steps > HARD_BUDGET) return false;
    if (this.options.runs !== undefined) return index < this.options.runs || (this.compared === 0 && index < MIN_RUNS);
    if (index >= MAX_RUNS || (this.steps > BUDGET && this.compared >= FEW_RUNS)) return false;
    if (this.steps < MIN_STEPS) return true;
    const isThorough = this.compared >= MIN_RUNS && this.findings.unreached.size === 0;
    return !isThorough && index < this.lastNews + PATIENCE;
  }

  private recipe(index: number): Recipe {
    const seed = mix(this.options.seed ?? 0, index);
    const own = { seed, profile: pick(PROFILES, index), vocabulary: this.vocabulary };
    if (index >= 2 * PROFILES.length && index % 2 === 1 && this.fruitful.length > 0) {
      const parent = pick(this.fruitful, seed);
      return { ...parent, ...own, parent };
    }
    return {
      ...own,
      parent: undefined,
      specializes: index % 3 !== 0,
      aliases: index % 5 === 2,
      isSmooth: index % 4 !== 1,
    };
  }

  private learn({ before, steps, wasted, undefinedOutput }: Trial, recipe: Recipe, index: number): void {
    const { unreached, notes } = this.findings;
    this.steps += steps + TRIAL_STEPS;
    if (wasted !== undefined) {
      this.wasted.set(wasted, (this.wasted.get(wasted) ?? 0) + 1);
      const needsLonger = before.steps > this.stepLimit && this.compared < FEW_RUNS;
      if (needsLonger) this.stepLimit = Math.min(2 * this.stepLimit, LAST_STEP_LIMIT);
      notes.add(`On some inputs it ${wasted}; those were not compared.`);
      return;
    }
    this.compared++;
    const known = unreached.size;
    for (const region of unreached) if (before.reached[region] === 1) unreached.delete(region);
    if (unreached.size < known) {
      this.lastNews = index;
      this.fruitful.push(recipe);
    }
    if (before.fault !== undefined) notes.add(`On some inputs it ${before.fault}.`);
    for (const { name } of before.uninitialized) notes.add(`It reads an undefined value from ${name ?? 'a variable'}.`);
    if (undefinedOutput !== undefined) notes.add(`On some inputs it leaves ${undefinedOutput.name} partly undefined.`);
  }
}

/** What the searches of a module's entry points add to. */
export interface Findings {
  /** The numbers of the first module's regions that no compared input has reached. */
  readonly unreached: Set<number>;
  readonly notes: Set<string>;
}

function valuesOf({ sources }: Inputs): NamedValue[] {
  return [...sources].flatMap(([name, { values, describe }]) =>
    [...values]
      .sort(([a], [b]) => a - b)
      .map(([address, { bits, type }]) => ({ name: name + describe(address), value: formatScalar(bits, type) })),
  );
}
