/**
 * Tries a rule on edge-case, random and exhaustive 8-bit values, allowing it only the float freedom that it claims.
 *
 * It also fails a rule that never applies, or that breaks the limits of its table. It does not find two rules that undo
 * each other. `RULE_EFFORT=20` makes a longer run.
 */

import { Reassociate } from '../../../src/analysis/float-freedom.ts';
import type { Bits, Data } from '../../../src/ir/bits.ts';
import { ALL_FEATURES } from '../../../src/ir/features.ts';
import type { Instruction } from '../../../src/ir/instruction.ts';
import { Module } from '../../../src/ir/module.ts';
import * as Op from '../../../src/ir/ops/index.ts';
import type { OpInfo } from '../../../src/ir/ops/op.ts';
import { BOOL, I8 } from '../../../src/ir/types.ts';
import { describeRule, type Pattern, type Rule, type Variable } from '../../../src/rules/pattern.ts';
import { RuleTable } from '../../../src/rules/table.ts';
import { type Binder, Instance } from './instance.ts';
import { nodesOf, type Typed, typingsOf } from './typings.ts';
import { Values } from './values.ts';

/** Raise it for a longer run. */
const EFFORT = Number(process.env.RULE_EFFORT ?? 1);
const INSTANCES = 32 * EFFORT;
const MOST_ATTEMPTS = 20_000 * EFFORT;
const SAMPLES = 24;
const MOST_EXHAUSTIVE = 2 ** 16;

export interface Demands {
  /** It must add no instruction, no slow one and no `fma`, as befits a portable table. */
  readonly neverWorse?: boolean;
}

/** Throws, with the values that show it, if the rule is wrong; and if nothing could be tested. */
export function checkRule(rule: Rule, { neverWorse = false }: Demands = {}): void {
  const check = new Check(rule, neverWorse);
  const typings = typingsOf(rule.search);
  if (typings.length === 0) check.fail('its search has no valid types');
  check.atRandom(typings);
  const narrow = typings.find((typed) => nodesOf(typed).every(({ type }) => type === I8 || type === BOOL));
  if (narrow !== undefined) check.exhaustively(narrow);
}

class Check {
  private readonly rule: Rule;
  private readonly neverWorse: boolean;
  private readonly table: RuleTable;
  private readonly module = new Module();
  private readonly values: Values;
  private compared = 0;

  constructor(rule: Rule, neverWorse: boolean) {
    this.rule = rule;
    this.neverWorse = neverWorse;
    this.table = new RuleTable([rule]);
    this.values = new Values((rule.needs & Reassociate) !== 0);
    this.module.version = 0x10600;
    this.module.features = ALL_FEATURES;
  }

  fail(reason: string): never {
    throw new Error(`${describeRule(this.rule)}: ${reason}`);
  }

  atRandom(typings: Typed[]): void {
    const { random } = this.values;
    // Conditions tend to ask for operands of one type.
    const simple = typings.filter((typed) => new Set(nodesOf(typed).map(({ type }) => type.scalar)).size <= 2);
    let fired = 0;
    for (let attempt = 0; attempt < MOST_ATTEMPTS && fired < INSTANCES; attempt++) {
      if (fired > 3 && attempt > 20 * INSTANCES) break;
      const typed = random.pick(simple.length > 0 && attempt % 2 === 0 ? simple : typings);
      const instance = this.instance(typed, this.randomBinder());
      if (instance === undefined) continue;
      fired++;
      const { params } = instance.func;
      this.compare(instance, SAMPLES, () => {
        const args = params.map(({ type }) => this.values.of(type));
        // Equal operands are the edge case of every comparison.
        const [x, y] = [random.below(params.length), random.below(params.length * 3)];
        if (params.length > 1 && params[x].type === params[y]?.type) args[x] = args[y];
        return args;
      });
    }
    if (fired === 0)
      this.fail('the matcher never applied it: its condition never held, or its replacement has no type');
    if (this.compared === 0) this.fail('its search was undefined or excused for every value');
  }

  /** Every value of the variables that fit in `MOST_EXHAUSTIVE` combinations; the constants are random otherwise. */
  exhaustively(typed: Typed): void {
    const sizes = new Map<Variable, number>();
    for (const { pattern, type } of nodesOf(typed))
      if (pattern.kind === 'variable') sizes.set(pattern, 2 ** type.width);
    const combinations = (isConstant: boolean) =>
      [...sizes].reduce((count, [variable, size]) => (variable.isConstant === isConstant ? count * size : count), 1);
    const [constants, inputs] = [combinations(true), combinations(false)];
    const isComplete = constants <= 256;
    if (inputs * Math.min(constants, 256) > MOST_EXHAUSTIVE) return;
    for (let choice = 0; choice < (isComplete ? constants : 64 * EFFORT); choice++) {
      const next = digitsOf(choice);
      const random = this.randomBinder();
      const instance = this.instance(typed, (variable, type, builder, fresh) => {
        if (!variable.isConstant) return fresh(type);
        return isComplete ? builder.constants.scalar(type, next(type.width)) : random(variable, type, builder, fresh);
      });
      if (instance === undefined) continue;
      this.compare(instance, inputs, (index) => {
        const digit = digitsOf(index);
        return instance.func.params.map(({ type }) => digit(type.width));
      });
    }
  }

  private randomBinder(): Binder {
    const earlier: Bits[] = [];
    const { values } = this;
    return (variable, type, builder, fresh) => {
      const isConditional = this.rule.conditions.length > 0;
      if (!variable.isConstant && !(isConditional && values.random.below(3) > 0)) return fresh(type);
      if (!variable.isConstant && values.random.below(4) > 0) return values.constrained(type, builder, fresh);
      const data = values.constant(type, earlier);
      earlier.push([data].flat(2)[0] as Bits);
      return builder.constants.fromData(type, data);
    };
  }

  private instance(typed: Typed, bind: Binder): Instance | undefined {
    const instance = new Instance(this.module, this.table, typed, bind);
    if (instance.rewrite === undefined) return undefined;
    if (this.neverWorse) this.checkCost(instance.rewrite.built);
    return instance;
  }

  private compare(instance: Instance, count: number, argsAt: (index: number) => Data[]): void {
    const test = instance.tester();
    for (let index = 0; index < count; index++) {
      const args = argsAt(index);
      const verdict = test(args);
      if (verdict === false) this.fail(`wrong for ${instance.describe(args)}`);
      if (verdict) this.compared++;
    }
  }

  private checkCost(built: readonly Instruction[]): void {
    const saved = savedOps(this.rule.search);
    const made = built.map(({ op }) => op);
    // Between constant edges a smoothstep divides by nothing.
    const isSlow = (op: OpInfo) => op.expensive && op !== Op.SmoothStep;
    if (made.length > saved.length) this.fail('it can add an instruction');
    if (made.filter(isSlow).length > saved.filter(isSlow).length) this.fail('it can add a slow instruction');
    if (made.includes(Op.Fma) && !saved.includes(Op.Fma)) this.fail('it can add an fma');
  }
}

/** The ops of the root, and of the instructions that are certain to die with it. */
function savedOps(pattern: Pattern, isRoot = true): OpInfo[] {
  if (pattern.kind !== 'expression' || !(isRoot || pattern.isUsedOnce)) return [];
  return [pattern.op, ...pattern.operands.flatMap((operand) => savedOps(operand, false))];
}

/** Hands out the bits of a number, lowest first. */
function digitsOf(number: number): (width: number) => number {
  let rest = number;
  return (width) => {
    const digit = rest & ((1 << width) - 1);
    rest >>>= width;
    return digit;
  };
}
