/** Splits WGSL into tokens, and tells template lists from comparisons by the specification's rule. */

import { fail } from '../../source/fault.ts';
import { KEYWORDS, RESERVED_WORDS } from '../words.ts';

export const Kind = { Symbol: 0, Name: 1, Number: 2, Reserved: 3 } as const;

export const TEMPLATE_START = 'template <';
export const TEMPLATE_END = 'template >';
export const END = 'the end of the file';

/** Keywords count as symbols. */
export interface Token {
  /** Its place in the table. */
  readonly id: number;
  readonly kind: number;
  readonly text: string;
}

/** The last is `END`. */
export interface TokenList {
  /** Each distinct token once, so that the reader's many look-ups find the hash of a word already worked out. */
  readonly table: readonly Token[];
  readonly ids: Int32Array;
  readonly starts: Int32Array;
}

const NAME = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
const HEXADECIMAL = /0x(?:(?:[\da-f]*\.[\da-f]+|[\da-f]+\.?)p[+-]?\d+[fh]?|[\da-f]*\.[\da-f]+|[\da-f]+(?:\.|[iu]?))/iy;
const DECIMAL = /(?:\d*\.\d+|\d+\.)(?:[eE][+-]?\d+)?[fh]?|\d+[eE][+-]?\d+[fh]?|\d+[fhiu]?/y;
const LINE_END = /[\n\v\f\r\x85\u2028\u2029]/g;
const COMMENT_MARK = /\/\*|\*\//g;
const ATTRIBUTE_OR_COMMENT = /@|\/[/*]/g;

export const ASSIGNMENTS = ['=', '+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>='];
/** No template list goes on past these. */
const TEMPLATE_STOPS = new Set([';', '{', ':', ...ASSIGNMENTS]);

/** How every table starts. */
const FIXED: Token[] = [];

function addTo(table: Token[], kind: number, text: string): Token {
  const token = { id: table.length, kind, text };
  table.push(token);
  return token;
}

const [OPENING, CLOSING, LAST] = [TEMPLATE_START, TEMPLATE_END, END].map((text) => addTo(FIXED, Kind.Symbol, text));

/** By their first character, the longest first. `++` and `--` are two tokens each, since `a--b` is a subtraction. */
const SYMBOLS: Token[][] = Array.from({ length: 0x80 }, () => []);
const OPERATORS = [...ASSIGNMENTS, ...'<< >> && || -> == != <= >='.split(' '), ...'+-*/%&|^!<>~'];
for (const text of [...OPERATORS, ...'()[]{},;:.@'].sort((a, b) => b.length - a.length))
  SYMBOLS[text.charCodeAt(0)].push(addTo(FIXED, Kind.Symbol, text));

const WORDS = new Map<string, Token>();
for (const text of [...KEYWORDS, '_']) WORDS.set(text, addTo(FIXED, Kind.Symbol, text));
for (const text of RESERVED_WORDS) WORDS.set(text, addTo(FIXED, Kind.Reserved, text));

export function tokenize(text: string): TokenList {
  if (text.includes('\0')) fail(text.indexOf('\0'), 'the character U+0000 has no place in WGSL, even in a comment');
  return new Lexer(text).run();
}

/** Whether the text has an attribute of one of these names. It looks at nothing else, and so is quick. */
export function hasAttribute(text: string, names: { has(name: string): boolean }): boolean {
  return new Scanner(text).findAttribute(names);
}

/** A place in the text, and the way past what is no token. */
class Scanner {
  protected readonly text: string;
  protected at = 0;

  constructor(text: string) {
    this.text = text;
  }

  findAttribute(names: { has(name: string): boolean }): boolean {
    for (;;) {
      ATTRIBUTE_OR_COMMENT.lastIndex = this.at;
      const found = ATTRIBUTE_OR_COMMENT.exec(this.text);
      if (found === null) return false;
      const isAttribute = found[0] === '@';
      this.at = isAttribute ? found.index + 1 : found.index;
      this.skipBlanks();
      if (isAttribute && names.has(this.match(NAME) ?? '')) return true;
    }
  }

  /** And comments. Says whether a token follows. */
  protected skipBlanks(): boolean {
    const { text } = this;
    while (this.at < text.length) {
      const code = text.charCodeAt(this.at);
      if (isBlank(code)) this.at++;
      else if (code !== 0x2f) return true;
      else if (this.codeAt(this.at + 1) === 0x2f) this.lineComment();
      else if (this.codeAt(this.at + 1) === 0x2a) this.blockComment();
      else return true;
    }
    return false;
  }

  /** 0 past the end, where `charCodeAt` would cost V8 its optimized code. */
  protected codeAt(at: number): number {
    return at < this.text.length ? this.text.charCodeAt(at) : 0;
  }

  private lineComment(): void {
    LINE_END.lastIndex = this.at;
    this.at = LINE_END.test(this.text) ? LINE_END.lastIndex : this.text.length;
  }

  private blockComment(): void {
    COMMENT_MARK.lastIndex = this.at + 2;
    for (let depth = 1; depth > 0; ) {
      const mark = COMMENT_MARK.exec(this.text) ?? fail(this.at, 'this comment is never closed');
      depth += mark[0] === '/*' ? 1 : -1;
    }
    this.at = COMMENT_MARK.lastIndex;
  }

  protected match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, pattern.lastIndex) : undefined;
  }
}

class Lexer extends Scanner {
  private readonly table = [...FIXED];
  /** The words and numbers met so far. */
  private readonly known = new Map<string, Token>();
  private readonly ids = new Int32Array(this.text.length + 1);
  private readonly starts = new Int32Array(this.text.length + 1);
  private count = 0;
  private last = LAST;
  /** Each `<` that may yet turn out to start a template list, and the brackets open around it. */
  private readonly candidates: { readonly index: number; readonly depth: number }[] = [];
  private depth = 0;

  run(): TokenList {
    const { text, table, ids, starts } = this;
    while (this.skipBlanks()) {
      const code = text.charCodeAt(this.at);
      if (isLetter(code) || code > 0x7f) this.add(this.word());
      else if (isDigit(code) || (code === 0x2e && isDigit(this.codeAt(this.at + 1)))) this.add(this.number());
      else if (code === 0x3e && this.candidates.at(-1)?.depth === this.depth) {
        ids[(this.candidates.pop() as { index: number }).index] = OPENING.id;
        this.add(CLOSING, 1);
      } else this.add(this.symbol(code));
    }
    this.add(LAST);
    return { table, ids: ids.subarray(0, this.count), starts };
  }

  private number(): Token {
    const isPrefixed = this.text[this.at] === '0' && this.codeAt(this.at + 1) !== 0x2e;
    const number = (isPrefixed && this.match(HEXADECIMAL)) || (this.match(DECIMAL) as string);
    if (isPrefixed && /^0\d+[iu]?$/.test(number)) fail(this.at, 'a whole number may not start with 0');
    return this.known.get(number) ?? this.remember(addTo(this.table, Kind.Number, number));
  }

  private word(): Token {
    const { at } = this;
    let end = at;
    let code = this.codeAt(end);
    while (isLetter(code) || isDigit(code)) code = this.codeAt(++end);
    const word = code > 0x7f ? (this.match(NAME) ?? this.stray()) : this.text.slice(at, end);
    const token = this.known.get(word);
    if (token !== undefined) return token;
    if (word.startsWith('__')) fail(at, 'a name may not start with two underscores');
    return this.remember(WORDS.get(word) ?? addTo(this.table, Kind.Name, word));
  }

  private remember(token: Token): Token {
    this.known.set(token.text, token);
    return token;
  }

  private symbol(code: number): Token {
    const { candidates, last } = this;
    const token = this.longestAmong(SYMBOLS[code]);
    switch (token.text) {
      case '(':
      case '[':
        this.depth++;
        break;
      case ')':
      case ']':
        this.dropCandidates(this.depth--);
        break;
      case '<':
        if (isName(last.kind) || last.text === 'var') candidates.push({ index: this.count, depth: this.depth });
        break;
      case '&&':
      case '||':
        this.dropCandidates(this.depth);
        break;
      default:
        if (candidates.length > 0 && TEMPLATE_STOPS.has(token.text)) candidates.length = 0;
    }
    return token;
  }

  private longestAmong(symbols: readonly Token[]): Token {
    for (let i = 0; i < symbols.length; i++)
      if (symbols[i].text.length === 1 || this.text.startsWith(symbols[i].text, this.at)) return symbols[i];
    return this.stray();
  }

  private dropCandidates(fromDepth: number): void {
    const { candidates } = this;
    while (candidates.length > 0 && candidates[candidates.length - 1].depth >= fromDepth) candidates.pop();
  }

  private stray(): never {
    const code = this.text.codePointAt(this.at) as number;
    const shown = code > 0x20 && code < 0x7f ? `'${this.text[this.at]}'` : `U+${code.toString(16).padStart(4, '0')}`;
    fail(this.at, `the character ${shown} has no place in WGSL`);
  }

  private add(token: Token, length = token.text.length): void {
    this.ids[this.count] = token.id;
    this.starts[this.count++] = this.at;
    this.last = token;
    this.at += length;
  }
}

/** Reserved or not. */
export function isName(kind: number): boolean {
  return kind === Kind.Name || kind === Kind.Reserved;
}

function isBlank(code: number): boolean {
  if (code < 0x80) return code === 0x20 || (code >= 0x09 && code <= 0x0d);
  return code === 0x85 || code === 0x200e || code === 0x200f || code === 0x2028 || code === 0x2029;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a) || code === 0x5f;
}
