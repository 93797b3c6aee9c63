/** A cursor over the tokens, and the scopes that are open at it. */
import { fail } from '../../source/fault.ts';
import { END, isName, Kind, type TokenList, tokenize } from './lexer.ts';
import type { Call, Declaration, Name } from './syntax.ts';

interface Binding {
  readonly declaration: Declaration;
  /** Of its scope. */
  readonly depth: number;
  readonly hidden: Binding | undefined;
}

export class Tokens {
  /** Of the current token. */
  text = '';
  kind = 0;
  at = 0;
  expressionDepth = 0;
  statementDepth = 0;
  /** The names met in the current module-scope declaration that are not local. */
  mentions: Name[] = [];
  /** Those that its body declares, wherever they stand. */
  ownNames: (Declaration | Name)[] = [];
  calls: Call[] = [];
  /** The diagnostic filters in force. Whoever parses a statement or a declaration puts them back after it. */
  severities: ReadonlyMap<string, string> = new Map();
  readonly diagnostics = new Map<string, string>();
  private readonly list: TokenList;
  private index = -1;
  private readonly locals = new Map<string, Binding | undefined>();
  /** Those of the open scopes, from the outermost in. */
  private readonly bindings: Binding[] = [];
  private scopeDepth = 0;

  constructor(text: string) {
    this.list = tokenize(text);
    this.next();
  }

  /** Steps over the current token, and gives its text. */
  next(): string {
    const { text, list } = this;
    if (text !== END) this.index++;
    const token = list.table[list.ids[this.index]];
    this.text = token.text;
    this.kind = token.kind;
    this.at = list.starts[this.index];
    return text;
  }

  get following(): string {
    return this.text === END ? END : this.list.table[this.list.ids[this.index + 1]].text;
  }

  /** Whether the next token is this one again, with no space between. */
  get isDoubled(): boolean {
    return this.following === this.text && this.list.starts[this.index + 1] === this.at + 1;
  }

  /** Reserved or not: `name` refuses one that is. */
  get isAtName(): boolean {
    return isName(this.kind);
  }

  is(text: string): boolean {
    return this.text === text;
  }

  take(text: string): boolean {
    if (this.text !== text) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.take(text)) this.expected(shown(text));
  }

  expected(what: string): never {
    fail(this.at, `expected ${what}, found ${shown(this.text)}`);
  }

  name(): string {
    if (this.kind === Kind.Reserved) fail(this.at, `'${this.text}' is a reserved word`);
    if (this.kind !== Kind.Name) this.expected('a name');
    return this.next();
  }

  /** Items with commas between them and perhaps after, then `end`. */
  separated<Item>(end: string, item: (tokens: Tokens) => Item): Item[] {
    const items: Item[] = [];
    while (!this.is(end)) {
      items.push(item(this));
      if (!this.take(',')) break;
    }
    this.expect(end);
    return items;
  }

  openScope(): void {
    this.scopeDepth++;
  }

  closeScope(): void {
    while (this.bindings.at(-1)?.depth === this.scopeDepth) {
      const { declaration, hidden } = this.bindings.pop() as Binding;
      this.locals.set(declaration.name, hidden);
    }
    this.scopeDepth--;
  }

  declare(declaration: Declaration): void {
    const { name, at } = declaration;
    const binding = { declaration, depth: this.scopeDepth, hidden: this.locals.get(name) };
    if (binding.hidden?.depth === binding.depth) fail(at, `'${name}' is declared twice in one scope`);
    if (declaration.kind !== 'param') this.ownNames.push(declaration);
    this.locals.set(name, binding);
    this.bindings.push(binding);
  }

  local(name: string): Declaration | undefined {
    return this.locals.get(name)?.declaration;
  }
}

function shown(text: string): string {
  return text === END ? END : `'${text.replace('template ', '')}'`;
}
