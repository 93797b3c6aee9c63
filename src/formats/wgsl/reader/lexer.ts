/** Splits WGSL into tokens, and tells template lists from comparisons by the specification's rule. */
import { KEYWORDS, RESERVED_WORDS } from '../words.ts';
import { fail } from './fault.ts';

export const Kind = { Symbol: 0, Name: 1, Number: 2, Reserved: 3 } as const;

export const TEMPLATE_START = 'template <';
export const TEMPLATE_END = 'template >';
export const END = 'the end of the file';

/** Keywords count as symbols. The last token is `END`. */
export interface TokenList {
  readonly kinds: readonly number[];
  readonly texts: readonly string[];
  readonly starts: readonly number[];
}

interface Token {
  readonly kind: number;
  readonly text: string;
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

/** By their first character, the longest first. `++` and `--` are two tokens each, since `a--b` is a subtraction. */
const SYMBOLS: string[][] = Array.from({ length: 0x80 }, () => []);
for (const symbol of [
  ...ASSIGNMENTS,
  '<<',
  '>>',
  '&&',
  '||',
  '->',
  '==',
  '!=',
  '<=',
  '>=',
  ...'()[]{},;:.+-*/%&|^!<>~@',
].sort((a, b) => b.length - a.length))
  SYMBOLS[symbol.charCodeAt(0)].push(symbol);

const WORDS = new Map<string, Token>([
  ...[...KEYWORDS, '_'].map((text) => [text, { kind: Kind.Symbol, text }] as const),
  ...[...RESERVED_WORDS].map((text) => [text, { kind: Kind.Reserved, text }] as const),
]);

export function tokenize(text: string): TokenList {
  if (text.includes('\0')) fail(text.indexOf('\0'), 'the character U+0000 has no place in WGSL, even in a comment');
  return new Lexer(text).run();
}

/** Whether the text has an attribute of one of these names. It looks at nothing else, and so is quick. */
export function hasAttribute(text: string, names: { has(name: string): boolean }): boolean {
  return new Lexer(text).findAttribute(names);
}

class Lexer {
  private readonly text: string;
  private readonly kinds: number[] = [];
  private readonly texts: string[] = [];
  private readonly starts: number[] = [];
  /** All tokens of one word share a string, whose hash the reader's many look-ups then need not work out again. */
  private readonly words = new Map<string, Token>();
  private at = 0;
  /** Each `<` that may yet turn out to start a template list, and the brackets open around it. */
  private readonly candidates: { readonly token: number; readonly depth: number }[] = [];
  private depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  run(): TokenList {
    const { text, kinds, texts, starts } = this;
    while (this.skipBlanks()) {
      const code = text.charCodeAt(this.at);
      if (isLetter(code) || code > 0x7f) this.word();
      else if (isDigit(code) || (code === 0x2e && isDigit(this.codeAt(this.at + 1)))) this.number();
      else this.symbol(code);
    }
    this.add(Kind.Symbol, END);
    return { kinds, texts, starts };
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
  private skipBlanks(): boolean {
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
  private codeAt(at: number): number {
    return at < this.text.length ? this.text.charCodeAt(at) : 0;
  }

  private number(): void {
    const isPrefixed = this.text[this.at] === '0' && this.codeAt(this.at + 1) !== 0x2e;
    const number = (isPrefixed && this.match(HEXADECIMAL)) || (this.match(DECIMAL) as string);
    if (isPrefixed && /^0\d+[iu]?$/.test(number)) fail(this.at, 'a whole number may not start with 0');
    this.add(Kind.Number, number);
  }

  private word(): void {
    const { at } = this;
    let end = at;
    let code = this.codeAt(end);
    while (isLetter(code) || isDigit(code)) code = this.codeAt(++end);
    const word = code > 0x7f ? (this.match(NAME) ?? this.stray()) : this.text.slice(at, end);
    let token = this.words.get(word);
    if (token === undefined) {
      if (word.startsWith('__')) fail(at, 'a name may not start with two underscores');
      token = WORDS.get(word) ?? { kind: Kind.Name, text: word };
      this.words.set(word, token);
    }
    this.add(token.kind, token.text);
  }

  private symbol(code: number): void {
    const { candidates, kinds, texts } = this;
    if (code === 0x3e && candidates.at(-1)?.depth === this.depth) {
      texts[(candidates.pop() as { token: number }).token] = TEMPLATE_START;
      this.add(Kind.Symbol, TEMPLATE_END, 1);
      return;
    }
    const symbol = this.longestAmong(SYMBOLS[code]);
    switch (symbol) {
      case '(':
      case '[':
        this.depth++;
        break;
      case ')':
      case ']':
        this.dropCandidates(this.depth--);
        break;
      case '<':
        if (kinds.at(-1) === Kind.Name || kinds.at(-1) === Kind.Reserved || texts.at(-1) === 'var')
          candidates.push({ token: texts.length, depth: this.depth });
        break;
      case '&&':
      case '||':
        this.dropCandidates(this.depth);
        break;
      default:
        if (candidates.length > 0 && TEMPLATE_STOPS.has(symbol)) candidates.length = 0;
    }
    this.add(Kind.Symbol, symbol);
  }

  private longestAmong(symbols: readonly string[]): string {
    for (let i = 0; i < symbols.length; i++)
      if (symbols[i].length === 1 || this.text.startsWith(symbols[i], this.at)) return symbols[i];
    return this.stray();
  }

  private dropCandidates(fromDepth: number): void {
    const { candidates } = this;
    while (candidates.length > 0 && candidates[candidates.length - 1].depth >= fromDepth) candidates.pop();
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

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, pattern.lastIndex) : undefined;
  }

  private stray(): never {
    const code = this.text.codePointAt(this.at) as number;
    const shown = code > 0x20 && code < 0x7f ? `'${this.text[this.at]}'` : `U+${code.toString(16).padStart(4, '0')}`;
    fail(this.at, `the character ${shown} has no place in WGSL`);
  }

  private add(kind: number, text: string, length = text.length): void {
    this.kinds.push(kind);
    this.texts.push(text);
    this.starts.push(this.at);
    this.at += length;
  }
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
