import { BurnishError } from '../../ir/error.ts';

/** Words, strings and values may end in the `#2` that tells equal names apart. */
export type TokenKind = 'value' | 'word' | 'string' | 'number' | 'flag' | 'decoration' | 'symbol' | 'stray' | 'end';

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  readonly line: number;
  readonly column: number;
}

const STRING = String.raw`"[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\x00-\x1f]*)*"`;
const PATTERNS: readonly (readonly [TokenKind | 'newline' | 'blank', string])[] = [
  ['blank', String.raw`[^\S\r\n]+|//[^\r\n]*`],
  ['newline', String.raw`\r\n?|\n`],
  ['value', String.raw`%(?:[\w.]+|${STRING})(?:#\d+)?`],
  ['word', String.raw`burnish-ir|[A-Za-z_][\w.]*(?:#\d+)?|#\d+`],
  ['string', String.raw`${STRING}(?:#\d+)?`],
  ['number', String.raw`-?\d(?:[eE][+-]|[\w.])*|-inf\b`],
  ['flag', String.raw`!\w+`],
  ['decoration', String.raw`@\w+`],
  ['symbol', '->|[{}()<>,:;=?]'],
  ['stray', String.raw`[\ud800-\udbff]?[^]`],
];
const TOKEN = PATTERNS.map(([, pattern]) => `(${pattern})`).join('|');

function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const pattern = new RegExp(TOKEN, 'y');
  let line = 1;
  let lineStart = text.startsWith('\uFEFF') ? 1 : 0;
  for (let offset = lineStart; offset < text.length; offset = pattern.lastIndex) {
    const column = offset - lineStart + 1;
    pattern.lastIndex = offset;
    const match = pattern.exec(text) as RegExpExecArray;
    const [kind] = PATTERNS[match.indexOf(match[0], 1) - 1];
    if (kind === 'newline') [line, lineStart] = [line + 1, pattern.lastIndex];
    else if (kind !== 'blank') tokens.push({ kind, text: match[0], line, column });
    if (kind === 'stray') break;
  }
  tokens.push({ kind: 'end', text: '', line, column: text.length - lineStart + 1 });
  return tokens;
}

/** A cursor over the tokens of a text. */
export class Tokens {
  readonly all: readonly Token[];
  position = 0;

  constructor(text: string) {
    this.all = tokenize(text);
  }

  peek(ahead = 0): Token {
    return this.all[Math.min(this.position + ahead, this.all.length - 1)];
  }

  /** Whether the next token is on the line of the last one taken. */
  get isOnSameLine(): boolean {
    return this.peek().line === this.peek(-1).line && this.peek().kind !== 'end';
  }

  at(text: string): boolean {
    return this.peek().text === text;
  }

  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`'${text}'`);
  }

  /** `what` is how an error describes the token wanted. */
  take(what: string, ...kinds: TokenKind[]): Token {
    if (!kinds.includes(this.peek().kind)) this.expected(what);
    return this.all[this.position++];
  }

  /** One item or more, with commas between. */
  separated<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  /** Any number of items between brackets. */
  enclosed<Item>(open: string, close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    this.expect(open);
    while (!this.accept(close)) {
      items.push(item());
      if (!this.accept(',') && !this.at(close)) this.expected(`',' or '${close}'`);
    }
    return items;
  }

  /** Items in parentheses, which an empty list may leave out. */
  optionalList<Item>(item: () => Item): Item[] {
    return this.at('(') ? this.enclosed('(', ')', item) : [];
  }

  expected(what: string): never {
    const { kind, text } = this.peek();
    fail(`expected ${what}, found ${kind === 'end' ? 'the end of the text' : `'${text}'`}`, this.peek());
  }
}

export function fail(reason: string, { line, column }: Token): never {
  throw new BurnishError(reason, { line, column });
}
