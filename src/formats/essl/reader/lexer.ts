/** The preprocessor's tokens. Keywords are names, and a number is anything that starts like one. */
import { fail } from '../../source/fault.ts';

/** Any character that the language has no use for is a `symbol` too: it is a fault only if it reaches the parser. */
export type TokenKind = 'name' | 'number' | 'symbol' | 'newline' | 'end';

export class Token {
  readonly kind: TokenKind;
  readonly text: string;
  /** An offset into the source. What a macro gives stands where the macro was named. */
  readonly at: number;
  /** Whether a space or a comment comes before it. */
  readonly spaced: boolean;
  /** It named a macro within that macro's own expansion, and so never expands. */
  isSpent = false;

  constructor(kind: TokenKind, text: string, at: number, spaced: boolean) {
    this.kind = kind;
    this.text = text;
    this.at = at;
    this.spaced = spaced;
  }

  get endsLine(): boolean {
    return this.kind === 'newline' || this.kind === 'end';
  }

  /** As a message names it. */
  toString(): string {
    return this.endsLine ? `the end of the ${this.kind === 'end' ? 'file' : 'line'}` : `'${this.text}'`;
  }
}

const [LF, CR, HASH, STAR, DOT, SLASH, EQUALS] = [...'\n\r#*./='].map((char) => char.charCodeAt(0));
const [LETTER, DIGIT, SPACE, DOUBLES, TAKES_EQUALS] = [1, 2, 4, 8, 16];
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[a-z_]/i, /\d/, /[ \t\v\f]/, /[-+<>&|^]/, /[-+*/%<>&|^=!]/].reduce(
    (bits, members, bit) => bits | (Number(members.test(String.fromCharCode(code))) << bit),
    0,
  ),
);
/** Only a well-formed float goes on past the sign of its exponent. */
const NUMBER = /(?:\d+\.?\d*|\.\d+)e[+-]\d+f?|[\w.]+/iy;
const CONTINUATION = /\\(?:\r\n?|\n)/g;

export class Lexer {
  /** The most characters in a token. */
  longest = Infinity;
  /** Without its line continuations. */
  private readonly text: string;
  /** Where each of those was, and how long. The last comes first. */
  private readonly cuts: [position: number, length: number][] = [];
  private position = 0;
  private cutSoFar = 0;

  constructor(source: string) {
    let cut = 0;
    this.text = source.replace(CONTINUATION, ({ length }, at: number) => {
      this.cuts.push([at - cut, length]);
      cut += length;
      return '';
    });
    this.cuts.reverse();
  }

  /** How far it has come in the source. */
  get at(): number {
    const { cuts, position } = this;
    while (cuts.length > 0 && cuts[cuts.length - 1][0] <= position) this.cutSoFar += (cuts.pop() as number[])[1];
    return position + this.cutSoFar;
  }

  next(): Token {
    const { text } = this;
    const spaced = this.skipSpace();
    const { at, position: start } = this;
    if (start >= text.length) return new Token('end', '', at, spaced);
    const code = text.charCodeAt(start);
    const traits = this.classAt(start);
    let kind: TokenKind = 'symbol';
    let end = start + 1;
    if (traits & LETTER) {
      kind = 'name';
      while (this.classAt(end) & (LETTER | DIGIT)) end++;
    } else if (code === LF || code === CR) {
      this.position = code === CR && text[end] === '\n' ? end + 1 : end;
      return new Token('newline', '\n', at, spaced);
    } else if (traits & DIGIT || (code === DOT && this.classAt(end) & DIGIT)) {
      kind = 'number';
      NUMBER.lastIndex = start;
      NUMBER.test(text);
      end = NUMBER.lastIndex;
    } else if (traits & DOUBLES && text.charCodeAt(end) === code) {
      end += text[end + 1] === '=' && '<>'.includes(text[start]) ? 2 : 1;
    } else if (traits & TAKES_EQUALS && text.charCodeAt(end) === EQUALS) end++;
    if (end - start > this.longest) fail(at, `this is longer than WebGL's limit of ${this.longest} characters`);
    this.position = end;
    return new Token(kind, text.slice(start, end), at, spaced);
  }

  /** Goes from the start of a line to the next `#` that starts one, or to the end, and makes no tokens on the way. */
  skipToDirective(): void {
    const { text } = this;
    for (this.skipSpace(); this.position < text.length && text.charCodeAt(this.position) !== HASH; this.skipSpace()) {
      this.skipLine();
    }
  }

  skipLine(): void {
    const { text } = this;
    let { position } = this;
    while (position < text.length) {
      const code = text.charCodeAt(position);
      position = Math.max(position + 1, code === SLASH ? this.afterComment(position) : 0);
      if (code === LF || code === CR) break;
    }
    this.position = position;
  }

  private classAt(position: number): number {
    const code = position < this.text.length ? this.text.charCodeAt(position) : 0;
    return code < 128 ? CLASSES[code] : 0;
  }

  private skipSpace(): boolean {
    const start = this.position;
    let position = start;
    for (let before = -1; before < position; position = this.afterComment(position)) {
      while (this.classAt(position) & SPACE) position++;
      before = position;
    }
    this.position = position;
    return position > start;
  }

  /** `start` itself, if no comment is there. */
  private afterComment(start: number): number {
    const { text } = this;
    if (start + 1 >= text.length || text.charCodeAt(start) !== SLASH) return start;
    const second = text.charCodeAt(start + 1);
    if (second === STAR) {
      const close = text.indexOf('*/', start + 2);
      if (close >= 0) return close + 2;
      this.position = start;
      fail(this.at, 'this comment does not end');
    }
    let end = start;
    if (second === SLASH) while (end < text.length && text.charCodeAt(end) !== LF && text.charCodeAt(end) !== CR) end++;
    return end;
  }
}

/** Every token, with directives as they are written. The last is the `end`. */
export function tokenize(source: string): Token[] {
  const lexer = new Lexer(source);
  const tokens = [lexer.next()];
  while (tokens[tokens.length - 1].kind !== 'end') tokens.push(lexer.next());
  return tokens;
}

/** The value of an integer literal, which may be too large for any type. Undefined for any other text. */
export function integerValue(text: string): number | undefined {
  const [, hex, octal, decimal] = /^(?:0x([\da-f]+)|(0[0-7]*)|([1-9]\d*))u?$/i.exec(text) ?? [];
  const digits = hex ?? octal ?? decimal;
  return digits === undefined ? undefined : Number.parseInt(digits, hex ? 16 : octal ? 8 : 10);
}
