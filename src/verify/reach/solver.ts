/**
 * Changes the input of a traced run so that some of its terms get other values, while the decisions
 * that led to them stay as they were.
 *
 * It is a local search. A demand that fails is handed down, op by inverted op, to one choice of the
 * input. The terms are then computed again, and a demand that this broke is mended in the same
 * way. An answer is only a good guess: the next run shows whether it was right.
 */
import type { Bits } from '../../ir/bits.ts';
import { isConstant } from '../../ir/constants.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { mixWide, type Random } from '../inputs/hash.ts';
import type { Choice, Recipe } from '../inputs/inputs.ts';
import { distance, type Preimage, preimage } from './invert.ts';
import {
  bitsOf,
  type Decision,
  type Demand,
  type Formula,
  flattened,
  numberOf,
  type Scalar,
  type Term,
} from './terms.ts';

/** Of one goal. Beyond these, terms count as constants and decisions as safe. */
const MAX_TERMS = 1500;
const MAX_GUARDS = 300;
const MAX_MOVES = 14;
const MAX_SLOTS = 6;
const SECANT_STEPS = 3;
/** How often a goal may be traded for that of turning the branch which steers it. */
const MAX_DETOURS = 3;
/** How often the bits of a value must change from 0 to 1 for it to be forced. */
const MIN_TRANSITIONS = 5;
/** What inverting an op costs for each scalar of its operands, in terms computed. */
const INVERSION_WORK = 15;

/** A new value for a choice. `pivot` is the float nearest to the demand, with what it was meant to become. */
interface Move {
  readonly choice: Choice;
  readonly bits: Bits;
  readonly pivot?: Demand;
}

/** A branch that chose a constant, and the one that it should choose. */
interface Detour {
  readonly decision: Decision;
  readonly wanted: Bits;
}

/** Where handing down a demand ends: at a choice, at a branch that must turn, or nowhere. */
type Ending = Move | Detour | undefined;

interface Manner {
  /** A shot in the dark will do. */
  readonly mayGuess?: boolean;
  /** Go far past a threshold, so that the answer outlasts other changes. */
  readonly isBold?: boolean;
}

export class Solver {
  /** The terms looked at and computed. */
  work = 0;
  private readonly random: Random;
  /** The terms that it follows, in the order of the trace. */
  private terms: Term[] = [];
  private held: readonly Demand[] = [];
  private values = new Map<number, Bits>();
  /** Whether the last move went through a term that cannot be followed. */
  private isBlind = false;
  private triesExtremes = false;
  private clock = 0;
  private readonly forces: boolean;

  /** One that `forces` replaces computed values, and leaves the input alone. */
  constructor(random: Random, forces = false) {
    this.forces = forces;
    this.random = random;
  }

  /** Adds to the demands that it holds, or changes nothing and says no. */
  satisfy(
    goal: readonly Demand[],
    guard: Decision | undefined,
    { mayGuess = false, isBold = false }: Manner = {},
    detours = 0,
  ): boolean {
    const guards: Demand[] = [];
    for (let next = guard; next !== undefined && guards.length < MAX_GUARDS; next = next.guard) guards.push(next);
    const kept = [...new Set([...this.held, ...guards])];
    if (goal.some(({ term, value }) => kept.some((other) => other.term === term && other.value !== value)))
      return false;
    const [values, terms] = [new Map(this.values), this.terms];
    this.follow([...goal, ...guards]);
    const outcome = this.search(goal, kept, { mayGuess, isBold });
    if (outcome === true) return true;
    this.assign(values);
    for (const term of this.terms) term.follower = undefined;
    for (const term of terms) term.follower = this;
    for (const term of this.terms) if (term.follower === undefined) term.now = term.value;
    this.terms = terms;
    if (outcome === false || detours === MAX_DETOURS) return false;
    // What made the constant may be the branch around the nearest one.
    const { decision, wanted } = outcome;
    const isOuter = decision.guard !== undefined && !givesElsewhere(decision, wanted) && this.random.below(4) === 0;
    const turned = isOuter ? decision.guard : decision;
    return this.satisfy([turning(turned, this.random, wanted)], turned.guard, { mayGuess, isBold }, detours + 1);
  }

  /** The new input, if it is another. The trace is left as it was found. */
  finish(recipe: Recipe): Recipe | undefined {
    const pins = new Map([...recipe.pins, ...(this.forces ? [] : this.values)]);
    const forced = new Map(recipe.forced);
    for (const { origin, sources, now } of this.terms) {
      if (origin.kind !== 'input') continue;
      // What decided the way stays, even with another seed. What is read through an index that moved goes with it.
      if (!pins.has(origin.choice.key)) pins.set(origin.choice.key, origin.choice.bits);
      if (origin.cell !== undefined && sources[0]?.now)
        pins.set(mixWide(origin.cell.buffer, origin.cell.address + Number(sources[0].now)), now as Bits);
    }
    for (const term of this.terms) {
      if (this.values.has(forcingKey(term))) forced.set(term.value as Bits, term.now as Bits);
      term.now = term.value;
      term.follower = undefined;
    }
    return this.values.size === 0 ? undefined : { ...recipe, pins, forced: forced.size > 0 ? forced : undefined };
  }

  private search(goal: readonly Demand[], kept: readonly Demand[], { mayGuess, isBold }: Manner): boolean | Detour {
    let demands = [...goal, ...kept];
    let failing = demands.filter(fails);
    let detour: Detour | undefined;
    for (let moves = 0; failing.length > 0; moves++) {
      if (moves >= MAX_MOVES || (moves > 2 && detour !== undefined)) return detour ?? false;
      const demand = this.random.pick(failing);
      const isGoal = goal.includes(demand);
      this.isBlind = false;
      // A goal that keeps breaking its guards may be met only where a sum wraps around.
      this.triesExtremes =
        isGoal && (isBold || (moves > 0 && !this.forces && isOfIntegers(demand) && this.random.below(2) === 0));
      const ending = this.handDown(demand.term, demand.value);
      if (ending === undefined || (this.isBlind && !(isGoal && mayGuess))) moves += 2;
      else if ('decision' in ending) detour = isGoal ? ending : detour;
      else {
        const values = new Map(this.values);
        this.make(ending);
        const left = (this.isBlind ? kept : demands).filter(fails);
        // A move that mends one demand and breaks another may be the way out, or just undo the last.
        if (left.length > failing.length && !(isGoal && moves > 2)) this.assign(values);
        else if (left.length === failing.length && !isGoal && this.random.below(3) > 0) this.assign(values);
        else [demands, failing] = [this.isBlind ? [...kept] : demands, left];
      }
    }
    this.held = demands;
    return true;
  }

  private handDown(start: Term, value: Bits): Ending {
    let pivot: Demand | undefined;
    for (let term = start, wanted = value; ; ) {
      const { origin } = term;
      if (this.forces && origin.kind === 'computed' && isTelling(term))
        return { choice: { key: forcingKey(term), type: term.type, bits: term.value as Bits, slope: 1 }, bits: wanted };
      if (this.forces && origin.kind !== 'computed') return undefined;
      if (term.type.kind === 'float') pivot ??= { term, value: wanted };
      if (origin.kind === 'input')
        return { choice: origin.choice, bits: choiceFor(term, origin.choice, wanted), pivot };
      if (origin.kind === 'steered') return { decision: origin.decision, wanted };
      const next = origin.kind === 'computed' ? this.inverted(term, origin.formula, wanted) : this.guessed(term);
      if (next === undefined) return undefined;
      term = term.sources[next.slot] as Term;
      wanted = next.value;
    }
  }

  private openSlots({ sources }: Term): number[] {
    const slots = this.random.shuffled([...sources.keys()].filter((slot) => sources[slot]?.follower === this));
    return slots.sort((a, b) => Number(sources[b]?.isFree) - Number(sources[a]?.isFree));
  }

  private inverted(term: Term, formula: Formula, wanted: Bits): Preimage | undefined {
    let best: Preimage | undefined;
    for (const slot of this.openSlots(term).slice(0, MAX_SLOTS)) {
      // The arm that a select did not take changes nothing by itself.
      if (formula.op === Op.Select && slot === (term.argsNow[0] ? 2 : 1) && best !== undefined) continue;
      this.work += INVERSION_WORK * term.args.length;
      const found = preimage(term, formula, slot, wanted, this.random, this.triesExtremes);
      if (found !== undefined && (best === undefined || found.miss < best.miss)) best = found;
      if (best?.miss === 0) break;
    }
    return best;
  }

  private guessed(term: Term): Preimage | undefined {
    const [slot] = this.openSlots(term);
    if (slot === undefined) return undefined;
    this.isBlind = true;
    const { type } = term.sources[slot] as Term;
    const number =
      type.kind === 'float' ? 2 * this.random.signedFraction() : this.random.below(type.kind === 'bool' ? 2 : 8);
    return { slot, value: bitsOf(number, type), miss: Infinity };
  }

  /** A choice that reaches the pivot in several ways overshoots or falls short, which the secant method makes up for. */
  private make({ choice, bits, pivot }: Move): void {
    const gap = (): number =>
      numberOf(pivot?.term.now, (pivot as Demand).term.type) - numberOf(pivot?.value, (pivot as Demand).term.type);
    const isSmooth = pivot !== undefined && choice.type.kind === 'float';
    let [x, y] = isSmooth ? [numberOf(this.values.get(choice.key) ?? choice.bits, choice.type), gap()] : [0, 0];
    this.assign(new Map(this.values).set(choice.key, bits));
    let next = numberOf(bits, choice.type);
    for (let step = 0; isSmooth && step < SECANT_STEPS; step++) {
      if (distance(pivot.term.now, pivot.value, pivot.term.type) === 0) return;
      [x, y, next] = [next, gap(), next - (gap() * (next - x)) / (gap() - y)];
      if (!(Math.abs(next) < 100 * (1 + Math.abs(x)))) return;
      this.assign(new Map(this.values).set(choice.key, bitsOf(next, choice.type)));
    }
  }

  /** Takes in the terms that the demands depend on, nearest first. */
  private follow(demands: readonly Demand[]): void {
    const added: Term[] = [];
    const add = (term: Term | undefined): void => {
      if (term === undefined || term.follower === this) return;
      term.follower = this;
      added.push(term);
    };
    let next = 0;
    for (const { term } of demands) {
      add(term);
      const limit = next === 0 ? MAX_TERMS / 2 : MAX_TERMS;
      for (; next < added.length && added.length < limit; next++) {
        const { origin, sources } = added[next];
        if (origin.kind !== 'input' || origin.cell !== undefined) sources.forEach(add);
      }
    }
    this.terms = [...this.terms, ...added].sort((a, b) => (a.index === b.index ? 0 : a.index - b.index));
    this.work += this.terms.length;
    if (this.values.size > 0) for (const term of this.terms) term.now = this.compute(term);
  }

  private assign(values: Map<number, Bits>): void {
    const { terms, values: old } = this;
    const clock = ++this.clock;
    this.values = values;
    this.work += this.terms.length >> 2;
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at];
      const { sources } = term;
      const key = this.forces ? forcingKey(term) : term.key;
      let isStale = key !== undefined && values.get(key) !== old.get(key);
      for (let i = 0; i < sources.length && !isStale; i++) isStale = sources[i]?.changedAt === clock;
      term.changedAt = 0;
      if (!isStale) continue;
      const now = this.compute(term);
      if (now !== term.now) term.changedAt = clock;
      term.now = now;
    }
  }

  private compute(term: Term): Scalar {
    const { origin, sources } = term;
    if (origin.kind === 'input') return inputFor(term, origin.choice, this.values.get(origin.choice.key));
    if (this.forces && this.values.has(forcingKey(term))) return this.values.get(forcingKey(term));
    let isAsTraced = true;
    for (let i = 0; i < sources.length && isAsTraced; i++) isAsTraced = sources[i]?.now === sources[i]?.value;
    if (isAsTraced) return term.value;
    this.work++;
    if (origin.kind === 'computed') return origin.formula.evaluate(term.argsNow, term.lane);
    if (origin.kind !== 'offset') return term.value;
    return term.argsNow.reduce<number>(
      (sum, now, at) => sum + origin.strides[at] * (Number(now) - Number(term.args[at])),
      0,
    );
  }
}

/** The keys of choices are never negative. */
function forcingKey({ index }: Term): number {
  return -1 - index;
}

/** Whether its value is so far from round that only it and its copies have it. */
function isTelling({ value, type, args }: Term): boolean {
  if (value === undefined || type.width < 32 || args.includes(value)) return false;
  const digits = BigInt(value).toString(2);
  return Number.isFinite(numberOf(value, type)) && digits.split('01').length > MIN_TRANSITIONS;
}

export function isOfIntegers({ term: { origin } }: Demand): boolean {
  return origin.kind === 'computed' && origin.formula.types[0].kind !== 'float';
}

function fails({ term, value }: Demand): boolean {
  return term.now !== value;
}

/** That a branch go some other way: if it can be told, one that gives the constant `wanted`. */
export function turning({ term, value, branch }: Decision, random: Random, wanted?: Bits): Demand {
  if (branch.op !== Op.Switch) return { term, value: value ? 0 : 1 };
  const others = branch.regions.filter(({ labels }) => labels.length > 0 && !labels.includes(value));
  const giving = others.filter((region) => gives(region, wanted));
  if (others.length === 0) return { term, value: bitsOf(numberOf(value, term.type) + 1, term.type) };
  return { term, value: random.pick(random.pick(giving.length > 0 ? giving : others).labels) };
}

function givesElsewhere({ branch }: Decision, wanted: Bits): boolean {
  return branch.regions.some((region) => gives(region, wanted));
}

function gives({ terminator }: Region, wanted: Bits | undefined): boolean {
  return terminator.operands.some(
    (operand) => isConstant(operand) && flattened(operand.data, operand.type)[0] === wanted,
  );
}

function isDirect({ value, type }: Term, choice: Choice): boolean {
  return value === choice.bits && type.kind === choice.type.kind && choice.slope === 1;
}

/** The value of an input term when its choice has other bits. */
function inputFor(term: Term, choice: Choice, bits: Bits | undefined): Scalar {
  if (bits === undefined) return term.value;
  if (isDirect(term, choice)) return bits;
  const change = numberOf(bits, choice.type) - numberOf(choice.bits, choice.type);
  return bitsOf(numberOf(term.value, term.type) + choice.slope * change, term.type);
}

/** The other way round, as nearly as the choice allows. */
function choiceFor(term: Term, choice: Choice, wanted: Bits): Bits {
  const { type, slope, limit } = choice;
  if (isDirect(term, choice) && limit === undefined) return wanted;
  const steps = (numberOf(wanted, term.type) - numberOf(term.value, term.type)) / slope;
  const number =
    numberOf(choice.bits, type) + (type.kind === 'float' ? steps : Math.sign(steps) * Math.ceil(Math.abs(steps)));
  return bitsOf(limit === undefined ? number : Math.min(Math.max(number, 0), limit - 1), type);
}
