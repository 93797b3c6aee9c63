/** WGSL that stays the text that it is, so that it means what it did whatever it is joined to. */

import { checkSize, MAX_SOURCE_BYTES } from '../../ir/limits.ts';
import { located } from '../source/fault.ts';
import { withoutIdleZeros } from '../source/literals.ts';
import { Output } from '../structured/output.ts';
import { commonestFirst, Scope } from '../structured/scope.ts';
import { STAGES } from './interface.ts';
import { END, hasAttribute, tokenize } from './reader/lexer.ts';
import { parse } from './reader/parse.ts';
import type { Global } from './reader/syntax.ts';
import { keepsApart, VOCABULARY } from './words.ts';

/** Whether it has no entry point, and so is for other text to be joined to. */
export function isPiece(source: string, file?: string): boolean {
  checkSize('the WGSL', source.length, MAX_SOURCE_BYTES, file);
  return !located(source, file, (text) => hasAttribute(text, STAGES));
}

/** Minifying takes out comments, spaces and idle punctuation, and shortens the names in the bodies of functions. */
export function copyWgsl(source: string, { file, minify }: { file?: string; minify?: boolean }): string {
  return located(source, file, (text) => (minify ? minified(text) : text.replaceAll('\r\n', '\n')));
}

/** Takes out comments and spaces alone, and so needs to know only the tokens. */
export function stripWgsl(source: string, file?: string): string {
  return located(source, file, (text) => squeezed(text, (tokens, index) => tokens[index]));
}

function minified(text: string): string {
  const renamed = new Map(parse(text).globals.flatMap(shortNames));
  let braces = 0;
  return squeezed(text, (tokens, index, at) => {
    const token = tokens[index];
    if (token === '{' || token === '}') braces += token === '{' ? 1 : -1;
    if (token === ',' && /^[)}]$/.test(tokens[index + 1])) return undefined;
    if (token === ';' && braces === 0 && tokens[index - 1] === '}') return undefined;
    return renamed.get(at) ?? withoutIdleZeros(token);
  });
}

/** Each token as `spell` gives it, if it does, with only the spaces that matter. */
function squeezed(text: string, spell: (tokens: string[], index: number, at: number) => string | undefined): string {
  const { table, ids, starts } = tokenize(text);
  const tokens = Array.from(ids, (id) => table[id].text.replace('template ', ''));
  const out = new Output(keepsApart);
  for (let index = 0; tokens[index] !== END; index++) {
    const spelling = spell(tokens, index, starts[index]);
    if (spelling === undefined) continue;
    out.write(spelling);
    // `i--` and `a - -b` differ only by the space.
    if (starts[index + 1] > starts[index] + tokens[index].length) out.space();
  }
  return out.text;
}

/** By their places in the text. A local may hide any name that its function does not use. */
function shortNames({ node, mentions, locals }: Global): [number, string][] {
  if (node.kind !== 'fn') return [];
  const scope = new Scope(VOCABULARY, new Set([...mentions, ...node.params].map(({ name }) => name)));
  const names = new Map(commonestFirst(locals.map(({ name }) => name)).map((name) => [name, scope.shortest()]));
  return locals.map(({ at, name }) => [at, names.get(name) as string]);
}
