/** Reports what the uniformity analysis finds, with the severities that the author gave. */

import { uniformityViolations, type Violation } from '../uniformity/index.ts';
import { RULES, ruleOf } from '../uniformity/rules.ts';
import { fail, placeOf } from './fault.ts';
import type { Assignment, Global } from './syntax.ts';

export interface Checked {
  readonly text: string;
  /** Each after those that it names. */
  readonly globals: readonly Global[];
  readonly wholeSwizzles: ReadonlySet<Assignment>;
  /** The text that it is joined to may turn a rule off. */
  readonly isPiece: boolean;
}

export function checkUniformity(
  { text, globals, wholeSwizzles, isPiece }: Checked,
  warn?: (message: string) => void,
): void {
  const used = new Set(globals.flatMap(({ mentions }) => mentions.map(({ name }) => ruleOf(name))));
  const violations = uniformityViolations(
    globals.map(({ node }) => node),
    RULES.filter((rule) => used.has(rule)),
    isPiece ? 'off' : 'error',
    wholeSwizzles,
  );
  const position = (at: number): string => {
    const { line, column } = placeOf(text, at);
    return `${line}:${column}`;
  };
  const describe = ({ rule, demand, cause }: Violation): string => {
    const need = demand.of === 'control' ? 'uniform control flow' : 'a uniform last argument';
    const reason = `it depends on ${cause.what} (${position(cause.at)}), which may vary between invocations`;
    return `'${demand.call.callee.name}' needs ${need}, but ${reason}${rule === 'barrier' ? '' : ` [${rule}]`}`;
  };
  const error = violations.find(({ demand }) => demand.severity === 'error');
  if (error !== undefined) fail(error.demand.call.at, describe(error));
  // Each costs a count of the lines, and a browser too tells of only the first few.
  for (const violation of violations.filter(({ demand }) => demand.severity === 'warning').slice(0, 10))
    warn?.(`${position(violation.demand.call.at)}: ${describe(violation)}`);
}
