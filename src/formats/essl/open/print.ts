/** Tokens as text. */
import { withoutIdleZeros } from '../../source/literals.ts';
import { isName, type Tokens, wouldMerge } from './tokens.ts';

/** Engines that rewrite declarations look for them at the start of a line, or after a semicolon. */
const DECLARES_INTERFACE = /^(attribute|varying|uniform|in|out|flat|layout|precision)$/;

export function shortestText(tokens: Tokens): string {
  let text = '';
  let last = '';
  for (const written of tokens) {
    const token = withoutIdleZeros(written);
    const breaks = token[0] === '#' || last[0] === '#' || (last === '}' && DECLARES_INTERFACE.test(token));
    text += last === '' ? token : `${breaks ? '\n' : wouldMerge(last, token) ? ' ' : ''}${token}`;
    last = token;
  }
  return last[0] === '#' ? `${text}\n` : text;
}

/** A statement to a line. */
export function readableText(tokens: Tokens): string {
  const lines: string[] = [];
  let line = '';
  let braces = 0;
  let parentheses = 0;
  const endLine = (): void => {
    if (line !== '') lines.push(line);
    line = '';
  };
  for (const [at, token] of tokens.entries()) {
    if (token[0] === '#' || token === '}') endLine();
    if (token === '}') braces = Math.max(braces - 1, 0);
    if (line !== '') line += isSpaced(tokens[at - 2], tokens[at - 1], token) ? ` ${token}` : token;
    else line = token[0] === '#' ? token : '  '.repeat(braces) + token;
    if (token === '{') braces++;
    parentheses += Number(token === '(') - Number(token === ')');
    const closesBlock = token === '}' && !/^(else|;)$/.test(tokens[at + 1]) && !/^[;[]$/.test(tokens[at + 2]);
    if (token[0] === '#' || token === '{' || closesBlock || (token === ';' && parentheses <= 0)) endLine();
  }
  endLine();
  return lines.map((text) => `${text}\n`).join('');
}

function isSpaced(before: string | undefined, last: string, next: string): boolean {
  if (wouldMerge(last, next)) return true;
  if (/^[([.!~]$/.test(last) || /^[)\],;.[]$/.test(next)) return false;
  if (next === '(' && (isName(last) || last === ']')) return /^(if|for|while|switch|return)$/.test(last);
  if (/^(\+\+|--)$/.test(next) && endsValue(last)) return false;
  return !(/^(\+\+?|--?)$/.test(last) && !endsValue(before));
}

function endsValue(token = ''): boolean {
  return /^(\.?\w|[)\]])/.test(token) && token !== 'return' && token !== 'case';
}
