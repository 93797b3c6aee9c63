/**
 * Finds a value of one operand for which an op gives a wanted result.
 *
 * No op has an inverse of its own. Candidates come from the few shapes that inverses have, or from
 * the secant method, and the op's evaluator says which is right.
 */
import { type Bits, signedValue, wrap } from '../../ir/bits.ts';
import type { Type } from '../../ir/types.ts';
import type { Random } from '../inputs/hash.ts';
import { bitsOf, type Formula, numberOf, type Scalar, type Term } from './terms.ts';

export interface Preimage {
  readonly slot: number;
  readonly value: Bits;
  /** How far the result then is from the wanted one. 0 if it is close enough. */
  readonly miss: number;
}

const CLOSE_ENOUGH = 1e-5;
/** The least step past a threshold, as a share of it. */
const NEAREST = 0.003;
const STEPS = [NEAREST, 0.05, 0.3, 1];
const SIGNS = [1, -1];
const SECANT_STEPS = 6;
const FAR = 1000;
/** A float beyond this swamps all that it is added to. */
const HUGE = 1e9;

/** The best candidate that changes the operand, if there is any. */
export function preimage(
  term: Term,
  formula: Formula,
  slot: number,
  wanted: Bits,
  random: Random,
  triesExtremes: boolean,
): Preimage | undefined {
  const args = term.argsNow;
  const current = args[slot];
  const type = formula.types[slot];
  let result: Scalar;
  // The secant method has just tried each candidate that it gives.
  const resultFor = (value: Bits): Scalar => {
    if (value === args[slot] && value !== current) return result;
    args[slot] = value;
    result = formula.evaluate(args, term.lane);
    return result;
  };
  const others = args.filter((arg, at) => at !== slot && arg !== undefined && formula.types[at].kind === type.kind);
  const problem = {
    term,
    type,
    current,
    wanted,
    others: others.slice(0, 2) as Bits[],
    resultFor,
    random,
    triesExtremes,
  };
  let best: Preimage | undefined;
  for (const value of candidatesFor(problem)) {
    if (value === current) continue;
    const miss = distance(resultFor(value), wanted, term.type);
    if (best === undefined || miss < best.miss) best = { slot, value, miss };
    if (miss === 0) break;
  }
  return best;
}

export function distance(value: Scalar, wanted: Bits, type: Type): number {
  if (value === wanted) return 0;
  const goal = numberOf(wanted, type);
  const gap = Math.abs(numberOf(value, type) - goal);
  if (type.kind === 'float' && gap <= CLOSE_ENOUGH * Math.abs(goal) && gap < Infinity) return 0;
  return Number.isNaN(gap) ? Infinity : gap || 1;
}

interface Problem {
  readonly term: Term;
  /** Of the operand. */
  readonly type: Type;
  readonly current: Scalar;
  readonly wanted: Bits;
  /** Operands of the same kind. */
  readonly others: readonly Bits[];
  readonly random: Random;
  readonly triesExtremes: boolean;
  resultFor(value: Bits): Scalar;
}

function* candidatesFor(problem: Problem): Generator<Bits> {
  const { type, term, wanted, current } = problem;
  if (type.kind === 'bool') yield current ? 0 : 1;
  else if (type.kind === 'int') for (const value of intCandidates(problem)) yield wrap(value, type.width);
  else if (term.type.kind === 'float') yield* rootsOf(problem);
  else for (const value of floatCandidates(problem)) yield bitsOf(value, type);
  if (type.width === term.type.width && type.kind !== term.type.kind) yield wanted;
}

function near(value: number, sign: number, random: Random): number {
  return value + sign * (Math.abs(value) + 0.25) * random.pick(STEPS);
}

function neighboursIn({ others, type }: Problem): number[] {
  return others.map((other) => numberOf(other, type)).filter(Number.isFinite);
}

/** For a test, or a conversion to an integer. */
function floatCandidates(problem: Problem): number[] {
  const { term, wanted, random, triesExtremes } = problem;
  const goal = numberOf(wanted, term.type);
  if (term.type.kind !== 'bool') return [goal + 0.5, goal - 0.5, random.signedFraction()];
  const neighbours = neighboursIn(problem);
  const candidates = triesExtremes ? [FAR, -FAR] : [];
  // Two tests may leave only a narrow window between them.
  if (random.below(3) === 0) for (const value of neighbours) candidates.push(value / 2, value * 1.5, value);
  for (const value of neighbours) candidates.push(near(value, 1, random), near(value, -1, random));
  for (const value of neighbours) {
    const step = NEAREST * (Math.abs(value) + 0.25);
    candidates.push(value + step, value - step, value);
  }
  candidates.push(0.5, -0.5, Number.NaN, Infinity);
  return candidates;
}

function* rootsOf(problem: Problem): Generator<Bits> {
  const { term, type, current, wanted, random, resultFor } = problem;
  const goal = numberOf(wanted, term.type);
  yield bitsOf(goal, type);
  if (!Number.isFinite(goal)) return yield* [bitsOf(0, type), bitsOf(-1, type)];
  const gapAt = (value: number): number => numberOf(resultFor(bitsOf(value, type)), term.type) - goal;
  for (let turn = 0; turn < 3; turn++) {
    const start = turn === 0 ? numberOf(current, type) : turn === 1 ? (neighboursIn(problem)[0] ?? goal) : 0.5;
    let x = turn === 1 ? near(start, random.pick(SIGNS), random) : start;
    let y = gapAt(x);
    let next = near(x, 1, random);
    for (let step = 0; step < SECANT_STEPS && Math.abs(next) < HUGE; step++) {
      const gap = gapAt(next);
      if (gap === y || Number.isNaN(gap)) break;
      if (step > 0) yield bitsOf(next, type);
      const slope = (gap - y) / (next - x);
      x = next;
      y = gap;
      next -= gap / slope;
    }
  }
  for (const value of neighboursIn(problem)) for (const sign of SIGNS) yield bitsOf(near(value, sign, random), type);
  for (const value of [goal * goal, 2 ** goal, 0.25 + Math.abs(random.signedFraction())]) yield bitsOf(value, type);
}

function* intCandidates({ term, type, current, wanted, others, random, triesExtremes }: Problem): Generator<bigint> {
  const a = BigInt(current ?? 0);
  const anyBit = 1n << BigInt(random.below(1 + random.below(type.width)));
  if (term.type.kind === 'bool') {
    if (triesExtremes) yield* [-1n, 0n];
    const other = BigInt(others[0] ?? 0);
    const near = [other + 1n, other, other - 1n];
    const far = [
      other + anyBit,
      other - anyBit,
      BigInt(random.below(4)),
      other * 2n,
      BigInt(~random.below(1 << random.below(5))),
    ];
    return yield* random.below(3) > 0 ? [...random.shuffled(near), ...far] : [...random.shuffled(far), ...near];
  }
  if (term.type.kind === 'float') {
    const goal = numberOf(wanted, term.type);
    if (Number.isFinite(goal)) yield* [Math.ceil(goal), Math.floor(goal)].map(BigInt);
    for (let i = 0; i < 4; i++) yield a ^ (BigInt(random.below(256)) << BigInt(8 * i));
    return;
  }
  const [goal, result] = [BigInt(wanted), BigInt(term.now ?? 0)];
  const change = goal ^ result;
  yield* [a + goal - result, a ^ change, a - goal + result, goal];
  const signedGoal = BigInt(signedValue(wanted, term.type.width));
  for (const other of others.map(BigInt)) {
    if (other < 64n) yield* [a ^ (change << other), a ^ (change >> other)];
    if (other !== 0n) yield* [signedGoal / other, signedGoal * other, quotientModulo(goal, other), goal / other + 1n];
    yield* [other + 1n, other - 1n];
  }
  if (goal < 64n) yield* [1n << goal, (1n << goal) - 1n];
  yield* [BigInt(goal.toString(2).length - 1), a ^ anyBit, BigInt(random.below(4))];
}

/** The factor that gives `product` modulo 2⁶⁴, if there is one. Newton's method doubles the right bits each time. */
function quotientModulo(product: bigint, factor: bigint): bigint {
  const evenPart = factor & -factor;
  const odd = factor / evenPart;
  let inverse = odd;
  for (let bits = 3; bits < 64; bits *= 2) inverse = BigInt.asUintN(64, inverse * (2n - odd * inverse));
  return (product / evenPart) * inverse;
}
