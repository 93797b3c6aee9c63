/** WGSL's operators have no total order of precedence: most mixtures need parentheses. */

import { NONE } from '../../../ir/decorations.ts';
import { MAX_WGSL_EXPRESSION_NESTING } from '../../../ir/limits.ts';
import { fail } from '../../source/fault.ts';
import { Kind, TEMPLATE_END, TEMPLATE_START } from './lexer.ts';
import type { Call, Expression, Name } from './syntax.ts';
import type { Tokens } from './tokens.ts';

type Parser = (tokens: Tokens) => Expression;

const UNARY = new Set(['-', '!', '~', '*', '&']);
const MULTIPLICATIVE = new Set(['*', '/', '%']);
const RELATIONAL = new Set(['<', '>', '<=', '>=', '==', '!=']);
const BITWISE = new Set(['&', '|', '^']);
const BINARY = new Set([...MULTIPLICATIVE, ...RELATIONAL, ...BITWISE, '+', '-', '<<', '>>', '&&', '||']);

export function parseExpression(tokens: Tokens): Expression {
  let left = parseUnary(tokens);
  if (!BINARY.has(tokens.text)) return left;
  if (BITWISE.has(tokens.text)) left = chain(tokens, left, parseUnary);
  else {
    left = relation(tokens, left);
    if (tokens.is('&&') || tokens.is('||')) left = chain(tokens, left, relation);
  }
  if (BINARY.has(tokens.text)) fail(tokens.at, `'${tokens.text}' needs parentheses after the operator before it`);
  return left;
}

function chain(tokens: Tokens, first: Expression, operand: Parser): Expression {
  let left = first;
  for (const operator = tokens.text; tokens.is(operator); ) left = binary(tokens, left, operand);
  return left;
}

function binary(tokens: Tokens, left: Expression, operand: Parser): Expression {
  return { kind: 'binary', at: tokens.at, operator: tokens.next(), left, right: operand(tokens) };
}

function relation(tokens: Tokens, first = parseUnary(tokens)): Expression {
  const left = shiftOrSum(tokens, first);
  return RELATIONAL.has(tokens.text) ? binary(tokens, left, shiftOrSum) : left;
}

function shiftOrSum(tokens: Tokens, first = parseUnary(tokens)): Expression {
  if (tokens.is('<<') || tokens.is('>>')) return binary(tokens, first, parseUnary);
  let left = product(tokens, first);
  while (tokens.is('+') || tokens.is('-')) left = binary(tokens, left, product);
  return left;
}

function product(tokens: Tokens, first = parseUnary(tokens)): Expression {
  let left = first;
  while (MULTIPLICATIVE.has(tokens.text)) left = binary(tokens, left, parseUnary);
  return left;
}

export function parseUnary(tokens: Tokens): Expression {
  const { at } = tokens;
  checkExpressionDepth(at, ++tokens.expressionDepth);
  let result: Expression;
  if (tokens.kind === Kind.Symbol && UNARY.has(tokens.text)) {
    result = { kind: 'unary', at, operator: tokens.next(), operand: parseUnary(tokens) };
  } else result = suffixed(tokens, primary(tokens));
  tokens.expressionDepth--;
  return result;
}

export function checkExpressionDepth(at: number, depth: number): void {
  if (depth > MAX_WGSL_EXPRESSION_NESTING)
    fail(at, `expressions nest deeper than the limit of ${MAX_WGSL_EXPRESSION_NESTING}`);
}

function primary(tokens: Tokens): Expression {
  if (tokens.isAtName) {
    const name = parseName(tokens);
    return tokens.is('(') ? parseCall(tokens, name) : name;
  }
  if (tokens.kind === Kind.Number || tokens.is('true') || tokens.is('false'))
    return { kind: 'literal', at: tokens.at, text: tokens.next() };
  if (!tokens.take('(')) tokens.expected('an expression');
  const inner = parseExpression(tokens);
  tokens.expect(')');
  return inner;
}

function suffixed(tokens: Tokens, first: Expression): Expression {
  for (let base = first; ; ) {
    if (tokens.take('.')) base = { kind: 'member', at: tokens.at, base, name: tokens.name() };
    else if (tokens.take('[')) {
      base = { kind: 'index', at: tokens.at, base, index: parseExpression(tokens) };
      tokens.expect(']');
    } else return base;
  }
}

export function parseName(tokens: Tokens): Name {
  const { at } = tokens;
  const name = tokens.name();
  const node: Name = { kind: 'name', at, name, local: tokens.local(name), template: parseTemplate(tokens) };
  if (node.local === undefined) tokens.mentions.push(node);
  else if (node.local.kind !== 'param') tokens.ownNames.push(node);
  return node;
}

export function parseTemplate(tokens: Tokens): readonly Expression[] {
  if (!tokens.take(TEMPLATE_START)) return NONE;
  if (tokens.is(TEMPLATE_END)) tokens.expected('a template argument');
  return tokens.separated(TEMPLATE_END, parseExpression);
}

function parseCall(tokens: Tokens, callee: Name): Call {
  tokens.expect('(');
  const args = tokens.separated(')', parseExpression);
  const call: Call = { kind: 'call', at: callee.at, callee, args, severities: tokens.severities };
  tokens.calls.push(call);
  return call;
}
