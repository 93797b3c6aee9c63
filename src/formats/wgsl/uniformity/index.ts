/**
 * The specification's uniformity analysis, on the syntax of a shader that is otherwise valid. Its verdict depends on
 * how the text is written and not on what it computes, so it cannot be made on the IR.
 *
 * Each function becomes a graph of what depends on what, and is then summed up for its callers.
 */
import type { Func } from '../../../ir/module.ts';
import { type Assignment, type Fn, type Global, SEVERITIES } from '../reader/syntax.ts';
import { Declarations } from './declarations.ts';
import { needsUniformLastArgument, RULES, type Rule, ruleOf } from './rules.ts';
import { Statements } from './statements.ts';
import { convergesInStraightLine } from './straight-line.ts';
import { type Asked, type Cause, type Demand, type Question, type Reach, type Summary, Values } from './values.ts';

export interface Violation {
  readonly rule: Rule;
  readonly demand: Demand;
  readonly cause: Cause;
}

/** Those that could be broken, given the built-ins that are called where no filter allows it, and the shader's IR. */
export function rulesAtStake(builtins: readonly string[], functions: readonly Func[]): Rule[] {
  const rules = RULES.filter((rule) => builtins.some((name) => ruleOf(name) === rule));
  return rules.length === 0 || builtins.some(needsUniformLastArgument) || !convergesInStraightLine(functions)
    ? rules
    : [];
}

/**
 * For each rule and function, the most severe one. `globals` has each after those that it names, and `severity` holds
 * where no filter does.
 */
export function uniformityViolations(
  globals: readonly Global['node'][],
  rules: readonly Rule[],
  severity = 'error',
  wholeSwizzles: ReadonlySet<Assignment> = new Set(),
): Violation[] {
  const declarations = new Declarations(globals);
  const violations: Violation[] = [];
  for (const rule of rules) {
    const summaries = new Map<unknown, Summary>();
    const question = { rule, declarations, summaries, severity, wholeSwizzles };
    for (const node of globals) if (node.kind === 'fn') summaries.set(node, summarize(node, question, violations));
  }
  return violations;
}

function summarize(fn: Fn, question: Question, violations: Violation[]): Summary {
  const values = new Values(question);
  const { graph, control, causes, demands } = values;
  const params = fn.params.map((param) => values.declareParam(fn, param));
  const { result, outputs } = new Statements(values, fn.params, fn.body);

  const varying = graph.spread(causes.keys());
  const worst = worstAmong(demands, varying);
  if (worst !== undefined)
    violations.push({ rule: question.rule, demand: worst.demand, cause: causes.get(worst.node.origin) as Cause });
  const reachOf = (wave: number): Reach => ({
    demand: worstAmong(demands, wave)?.demand,
    result: result.wave === wave,
    contents: outputs.map((_, index) => index).filter((index) => outputs[index].wave === wave),
  });
  return {
    own: reachOf(varying),
    control: reachOf(graph.spread([control])),
    params: params.map(({ value, contents }) => ({
      value: reachOf(graph.spread([value])),
      contents: reachOf(graph.spread([contents])),
    })),
  };
}

function worstAmong(demands: readonly Asked[], wave: number): Asked | undefined {
  const rank = (asked: Asked | undefined): number => SEVERITIES.indexOf(asked?.demand.severity ?? 'off');
  let worst: Asked | undefined;
  for (const asked of demands) if (asked.node.wave === wave && rank(asked) > rank(worst)) worst = asked;
  return worst;
}
