/**
 * Evaluates as much of an `#if` as is known.
 *
 *     defined(FOG) && STEPS > 2      with STEPS 4, is      defined FOG
 */
import { MAX_ESSL_NESTING } from '../../../ir/limits.ts';
import { Fault } from '../../source/fault.ts';
import { Calculator } from '../reader/conditions.ts';
import { Token } from '../reader/lexer.ts';
import { listSource } from '../reader/macros.ts';
import { END, isName, type Tokens } from './tokens.ts';

/** Its value, or what is left for the browser to evaluate. */
export type Condition = boolean | Tokens;

/** `tokens` have the known macros expanded, and each `defined` that is left is one token with its name. */
export function reduce(tokens: Tokens): Condition {
  if (!tokens.some(isName)) return truthOf(tokens) ?? tokens;
  if (tokens.length > MAX_ESSL_NESTING) return tokens;
  for (const operator of ['||', '&&']) {
    const operands = split(tokens, operator);
    if (operands.length > 1) return combine(operands.map(reduce), operator);
  }
  const isNegated = tokens[0] === '!';
  const rest = tokens.slice(Number(isNegated));
  if (!isEnclosed(rest)) return tokens;
  const inner = reduce(rest.slice(1, -1));
  if (typeof inner === 'boolean') return inner !== isNegated;
  const operand = inner.length === 1 && inner[0].startsWith('defined ') ? inner : ['(', ...inner, ')'];
  return isNegated ? ['!', ...operand] : operand;
}

/** The name, if the condition asks only whether it is defined, and the answer that makes it hold. */
export function soleQuestion(tokens: Tokens): [name: string, isDefined: boolean] | undefined {
  const [, negation, name] = /^(!?)defined (\w+)$/.exec(tokens.join('')) ?? [];
  return name === undefined ? undefined : [name, negation === ''];
}

function combine(operands: readonly Condition[], operator: string): Condition {
  const decisive = operator === '||';
  if (operands.includes(decisive)) return decisive;
  const open = operands.filter((operand) => typeof operand !== 'boolean');
  return open.length === 0 ? !decisive : open.flatMap((operand) => [operator, ...operand]).slice(1);
}

/** Undefined for a fault, which counts only if the browser gets there. */
function truthOf(tokens: Tokens): boolean | undefined {
  const list = tokens.map((text) => new Token(/^\d/.test(text) ? 'number' : 'symbol', text, 0, true));
  try {
    const calculator = new Calculator(listSource(list, END));
    const value = calculator.expression();
    return calculator.token === END ? value !== 0 : undefined;
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

function split(tokens: Tokens, operator: string): Tokens[] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && token === operator) parts.push([]);
    else parts[parts.length - 1].push(token);
  }
  return parts;
}

function isEnclosed(tokens: Tokens): boolean {
  let depth = 0;
  const closing = tokens.findIndex((token) => {
    depth += Number(token === '(') - Number(token === ')');
    return depth === 0;
  });
  return closing > 0 && closing === tokens.length - 1;
}
