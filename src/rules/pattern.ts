/**
 * Rules and their patterns, as data. `vocabulary.ts` has the functions that spell them; docs/architecture.md is the guide.
 *
 * Of two rules that match, the earlier applies. No rule looks into a pinned instruction, an expression of
 * specialization constants, or float arithmetic at a width that the shader rounds toward zero or flushes.
 *
 * In a replacement, numbers and conversions take their types from their place, or from `typedLike`. Constant parts are
 * folded, and a part that repeats a part of the search reuses its instruction. New instructions get every restriction
 * of those matched, and are relaxed only if all of those were. A rule does not apply where its replacement is
 * ill-typed, has an op at a width that Vulkan forbids, or has a constant that is undefined or that overflows or
 * vanishes by regrouping.
 *
 * A `lowering` is for an op that a GPU lacks. It applies to exact code too, so its `needs` only tells the checker what
 * to allow. A `driverRule` is what a driver does on its own, such as fusing, and the default mode grants what it needs.
 */
import type { Facts } from '../analysis/facts.ts';
import { NoNaN } from '../analysis/float-freedom.ts';
import { NONE } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { FMax, FMin } from '../ir/ops/float.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import type { Value } from '../ir/value.ts';

/** Stands for a value, the same one wherever it appears in a rule. */
export interface Variable {
  readonly kind: 'variable';
  readonly name: string;
  /** Dense, for the matcher's table of bindings. */
  readonly slot: number;
  /** It stands only for a constant scalar, vector or matrix, whose lanes may differ. */
  readonly isConstant: boolean;
}

/** A number in every lane, of whatever type its place calls for. A boolean is 0 or 1. */
export interface Literal {
  readonly kind: 'literal';
  readonly name: string;
  number(width: number, match: Bindings): number | bigint;
}

/** Where an operand takes its type from, if it has none of its own. */
export type Role =
  /** The result, and the other operands of this role. */
  | 'result'
  /** The other operands of this role. */
  | 'peer'
  /** The result, though it may differ from that. */
  | 'count'
  /** One lane of the result. */
  | 'lane'
  /** It is a 32-bit integer. */
  | 'word'
  | 'own';

export interface Expression {
  readonly kind: 'expression';
  readonly op: OpInfo;
  readonly operands: readonly Pattern[];
  readonly roles: readonly Role[];
  readonly literals: readonly number[];
  /** Its type follows from its variables, as that of a conversion does not. */
  readonly hasOwnType: boolean;
  /** It matches only an instruction that the rewrite will make dead. */
  readonly isUsedOnce: boolean;
  /** In a replacement or a condition, it has the type of this variable. */
  readonly typedLike: Variable | undefined;
}

export type Pattern = Variable | Literal | Expression;
export type Operand = Pattern | number | boolean;

export interface Bindings {
  /** The value that a variable stands for. */
  bound(variable: Variable): Value;
}

/** What a predicate can see of a match. */
export interface Match {
  readonly root: Instruction;
  readonly module: Module;
  readonly facts: Facts;
}

/** What a predicate asks of its operands, as an op is what an expression does with them. */
export interface Property {
  readonly name: string;
  /** One of types, or of cost, reads no value, so a proof has nothing to assume of it. */
  readonly subject: 'types' | 'values';
  holds(match: Match, ...operands: Value[]): boolean;
}

export interface Predicate {
  readonly kind: 'predicate';
  readonly property: Property;
  /** Variables, or expressions of constants. Two must have one type. */
  readonly operands: readonly Pattern[];
}

/** A predicate, or a comparison that must be shown to hold in every lane: by folding it, or from ranges. */
export type Condition = Predicate | Expression;

export interface Rule {
  readonly search: Expression;
  readonly replacement: Pattern;
  readonly conditions: readonly Condition[];
  /** The float freedoms without which it would be wrong. */
  readonly needs: number;
  /** It applies even without those freedoms, since what it matches cannot stay. */
  readonly isLowering: boolean;
  /** It is a driver's own way to compute an op, which an option asks for. The default mode grants what it needs. */
  readonly isDriversWay: boolean;
  /** Mesa's drivers have no such rule, so the targets go without it. */
  readonly isBeyondDrivers: boolean;
  /** The widths that the root's operands may have, if not all. */
  readonly widths: readonly number[] | undefined;
}

export interface RuleOptions {
  readonly when?: Condition | readonly Condition[];
  readonly needs?: number;
  readonly widths?: readonly number[];
}

export function rule(
  search: Expression,
  replacement: Operand,
  { when = NONE, needs = 0, widths }: RuleOptions = {},
): Rule {
  const conditions = Array.isArray(when) ? when : [when];
  return {
    search,
    replacement: toPattern(replacement),
    conditions,
    needs,
    isLowering: false,
    isDriversWay: false,
    isBeyondDrivers: false,
    widths,
  };
}

/** A rule that does what a driver does on its own, such as fusing. Only exact code is spared. */
export function driverRule(search: Expression, replacement: Operand, options: RuleOptions): Rule {
  return { ...rule(search, replacement, options), isDriversWay: true };
}

/** Marks rules whose gain a driver would not have found by itself. */
export function beyondDrivers(...rules: Rule[]): Rule[] {
  return rules.map((one) => ({ ...one, isBeyondDrivers: true }));
}

/** A rule for an op that a GPU lacks. A part that its replacement mentions twice, as one object, is built once. */
export function lowering(search: Expression, replacement: Operand, options?: Omit<RuleOptions, 'when'>): Rule {
  return { ...rule(search, replacement, options), isLowering: true };
}

/** Whether the rule takes the first two operands of this op in either order. */
export function commutes(op: OpInfo, { needs }: Rule): boolean {
  return op.commutative || ((op === FMin || op === FMax) && (needs & NoNaN) !== 0);
}

export function suitsWidths({ widths }: Rule, root: Instruction): boolean {
  return widths === undefined || root.operands.every(({ type }) => widths.includes(type.width));
}

export function literal(name: string, number: Literal['number']): Literal {
  return { kind: 'literal', name, number };
}

export function toPattern(operand: Operand): Pattern {
  if (typeof operand === 'object') return operand;
  const number = Number(operand);
  return literal(Object.is(operand, -0) ? '-0' : String(operand), () => number);
}

export function hasOwnType(pattern: Pattern): boolean {
  return pattern.kind === 'variable' || (pattern.kind === 'expression' && pattern.hasOwnType);
}

export function isSamePattern(a: Pattern, b: Pattern): boolean {
  if (a.kind !== 'expression' || b.kind !== 'expression') return a.kind === b.kind && nameOf(a) === nameOf(b);
  return a.op === b.op && a.operands.every((operand, index) => isSamePattern(operand, b.operands[index]));
}

function nameOf(pattern: Pattern): string {
  return pattern.kind === 'expression'
    ? `${pattern.op.name}(${pattern.operands.map(nameOf).join(', ')})`
    : pattern.name;
}

/** As in `iadd(a, 0) → a`. A lowering would run to pages, with its shared parts written out. */
export function describeRule({ search, replacement, isLowering }: Rule): string {
  return `${nameOf(search)} → ${isLowering ? '…' : nameOf(replacement)}`;
}
