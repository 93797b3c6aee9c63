/** Parses expressions, by precedence climbing. */
import { MAX_ESSL_DEPTH, MAX_ESSL_NESTING } from '../../../ir/limits.ts';
import { arrayOf, BOOL, F32, type Type } from '../../../ir/types.ts';
import { fail, undeclared } from '../../source/fault.ts';
import { INT, UINT } from '../types.ts';
import { PRECEDENCE } from '../words.ts';
import { builtInConstant, usedBuiltIn } from './builtin-variables.ts';
import { call } from './calls.ts';
import { construction } from './constructors.ts';
import type { Context } from './context.ts';
import { integerValue, type Token } from './lexer.ts';
import { assignment, binary, conditional, increment, sequence, unary } from './operators.ts';
import { element, field, integerOf, lengthOf } from './selectors.ts';
import { type Expression, node, Trait, type Variable } from './tree.ts';

const ASSIGNMENTS = new Set('= += -= *= /= %= <<= >>= &= |= ^='.split(' '));
const PREFIXES = new Set('+ - ! ~ ++ --'.split(' '));
const FLOAT = /^(?:(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)f?$/i;

export function parseExpression(cx: Context): Expression {
  let expression = parseAssignment(cx);
  while (cx.sees(',')) {
    const { at } = cx.take();
    expression = withinDepth(cx, at, sequence(cx, at, expression, parseAssignment(cx)));
  }
  return expression;
}

/** Any expression but a sequence. */
export function parseAssignment(cx: Context): Expression {
  const { at } = cx.token;
  nest(cx);
  let expression = parseBinary(cx, 1);
  const operator = cx.token;
  if (cx.accept('?')) {
    const yes = parseExpression(cx);
    cx.expect(':');
    expression = conditional(cx, operator.at, [expression, yes, parseAssignment(cx)]);
  } else if (ASSIGNMENTS.has(operator.text)) expression = assignment(cx, cx.take(), expression, parseAssignment(cx));
  cx.nesting--;
  return withinDepth(cx, at, expression);
}

function nest(cx: Context): void {
  if (++cx.nesting > MAX_ESSL_NESTING) fail(cx.token.at, `this nests deeper than the limit of ${MAX_ESSL_NESTING}`);
}

function withinDepth(cx: Context, at: number, expression: Expression): Expression {
  if (cx.depth + expression.depth >= MAX_ESSL_DEPTH)
    fail(at, `statements and expressions nest deeper than the limit of ${MAX_ESSL_DEPTH}`);
  return expression;
}

function parseBinary(cx: Context, weakest: number): Expression {
  let left = parseUnary(cx);
  for (;;) {
    const precedence = PRECEDENCE.get(cx.token.text) ?? 0;
    if (precedence < weakest) return left;
    left = binary(cx, cx.take(), left, parseBinary(cx, precedence + 1));
  }
}

function parseUnary(cx: Context): Expression {
  if (cx.token.kind !== 'symbol' || !PREFIXES.has(cx.token.text)) return parsePostfix(cx);
  const operator = cx.take();
  nest(cx);
  const operand = parseUnary(cx);
  cx.nesting--;
  return operator.text.length === 2 ? increment(cx, operator, operand, false) : unary(cx, operator, operand);
}

function parsePostfix(cx: Context): Expression {
  let base = parsePrimary(cx);
  for (;;) {
    const { text, at } = cx.token;
    if (text === '++' || text === '--') base = increment(cx, cx.take(), base, true);
    else if (cx.accept('[')) {
      base = element(cx, at, base, parseExpression(cx));
      cx.expect(']');
    } else if (cx.accept('.')) {
      const name = cx.token.kind === 'name' ? cx.take() : cx.unexpected('the name of a member');
      if (!cx.sees('(')) base = field(cx, base, name);
      else
        base = parseArguments(cx).length === 0 ? lengthOf(cx, base, name) : fail(name.at, `${name} takes no arguments`);
    } else return base;
  }
}

function parsePrimary(cx: Context): Expression {
  const { token } = cx;
  if (token.kind === 'number') return literal(cx, cx.take());
  if (cx.accept('(')) {
    const inner = parseExpression(cx);
    cx.expect(')');
    return inner;
  }
  const meaning = cx.lookUp(token.text);
  if (meaning?.kind === 'type') {
    cx.take();
    if (cx.sees('[')) cx.needs300(token.at, "an array's constructor");
    return construction(cx, token.at, parseArraySuffix(cx, meaning.type), parseArguments(cx));
  }
  if (meaning === undefined && !cx.isIdentifier(token)) {
    if (!cx.accept('true') && !cx.accept('false')) cx.unexpected('an expression');
    return cx.constant(BOOL, cx.constants.bool(token.text === 'true'));
  }
  cx.take();
  if (cx.sees('(')) return call(cx, token, parseArguments(cx));
  if (meaning === undefined) return builtIn(cx, token);
  if (meaning.kind === 'functions' || meaning.kind === 'block') fail(token.at, `${token} is not a variable`);
  return meaning.kind === 'variable' && meaning.detail.isLoopIndex ? mention(meaning.detail) : meaning;
}

export function mention(variable: Variable): Expression {
  const { mode, type, name } = variable;
  const isEarly = mode === 'private' || (mode === 'handle' && !name.startsWith('gl_'));
  const traits = (variable.isLoopIndex ? 0 : Trait.Dynamic) | (isEarly ? 0 : Trait.Late);
  // Version 100 calls it `mediump`, but devices give it more, and shaders rely on that.
  return node('variable', variable, type, name === 'gl_FragCoord' ? 'highp' : variable.precision, undefined, traits);
}

function builtIn(cx: Context, name: Token): Expression {
  if (!name.text.startsWith('gl_')) undeclared(name.at, name.text);
  return builtInConstant(cx, name) ?? mention(usedBuiltIn(cx, name) ?? undeclared(name.at, name.text));
}

function literal(cx: Context, token: Token): Expression {
  const { text, at } = token;
  const isFloat = FLOAT.test(text);
  const hasSuffix = (isFloat ? 'fF' : 'uU').includes(text[text.length - 1]);
  if (hasSuffix) cx.needs300(at, `the suffix of ${token}`);
  if (isFloat) return cx.constant(F32, cx.constants.of(F32, Number.parseFloat(text)));
  const value = integerValue(text) ?? fail(at, `${token} is not a number`);
  if (value > 0xffffffff && cx.version === 300) fail(at, `${text} does not fit 32 bits`);
  return cx.constant(hasSuffix ? UINT : INT, cx.constants.i32(Math.min(value, 0xffffffff)));
}

function parseArguments(cx: Context): Expression[] {
  cx.expect('(');
  const args: Expression[] = [];
  if (cx.sees('void') && cx.peek().text === ')') cx.take();
  else if (!cx.sees(')')) {
    do args.push(parseAssignment(cx));
    while (cx.accept(','));
  }
  cx.expect(')');
  return args;
}

/** An array of `element` if brackets follow, whose length is 0 if they are empty. */
export function parseArraySuffix(cx: Context, element: Type): Type {
  const { at } = cx.token;
  if (!cx.accept('[')) return element;
  if (element.kind === 'array') fail(at, 'there are no arrays of arrays');
  let length = 0;
  if (cx.sees(']')) cx.needs300(at, 'an array with no size');
  else {
    length = integerOf(parseAssignment(cx)) ?? fail(at, 'the size of an array must be a constant integer');
    if (length <= 0) fail(at, `an array cannot have ${length} elements`);
  }
  cx.expect(']');
  return parseArraySuffix(cx, arrayOf(element, length));
}
