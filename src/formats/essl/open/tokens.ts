/** Text that may never be parsed in full is kept as a list of strings: one for each token, and one for each directive. */

import { codeOf } from '../../source/comments.ts';
import { Token, tokenize } from '../reader/lexer.ts';
import { drain, listSource } from '../reader/macros.ts';

export type Tokens = readonly string[];

/** The tokens from `start` up to `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A directive, without its `#`, or all the code between two directives. */
export interface Passage {
  readonly isDirective: boolean;
  readonly tokens: Token[];
}

export const END = new Token('end', '', 0, false);

export function passagesOf(text: string): Passage[] {
  const all = tokenize(text);
  const passages: Passage[] = [];
  const source = listSource(all, END);
  for (let lines = all.filter(({ endsLine }) => endsLine).length; lines > 0; lines--) {
    const line = drain(source);
    const last = passages.at(-1);
    if (line[0]?.text === '#') passages.push({ isDirective: true, tokens: line.slice(1) });
    else if (last?.isDirective === false) for (const token of line) last.tokens.push(token);
    else if (line.length > 0) passages.push({ isDirective: false, tokens: line });
  }
  return passages.filter(({ tokens }) => tokens.length > 0);
}

export function tokensOf(text: string): string[] {
  return passagesOf(text).flatMap(({ isDirective, tokens }) =>
    isDirective ? asWritten(tokens) : tokens.map(({ text }) => text),
  );
}

export function statesVersion(text: string): boolean {
  return /^\s*#\s*version\b/.test(codeOf(text));
}

/** A directive with its spaces, since engines look for some with regular expressions. */
export function asWritten(tokens: readonly Token[]): string {
  return `#${tokens.map(({ text, spaced }, index) => (spaced && index > 0 ? ` ${text}` : text)).join('')}`;
}

/** Such as `ifdef`. Undefined for a token of code. */
export function directiveOf(token: string): string | undefined {
  return token[0] === '#' ? /^#(\w+)/.exec(token)?.[1] : undefined;
}

export function opensConditional(token: string): boolean {
  return token.startsWith('#if');
}

export function startsOtherArm(token: string): boolean {
  return token === '#else' || token.startsWith('#elif');
}

export function isName(token: string | undefined): boolean {
  return token !== undefined && /^[a-z_]/i.test(token);
}

export function isStray({ kind, text }: Token): boolean {
  return kind === 'symbol' && !'+-*/%<>=!&|^~?:;,.()[]{}'.includes(text[0]);
}

/** Those of a directive, after its own. */
export function namesIn(directive: string): string[] {
  return directive.match(/(?<![\w.#])[a-z_]\w*/gi) ?? [];
}

/** With only the spaces that keep tokens apart. */
export function joined(tokens: Tokens): string {
  return tokens
    .map((token, index) => (index > 0 && wouldMerge(tokens[index - 1], token) ? ` ${token}` : token))
    .join('');
}

export function wouldMerge(last: string, next: string): boolean {
  if (/^\.?\w/.test(last)) return /^\w|^\.\d/.test(next) || (!isName(last) && next === '.');
  if (last === '.') return /^\d/.test(next);
  return /^(\+\+|--|<<|>>|&&|\|\||\^\^|\/[/*]|([-+*/%<>&|^=!]|<<|>>)=)$/.test(last + next[0]);
}
