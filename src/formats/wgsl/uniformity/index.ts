/**
 * The specification's uniformity analysis, on the syntax of a shader that is otherwise valid. Its verdict depends on
 * how the text is written and not on what it computes, so it cannot be made on the IR.
 *
 * Each function becomes a graph of what depends on what, and is then summed up for its callers.
 */
import { type Assignment, type Fn, type Global, SEVERITIES } from '../reader/syntax.ts';
import { Declarations } from './declarations.ts';
import type { Node } from './graph.ts';
import type { Rule } from './rules.ts';
import { Statements } from './statements.ts';
import { type Cause, type Demand, type Question, type Reach, type Summary, Values } from './values.ts';

export interface Violation {
  readonly rule: Rule;
  readonly demand: Demand;
  readonly cause: Cause;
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
  const { control, causes, demands } = values;
  const params = fn.params.map((param) => values.declareParam(fn, param));
  const { result, outputs } = new Statements(values, fn.params, fn.body);

  const reachOf = (origins: ReadonlyMap<Node, Node>): Reach => ({
    demand: worstAmong(demands, origins)?.[1],
    result: origins.has(result),
    contents: [...outputs.keys()].filter((index) => origins.has(outputs[index])),
  });
  const varying = spread(causes.keys());
  const [node, demand] = worstAmong(demands, varying) ?? [];
  if (node !== undefined && demand !== undefined)
    violations.push({ rule: question.rule, demand, cause: causes.get(varying.get(node) as Node) as Cause });
  return {
    control: reachOf(spread([control])),
    params: params.map(({ value, contents }) => ({
      value: reachOf(spread([value])),
      contents: reachOf(spread([contents])),
    })),
    own: reachOf(varying),
  };
}

/** All that depends on the sources, each with the nearest of them. */
function spread(sources: Iterable<Node>): Map<Node, Node> {
  const origins = new Map([...sources].map((source) => [source, source]));
  for (const [node, origin] of origins)
    for (const next of node.dependents) if (!origins.has(next)) origins.set(next, origin);
  return origins;
}

function worstAmong(demands: readonly [Node, Demand][], varying: ReadonlyMap<Node, Node>): [Node, Demand] | undefined {
  const rank = (entry: [Node, Demand] | undefined): number => SEVERITIES.indexOf(entry?.[1].severity ?? 'off');
  let worst: [Node, Demand] | undefined;
  for (const entry of demands) if (varying.has(entry[0]) && rank(entry) > rank(worst)) worst = entry;
  return worst;
}
