/** Macros and their expansion. GLSL ES has neither `#` nor `##`. */
import { MAX_ESSL_NESTING, MAX_MACRO_GROWTH } from '../../../ir/limits.ts';
import { fail } from '../../source/fault.ts';
import { Token } from './lexer.ts';

export interface Macro {
  /** Undefined if it takes no parentheses. */
  readonly params: readonly string[] | undefined;
  /** A function, for `__LINE__` and `__FILE__`. */
  readonly body: readonly Token[] | ((at: number | undefined) => number);
  readonly isPredefined: boolean;
}

/** From what follows `#define`, which starts with its name. */
export function macroOf(line: readonly Token[]): Macro {
  let params: string[] | undefined;
  let start = 1;
  if (line[1]?.text === '(' && !line[1].spaced) {
    params = [];
    while (line[++start]?.kind === 'name') {
      if (params.includes(line[start].text)) fail(line[start].at, `there are two parameters named ${line[start]}`);
      params.push(line[start].text);
      if (line[++start]?.text !== ',') break;
    }
    if (line[start++]?.text !== ')') fail(line[1].at, "expected parameters and a ')' after this");
  }
  return { params, body: line.slice(start), isPredefined: false };
}

/** The macros of one shader. */
export class Macros {
  readonly byName = new Map<string, Macro>();
  /** Those whose expansion is being read. */
  readonly active = new Set<Macro>();
  private growth = 0;

  grow(tokens: number, at: number): void {
    this.growth += tokens;
    if (this.growth > MAX_MACRO_GROWTH) fail(at, `macros add more tokens than the limit of ${MAX_MACRO_GROWTH}`);
  }
}

export interface TokenSource {
  next(): Token;
}

/** Gives the tokens of a list, and then `end` for ever. */
export function listSource(tokens: readonly Token[], end: Token): TokenSource {
  let index = 0;
  return { next: () => (index < tokens.length ? tokens[index++] : end) };
}

interface Expansion {
  readonly macro: Macro;
  readonly tokens: readonly Token[];
  index: number;
}

export class Expander implements TokenSource {
  private readonly source: TokenSource;
  private readonly macros: Macros;
  /** Of arguments within arguments. */
  private readonly depth: number;
  private readonly expansions: Expansion[] = [];
  private putBack: Token | undefined = undefined;

  constructor(source: TokenSource, macros: Macros, depth = 0) {
    this.source = source;
    this.macros = macros;
    this.depth = depth;
  }

  next(): Token {
    for (;;) {
      const token = this.unexpanded();
      const macro = token.kind === 'name' && !token.isSpent ? this.macros.byName.get(token.text) : undefined;
      if (macro === undefined) return token;
      if (this.macros.active.has(macro)) {
        token.isSpent = true;
        return token;
      }
      const { body, params } = macro;
      if (typeof body === 'function') {
        return new Token('number', `${body(this.expansions.length > 0 ? undefined : token.at)}`, token.at, true);
      }
      if (params !== undefined && !this.takesParenthesis()) return token;
      const args = params && this.arguments(token, params.length);
      const tokens: Token[] = [];
      for (const { kind, text, spaced } of body) {
        const arg = args?.[(params as string[]).indexOf(text)];
        this.macros.grow(arg?.length ?? 1, token.at);
        if (arg === undefined) tokens.push(new Token(kind, text, token.at, spaced));
        else for (const part of arg) tokens.push(part);
      }
      this.macros.active.add(macro);
      this.expansions.push({ macro, tokens, index: 0 });
    }
  }

  /** A macro whose expansion ends is noted in `ended`, if there is one, and stays active. */
  private unexpanded(ended?: Macro[]): Token {
    const { putBack, expansions } = this;
    this.putBack = undefined;
    if (putBack !== undefined) return putBack;
    while (expansions.length > 0) {
      const top = expansions[expansions.length - 1];
      if (top.index < top.tokens.length) return top.tokens[top.index++];
      expansions.pop();
      if (ended === undefined) this.macros.active.delete(top.macro);
      else ended.push(top.macro);
    }
    return this.source.next();
  }

  private takesParenthesis(): boolean {
    const token = this.unexpanded();
    if (token.text !== '(') this.putBack = token;
    return token.text === '(';
  }

  /** Each one expanded. */
  private arguments(name: Token, count: number): Token[][] {
    if (this.depth >= MAX_ESSL_NESTING) fail(name.at, `macros nest deeper than the limit of ${MAX_ESSL_NESTING}`);
    const args: Token[][] = [[]];
    const ended: Macro[] = [];
    for (let open = 1; ; ) {
      const token = this.unexpanded(ended);
      if (token.endsLine) fail(name.at, `the arguments of the macro ${name} do not end`);
      open += Number(token.text === '(') - Number(token.text === ')');
      if (open === 0) break;
      if (open === 1 && token.text === ',') args.push([]);
      else args[args.length - 1].push(token);
    }
    const given = count === 0 && args.length === 1 && args[0].length === 0 ? 0 : args.length;
    if (given !== count) fail(name.at, `the macro ${name} takes ${count} arguments, not ${given}`);
    const expanded = args.map((arg) => {
      this.macros.grow(arg.length, name.at);
      return drain(new Expander(listSource(arg, new Token('end', '', name.at, false)), this.macros, this.depth + 1));
    });
    for (const macro of ended) this.macros.active.delete(macro);
    return expanded;
  }
}

/** The tokens up to the end of the line, or of the source if it has no lines. */
export function drain(source: TokenSource): Token[] {
  const tokens: Token[] = [];
  for (let token = source.next(); !token.endsLine; token = source.next()) tokens.push(token);
  return tokens;
}
