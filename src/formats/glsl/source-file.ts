/** What has to be known of one file's directives before glslang sees it. */

import { BurnishError } from '../../ir/error.ts';
import { checkSize, MAX_SOURCE_BYTES } from '../../ir/limits.ts';

export interface Directive {
  readonly name: string;
  /** What follows the name, without comments. */
  readonly argument: string;
  /** Offsets of the `#`, and of the end of the argument. */
  readonly start: number;
  readonly end: number;
  readonly line: number;
  /** How many conditionals hold it. An `#if`, its `#else` and its `#endif` are outside their own. */
  readonly depth: number;
}

/** Strings are matched so that nothing in them starts a comment. */
const COMMENT_OR_STRING = /\/\*[\s\S]*?(?:\*\/|$)|\/\/(?:\\\n|[^\n])*|"[^"\n]*"/g;
const DIRECTIVE = /^([ \t]*)#[ \t]*(\w+)(.*)/;

export class SourceFile {
  readonly name: string | undefined;
  readonly text: string;
  readonly directives: readonly Directive[];
  /** The macro of an `#ifndef` that holds the whole file. */
  readonly guard: string | undefined;

  constructor(name: string | undefined, text: string) {
    checkSize('the GLSL', text.length, MAX_SOURCE_BYTES, name);
    this.name = name;
    this.text = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    const code = withoutComments(this.text);
    this.directives = directivesIn(code);
    this.guard = guardOf(code, this.directives);
    // glslang would take it for the end of the text.
    const nul = this.text.indexOf('\0');
    if (nul >= 0)
      throw this.error('a NUL character: this is not GLSL text', this.text.slice(0, nul).split('\n').length);
  }

  find(name: string): Directive | undefined {
    return this.directives.find((directive) => directive.name === name);
  }

  line(number: number): string | undefined {
    return this.text.split('\n')[number - 1];
  }

  /** glslang gives no column, so the error points at the token that it quotes, or else at the start of the code. */
  error(reason: string, line: number, token = ''): BurnishError {
    const text = this.line(line);
    if (text === undefined) return new BurnishError(reason, { line, column: 1 }, this.name);
    const word = /^\w+$/.test(token) ? text.search(new RegExp(`\\b${token}\\b`)) : token ? text.indexOf(token) : -1;
    const column = 1 + (word >= 0 ? word : Math.max(text.search(/\S/), 0));
    return new BurnishError(reason, { line, column, text }, this.name);
  }
}

/** Spaces take their place. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT_OR_STRING, (match) => (match.startsWith('"') ? match : match.replace(/[^\n]/g, ' ')));
}

function directivesIn(code: string): Directive[] {
  const directives: Directive[] = [];
  let offset = 0;
  let depth = 0;
  let isContinued = false;
  for (const [index, text] of code.split('\n').entries()) {
    const match = isContinued ? null : DIRECTIVE.exec(text);
    if (match !== null) {
      const [whole, indent, name, rest] = match;
      if (/^(elif|else|endif)$/.test(name)) depth--;
      const [start, end] = [offset + indent.length, offset + whole.trimEnd().length];
      directives.push({ name, argument: rest.trim(), start, end, line: index + 1, depth });
      if (/^(if|ifdef|ifndef|elif|else)$/.test(name)) depth++;
    }
    isContinued = text.endsWith('\\');
    offset += text.length + 1;
  }
  return directives;
}

function guardOf(code: string, directives: readonly Directive[]): string | undefined {
  const outermost = directives.filter(({ depth }) => depth === 0);
  if (outermost.length !== 2) return undefined;
  const [open, close] = outermost;
  const holdsAll = (code.slice(0, open.start) + code.slice(close.end)).trim() === '';
  const isDefined = directives.some(({ name, argument }) => name === 'define' && argument.startsWith(open.argument));
  return open.name === 'ifndef' && holdsAll && isDefined ? open.argument : undefined;
}
