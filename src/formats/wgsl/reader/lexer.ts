/** Splits WGSL into tokens, and tells template lists from comparisons by the specification's rule. */
import { KEYWORDS } from '../words.ts';
import { fail } from './fault.ts';

export const Kind = { Symbol: 0, Name: 1, Number: 2 } as const;

export const TEMPLATE_START = 'template <';
export const TEMPLATE_END = 'template >';
export const END = 'the end of the file';

/** Keywords count as symbols. The last token is `END`. */
export interface TokenList {
  readonly kinds: readonly number[];
  readonly texts: readonly string[];
  readonly starts: readonly number[];
}

const NAME = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
const HEXADECIMAL = /0x(?:(?:[\da-f]*\.[\da-f]+|[\da-f]+\.?)p[+-]?\d+[fh]?|[\da-f]*\.[\da-f]+|[\da-f]+(?:\.|[iu]?))/iy;
const DECIMAL = /(?:\d*\.\d+|\d+\.)(?:[eE][+-]?\d+)?[fh]?|\d+[eE][+-]?\d+[fh]?|\d+[fhiu]?/y;
/** `++` and `--` are two tokens each, since `a--b` is a subtraction. */
const SYMBOL = /<<=?|>>=?|&&|\|\||->|[-+*/%&|^!=<>]=?|[~@]/y;
const LINE_END = /[\n\v\f\r\x85\u2028\u2029]/g;
const COMMENT_MARK = /\/\*|\*\//g;
const PUNCTUATION = '()[]{},;:.';

export function tokenize(text: string): TokenList {
  if (text.includes('\0')) fail(text.indexOf('\0'), 'the character U+0000 has no place in WGSL, even in a comment');
  return new Lexer(text).run();
}

class Lexer {
  private readonly text: string;
  private readonly kinds: number[] = [];
  private readonly texts: string[] = [];
  private readonly starts: number[] = [];
  private at = 0;
  /** Each `<` that may yet turn out to start a template list, and the brackets open around it. */
  private readonly candidates: { readonly token: number; readonly depth: number }[] = [];
  private depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  run(): TokenList {
    const { text, kinds, texts, starts } = this;
    while (this.at < text.length) {
      const code = text.charCodeAt(this.at);
      const next = text.charCodeAt(this.at + 1);
      if (isBlank(code)) this.at++;
      else if (isDigit(code) || (code === 0x2e && isDigit(next))) this.number();
      else if (isLetter(code) || code > 0x7f) this.word();
      else if (code === 0x2f && next === 0x2f) this.lineComment();
      else if (code === 0x2f && next === 0x2a) this.blockComment();
      else this.symbol();
    }
    this.add(Kind.Symbol, END);
    return { kinds, texts, starts };
  }

  private number(): void {
    const number = this.match(HEXADECIMAL) ?? (this.match(DECIMAL) as string);
    if (/^0\d+[iu]?$/.test(number)) fail(this.at, 'a whole number may not start with 0');
    this.add(Kind.Number, number);
  }

  private word(): void {
    const { text, at } = this;
    let end = at;
    while (isLetter(text.charCodeAt(end)) || isDigit(text.charCodeAt(end))) end++;
    const word = text.charCodeAt(end) > 0x7f ? (this.match(NAME) ?? this.stray()) : text.slice(at, end);
    if (word.startsWith('__')) fail(at, 'a name may not start with two underscores');
    this.add(word === '_' || KEYWORDS.has(word) ? Kind.Symbol : Kind.Name, word);
  }

  private symbol(): void {
    const { candidates, kinds, texts } = this;
    const first = this.text[this.at];
    if (first === '>' && candidates.at(-1)?.depth === this.depth) {
      texts[(candidates.pop() as { token: number }).token] = TEMPLATE_START;
      this.add(Kind.Symbol, TEMPLATE_END, 1);
      return;
    }
    const symbol = PUNCTUATION.includes(first) ? first : (this.match(SYMBOL) ?? this.stray());
    switch (symbol) {
      case '<':
        if (kinds.at(-1) === Kind.Name || texts.at(-1) === 'var')
          candidates.push({ token: texts.length, depth: this.depth });
        break;
      case '(':
      case '[':
        this.depth++;
        break;
      case ')':
      case ']':
        this.dropCandidates(this.depth--);
        break;
      case '&&':
      case '||':
        this.dropCandidates(this.depth);
        break;
      case ',':
      case '.':
        break;
      default:
        if (/^([;{:]|([-+*/%&|^]|<<|>>)?=)$/.test(symbol)) this.dropCandidates(-Infinity);
    }
    this.add(Kind.Symbol, symbol);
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
