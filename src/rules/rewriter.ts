/**
 * Applies rules and folds constants until nothing more matches.
 *
 * One sweep in program order meets operands before their users. Behind the sweep, a worklist holds
 * what a rewrite built, and the instructions to which it may have opened a rule.
 */
import type { FloatMode } from '../analysis/float-freedom.ts';
import { walkChanged } from '../ir/changes.ts';
import { NONE } from '../ir/decorations.ts';
import { type Instruction, isInstruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { freshMark, type Value } from '../ir/value.ts';
import { isUsedOnce, Matcher } from './matcher.ts';
import type { Rule } from './pattern.ts';
import type { RuleTable } from './table.ts';

/** Told of each rewrite. */
export type RuleListener = (rule: Rule) => void;

interface Subject {
  readonly module: Module;
  readonly floatMode: FloatMode;
  readonly since?: number;
}

/** How far above a changed value a rule that looks at it is sought again. */
const REVISITED_LEVELS = 3;
/** Far more than any chain of rules takes. Rules that undo each other run out of these, and do not hang. */
const REWRITES_PER_INSTRUCTION = 64;

/** With `since`, rules are tried only near the changes after that time. */
export function applyRules(table: RuleTable, { module, floatMode, since }: Subject, listener?: RuleListener): boolean {
  return new Rewriter(new Matcher(table, module, floatMode), listener).run(since);
}

class Rewriter {
  private readonly matcher: Matcher;
  private readonly listener: RuleListener | undefined;
  /** Marks the instructions that have been tried since they last changed. */
  private readonly tried = freshMark();
  private readonly pending: Instruction[] = [];
  private rewritesLeft = 0;
  private progress = false;

  constructor(matcher: Matcher, listener: RuleListener | undefined) {
    this.matcher = matcher;
    this.listener = listener;
  }

  run(since: number | undefined): boolean {
    const visit = (inst: Instruction): void => {
      if (!isArithmetic(inst)) return;
      this.rewritesLeft += REWRITES_PER_INSTRUCTION;
      for (let next: Instruction | undefined = inst; next !== undefined; next = this.pending.pop()) this.simplify(next);
    };
    for (const func of this.matcher.module.functions) walkChanged(func.body, since, visit);
    return this.progress;
  }

  private simplify(inst: Instruction): void {
    inst.mark = this.tried;
    if (!inst.hasUses() || this.rewritesLeft === 0) return;
    const constant = this.matcher.folder.fold(inst);
    const rewrite = constant === undefined ? this.matcher.rewrite(inst) : undefined;
    const value = constant ?? rewrite?.value;
    if (value === undefined) return;
    if (rewrite !== undefined) this.listener?.(rewrite.rule);
    this.replace(inst, value, rewrite?.built ?? NONE);
  }

  private replace(inst: Instruction, value: Value, built: readonly Instruction[]): void {
    if (value === built.at(-1)) value.name = inst.name;
    this.revisitUsers(inst, REVISITED_LEVELS);
    inst.replaceUsesWith(value);
    this.removeDead(inst);
    for (let i = built.length - 1; i >= 0; i--) this.pending.push(built[i]);
    this.rewritesLeft--;
    this.progress = true;
  }

  /** At once, so that the use counts that rules test are true. */
  private removeDead(root: Instruction): void {
    const dead = [root];
    for (let inst = dead.pop(); inst !== undefined; inst = dead.pop()) {
      if (inst.isRemoved) continue;
      const { operands } = inst;
      inst.remove();
      for (const operand of operands) {
        if (!isInstruction(operand) || !isArithmetic(operand) || operand.region === this.matcher.module.globals)
          continue;
        if (!operand.hasUses()) dead.push(operand);
        else if (isUsedOnce(operand)) this.revisitUsers(operand, REVISITED_LEVELS);
      }
    }
  }

  private revisitUsers(value: Value, levels: number): void {
    for (let use = value.firstUse; use !== undefined; use = use.next) {
      const { user } = use;
      if (user.mark !== this.tried) continue;
      user.mark = 0;
      if (levels > 1) this.revisitUsers(user, levels - 1);
      this.pending.push(user);
    }
  }
}

function isArithmetic({ op }: Instruction): boolean {
  return op.evaluator !== undefined || op.lanewise;
}
