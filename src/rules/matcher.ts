/** Finds the first rule that applies at an instruction, and builds its replacement. */
import { Facts } from '../analysis/facts.ts';
import { type FloatMode, floatFreedom, NoNaN, NoSignedZero } from '../analysis/float-freedom.ts';
import { FloatObservers } from '../analysis/float-observers.ts';
import { floatFormat, wrap } from '../ir/bits.ts';
import { type Constant, isConstant } from '../ir/constants.ts';
import { type Features, featuresOf } from '../ir/features.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { ARITHMETIC_FLAGS, Flag, stricterFlags, type Value } from '../ir/value.ts';
import { everyLane, Folder } from './folder.ts';
import { Instantiator, type Rewrite, type Scope } from './instantiator.ts';
import {
  type Condition,
  commutes,
  type Expression,
  isSamePattern,
  type Literal,
  type Match,
  type Rule,
  suitsWidths,
  type Variable,
} from './pattern.ts';
import type { Entry, RuleTable } from './table.ts';

export class Matcher implements Match, Scope {
  readonly module: Module;
  readonly folder: Folder;
  readonly facts = new Facts();
  private readonly table: RuleTable;
  private readonly floatMode: FloatMode;
  private readonly observers: FloatObservers;
  private readonly instantiator: Instantiator;
  // The attempt under way. The arrays are reused, so a failed attempt allocates nothing.
  private entry: Entry | undefined = undefined;
  private readonly matched: Value[] = [];
  /** By step: 1 where the first two operands are taken in the other order. */
  private readonly swapped = new Uint8Array(64);
  private readonly bindings: Value[] = [];

  constructor(table: RuleTable, module: Module, floatMode: FloatMode) {
    this.table = table;
    this.module = module;
    this.floatMode = floatMode;
    this.observers = new FloatObservers(module);
    this.folder = new Folder(module, floatMode);
    this.instantiator = new Instantiator(module, this.folder, this);
  }

  rewrite(root: Instruction): Rewrite | undefined {
    const entries = this.table.candidatesFor(root);
    for (let i = 0; i < entries.length; i++) {
      this.entry = entries[i];
      this.matched[0] = root;
      const rewrite = this.matchFrom(entries[i], 0);
      if (rewrite !== undefined) return rewrite;
    }
    return undefined;
  }

  get root(): Instruction {
    return this.matched[0] as Instruction;
  }

  bound(variable: Variable): Value {
    return this.bindings[variable.slot];
  }

  matchedBy(expression: Expression): Value | undefined {
    const { steps } = this.entry as Entry;
    for (let i = 1; i < steps.length; i++) if (isSamePattern(expression, steps[i].pattern)) return this.matched[i];
    return undefined;
  }

  matchedFeatures(): Features {
    let features = 0;
    for (const [index, { pattern }] of (this.entry as Entry).steps.entries())
      if (pattern.kind === 'expression') features |= featuresOf(this.matched[index] as Instruction);
    return features;
  }

  /** Matches step `index` and all after it, backtracking over the orders of commutative operands. */
  private matchFrom(entry: Entry, index: number): Rewrite | undefined {
    if (index === entry.steps.length) return this.complete(entry);
    const { pattern, op, parent, operand, isBound } = entry.steps[index];
    const value =
      index === 0
        ? this.root
        : (this.matched[parent] as Instruction).operands[operand < 2 ? operand ^ this.swapped[parent] : operand];
    if (op !== undefined && value.op !== op) return undefined;
    this.matched[index] = value;
    if (pattern.kind === 'expression') {
      if (!this.fits(pattern, value as Instruction)) return undefined;
      this.swapped[index] = 0;
      const rewrite = this.matchFrom(entry, index + 1);
      if (rewrite !== undefined || !commutes(pattern.op, entry.rule)) return rewrite;
      this.swapped[index] = 1;
    } else if (pattern.kind === 'literal') {
      if (!this.equals(value as Constant, pattern, entry.rule.needs)) return undefined;
    } else {
      const taken = pattern.isConstant ? this.folder.definite(value) : value;
      if (taken === undefined || (isBound && taken !== this.bindings[pattern.slot])) return undefined;
      this.bindings[pattern.slot] = taken;
    }
    return this.matchFrom(entry, index + 1);
  }

  private fits(pattern: Expression, inst: Instruction): boolean {
    // What is computed from specialization constants costs nothing where it is.
    if (inst.region === this.module.globals || inst.has(Flag.NonUniform | Flag.Pinned)) return false;
    if (!this.folder.isPlain(inst) && !this.entry?.rule.isLowering) return false;
    if (pattern.op === Op.Construct && !isSplat(inst)) return false;
    return !pattern.isUsedOnce || (isUsedOnce(inst) && !hasLoopBetween(inst, this.root));
  }

  /** An undefined lane may be taken for any number. */
  private equals(constant: Constant, literal: Literal, needs: number): boolean {
    const { type } = constant;
    if (!type.isScalar) {
      for (const part of constant.parts) if (part.op !== Op.Undef && !this.equals(part, literal, needs)) return false;
      return type.width > 0;
    }
    const wanted = literal.number(type.width, this);
    if (type.kind !== 'float') return isWholeNumber(wanted) && constant.bits === wrap(wanted, type.width);
    if (typeof wanted === 'bigint') return false;
    if (wanted === 0 && needs & NoSignedZero) return constant.number === 0;
    return Object.is(constant.number, floatFormat(type.width).round(wanted));
  }

  private complete({ rule, steps }: Entry): Rewrite | undefined {
    let flags = this.root.flags;
    for (let i = 1; i < steps.length; i++) {
      if (steps[i].pattern.kind === 'expression') flags = stricterFlags(flags, this.matched[i].flags);
    }
    const mode = rule.isDriversWay && this.floatMode === 'default' ? 'relaxed' : this.floatMode;
    const needs = rule.isLowering ? 0 : rule.needs;
    if ((needs & ~floatFreedom(flags, mode)) !== 0 || !suitsWidths(rule, this.root)) return undefined;
    for (const condition of rule.conditions) if (!this.holds(condition, rule)) return undefined;
    if (mode === 'default' && this.observers.notice(needs, this.root)) return undefined;
    return this.instantiator.replace(this.root, rule, flags & ARITHMETIC_FLAGS);
  }

  private holds(condition: Condition, rule: Rule): boolean {
    const operands = this.instantiator.evaluateOperands(condition);
    if (operands === undefined) return false;
    if (condition.kind === 'predicate') return condition.property.holds(this, ...operands);
    if (!operands.every(isConstant)) {
      return this.facts.proves(condition.op, operands[0], operands[1], (rule.needs & NoNaN) !== 0);
    }
    const verdict = this.instantiator.evaluate(condition);
    return verdict !== undefined && everyLane(verdict, isTrue);
  }
}

const isTrue = (lane: Constant): boolean => lane.bits === 1;
const isWholeNumber = (number: number | bigint): boolean => typeof number === 'bigint' || Number.isInteger(number);

function isSplat({ type, operands }: Instruction): boolean {
  for (const operand of operands) if (operand !== operands[0]) return false;
  return type.kind === 'vector' && operands.length === type.lanes;
}

/** All the lanes of a splat count as one use. */
export function isUsedOnce({ firstUse }: Instruction): boolean {
  for (let use = firstUse?.next; use !== undefined; use = use.next) {
    if (use.user !== firstUse?.user || use.user.op !== Op.Construct || use.user.type.isAggregate) return false;
  }
  return true;
}

function hasLoopBetween(outer: Instruction, inner: Instruction): boolean {
  for (let region = inner.region; region !== undefined && region !== outer.region; region = region.parent) {
    if (region.owner?.op === Op.Loop) return true;
  }
  return false;
}
