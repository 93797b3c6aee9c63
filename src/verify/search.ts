/**
 * Chooses inputs for one entry point or function, until two modules differ on one or it has seen enough.
 *
 * It guesses some, and solves for the rest. Where real inputs do not get it far enough, it puts
 * both shaders in a state that may be none of theirs. A difference there is only a mismatch.
 */

import { audit, type Landmark } from './audit/audit.ts';
import { regionsUnder } from './coverage.ts';
import type { Findings } from './findings.ts';
import { fewestGuesses, guess, type Hazards, variationOf } from './inputs/guesses.ts';
import { mix, Random } from './inputs/hash.ts';
import { Inputs, isReal, type Recipe } from './inputs/inputs.ts';
import { PROFILES, type Vocabulary } from './inputs/profiles.ts';
import { Run, type Subject } from './interpreter/run.ts';
import { FEW_RUNS, Pace } from './pace.ts';
import { type Attempt, Explorer } from './reach/explorer.ts';
import type { Trace } from './reach/trace.ts';
import type { Freedom } from './tolerance/noise.ts';
import { type Pair, TRIAL_STEPS, Trial } from './trial.ts';
import { type Difference, type Differs, formatScalar } from './verdict.ts';
import { type Deviation, keepsWorkings, Workings } from './workings/workings.ts';

export interface CompareOptions extends Freedom {
  /** Chooses the inputs. */
  readonly seed?: number;
  /** For a quick look: so many real inputs for each entry point, and no proof that a region is dead. */
  readonly runs?: number;
  /** The steps after which one run is given up. Without it, the limit rises while no run ends. */
  readonly stepLimit?: number;
}

const USUAL_GUESSES = 3 * PROFILES.length;
/** Inputs that tell nothing are made up for, up to this many in all. */
const MAX_GUESSES = 200;
/** Guessing is cheaper than solving, so this many guesses come first. After them, one run in so many is a guess. */
const FIRST_GUESSES = 6;
const GUESS_PERIOD = 4;
/** How many times the steps of its runs a search may take in all. */
const SOLVING_RATIO = 8;
/** In a shader of no more instructions, the cases of the first module are sought too: the second may have lost some. */
const SMALL_SHADER = 300;
const MAX_ROUNDS = 8;
/** A run that was given up after it had entered so many new regions calls for more patience. */
const MUCH_NEWS = 20;
/** These inputs are audited even if they reach nothing new. */
const FIRST_AUDITS = 2;
/** It guesses for at least the first of these steps. After the second, the fewest guesses will do. */
const MIN_STEPS = 30_000;
const CHEAP_STEPS = 40_000;
/** The steps after which a search stops, if it has compared a few inputs. They grow with the square of the size, up to a point. */
const BUDGET = 100_000;
const MAX_BUDGET_PER_INSTRUCTION = 2000;
/** A shader gets up to this many while it has live regions left, and more while those are a large share. */
const GAP_BUDGET = 2_000_000;
const WIDE_GAP = 0.08;
/** How far beyond them one run of a whole workgroup may go. */
const WORKGROUP_STEPS = 500_000;
/** What it has left after a mismatch. */
const WITNESS_BUDGET = 3_000_000;
/** The steps after which it stops in any case. */
const HARD_BUDGET = 40_000_000;
/** Shares of the budget: for whole workgroups, for seeking regions that may be dead, and on top of it for audits. */
const WORKGROUP_SHARE = 0.25;
const UNPROVED_SHARE = 0.2;
/** After this share, force is tried on the regions that solving has failed on. */
const SOLVING_SHARE = 0.7;
const AUDIT_SHARE = 0.1;
/** Of the steps so far, for guesses while there is something to solve. */
const GUESS_SHARE = 0.2;

export class Search {
  /** Why inputs told nothing. */
  readonly wasted = new Set<string>();
  private guesses = 0;
  /** The steps of the guesses. */
  private guessed = 0;
  private rounds = 1;
  /** Of the runs of whole workgroups, or of any other shader, and of those of an invocation in isolation. */
  private readonly whole: Pace;
  private readonly isolated: Pace;
  private readonly before: Explorer;
  private after: Explorer;
  private readonly workings: Workings | undefined;
  private readonly landmarks: Landmark[] = [];
  private readonly solved: Attempt[] = [];
  private readonly pair: Pair;
  private readonly vocabulary: Vocabulary;
  private readonly hazards: Hazards;
  private readonly options: CompareOptions;
  private readonly findings: Findings;
  private readonly isThorough: boolean;
  private readonly random: Random;
  private budget: number;

  constructor(pair: Pair, vocabulary: Vocabulary, options: CompareOptions, findings: Findings) {
    const size = pair.before.program.code.length;
    const random = new Random(options.seed ?? 0);
    this.random = random;
    this.pair = pair;
    this.vocabulary = vocabulary;
    this.hazards = hazardsOf(pair, options);
    this.options = options;
    this.findings = findings;
    this.isThorough = options.runs === undefined;
    this.budget = Math.min(BUDGET + size * Math.min(size, MAX_BUDGET_PER_INSTRUCTION), HARD_BUDGET);
    this.workings = this.isThorough && keepsWorkings(pair, options) ? new Workings(pair) : undefined;
    this.whole = new Pace(size);
    this.isolated = new Pace(size);
    this.before = new Explorer(pair.before.program, findings.unreached, random);
    this.after = new Explorer(pair.after.program, regionsUnder([pair.after]), random);
  }

  /** How many inputs were compared. */
  get compared(): number {
    return this.whole.compared + this.isolated.compared;
  }

  findDifference(): Differs | undefined {
    for (let index = 0; this.mayGoOn(index); index++) {
      const isGuessDue = index < FIRST_GUESSES || (index % GUESS_PERIOD === 0 && this.mayGuess) || this.isSolvingDear;
      const attempt =
        (isGuessDue ? undefined : this.nextPlan()) ??
        (isGuessDue || this.wantsGuess
          ? this.nextGuess()
          : (this.nextRound() ?? this.nextForcing() ?? this.nextEncore()));
      if (attempt === undefined) break;
      const { steps } = this;
      const found = this.try(this.affordable(attempt), index + 1 >= FIRST_GUESSES);
      if (found !== undefined) return found;
      if (attempt.steps === undefined) this.guessed += this.steps - steps;
    }
    if (this.isThorough) this.findings.proveDead();
    const found = audit(this.pair, this.landmarks, this.options, this.isThorough ? AUDIT_SHARE * this.budget : 0);
    return found && this.judge(found.trial, found.difference);
  }

  private try(attempt: Attempt, mayPlan: boolean): Differs | undefined {
    const { pair, options, before, after } = this;
    const pace = attempt.recipe.isIsolated ? this.isolated : this.whole;
    const trial = new Trial(
      pair,
      new Inputs(attempt.recipe),
      options,
      options.stepLimit ??
        Math.min(pace.limitAfter(attempt.steps), this.isolated.compared > 0 ? this.budget + WORKGROUP_STEPS : Infinity),
    );
    if (trial.wasted === undefined) {
      const isTraced = this.isThorough && !attempt.isEncore && (attempt.steps !== undefined || after.isCurious);
      const trace = isTraced ? after.startTrace(attempt.focus, trial.before) : undefined;
      const difference = trial.findDifference(trace);
      const deviation = difference === undefined ? this.findDeviation(trial, trace) : undefined;
      pace.spent += trial.steps;
      if (difference !== undefined) return this.judge(trial, difference);
      if (deviation !== undefined) {
        this.findings.blame(deviation.near?.region ?? pair.before.func.body, deviation.difference);
        return this.seekWitness(attempt.recipe);
      }
      if (trial.wasted === undefined) this.credit(trial, attempt, pace);
      const made = { ...attempt, steps: trial.before.steps };
      if (trace !== undefined)
        after.study(trace, made, !mayPlan ? 'nothing' : before.hasRegionWork ? 'regions' : 'cases');
      if (this.isThorough && before.isCurious && mayPlan && pair.before.program.code.length <= SMALL_SHADER) {
        const own = before.startTrace(attempt.focus, trial.before);
        before.work += new Run(pair.before, trial.before.inputs, made.steps, { stepper: own }).steps;
        before.study(own, made, 'cases');
      }
    } else pace.spent += trial.steps;
    if (trial.wasted !== undefined) this.writeOff(trial.wasted, trial, pace);
    pace.spent += TRIAL_STEPS;
    before.noteLeads(trial.before);
    if (trial.after !== undefined) after.noteLeads(trial.after);
    return undefined;
  }

  /** A difference in a state that was made up is only noted, and the search goes on for a real one. */
  private judge(trial: Trial, difference: Difference): Differs | undefined {
    const { recipe } = trial.before.inputs;
    if (isReal(recipe)) return witnessed(trial, difference);
    this.findings.noteMismatch(trial, difference);
    return this.seekWitness(recipe);
  }

  private findDeviation(trial: Trial, trace: Trace | undefined): Deviation | undefined {
    const isFit = this.mayMakeUp && trial.wasted === undefined && trial.before.inputs.recipe.forced === undefined;
    return isFit && trace !== undefined ? this.workings?.findDeviation(trial, trace) : undefined;
  }

  /** Starts over, with real inputs alone: what only made-up states have shown has to be reached again. */
  private seekWitness(recipe: Recipe): Differs | undefined {
    const { work } = this.after;
    this.after = new Explorer(this.pair.after.program, regionsUnder([this.pair.after]), this.random);
    this.after.work = work;
    this.budget = this.steps + WITNESS_BUDGET;
    this.guesses = 0;
    return this.try({ recipe: { ...recipe, isIsolated: false, forced: undefined }, focus: 0 }, true);
  }

  private nextGuess(): Attempt {
    const index = this.guesses++;
    const isIsolated = this.mayIsolate && index % 2 === 0;
    const recipe = { ...guess(this.options.seed ?? 0, index, this.vocabulary, this.hazards), isIsolated };
    return { recipe, focus: index % 4 < 2 ? 0 : mix(index, 0) };
  }

  /** Regions come before cases. A lead has to be run again with a trace before it gives plans. */
  private nextPlan(): Attempt | undefined {
    const { pair, before, after } = this;
    while (this.hasBudget) {
      if (this.isThorough && this.steps > UNPROVED_SHARE * this.budget) before.hopeless = this.findings.proveDead();
      if (this.mayMakeUp && this.steps > SOLVING_SHARE * this.budget) before.resortToForce(before.hopeless, true);
      const plan = after.takePlan('region') ?? before.takePlan('region');
      if (plan !== undefined) return plan;
      if (!(pursue(before, pair.before) || pursue(after, pair.after)))
        return after.takePlan('case') ?? after.takePostponed() ?? before.takePlan('case');
    }
    return undefined;
  }

  /** A search that has run dry far short of the whole may just have started badly. */
  private nextRound(): Attempt | undefined {
    if (!this.isThorough || this.rounds === MAX_ROUNDS || !(this.findings.missedShare() > WIDE_GAP)) return undefined;
    this.rounds++;
    this.before.forgetFailures();
    this.after.forgetFailures();
    return this.nextGuess();
  }

  private nextForcing(): Attempt | undefined {
    if (!this.mayMakeUp || this.findings.unreached.size === 0) return undefined;
    return this.before.resortToForce(this.findings.proveDead()) ? this.nextPlan() : undefined;
  }

  /** What a solved input was to show may have been hidden further on, so what is left of the budget goes on variations. */
  private nextEncore(): Attempt | undefined {
    const attempt = this.pair.before.program.code.length > SMALL_SHADER ? this.solved.pop() : undefined;
    return attempt && { ...attempt, recipe: variationOf(attempt.recipe, this.random), isEncore: true };
  }

  /** A whole workgroup can take hundreds of times as long as one invocation. */
  private affordable(attempt: Attempt): Attempt {
    const { recipe } = attempt;
    if (!this.mayMakeUp)
      return isReal(recipe) ? attempt : { recipe: { ...recipe, isIsolated: false, forced: undefined }, focus: 0 };
    const isTooDear = this.mayIsolate && this.whole.spent > WORKGROUP_SHARE * this.budget;
    return isTooDear ? { ...attempt, recipe: { ...recipe, isIsolated: true } } : attempt;
  }

  private get mayMakeUp(): boolean {
    return this.isThorough && this.findings.mismatch === undefined;
  }

  private get mayIsolate(): boolean {
    return this.mayMakeUp && this.pair.before.sharedRoles !== undefined;
  }

  private get steps(): number {
    // One run of a workgroup may take more than all the rest.
    const whole = this.mayIsolate ? Math.min(this.whole.spent, WORKGROUP_SHARE * this.budget) : this.whole.spent;
    return whole + this.isolated.spent + this.before.work + this.after.work;
  }

  private get hasBudget(): boolean {
    const { steps, findings } = this;
    if (steps < this.budget) return true;
    if (!this.isThorough || findings.mismatch !== undefined) return false;
    const missed = findings.missedShare();
    const gapBudget = Math.min(3 * this.budget, GAP_BUDGET);
    return missed > 0 && steps < (missed > WIDE_GAP ? 2 * this.budget + 3 * gapBudget : gapBudget);
  }

  private mayGoOn(index: number): boolean {
    const { runs } = this.options;
    if (this.steps > HARD_BUDGET) return false;
    if (runs !== undefined) return index < runs || (this.compared === 0 && index < USUAL_GUESSES);
    return this.hasBudget || this.compared < FEW_RUNS;
  }

  /** More guesses then cost next to nothing, and give the solver easier places to start from. */
  private get isSolvingDear(): boolean {
    return this.steps > SOLVING_RATIO * (this.whole.spent + this.isolated.spent + MIN_STEPS);
  }

  private get mayGuess(): boolean {
    return this.wantsGuess && this.guessed < CHEAP_STEPS + GUESS_SHARE * this.steps;
  }

  private get wantsGuess(): boolean {
    if (!this.isThorough || this.steps < MIN_STEPS) return true;
    const isLong = this.pair.before.program.code.length > MAX_BUDGET_PER_INSTRUCTION / 2;
    const wanted = this.steps < CHEAP_STEPS || isLong ? USUAL_GUESSES : fewestGuesses(this.hazards);
    return this.guesses < (this.compared < wanted ? MAX_GUESSES : wanted * this.rounds);
  }

  private credit({ before, after, undefinedOutputs, isBlank }: Trial, attempt: Attempt, pace: Pace): void {
    const { notes } = this.findings;
    const { recipe } = before.inputs;
    pace.noteCompared(before);
    if (recipe.isIsolated) this.whole.expect(before.steps * before.launch.invocationsPerWorkgroup);
    if (pace.compared <= FIRST_AUDITS || this.before.newsOf(before).length > 0)
      this.landmarks.push({ recipe, steps: before.steps });
    if (attempt.steps !== undefined && !attempt.isEncore) this.solved.push(attempt);
    if (!isBlank) {
      if (this.isThorough && recipe.pins.size > 0 && this.after.newsOf(after as Run).length > 0)
        this.after.vary(attempt);
      this.before.credit(before);
      this.after.credit(after as Run);
    }
    if (!isReal(recipe)) return;
    if (before.fault !== undefined) notes.add(`On some inputs it ${before.fault}.`);
    for (const { name = 'a variable' } of before.uninitialized)
      notes.add(`On some inputs it reads ${name} while that is unset.`);
    for (const name of undefinedOutputs) notes.add(`On some inputs it leaves undefined values in ${name}.`);
  }

  private writeOff(reason: string, { before }: Trial, pace: Pace): void {
    pace.noteWasted(before, this.before.newsOf(before).length >= MUCH_NEWS);
    if (!isReal(before.inputs.recipe)) return;
    this.wasted.add(reason);
    this.findings.notes.add(`On some inputs it ${reason}; those were not compared.`);
  }
}

function hazardsOf(pair: Pair, options: Freedom): Hazards {
  const [before, after] = [pair.before.program, pair.after.program];
  // Lowerings and translations need not keep to any GPU's habit.
  const keepsHabit = !options.approximates && before.module.dialect === after.module.dialect;
  const aliasing = [before, after].every(({ module }) => module.dialect.buffersMayOverlap);
  const nanHabits = keepsHabit && [...before.ops, ...after.ops].some((op) => op.variesOnNaN);
  return { aliasing, nanHabits };
}

/** Says whether there was a lead. */
function pursue(explorer: Explorer, subject: Subject): boolean {
  const lead = explorer.takeLead();
  if (lead === undefined) return false;
  const trace = explorer.startTrace(lead.focus);
  explorer.pursue(trace, new Run(subject, new Inputs(lead.recipe), lead.horizon, { stepper: trace }), lead);
  return true;
}

function witnessed({ pair, before }: Trial, difference: Difference): Differs {
  const { sources, recipe } = before.inputs;
  const input = [...sources].flatMap(([name, { values, describe }]) =>
    [...values]
      .sort(([a], [b]) => a - b)
      .map(([address, { bits, type }]) => ({ name: name + describe(address), value: formatScalar(bits, type) })),
  );
  if (recipe.nanHabit !== undefined) input.unshift({ name: 'min and max of a NaN', value: recipe.nanHabit.gives });
  return { kind: 'differs', entry: pair.name, input, ...difference };
}
