/**
 * Steers inputs toward the regions that none has reached.
 *
 * A run that came to a branch and took another way is a lead. The next input repeats that run's,
 * but changes a value read shortly before the branch, if possible to what the branch compared it with.
 */
import type { Bits } from '../ir/bits.ts';
import { type Instruction, isInstruction } from '../ir/instruction.ts';
import { isParam } from '../ir/join.ts';
import { partOf } from '../ir/ops/evaluators.ts';
import * as Op from '../ir/ops/index.ts';
import type { Region } from '../ir/region.ts';
import type { Value } from '../ir/value.ts';
import { Random } from './inputs/hash.ts';
import { type Choice, quantityOf, type Recipe } from './inputs/inputs.ts';
import { PROFILES, type Quantity, quantityFrom } from './inputs/profiles.ts';
import type { Run } from './interpreter/run.ts';

interface Lead {
  run: Run;
  /** How many values the run had read when it came to the branch. */
  horizon: number;
  triesLeft: number;
}

/** Two values that a branch compared. */
type Comparison = readonly [Quantity, Quantity];

const TRIES = 24;
/** One in this many runs that could take a lead's place does, so that a dead end is left in time. */
const RENEWAL = 6;
const CONDITION_DEPTH = 4;

export class Leads {
  /** By the number of the region that they may lead to. */
  private readonly open = new Map<number, Lead>();
  private readonly spent = new Set<number>();
  private readonly random: Random;

  constructor(seed: number) {
    this.random = new Random(seed);
  }

  get isEmpty(): boolean {
    return this.open.size === 0;
  }

  /** A run that was abandoned is a lead to the regions that it entered itself. */
  collect(run: Run, unreached: ReadonlySet<number>): void {
    const { program, reached } = run;
    for (const number of this.open.keys()) if (!unreached.has(number)) this.open.delete(number);
    const enteredAt = (region: Region): number => reached[program.labelOf(region).region];
    for (const number of unreached) {
      const siblings = program.regions[number].owner?.regions ?? [];
      const isEntered = reached[number] > 0;
      if (this.spent.has(number) || !(isEntered || (run.abandoned === undefined && siblings.some(enteredAt)))) continue;
      const horizon = isEntered ? run.inputs.choices.size : Math.max(...siblings.map(enteredAt)) - 1;
      const lead = this.open.get(number);
      if (lead === undefined) this.open.set(number, { run, horizon, triesLeft: triesFor(program.sizes[number]) });
      else if (this.random.below(RENEWAL) === 0) Object.assign(lead, { run, horizon });
    }
  }

  /** Takes the lead that has the most tries left. There must be one. */
  follow(): Recipe {
    const [number, lead] = [...this.open].reduce((best, next) => (next[1].triesLeft > best[1].triesLeft ? next : best));
    if (--lead.triesLeft === 0) {
      this.open.delete(number);
      this.spent.add(number);
    }
    const { run, horizon } = lead;
    const { recipe } = run.inputs;
    const choices = [...run.inputs.choices.values()].slice(0, horizon);
    const changes = choices.length === 0 ? [] : this.changes(choices, run, run.program.regions[number]);
    return { ...recipe, pins: new Map([...recipe.pins, ...changes.map(({ key, value }) => [key, value] as const)]) };
  }

  private changes(choices: readonly Choice[], run: Run, region: Region): Choice[] {
    const { random } = this;
    const comparisons = run.abandoned === undefined ? this.comparisonsBefore(region, run) : [];
    const move = random.below(8);
    if (move < 5 && comparisons.length > 0) {
      const pair = random.pick(comparisons);
      const [has, wants] =
        random.below(2) === 0 && choices.some(({ value }) => value === pair[1]) ? pair.toReversed() : pair;
      const alike = choices.filter(({ value }) => (move < 3 ? value === has : typeof value === typeof has));
      if (alike.length > 0) return [this.shifted(this.recent(alike), has, wants)];
    }
    const chosen = move === 7 ? choices.filter(() => random.below(6) === 0) : [this.recent(choices)];
    const profile = random.pick(PROFILES);
    return chosen.map(({ key, type, value }) => {
      if (typeof value === 'bigint' && move % 2 === 0) {
        return { key, type, value: value ^ (1n << BigInt(random.below(1 + random.below(type.width)))) };
      }
      return { key, type, value: quantityFrom(profile, run.inputs.recipe.vocabulary, random.below(2 ** 32), type) };
    });
  }

  /** Moves a choice by the distance from `has` to `wants`, or just past it on either side. */
  private shifted({ key, type, value }: Choice, has: Quantity, wants: Quantity): Choice {
    const past = this.random.pick([0, 0, 1, -1]);
    if (typeof value === 'bigint') return { key, type, value: value + BigInt(wants) - BigInt(has) + BigInt(past) };
    return { key, type, value: value - Number(has) + Number(wants) + (past * (Math.abs(Number(wants)) + 0.01)) / 8 };
  }

  /** Each doubling of the distance from the end is equally likely. */
  private recent(choices: readonly Choice[]): Choice {
    const reach = Math.min(2 ** this.random.below(1 + Math.ceil(Math.log2(choices.length + 1))), choices.length);
    return choices[choices.length - 1 - this.random.below(reach)];
  }

  /** Registers still hold what the branch last saw. */
  private comparisonsBefore(region: Region, { program, invocations }: Run): Comparison[] {
    const { owner, labels } = region;
    if (owner === undefined || owner.op === Op.Loop) return [];
    const { registers } = this.random.pick(invocations);
    const read = (value: Value, lane: number): Quantity | undefined => {
      const bits = partOf(program.valueIn(registers, value), lane) as Bits | undefined;
      return bits === undefined ? undefined : quantityOf(bits, value.type.scalar);
    };
    const [condition] = owner.operands;
    const pairs =
      owner.op === Op.Switch
        ? labels.map((label) => [read(condition, 0), quantityOf(label, condition.type)])
        : comparisonsIn(condition, CONDITION_DEPTH).map(({ type, operands }) => {
            const lane = this.random.below(type.lanes);
            return operands.map((operand) => read(operand, lane));
          });
    return pairs.flatMap(([a, b]) => (a === undefined || b === undefined ? [] : [[a, b] as const]));
  }
}

/** More code behind a branch is worth more tries. */
function triesFor(size: number): number {
  return Math.ceil(TRIES * Math.sqrt(size));
}

function comparisonsIn(condition: Value, depth: number): Instruction[] {
  if (depth === 0 || condition.type.scalar.kind !== 'bool') return [];
  const within = (values: readonly Value[]): Instruction[] =>
    values.flatMap((value) => comparisonsIn(value, depth - 1));
  if (isParam(condition)) return within(condition.join.jumps.slice(0, 2).map((jump) => jump.operands[condition.index]));
  if (!isInstruction(condition) || condition.op.evaluator === undefined) return [];
  return condition.operands.length === 2 && condition.operands[0].type.width > 1
    ? [condition]
    : within(condition.operands);
}
