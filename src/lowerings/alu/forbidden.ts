/** What the rule passes of a pipeline remove, so that no other step brings it back and the result can be checked. */
import type { Instruction } from '../../ir/instruction.ts';
import { Flag } from '../../ir/value.ts';
import type { Pass, PassOptions } from '../../passes/pass.ts';
import { isRulePass } from '../../passes/rule-pass.ts';
import { type Rule, suitsWidths } from '../../rules/pattern.ts';

interface PassStep {
  readonly pass: Pass;
  readonly options: PassOptions;
}

/** The names of the ops that the steps lower at some width: the `avoid` option of `algebraic` and `algebraic-late`. */
export function forbiddenOps(steps: readonly PassStep[]): string[] {
  return [...new Set(loweringsOf(steps).map(({ search }) => search.op.name))];
}

/** A test for the instructions that the steps must not leave. */
export function forbiddenBy(steps: readonly PassStep[]): (inst: Instruction) => boolean {
  const rules = loweringsOf(steps);
  return (inst) =>
    !inst.has(Flag.Pinned) && rules.some((rule) => rule.search.op === inst.op && suitsWidths(rule, inst));
}

function loweringsOf(steps: readonly PassStep[]): Rule[] {
  return steps
    .flatMap(({ pass, options }) => (isRulePass(pass) ? pass.tableFor(options).rules : []))
    .filter((rule) => rule.isLowering);
}
