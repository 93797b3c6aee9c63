/** Rules indexed by their root op, with each search flattened for the matcher. */
import { NONE } from '../ir/decorations.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import type { Expression, Pattern, Rule } from './pattern.ts';

/** One node of a search. A parent comes before its operands, and the root first. */
export interface Step {
  readonly pattern: Pattern;
  /** The step whose operand this is. */
  readonly parent: number;
  readonly operand: number;
  /** It is a variable that an earlier step has bound. */
  readonly isBound: boolean;
}

export interface Entry {
  readonly rule: Rule;
  readonly steps: readonly Step[];
  /** The `opBit`s that the root's operands must have among them. One test of these turns most rules away. */
  readonly operandBits: number;
}

/** Few bits, so ops share them; constants, which most rules ask for, have their own. */
export function opBit(op: OpInfo): number {
  return op === Op.Constant ? 1 : 2 << (op.code % 29);
}

export class RuleTable {
  /** Whether any rule needs a float freedom. */
  readonly isInexact: boolean;
  readonly rules: readonly Rule[];
  /** By op code. Filled as ops are met, so that start-up pays for none. */
  private readonly entries: (readonly Entry[] | undefined)[] = [];

  /** Of two rules that match, the earlier applies. */
  constructor(rules: readonly Rule[]) {
    this.rules = rules;
    this.isInexact = rules.some((rule) => rule.needs !== 0);
  }

  entriesFor(op: OpInfo): readonly Entry[] {
    return this.entries[op.code] ?? this.index(op);
  }

  private index(op: OpInfo): readonly Entry[] {
    const entries = this.rules.filter((rule) => rule.search.op === op).map(toEntry);
    while (this.entries.length <= op.code) this.entries.push(undefined);
    this.entries[op.code] = entries.length > 0 ? entries : NONE;
    return entries;
  }
}

function toEntry(rule: Rule): Entry {
  const steps: Step[] = [];
  const flatten = (pattern: Pattern, parent: number, operand: number): void => {
    const isBound = pattern.kind === 'variable' && steps.some((step) => step.pattern === pattern);
    const index = steps.push({ pattern, parent, operand, isBound }) - 1;
    if (pattern.kind === 'expression') for (const [at, child] of pattern.operands.entries()) flatten(child, index, at);
  };
  flatten(rule.search, -1, 0);
  return { rule, steps, operandBits: operandBitsOf(rule.search) };
}

function operandBitsOf({ operands }: Expression): number {
  let bits = 0;
  for (const operand of operands) {
    if (operand.kind === 'expression') bits |= opBit(operand.op);
    else if (operand.kind === 'literal' || operand.isConstant) bits |= opBit(Op.Constant);
  }
  return bits;
}
