/** Reports what the uniformity analysis finds, with the severities that the author gave. */

import type { Func } from '../../../ir/module.ts';
import { fail, placeOf } from '../../source/fault.ts';
import { rulesAtStake, uniformityViolations, type Violation } from '../uniformity/index.ts';
import { ruleOf } from '../uniformity/rules.ts';
import type { Assignment, Global } from './syntax.ts';

export interface Checked {
  readonly text: string;
  /** Each after those that it names. */
  readonly globals: readonly Global[];
  readonly functions: readonly Func[];
  readonly wholeSwizzles: ReadonlySet<Assignment>;
  /** The text that it is joined to may turn a rule off. */
  readonly isPiece: boolean;
}

export function checkUniformity(
  { text, globals, functions, wholeSwizzles, isPiece }: Checked,
  warn?: (message: string) => void,
): void {
  const severity = isPiece ? 'off' : 'error';
  const rules = rulesAtStake(unfilteredBuiltins(globals, severity), functions);
  if (rules.length === 0) return;
  const violations = uniformityViolations(
    globals.map(({ node }) => node),
    rules,
    severity,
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

/** Those that ask for uniformity where a violation would be reported. `usual` is the severity where no filter applies. */
function unfilteredBuiltins(globals: readonly Global[], usual: string): string[] {
  const builtins: string[] = [];
  for (const { calls } of globals) {
    for (const { callee, severities } of calls) {
      const rule = ruleOf(callee.name);
      const severity = rule && (rule === 'barrier' ? 'error' : (severities.get(rule) ?? usual));
      if (severity === 'error' || severity === 'warning') builtins.push(callee.name);
    }
  }
  return builtins;
}
