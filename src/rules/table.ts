/** Rules indexed by the ops of the root and its operands, with each search flattened for the matcher. */
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { allOps, type OpInfo } from '../ir/ops/op.ts';
import type { Expression, Pattern, Rule } from './pattern.ts';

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
  readonly entries: readonly Entry[];
  /** Those that suit some ops of the first operands, by the codes of these. */
  readonly byOperands: Map<number, readonly Entry[]>;
}

const INDEXED_OPERANDS = 3;
const BITS_PER_CODE = 10;

/** The index is filled as instructions are met, so that start-up pays for none of it. */
export class RuleTable {
  readonly rules: readonly Rule[];
  /** Whether any rule needs a float freedom. */
  readonly isInexact: boolean;
  /** Whether any rule is for an op that must not stay. */
  readonly isLowering: boolean;
  /** By op code. */
  private readonly families: (Family | undefined)[] = allOps().map(() => undefined);

  /** Of two rules that match, the earlier applies. */
  constructor(rules: readonly Rule[]) {
    this.rules = rules;
    this.isInexact = rules.some((rule) => rule.needs !== 0 && !rule.isLowering);
    this.isLowering = rules.some((rule) => rule.isLowering);
  }

  /** The rules that its op and those of its operands do not rule out. */
  candidatesFor(root: Instruction): readonly Entry[] {
    const family = this.families[root.op.code] ?? this.addFamily(root.op);
    if (family.entries.length === 0) return family.entries;
    let key = 0;
    for (let i = 0; i < root.operands.length && i < INDEXED_OPERANDS; i++) {
      key = (key << BITS_PER_CODE) | root.operands[i].op.code;
    }
    return family.byOperands.get(key) ?? addCandidates(family, key, root);
  }

  private addFamily(op: OpInfo): Family {
    const entries = this.rules.filter((rule) => rule.search.op === op).map(toEntry);
    const family = { entries, byOperands: new Map() };
    this.families[op.code] = family;
    return family;
  }
}

function addCandidates({ entries, byOperands }: Family, key: number, root: Instruction): readonly Entry[] {
  const ops = root.operands.slice(0, INDEXED_OPERANDS).map((operand) => operand.op);
  const orders = root.op.commutative ? [ops, [ops[1], ops[0], ...ops.slice(2)]] : [ops];
  const candidates = entries.filter(({ rule }) => orders.some((order) => admits(rule.search, order)));
  byOperands.set(key, candidates);
  return candidates;
}

function admits({ operands }: Expression, ops: readonly OpInfo[]): boolean {
  return ops.every((op, index) => index >= operands.length || (requiredOp(operands[index]) ?? op) === op);
}

function requiredOp(pattern: Pattern): OpInfo | undefined {
  if (pattern.kind === 'expression') return pattern.op;
  return pattern.kind === 'literal' || pattern.isConstant ? Op.Constant : undefined;
}

function toEntry(rule: Rule): Entry {
  const steps: Step[] = [];
  const flatten = (pattern: Pattern, parent: number, operand: number): void => {
    const isBound = pattern.kind === 'variable' && steps.some((step) => step.pattern === pattern);
    const index = steps.push({ pattern, op: requiredOp(pattern), parent, operand, isBound }) - 1;
    if (pattern.kind === 'expression') for (const [at, child] of pattern.operands.entries()) flatten(child, index, at);
  };
  flatten(rule.search, -1, 0);
  return { rule, steps };
}
