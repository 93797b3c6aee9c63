/** Cuts a list of statements into runs that are known in full, and that are entered at the top and left at the bottom. */
import type { Knowledge } from './knowledge.ts';
import type { Binding, Declaration } from './names.ts';
import type { Statement } from './outline.ts';
import type { Range } from './tokens.ts';

export interface Run extends Range {
  readonly statements: readonly Statement[];
  /** The function that it is in. */
  readonly func: Statement;
  /** Nothing in the function runs after it, so it may hold a `return`. */
  readonly isLast: boolean;
}

/** Gives the runs, and the statements that are in none. */
export function runsIn(list: readonly Statement[], func: Statement, knowledge: Knowledge): (Run | Statement)[] {
  const { tokens } = knowledge.outline;
  const parts: (Run | Statement)[] = [];
  const { head } = headerOf(func);
  const mayReturn = knowledge.knows(head);
  const returns = ({ start, end }: Statement): boolean => tokens.slice(start, end).includes('return');
  const add = (statements: readonly Statement[]): void => {
    const last = statements.at(-1);
    if (last === undefined) return;
    const isLast = mayReturn && (last === func.lists[0].at(-1) || tokens[last.start] === 'return');
    const run = { start: statements[0].start, end: last.end, statements, func, isLast };
    const isInTheWay = (statement: Statement): boolean =>
      (!isLast && returns(statement)) ||
      statement.declared.some((binding) => outlives(binding, run) && knowledge.roleOf(binding) !== 'external');
    if (statements.some(isInTheWay)) split(statements, isInTheWay);
    else parts.push(run);
  };
  const split = (statements: readonly Statement[], isApart: (statement: Statement) => boolean): void => {
    let start = 0;
    for (const [index, statement] of statements.entries()) {
      if (!isApart(statement)) continue;
      add(statements.slice(start, index));
      parts.push(statement);
      start = index + 1;
    }
    add(statements.slice(start));
  };
  split(list, (statement) => statement.jumpsOut || !knowledge.knows(statement));
  return parts;
}

/** Whether what the run declares may be mentioned after it. */
export function outlives({ isPinned, uses, declarations }: Binding, run: Range): boolean {
  return isPinned || declarations.length > 1 || (uses.at(-1) ?? 0) >= run.end;
}

/** The declaration that a function's definition makes. */
export function headerOf(func: Statement): Declaration {
  return func.declared[0].declarations.find(({ statement }) => statement === func) as Declaration;
}
