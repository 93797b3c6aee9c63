/** Takes an optimized excerpt apart, and makes of it the tokens that stand in for its run. */
import { Chunks } from './chunks.ts';
import type { Excerpt } from './excerpt.ts';
import type { FreshNames } from './fresh-names.ts';
import { type Binding, blockOf } from './names.ts';
import { type Outline, outlineOf, type Statement } from './outline.ts';
import { isName, type Range, type Tokens, tokensOf } from './tokens.ts';

export interface Splice {
  /** The functions and tables that go before the run's own function. */
  readonly hoisted: Tokens;
  readonly body: Tokens;
  /** What the two mention of the text around them. */
  readonly mentions: ReadonlySet<Binding>;
  /** The names that they declare anew. */
  readonly fresh: ReadonlySet<string>;
}

export interface Site {
  /** The tokens of the text that the run is in. */
  readonly tokens: Tokens;
  readonly macros: ReadonlySet<string>;
  readonly names: FreshNames;
  /** How the text spells a built-in function. Undefined if it may not have that function. */
  spellingOf(name: string): string | undefined;
}

/** Undefined if the result would mean something else in the run's place. */
export function spliceFor(excerpt: Excerpt, optimized: string, site: Site): Splice | undefined {
  const outline = outlineOf({ prelude: [], tokens: tokensOf(optimized), unsettled: new Set() }, new Chunks());
  const main = outline.globals.find(({ declared }) => declared[0]?.name === 'main');
  const isOwn = ({ kind, declared, start, end }: Statement): boolean =>
    kind === 'function' ||
    (!outline.tokens.slice(start, end).includes('uniform') &&
      declared.some(({ name }) => !excerpt.given.has(name) && !excerpt.externals.has(name)));
  const others = outline.globals.filter((statement) => statement !== main && isOwn(statement));
  if (main === undefined) return undefined;
  const translator = new Translator(excerpt, outline, site, new Set(others.flatMap(({ declared }) => declared)));
  const hoisted = others.flatMap((statement) => translator.translate(statement));
  // The optimizer may have put a variable of the run's function, which it took for a global, into a helper.
  if ([...translator.mentions].some(({ scope }) => scope.isLocal) || hoisted.includes(translator.result))
    return undefined;
  const statements = main.lists[0].map((statement) => translator.translate(statement));
  const returns = statements.some((tokens) => tokens.includes('return'));
  if (!translator.isFaithful() || (returns && !excerpt.run.isLast)) return undefined;
  const body = withDeclarations(
    withReturns(statements, excerpt, translator.result, site),
    excerpt,
    translator.result,
    site,
  );
  const mentions = new Set([...translator.mentions, ...typesMentioned(excerpt)]);
  return { hoisted, body, mentions, fresh: translator.fresh };
}

/** Gives each name of the optimized text the spelling that it needs in the run's place. */
class Translator {
  readonly mentions = new Set<Binding>();
  readonly fresh = new Set<string>();
  /** The variable for what the run returns. */
  readonly result: string;
  private readonly excerpt: Excerpt;
  private readonly outline: Outline;
  private readonly site: Site;
  private readonly hoisted: ReadonlySet<Binding>;
  private readonly renamed = new Map<Binding, string>();
  /** The names of the run's own variables that are not needed any more. */
  private readonly vacant: Set<string>;
  private isSound = true;

  constructor(excerpt: Excerpt, outline: Outline, site: Site, hoisted: ReadonlySet<Binding>) {
    this.excerpt = excerpt;
    this.outline = outline;
    this.site = site;
    this.hoisted = hoisted;
    const declared = excerpt.run.statements.flatMap(({ declared }) => declared);
    const wanted = new Set([...excerpt.needs, ...excerpt.exports.keys()].map(({ name }) => name));
    this.vacant = new Set(
      declared.map(({ name }) => name).filter((name) => !wanted.has(name) && site.names.isOrdinary(name)),
    );
    this.result = excerpt.result === undefined ? '' : this.freshName('result');
  }

  translate({ start, end }: Range): string[] {
    const { tokens, bindings, unknown } = this.outline;
    return tokens.slice(start, end).map((token, index) => {
      const at = start + index;
      const binding = bindings[at];
      if (binding !== undefined && (binding.scope.isLocal || this.hoisted.has(binding))) return this.own(binding);
      if (!isName(token)) return token;
      if (tokens[at - 1] === '.') return this.unlessMacro(token);
      if (token === this.excerpt.result) return this.result;
      const given = this.excerpt.given.get((binding && blockOf(binding, tokens)) ?? token);
      if (given !== undefined) return typeof given === 'string' ? given : this.mention(given);
      const spelling = unknown[at] || binding !== undefined ? undefined : this.site.spellingOf(token);
      // A variable of the text may have the name of a function that the optimizer brought in.
      this.isSound &&= spelling !== undefined && this.meaningOf(spelling, this.excerpt.run.end) === undefined;
      return this.unlessMacro(spelling ?? token);
    });
  }

  isFaithful(): boolean {
    const { exports, run } = this.excerpt;
    const exported = new Set([...exports.keys()].map(({ name }) => name));
    const isSeen = (binding: Binding): boolean =>
      this.meaningOf(binding.name, run.start) === binding &&
      !run.statements[0].scope.mayHide(binding, run.start) &&
      !exported.has(binding.name);
    return this.isSound && [...this.mentions].every((binding) => exports.has(binding) || isSeen(binding));
  }

  private meaningOf(name: string, at: number): Binding | undefined {
    const { run, exports } = this.excerpt;
    const { scope } = run.statements[0];
    const binding = scope.find(name, at);
    const isGone = binding !== undefined && binding.declarations[0].at >= run.start && !exports.has(binding);
    return isGone ? scope.find(name, run.start) : binding;
  }

  private mention(binding: Binding): string {
    this.mentions.add(binding);
    return this.unlessMacro(binding.name);
  }

  private unlessMacro(name: string): string {
    this.isSound &&= !this.site.macros.has(name);
    return name;
  }

  private own(binding: Binding): string {
    const { name, scope } = binding;
    const spelling =
      this.renamed.get(binding) ?? (scope.isLocal && this.vacant.delete(name) ? name : this.freshName(name));
    this.renamed.set(binding, spelling);
    return spelling;
  }

  private freshName(hint: string): string {
    const name = this.site.names.like(hint);
    this.fresh.add(name);
    return name;
  }
}

/** The structs, and the constants in array sizes, that the declarations which are written here need. */
function typesMentioned(excerpt: Excerpt): Binding[] {
  return [...excerpt.exports.values()].flatMap((declaration) => excerpt.mentionedByType(declaration));
}

/** `main` returns nothing, and leaves the value in a variable. */
function withReturns(statements: string[][], excerpt: Excerpt, result: string, { tokens }: Site): string[][] {
  const { run } = excerpt;
  if (excerpt.result === undefined) {
    const leavesEarly = run.isLast && run.statements.at(-1) !== run.func.lists[0].at(-1);
    return leavesEarly && tokens[run.statements[run.statements.length - 1].start] === 'return'
      ? [...statements, ['return', ';']]
      : statements;
  }
  const last = statements.at(-1) ?? [];
  const value = assignedValue(last, result);
  const all =
    value === undefined ? [...statements, ['return', ';']] : [...statements.slice(0, -1), ['return', ...value, ';']];
  return all.map((statement) => returning(statement, result));
}

/** `result = x; return;` is `return x;`, and any other `return;` gives `result`. */
function returning(statement: Tokens, result: string): string[] {
  const tokens: string[] = [];
  for (const token of statement) {
    if (token === ';' && tokens.at(-1) === 'return') {
      const start = tokens.lastIndexOf(result);
      const value = /^[;{}]$/.test(tokens[start - 1]) ? assignedValue(tokens.slice(start, -1), result) : undefined;
      if (value === undefined) tokens.push(result);
      else tokens.splice(start, tokens.length, 'return', ...value);
    }
    tokens.push(token);
  }
  return tokens;
}

/** Of a statement that is just `name = value;`. */
function assignedValue(statement: Tokens, name: string): Tokens | undefined {
  const value = statement.slice(2, -1);
  let depth = 0;
  const isPlain = value.every((token) => {
    depth += Number(token === '(') - Number(token === ')');
    return token !== name && token !== ';' && (token !== ',' || depth > 0);
  });
  return statement[0] === name && statement[1] === '=' && statement.at(-1) === ';' && isPlain ? value : undefined;
}

/** Each variable that was an external is declared where it is first needed. */
function withDeclarations(statements: string[][], excerpt: Excerpt, result: string, { tokens }: Site): string[] {
  const pending = new Map([...excerpt.exports].map(([{ name }, declaration]) => [name, declaration]));
  if (statements.some((statement) => statement.includes(result))) pending.set(result, excerpt.header);
  const body: string[] = [];
  const declare = (name: string, value?: Tokens): void => {
    const declaration = pending.get(name);
    if (declaration === undefined) return;
    const sizes = tokens.slice(declaration.at + 1, declaration.sizesEnd);
    body.push(...excerpt.typeOf(declaration), name, ...sizes, ...(value === undefined ? [] : ['=', ...value]), ';');
    pending.delete(name);
  };
  for (const statement of statements) {
    const value = pending.has(statement[0]) ? assignedValue(statement, statement[0]) : undefined;
    for (const token of value ?? statement) declare(token);
    if (value === undefined) for (const token of statement) body.push(token);
    else declare(statement[0], value);
  }
  for (const name of [...pending.keys()]) declare(name);
  return body;
}
