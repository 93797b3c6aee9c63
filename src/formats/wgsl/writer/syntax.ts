/** Expressions and statements as text, with the fewest parentheses that WGSL's grammar allows. */

export interface Expression {
  readonly text: string;
  /** How loosely it binds: a key of `LEVELS`, `PRIMARY` or `UNARY`. */
  readonly level: number;
  /** A const- or override-expression, which WGSL evaluates early and refuses if that fails. */
  readonly isStatic: boolean;
  /** Of a condition, if there is a better one than `!(…)`. */
  readonly opposite?: Expression;
  /** Of a binary operation. */
  readonly parts?: readonly [left: Expression, operator: string, right: Expression];
}

export interface Block {
  readonly head: string;
  readonly body: Statement[];
  /** Of an `if`. */
  readonly condition?: Expression;
  readonly otherwise?: Statement[];
}

/** A string is a simple statement, without its semicolon. */
export type Statement = string | Block;

export const PRIMARY = 0;
export const UNARY = 1;
const PRODUCT = 2;
export const SUM = 3;
const RELATION = 5;

/** For each operator, its level and the loosest operand that it takes bare. */
const LEVELS = new Map<string, readonly [level: number, operand: number, chains: boolean]>([
  ...['*', '/', '%'].map((operator) => [operator, [PRODUCT, UNARY, true]] as const),
  ...['+', '-'].map((operator) => [operator, [SUM, PRODUCT, true]] as const),
  ...['<<', '>>'].map((operator) => [operator, [4, UNARY, false]] as const),
  ...['<', '<=', '>', '>=', '==', '!='].map((operator) => [operator, [RELATION, SUM, false]] as const),
  ['&&', [6, RELATION, true]],
  ['||', [7, RELATION, true]],
  ['&', [8, UNARY, true]],
  ['|', [9, UNARY, true]],
  ['^', [10, UNARY, true]],
]);

export function primary(text: string, isStatic = false): Expression {
  return { text, level: PRIMARY, isStatic };
}

function within({ text, level }: Expression, loosest: number): string {
  return level <= loosest ? text : `(${text})`;
}

export function postfix(base: Expression, suffix: string, isStatic = base.isStatic): Expression {
  return primary(within(base, PRIMARY) + suffix, isStatic);
}

export function unary(operator: string, operand: Expression): Expression {
  const text = operator + within(operand, operand.text[0] === operator ? PRIMARY : UNARY);
  return { text, level: UNARY, isStatic: operand.isStatic };
}

export function not(condition: Expression): Expression {
  return { ...(condition.opposite ?? unary('!', condition)), opposite: condition };
}

/** `commutes` lets the operands change places where that saves parentheses. */
export function binary(left: Expression, operator: string, right: Expression, commutes = false): Expression {
  const [level, loosest, chains] = LEVELS.get(operator) as readonly [number, number, boolean];
  if (commutes && chains && right.level === level && left.level <= loosest) return binary(right, operator, left);
  const first = chains && left.level === level ? left.text : within(left, loosest);
  const text = `${first} ${operator} ${within(right, loosest)}`;
  return { text, level, isStatic: left.isStatic && right.isStatic, parts: [left, operator, right] };
}

export function call(callee: string, args: readonly Expression[], mayBeStatic = true): Expression {
  // In `f(a < b, c > d)`, the grammar finds a template list.
  const lastCloser = args.findLastIndex(({ text, level }) => level > SUM && text.includes('>'));
  const texts = args.map((arg, index) =>
    index < lastCloser && arg.text.includes(' < ') ? within(arg, SUM) : arg.text,
  );
  return primary(`${callee}(${texts.join(', ')})`, mayBeStatic && args.every((arg) => arg.isStatic));
}

export function assignment(place: string, value: Expression, isInteger: boolean, commutes: boolean): string {
  const [left, operator = '', right] = value.parts ?? [];
  const other = left?.text === place ? right : commutes && right?.text === place ? left : undefined;
  if (other === undefined || !/^([-+*/%&|^]|<<|>>)$/.test(operator)) return `${place} = ${value.text}`;
  if (isInteger && other.text === '1' && '+-'.includes(operator)) return place + operator + operator;
  return `${place} ${operator}= ${other.text}`;
}

/** wgsl_reflect takes a parenthesis after the keyword to enclose all the rest. */
export function headed(keyword: 'if' | 'while' | 'switch', { text }: Expression): string {
  return text.startsWith('(') ? `${keyword} (${text})` : `${keyword} ${text}`;
}

export function ifStatement(condition: Expression, body: Statement[], otherwise: Statement[] = []): Block {
  if (body.length === 0 && otherwise.length > 0) return ifStatement(not(condition), otherwise);
  return { head: headed('if', condition), condition, body, otherwise };
}

/** Drops a jump that ends the statements, where control would go the same way without it. */
export function dropFinal(jump: string, statements: Statement[]): void {
  const last = statements.at(-1);
  if (last === jump) statements.pop();
  if (typeof last !== 'object' || last.condition === undefined) return;
  for (const arm of [last.body, last.otherwise ?? []]) dropFinal(jump, arm);
  statements[statements.length - 1] = ifStatement(last.condition, last.body, last.otherwise);
}

export function depthOf(statements: readonly Statement[]): number {
  let deepest = 0;
  for (const statement of statements) {
    if (typeof statement === 'string') continue;
    const { body, otherwise = [] } = statement;
    // An `else if` is one more statement, but no more blocks.
    deepest = Math.max(deepest, 1 + depthOf(body), depthOf(otherwise) + (elseIf(otherwise) ? 0.5 : 1));
  }
  return deepest;
}

function elseIf([only, ...others]: readonly Statement[]): Block | undefined {
  return others.length === 0 && typeof only === 'object' && only.condition !== undefined ? only : undefined;
}

export function render(statements: readonly Statement[], indent = ''): string {
  let text = '';
  for (const statement of statements)
    text += `${indent}${typeof statement === 'string' ? `${statement};` : renderBlock(statement, indent)}\n`;
  return text;
}

function renderBlock({ head, body, otherwise = [] }: Block, indent: string): string {
  const braced = (inner: readonly Statement[]): string =>
    inner.length === 0 ? '{}' : `{\n${render(inner, `${indent}  `)}${indent}}`;
  if (otherwise.length === 0) return `${head} ${braced(body)}`;
  const next = elseIf(otherwise);
  return `${head} ${braced(body)} else ${next === undefined ? braced(otherwise) : renderBlock(next, indent)}`;
}

/** Spaces stay only between words, between signs that would fuse, and in `a[i]- 1`, which wgsl_reflect misreads. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, (space, at: number) => {
    const pair = (text[at - 1] ?? '') + (text[at + space.length] ?? '');
    const wouldBeSign = /^-[\d.]$/.test(pair) && /] ?-$/.test(text.slice(Math.max(at - 3, 0), at));
    return wouldBeSign || /^([\w\u0080-\uffff]{2}|--|\/\*|&&|>=)$/.test(pair) ? ' ' : '';
  });
}
