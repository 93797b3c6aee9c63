/** Rules indexed by the ops of the root and its operands, with each search flattened for the matcher. */
import { NONE } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { type OpInfo, opCount } from '../ir/ops/op.ts';
import type { Value } from '../ir/value.ts';
import { commutes, type Pattern, type Rule } from './pattern.ts';

/** One node of a search. A parent comes before its operands, and the root first. */
export interface Step {
  readonly pattern: Pattern;
  /** The op that its value must have, if only one will do. */
  readonly op: OpInfo | undefined;
  /** The step whose operand this is. */
  readonly parent: number;
  readonly operand: number;
  /** It is a variable that an earlier step has bound. */
  readonly isBound: boolean;
}

export interface Entry {
  readonly rule: Rule;
  readonly steps: readonly Step[];
}

/** The rules that have one op at their root. */
interface Family {
  readonly rules: readonly Rule[];
  /** Those that suit some ops of the first operands, by the codes of these. */
  readonly byOperands: Map<number, readonly Entry[]>;
}

const INDEXED_OPERANDS = 3;
const BITS_PER_CODE = 10;

/** The index is filled as instructions are met, so that start-up pays for none of it. */
export class RuleTable {
  readonly rules: readonly Rule[];
  /** Whether any rule is for an op that must not stay. */
  readonly isLowering: boolean;
  /** By op code. */
  private readonly families: (Family | undefined)[] = new Array<undefined>(opCount()).fill(undefined);
  private readonly rulesByRoot = new Map<OpInfo, Rule[]>();

  /** Of two rules that match, the earlier applies. */
  constructor(rules: readonly Rule[]) {
    this.rules = rules;
    this.isLowering = rules.some((rule) => rule.isLowering);
    for (const rule of rules) {
      const siblings = this.rulesByRoot.get(rule.search.op);
      if (siblings === undefined) this.rulesByRoot.set(rule.search.op, [rule]);
      else siblings.push(rule);
    }
  }

  /** The rules that its op and those of its operands do not rule out. */
  candidatesFor(root: Instruction): readonly Entry[] {
    const family = this.families[root.op.code] ?? this.addFamily(root.op);
    if (family.rules.length === 0) return NONE;
    let key = 0;
    for (let i = 0; i < root.operands.length && i < INDEXED_OPERANDS; i++) {
      key = (key << BITS_PER_CODE) | root.operands[i].op.code;
    }
    return family.byOperands.get(key) ?? addCandidates(family, key, root);
  }

  private addFamily(op: OpInfo): Family {
    const family = { rules: this.rulesByRoot.get(op) ?? NONE, byOperands: new Map() };
    this.families[op.code] = family;
    return family;
  }
}

function addCandidates({ rules, byOperands }: Family, key: number, root: Instruction): readonly Entry[] {
  const { op, operands } = root;
  const [a, b, c] = operands;
  const candidates: Entry[] = [];
  for (let i = 0; i < rules.length; i++) {
    const wanted = rules[i].search.operands;
    const fits =
      (admits(wanted[0], a) && admits(wanted[1], b)) ||
      (commutes(op, rules[i]) && admits(wanted[0], b) && admits(wanted[1], a));
    if (fits && admits(wanted[2], c)) candidates.push(entryOf(rules[i]));
  }
  byOperands.set(key, candidates);
  return candidates;
}

function admits(pattern: Pattern | undefined, value: Value | undefined): boolean {
  return pattern === undefined || value === undefined || (requiredOp(pattern) ?? value.op) === value.op;
}

function requiredOp(pattern: Pattern): OpInfo | undefined {
  if (pattern.kind === 'expression') return pattern.op;
  return pattern.kind === 'literal' || pattern.isConstant ? Op.Constant : undefined;
}

const entries = new WeakMap<Rule, Entry>();

function entryOf(rule: Rule): Entry {
  let entry = entries.get(rule);
  if (entry === undefined) {
    entry = { rule, steps: flatten(rule.search, -1, 0, []) };
    entries.set(rule, entry);
  }
  return entry;
}

function flatten(pattern: Pattern, parent: number, operand: number, steps: Step[]): Step[] {
  const isBound = pattern.kind === 'variable' && steps.some((step) => step.pattern === pattern);
  const index = steps.push({ pattern, op: requiredOp(pattern), parent, operand, isBound }) - 1;
  if (pattern.kind === 'expression')
    for (let at = 0; at < pattern.operands.length; at++) flatten(pattern.operands[at], index, at, steps);
  return steps;
}
