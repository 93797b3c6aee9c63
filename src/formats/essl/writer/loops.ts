/**
 * Every loop is a `for`, with its test in the header wherever that can be.
 *
 * On Direct3D, ANGLE reads level 0 of any texture in a loop that has a `break` or a `continue`, and takes derivatives to
 * be zero. So a loop with such an operation does without the jumps that plain ifs can replace.
 */
import { beyondEssl } from '../../../ir/essl.ts';
import { conditionOf } from '../../structured/body.ts';
import { type Expression, literal, not } from '../../structured/expression.ts';
import {
  type Assignment,
  blocksOf,
  type If,
  ifStatement,
  type Local,
  type Statement,
} from '../../structured/statement.ts';
import { contains } from '../../structured/walker.ts';
import { FOREVER } from './print.ts';

const MAX_ADDED_DEPTH = 32;

export interface LoopParts {
  readonly start: Local | undefined;
  /** The copies of params that the body starts with. Nothing else comes before a counter's test. */
  readonly copies: readonly Local[];
  readonly body: Statement[];
  readonly step: Assignment | undefined;
  /** Whether it takes a derivative, as most texture reads do. */
  readonly needsNeighbours: boolean;
}

/** Declares a boolean that is true, before the loop. */
type FlagMaker = (hint: string) => Expression;

export function loopStatements(parts: LoopParts, isLimited: boolean, flag: FlagMaker): Statement[] {
  const { start, copies, step, needsNeighbours } = parts;
  const smooth = (statements: Statement[]): Statement[] =>
    needsNeighbours ? withoutContinues(statements) : statements;
  const test = parts.body[copies.length];
  const rest = parts.body.toSpliced(copies.length, 1);
  const condition = conditionOf(test);
  if (condition !== undefined && !contains(condition, (node) => copies.some(({ name }) => name === node)))
    return [{ kind: 'for', start, condition, step, body: smooth(rest) }];
  if (isLimited) return withEpilogue(parts, test, smooth(rest), flag);
  const flagged = needsNeighbours ? withoutBreak(parts, flag) : undefined;
  return [flagged ?? { kind: 'for', start, condition: FOREVER, step, body: parts.body }];
}

/** What the test's failure assigns follows the loop, and runs unless that is left in another way. */
function withEpilogue(
  { start, copies, step }: LoopParts,
  test: Statement,
  body: Statement[],
  flag: FlagMaker,
): Statement[] {
  if (!isExit(test)) beyondEssl('this loop in WebGL 1');
  const ranOut = flag('ranOut');
  beforeBreaks(body, clearing(ranOut));
  return [
    { kind: 'for', start, condition: not(test.condition), step, body },
    ifStatement(ranOut, [...copies, ...test.body.slice(0, -1)]),
  ];
}

/** For a loop whose only jump is one `break`, as a `do` has, or a `while` whose test takes statements. */
function withoutBreak({ start, body, step }: LoopParts, flag: FlagMaker): Statement | undefined {
  const at = body.findIndex(isExit);
  if (at < 0) return undefined;
  const test = body[at] as If;
  const [before, exit, after] = [body.slice(0, at), test.body.slice(0, -1), withoutContinues(body.slice(at + 1))];
  if ([before, exit, after].some(hasJump)) return undefined;
  const goesOn = flag('goesOn');
  const choice = ifStatement(
    test.condition,
    [...exit, clearing(goesOn)],
    step === undefined ? after : [...after, step],
  );
  return { kind: 'for', start, condition: goesOn, step: undefined, body: [...before, choice] };
}

/** `if (c) { A; continue; } B` is `if (c) { A } else { B }`, in statements that end an iteration. */
function withoutContinues(statements: Statement[], depth = 0): Statement[] {
  if (depth > MAX_ADDED_DEPTH) return statements;
  if (statements.at(-1)?.kind === 'continue') return withoutContinues(statements.slice(0, -1), depth);
  const at = statements.findIndex(
    (statement, index) => index === statements.length - 1 || endsIn('continue', statement),
  );
  const branch = statements[at];
  if (branch?.kind !== 'if') return statements;
  const otherwise = withoutContinues([...branch.otherwise, ...statements.slice(at + 1)], depth + 1);
  return [
    ...statements.slice(0, at),
    ifStatement(branch.condition, withoutContinues(branch.body, depth + 1), otherwise),
  ];
}

function endsIn(jump: 'break' | 'continue', statement: Statement | undefined): boolean {
  return statement?.kind === 'if' && statement.body.at(-1)?.kind === jump && statement.otherwise.length === 0;
}

function isExit(statement: Statement | undefined): statement is If {
  return endsIn('break', statement);
}

function hasJump(statements: readonly Statement[]): boolean {
  return statements.some(
    (statement) =>
      statement.kind === 'break' ||
      statement.kind === 'continue' ||
      (statement.kind !== 'for' && blocksOf(statement).some(hasJump)),
  );
}

function beforeBreaks(statements: Statement[], added: Statement): void {
  for (const statement of statements)
    if (statement.kind === 'if') for (const arm of [statement.body, statement.otherwise]) beforeBreaks(arm, added);
  if (statements.at(-1)?.kind === 'break') statements.splice(-1, 0, added);
}

function clearing(flag: Expression): Assignment {
  return { kind: 'assignment', place: flag, operator: '', value: literal('false') };
}
