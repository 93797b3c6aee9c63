import { NONE } from '../../../ir/decorations.ts';
import { MAX_WGSL_STATEMENT_NESTING } from '../../../ir/limits.ts';
import { fail } from '../../source/fault.ts';
import { ASSIGNMENTS } from './lexer.ts';
import { allowAttributes, parseAttributes } from './parse-attributes.ts';
import { parseExpression, parseName, parseTemplate, parseUnary } from './parse-expressions.ts';
import type { Assertion, Attribute, Block, Declaration, Expression, If, Loop, Statement, Switch } from './syntax.ts';
import type { Tokens } from './tokens.ts';

/** `params` are in the block's own scope. */
export function parseBlock(tokens: Tokens, params: readonly Declaration[] = NONE): Block {
  const { at, severities } = tokens;
  openBraces(tokens);
  for (const param of params) tokens.declare(param);
  const statements = statementList(tokens);
  closeBraces(tokens);
  tokens.severities = severities;
  return { kind: 'block', at, statements };
}

function openBraces(tokens: Tokens): void {
  skipDiagnostics(tokens);
  deepen(tokens);
  tokens.expect('{');
  tokens.openScope();
}

function closeBraces(tokens: Tokens): void {
  tokens.expect('}');
  tokens.closeScope();
  tokens.statementDepth--;
}

function deepen(tokens: Tokens): void {
  if (++tokens.statementDepth > MAX_WGSL_STATEMENT_NESTING)
    fail(tokens.at, `statements nest deeper than the limit of ${MAX_WGSL_STATEMENT_NESTING}`);
}

function skipDiagnostics(tokens: Tokens): boolean {
  if (!tokens.is('@')) return false;
  allowAttributes(parseAttributes(tokens), ['diagnostic'], 'a statement');
  return true;
}

function statementList(tokens: Tokens): Statement[] {
  const statements: Statement[] = [];
  const { severities } = tokens;
  while (!tokens.is('}') && !tokens.is('continuing') && !(tokens.is('break') && tokens.following === 'if')) {
    if (!tokens.take(';')) statements.push(statement(tokens));
    tokens.severities = severities;
  }
  return statements;
}

function statement(tokens: Tokens): Statement {
  const hasAttributes = skipDiagnostics(tokens);
  switch (tokens.text) {
    case '{':
      return parseBlock(tokens);
    case 'if':
      return ifStatement(tokens);
    case 'switch':
      return switchStatement(tokens);
    case 'loop':
      return loopStatement(tokens);
    case 'for':
      return forStatement(tokens);
    case 'while': {
      const { at } = tokens;
      tokens.next();
      const condition = parseExpression(tokens);
      return { kind: 'loop', at, condition, body: [parseBlock(tokens)], continuing: NONE, breakIf: undefined };
    }
  }
  if (hasAttributes) tokens.expected('a block, if, switch or loop after the attribute');
  const simple = keywordStatement(tokens) ?? declarationOrUpdate(tokens);
  tokens.expect(';');
  return simple;
}

function keywordStatement(tokens: Tokens): Statement | undefined {
  const { at, text } = tokens;
  if (text === 'const_assert') return parseAssertion(tokens);
  if (tokens.take('return')) return { kind: 'return', at, value: tokens.is(';') ? undefined : parseExpression(tokens) };
  if (text !== 'break' && text !== 'continue' && text !== 'discard') return undefined;
  tokens.next();
  return { kind: text, at };
}

export function parseAssertion(tokens: Tokens): Assertion {
  const { at } = tokens;
  tokens.next();
  return { kind: 'const_assert', at, condition: parseExpression(tokens) };
}

function declarationOrUpdate(tokens: Tokens): Statement {
  if (!tokens.is('var') && !tokens.is('let') && !tokens.is('const')) return update(tokens);
  const declaration = parseDeclaration(tokens, NONE);
  tokens.declare(declaration);
  return declaration;
}

/** From its keyword: `var`, `let`, `const` or `override`. */
export function parseDeclaration(tokens: Tokens, attributes: readonly Attribute[]): Declaration {
  const kind = tokens.next() as Declaration['kind'];
  const template = kind === 'var' ? parseTemplate(tokens) : NONE;
  const { at } = tokens;
  const name = tokens.name();
  const type = tokens.take(':') ? parseName(tokens) : undefined;
  if (!tokens.is('=') && (kind === 'let' || kind === 'const' || type === undefined)) tokens.expect('=');
  const initializer = tokens.take('=') ? parseExpression(tokens) : undefined;
  return { kind, at, name, attributes, template, type, initializer };
}

/** An assignment, an increment or a call. */
function update(tokens: Tokens): Statement {
  if (!tokens.isAtName && !'_(*&'.includes(tokens.text)) tokens.expected('a statement');
  const startsWithName = tokens.isAtName;
  const target = tokens.take('_') ? undefined : parseUnary(tokens);
  if (startsWithName && target?.kind === 'call') return target;
  const { at, text } = tokens;
  if (target !== undefined && (text === '+' || text === '-') && tokens.isDoubled) {
    tokens.next();
    return { kind: 'assignment', at, target, operator: tokens.next(), value: undefined };
  }
  if (target === undefined || !ASSIGNMENTS.includes(text)) tokens.expect('=');
  else tokens.next();
  return { kind: 'assignment', at, target, operator: text.slice(0, -1), value: parseExpression(tokens) };
}

function ifStatement(tokens: Tokens): If {
  const { at } = tokens;
  tokens.next();
  const condition = parseExpression(tokens);
  const first = parseBlock(tokens);
  if (!tokens.take('else')) return { kind: 'if', at, condition, arms: [first, undefined] };
  if (!tokens.is('if')) return { kind: 'if', at, condition, arms: [first, parseBlock(tokens)] };
  deepen(tokens);
  const rest = ifStatement(tokens);
  tokens.statementDepth--;
  return { kind: 'if', at, condition, arms: [first, rest] };
}

function switchStatement(tokens: Tokens): Switch {
  const { at } = tokens;
  tokens.next();
  const selector = parseExpression(tokens);
  skipDiagnostics(tokens);
  tokens.expect('{');
  const cases: Switch['cases'][number][] = [];
  while (!tokens.take('}')) {
    const labels = caseLabels(tokens);
    tokens.take(':');
    cases.push({ labels, body: parseBlock(tokens) });
  }
  return { kind: 'switch', at, selector, cases };
}

function caseLabels(tokens: Tokens): (Expression | undefined)[] {
  if (tokens.take('default')) return [undefined];
  tokens.expect('case');
  const labels: (Expression | undefined)[] = [];
  do labels.push(tokens.take('default') ? undefined : parseExpression(tokens));
  while (tokens.take(',') && !':{@'.includes(tokens.text));
  return labels;
}

function loopStatement(tokens: Tokens): Loop {
  const { at } = tokens;
  tokens.next();
  openBraces(tokens);
  const body = statementList(tokens);
  let continuing: readonly Statement[] = NONE;
  let breakIf: Expression | undefined;
  if (tokens.take('continuing')) {
    openBraces(tokens);
    continuing = statementList(tokens);
    if (tokens.take('break')) {
      tokens.next();
      breakIf = parseExpression(tokens);
      tokens.expect(';');
    }
    closeBraces(tokens);
  }
  closeBraces(tokens);
  return { kind: 'loop', at, condition: undefined, body, continuing, breakIf };
}

function forStatement(tokens: Tokens): Statement {
  const { at } = tokens;
  tokens.next();
  tokens.expect('(');
  tokens.openScope();
  const start = tokens.is(';') ? NONE : [declarationOrUpdate(tokens)];
  tokens.expect(';');
  const condition = tokens.is(';') ? undefined : parseExpression(tokens);
  tokens.expect(';');
  const continuing = tokens.is(')') ? NONE : [update(tokens)];
  tokens.expect(')');
  const loop: Loop = { kind: 'loop', at, condition, body: [parseBlock(tokens)], continuing, breakIf: undefined };
  tokens.closeScope();
  return { kind: 'block', at, statements: [...start, loop] };
}
