/**
 * Keeps track of what the compared runs have not yet shown of one shader, and finds inputs that will.
 *
 * A goal is a region to enter, or a case in which to see an instruction whose result matters. Each
 * trace that comes by an open goal is solved for it, though ever more seldom if that keeps failing.
 */
import type { Bits } from '../../ir/bits.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { variationOf } from '../inputs/guesses.ts';
import type { Random } from '../inputs/hash.ts';
import type { Recipe } from '../inputs/inputs.ts';
import { ENDLESS } from '../interpreter/abandoned.ts';
import type { Program } from '../interpreter/program.ts';
import type { Run } from '../interpreter/run.ts';
import { TRIAL_STEPS } from '../trial.ts';
import { casesOf, demandForNumber, demandsFor, isIn } from './cases.ts';
import { followersOf } from './follow.ts';
import { regionFor } from './follow-control.ts';
import { keepWayInto, mendFaults, shorten } from './repair.ts';
import { isOfIntegers, Solver } from './solver.ts';
import { bitsOf, type Decision, type Demand, numberOf, type Term } from './terms.ts';
import { type Followers, Trace } from './trace.ts';

/** An input to try. */
export interface Attempt {
  readonly recipe: Recipe;
  /** The invocation to trace. */
  readonly focus: number;
  /** Those of the run that it was made from, if it is no guess. */
  readonly steps?: number;
  /** It is run only to be compared, and not traced. */
  readonly isEncore?: boolean;
}

/** A run that came to the branch before an unreached region, or entered it and was then abandoned. */
interface Lead extends Attempt {
  readonly steps: number;
  readonly region: number;
  /** How many of its steps have to be run again. */
  readonly horizon: number;
  readonly cost: number;
}

/** An input that the explorer expects to meet some goals. */
interface Plan extends Attempt {
  readonly goals: readonly Goal[];
}

/** A region's number, or above those a case of a lane of an instruction. */
type Goal = number;

/** A place in a trace from which a goal may be met. */
interface Opening {
  readonly goal: Goal;
  readonly guard: Decision | undefined;
  readonly worth: number;
  demands(): readonly Demand[] | undefined;
}

/** In regions that it holds. */
const LARGE_REGION = 20;
const LANES = 4;
const CASES = 8;
/** The case that a result is a number, or an index in range. */
const IS_SOUND = CASES - 1;
/** That of a region. Cases have less. */
const REGION_WORTH = 3;
const GOALS_PER_PLAN = 6;
const CASES_PER_TRACE = 18;
const REGIONS_PER_TRACE = 24;
const REGIONS_PER_LONG_TRACE = 6;
const FEW_PLANS = 3;
const VARIATIONS = 2;
/** How often a run is made again, only to trace it for one region. */
const MAX_RETRACES = 3;
/** About how many steps of a run are traced. */
const TRACED_STEPS = 10_000;
/** Plans made from a longer trace also try to be shorter. */
const LONG_TRACE = 5000;
const ENDLESS_COST = 4;

export class Explorer {
  /** What tracing and solving have cost, in steps. */
  work = 0;
  /** Whether the last trace came by a goal that is still worth a try. */
  isCurious = true;
  /** The regions that are sought no longer. */
  hopeless: ReadonlySet<number> = new Set();
  private readonly program: Program;
  private readonly unreached: Set<number>;
  private readonly random: Random;
  private followers: Followers | undefined = undefined;
  private readonly met = new Set<Goal>();
  private readonly planned = new Set<Goal>();
  private readonly sightings = new Map<Goal, number>();
  private readonly retraces = new Map<Goal, number>();
  /** By region: the leads to pursue, and the last one that was. */
  private readonly leads = new Map<number, Lead>();
  private readonly spentLeads = new Map<number, Lead>();
  /** The regions that force has been tried on, and those for which it is yet to be. */
  private readonly forced = new Set<number>();
  private readonly toForce = new Set<number>();
  private readonly plans: Record<'region' | 'case', Plan[]> = { region: [], case: [] };
  private postponed: { attempt: Attempt; goals: Goal[] }[] = [];
  /** For each region, the numbers of its construct's. */
  private readonly siblings: readonly (readonly number[])[];

  /** It takes the regions that it is credited with out of `unreached`. */
  constructor(program: Program, unreached: Set<number>, random: Random) {
    this.program = program;
    this.unreached = unreached;
    this.random = random;
    this.siblings = program.regions.map(({ owner }) => owner?.regions.map((one) => program.labelOf(one).region) ?? []);
  }

  /** Traces one invocation, and as many more as it can afford in a run as long as `like`. */
  startTrace(focus: number, like?: Run): Trace {
    this.followers ??= followersOf(this.program);
    if (like === undefined) return new Trace(this.followers, (index) => index === focus);
    const count = like.invocations.length;
    const stride = Math.min(count, Math.ceil(like.steps / TRACED_STEPS));
    return new Trace(this.followers, (index) => stride <= 1 || index % stride === focus % stride);
  }

  newsOf({ reached }: Run): number[] {
    return [...this.unreached].filter((region) => reached[region] > 0);
  }

  credit(run: Run): void {
    const news = this.newsOf(run);
    for (const region of news) this.unreached.delete(region);
    if (news.length === 0) return;
    // A run that came a new way is a new chance for the large regions that it passed.
    for (const region of this.unreached) {
      if (this.program.sizes[region] < LARGE_REGION || !this.siblings[region].some((one) => run.reached[one] > 0))
        continue;
      this.leads.delete(region);
      this.sightings.delete(region);
      this.retraces.set(region, Math.min(this.retraces.get(region) ?? 0, MAX_RETRACES - 1));
    }
  }

  /** Plans to take the way of an attempt again, with other values in all that does not decide it. */
  vary(attempt: Attempt): void {
    for (let i = 0; i < VARIATIONS; i++)
      this.plans.case.push({ ...attempt, recipe: variationOf(attempt.recipe, this.random), goals: [] });
  }

  noteLeads({ reached, arrivals, invocations, inputs: { recipe }, steps, abandoned }: Run): void {
    const isPlain = abandoned === undefined || abandoned === ENDLESS;
    for (const region of this.unreached) {
      let entered = region;
      if (isPlain && reached[region] === 0)
        entered = this.siblings[region].find((other) => reached[other] > 0) ?? region;
      if (reached[entered] === 0 || this.hopeless.has(region) || this.isTried(region)) continue;
      const isCut = invocations.length === 1 && (entered !== region || abandoned === ENDLESS);
      const horizon = isCut ? Math.min(steps, arrivals[entered] + TRACED_STEPS) : steps;
      // What is made from a run that did not end is likely to be as long.
      const cost = abandoned === ENDLESS ? ENDLESS_COST * steps : steps;
      if (cost < (this.leads.get(region)?.cost ?? Infinity) || (abandoned !== ENDLESS && this.random.below(8) === 0))
        this.leads.set(region, { recipe, steps, horizon, cost, focus: reached[entered] - 1, region });
    }
  }

  /** The one that has the most code behind it, for its steps. */
  takeLead(): Lead | undefined {
    const { sizes } = this.program;
    let best: Lead | undefined;
    for (const [region, lead] of this.leads) {
      if (!this.unreached.has(region) || this.hopeless.has(region)) this.leads.delete(region);
      else if (best === undefined || sizes[region] / lead.cost > sizes[best.region] / best.cost) best = lead;
    }
    if (best !== undefined) this.spend(best.region);
    return best;
  }

  forgetFailures(): void {
    this.retraces.clear();
    this.forced.clear();
    for (const region of this.unreached) this.sightings.delete(region);
  }

  /** Takes up again the leads that solving got nowhere with. Says whether there are any. */
  resortToForce(hopeless: ReadonlySet<number>, onlyIfTried = false): boolean {
    this.hopeless = hopeless;
    for (const [region, lead] of this.spentLeads) {
      if (!this.unreached.has(region) || hopeless.has(region) || this.forced.has(region)) continue;
      if (onlyIfTried && !this.isTried(region)) continue;
      this.forced.add(region);
      this.toForce.add(region);
      this.leads.set(region, lead);
    }
    return this.leads.size > 0;
  }

  private isTried(region: number): boolean {
    return (this.retraces.get(region) ?? 0) >= MAX_RETRACES;
  }

  private spend(region: number): void {
    const lead = this.leads.get(region);
    if (lead === undefined) return;
    this.leads.delete(region);
    this.spentLeads.set(region, lead);
    this.retraces.set(region, (this.retraces.get(region) ?? 0) + 1);
  }

  /** The one that promises the most for its steps. */
  takePlan(kind: 'region' | 'case'): Attempt | undefined {
    const plans = this.plans[kind];
    const promise = ({ goals, steps = 0 }: Plan): number => {
      const open = goals.filter((goal) => this.isOpen(goal));
      const gain = open.reduce(
        (sum, goal) => sum + Math.sqrt(this.program.sizes[goal] ?? 1),
        Number(goals.length === 0),
      );
      return gain === 0 ? Infinity : gain / (steps + TRIAL_STEPS);
    };
    while (plans.length > 0) {
      const promises = plans.map(promise);
      const best = promises.reduce((most, next) => Math.max(most, next));
      const [plan] = plans.splice(promises.indexOf(best), 1);
      for (const goal of plan.goals) this.planned.delete(goal);
      if (best < Infinity) return plan;
    }
    return undefined;
  }

  /** Credits the cases that a compared run has shown, and plans for the goals that it came by. */
  study(trace: Trace, attempt: Attempt, aim: 'nothing' | 'regions' | 'cases'): void {
    const [regions, cases] = [this.regionOpenings(trace), this.caseOpenings(trace)];
    this.work += 3 * trace.steps + trace.terms.length;
    const isNew = ({ goal, worth }: Opening): boolean =>
      (this.sightings.get(goal) ?? 0) < worth && !this.planned.has(goal);
    this.isCurious = regions.some(isNew) || cases.some(isNew);
    if (aim !== 'nothing') this.plan(trace, this.due(regions, regionsFor(trace)), attempt);
    // While there is other work, many cases will be met in passing.
    const isIdle = aim === 'cases' && !this.hasRegionWork && this.plans.case.length < FEW_PLANS;
    if (isIdle) this.plan(trace, this.due(cases, CASES_PER_TRACE), attempt);
    const waiting = cases.filter(({ goal }) => !this.sightings.has(goal)).map(({ goal }) => goal);
    if (waiting.length > 0) this.postponed.push({ attempt, goals: waiting });
  }

  get hasRegionWork(): boolean {
    const isSought = (region: number): boolean => this.unreached.has(region) && !this.hopeless.has(region);
    return this.plans.region.length > 0 || [...this.leads.keys()].some(isSought);
  }

  /** A run whose cases it has put off, to be traced and studied again. */
  takePostponed(): Attempt | undefined {
    const isWaiting = (goal: Goal): boolean => this.isOpen(goal) && !this.sightings.has(goal);
    this.postponed = this.postponed.filter(({ goals }) => goals.some(isWaiting));
    const promises = this.postponed.map(({ attempt, goals }) => goals.filter(isWaiting).length / (attempt.steps ?? 1));
    return this.postponed.splice(promises.indexOf(Math.max(...promises)), 1)[0]?.attempt;
  }

  /** Plans for the regions that a run made for a lead came by. */
  pursue(trace: Trace, run: Run, lead: Lead): void {
    this.work += run.steps + 3 * trace.steps;
    if (run.reached[lead.region] > 0) this.repair(trace, run, lead);
    if (run.abandoned !== undefined && run.abandoned !== ENDLESS) return;
    const openings = this.regionOpenings(trace);
    if (this.toForce.delete(lead.region))
      this.plan(
        trace,
        openings.filter(({ goal }) => goal === lead.region),
        lead,
        true,
      );
    else {
      const others = this.due(
        openings.filter(({ goal }) => goal !== lead.region && !this.toForce.has(goal)),
        regionsFor(trace),
      );
      for (const { goal } of others) this.spend(goal);
      this.plan(trace, [...openings.filter(({ goal }) => goal === lead.region), ...others], lead);
    }
  }

  private isOpen(goal: Goal): boolean {
    return goal < this.program.regions.length ? this.unreached.has(goal) : !this.met.has(goal);
  }

  /** Counts a sighting of each, until it has found `most`. */
  private due(openings: readonly Opening[], most: number): Opening[] {
    let count = 0;
    return openings.filter(({ goal, worth }) => {
      if (this.planned.has(goal) || count === most) return false;
      const sightings = (this.sightings.get(goal) ?? 0) + 1;
      this.sightings.set(goal, sightings);
      const isDue = sightings <= worth || Number.isInteger(Math.log2(sightings) / (worth === REGION_WORTH ? 1 : 4));
      count += Number(isDue);
      return isDue;
    });
  }

  /** One for each goal, the largest goal first. Mostly each is the earliest, which has the fewest guards. */
  private regionOpenings({ decisions }: Trace): Opening[] {
    const openings = new Map<Goal, Opening>();
    const takesLater = this.random.below(4) === 0;
    for (const { branch, term, value, guard } of decisions) {
      for (const region of branch.regions) {
        const goal = this.program.labelOf(region).region;
        if (!this.unreached.has(goal) || this.hopeless.has(goal) || region === regionFor(branch, value)) continue;
        const demands = (): Demand[] => [{ term, value: this.wayInto(region, term) }];
        if (!openings.has(goal) || (takesLater && this.random.below(4) === 0))
          openings.set(goal, { goal, guard, worth: REGION_WORTH, demands });
      }
    }
    const { sizes } = this.program;
    return [...openings.values()].sort((a, b) => sizes[b.goal] - sizes[a.goal]);
  }

  private wayInto(region: Region, { type }: Term): Bits {
    const { op, regions } = region.owner as NonNullable<Region['owner']>;
    if (op === Op.If) return Number(region === regions[0]);
    if (region.labels.length > 0) return this.random.pick(region.labels);
    const labels = regions.flatMap((other) => other.labels);
    let number = this.random.below(labels.length + 1);
    while (labels.includes(bitsOf(number, type))) number++;
    return bitsOf(number, type);
  }

  /** Walks back from what was observed, through the operands that had a say. */
  private caseOpenings({ terms, overruns }: Trace): Opening[] {
    const openings = new Map<Goal, Opening>();
    const goalOf = ({ pc, lane }: Term, index: number): Goal =>
      this.program.regions.length + (pc * LANES + (lane % LANES)) * CASES + index;
    const open = (term: Term, index: number, worth: number, demands: Opening['demands']): void => {
      const goal = goalOf(term, index);
      // The walk is backward, so the last one set is the first of the run.
      if (!openings.has(goal) || this.random.below(4) > 0)
        openings.set(goal, { goal, guard: term.guard, worth, demands });
    };
    for (let at = terms.length - 1; at >= 0; at--) {
      const term = terms[at];
      if (!term.isObserved) continue;
      const { origin, sources, args } = term;
      let hidden: readonly number[] = [];
      if (origin.kind === 'computed' && term.pc >= 0) {
        const { formula } = origin;
        if (Number.isNaN(numberOf(term.value, term.type))) {
          hidden = [...args.keys()].filter((slot) => !Number.isNaN(numberOf(args[slot], formula.types[slot])));
          if (term.makesNaN && !this.met.has(goalOf(term, IS_SOUND)))
            open(term, IS_SOUND, 2, () => [demandForNumber(term)]);
        } else {
          this.met.add(goalOf(term, IS_SOUND));
          for (const [index, one] of casesOf(formula).entries()) {
            if (isIn(one, formula, args)) {
              hidden = one.hides;
              this.met.add(goalOf(term, index));
            } else if (one.worth > 0 && !this.met.has(goalOf(term, index)))
              open(term, index, one.worth, () => demandsFor(one, formula, term));
          }
        }
      } else if (origin.kind === 'offset' && !overruns.some((overrun) => overrun.term.pc === term.pc))
        this.met.add(goalOf(term, IS_SOUND));
      for (let slot = 0; slot < sources.length; slot++) {
        const source = sources[slot];
        if (source !== undefined && !hidden.includes(slot)) source.isObserved = true;
      }
    }
    for (const overrun of overruns) {
      const goal = goalOf(overrun.term, IS_SOUND);
      if (!openings.has(goal)) openings.set(goal, { goal, guard: overrun.guard, worth: 2, demands: () => [overrun] });
    }
    return [...openings.values()].filter(({ goal }) => this.isOpen(goal));
  }

  /** Several goals share a plan. One that does not fit gets another chance with a solver of its own. */
  private plan(trace: Trace, openings: readonly Opening[], attempt: Attempt, forces = false): void {
    let waiting = openings;
    let mayShorten = !forces && trace.steps > LONG_TRACE;
    while (waiting.length > 0) {
      const solver = new Solver(this.random, forces);
      const goals: Goal[] = [];
      const postponed: Opening[] = [];
      let misfits = 0;
      for (const opening of waiting) {
        const { goal, guard, worth } = opening;
        if (goals.length === GOALS_PER_PLAN || misfits === GOALS_PER_PLAN) {
          postponed.push(opening);
          continue;
        }
        const demands = opening.demands();
        const mayGuess = worth === REGION_WORTH && goals.length === 0 && this.sightings.get(goal) !== 1;
        // What lies behind a large region is sought from this input, so the way in has to last.
        const isBold =
          this.program.sizes[goal] >= LARGE_REGION && !demands?.some(isOfIntegers) && this.random.below(2) === 0;
        if (demands !== undefined && solver.satisfy(demands, guard, { mayGuess, isBold })) goals.push(goal);
        else if (demands !== undefined && goals.length > 0) misfits += Math.sign(postponed.push(opening));
      }
      if (goals.length > 0 && mayShorten) mayShorten = shorten(trace, solver, this.random);
      this.enqueue(solver, goals, attempt);
      waiting = postponed;
    }
  }

  /** For a run that entered its region, but told nothing. */
  private repair(trace: Trace, { abandoned }: Run, lead: Lead): void {
    const solver = new Solver(this.random);
    keepWayInto(this.program.regions[lead.region], trace, solver);
    // A loop that does not end may overrun its stack first.
    const mayBeEndless = abandoned === ENDLESS || (abandoned !== undefined && trace.steps > LONG_TRACE / 5);
    if (!(mayBeEndless && shorten(trace, solver, this.random))) mendFaults(trace, solver, this.random);
    this.enqueue(solver, [lead.region], lead);
  }

  private enqueue(solver: Solver, goals: readonly Goal[], { recipe, focus, steps }: Attempt): void {
    const changed = solver.finish(recipe);
    this.work += solver.work;
    if (goals.length === 0 || changed === undefined) return;
    for (const goal of goals) this.planned.add(goal);
    const plans = goals.some((goal) => goal < this.program.regions.length) ? this.plans.region : this.plans.case;
    plans.push({ recipe: changed, focus, steps, goals });
  }
}

/** A long trace is dear to solve, and so are the runs that come of it. */
function regionsFor({ steps }: Trace): number {
  return steps > 3 * LONG_TRACE ? REGIONS_PER_LONG_TRACE : REGIONS_PER_TRACE;
}
