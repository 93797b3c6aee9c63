/**
 * Finds the statements and declarations of an open text, in every arm of its conditionals at once. It needs no types, and
 * does not look into expressions. A function or a global that it cannot follow is left as it is, and may mention anything.
 */
import { MAX_ESSL_NESTING } from '../../../ir/limits.ts';
import { Fault, fail } from '../../source/fault.ts';
import { closersOf } from './brackets.ts';
import type { Chunks } from './chunks.ts';
import type { Guard } from './guards.ts';
import { type Binding, type Declaration, Scope } from './names.ts';
import { Resolver } from './resolver.ts';
import { type Settled, standsForText } from './settle.ts';
import { isName, opensConditional, type Range, startsOtherArm, type Tokens } from './tokens.ts';
import { isKeyword } from './vocabulary.ts';

export interface Statement extends Range {
  readonly kind: 'declaration' | 'function' | 'precision' | 'directive' | 'conditional' | 'loop' | 'switch' | 'other';
  readonly scope: Scope;
  readonly guard: Guard;
  /** The lists of statements directly in it: of braces, or of the arms of a conditional. */
  readonly lists: readonly (readonly Statement[])[];
  readonly declared: readonly Binding[];
  /** It has a `break` or a `continue` that leaves it. */
  readonly jumpsOut: boolean;
}

export interface Outline
  extends Pick<Resolver, 'bindings' | 'unknown' | 'unresolved' | 'unfollowed' | 'wantedMacros' | 'lastOpening'> {
  /** The prelude's, and from `start` on the file's. */
  readonly tokens: Tokens;
  readonly start: number;
  /** The statements at the top level of both, with those of a conditional's arms in its place. */
  readonly globals: readonly Statement[];
  /** It has no `main`, so other text will be put after it. */
  readonly isPiece: boolean;
}

/** Throws a `Fault` if brackets and conditionals do not nest. */
export function outlineOf(text: Pick<Settled, 'prelude' | 'tokens' | 'unsettled'>, chunks: Chunks): Outline {
  const tokens = [...text.prelude, ...text.tokens];
  const start = text.prelude.length;
  const resolver = new Resolver(tokens, text.unsettled, chunks);
  const parser = new Parser(tokens, resolver);
  const before = parser.list(0, start);
  resolver.scope.pinAll();
  resolver.unresolved.clear();
  resolver.unfollowed.clear();
  resolver.scope = new Scope(resolver.scope);
  const own = parser.list(start, tokens.length);
  const { scope } = resolver;
  scope.pin(new Set(['main', ...text.prelude]));
  const isPiece = scope.find('main', tokens.length) === undefined;
  resolver.pinCallable();
  // The body of a function that is only declared here comes after all of this.
  if (isPiece || [...scope.bindings.values()].some((binding) => lacksBody(binding, tokens)))
    resolver.seesAll(tokens.length);
  const { bindings, unknown, unresolved, unfollowed, wantedMacros, lastOpening } = resolver;
  const globals = flattened([...before, ...own]);
  return { tokens, start, globals, isPiece, bindings, unknown, unresolved, unfollowed, wantedMacros, lastOpening };
}

export function lacksBody({ declarations }: Binding, tokens: Tokens): boolean {
  const bodies = declarations.filter(({ kind, statement }) => kind !== 'function' || tokens[statement.end - 1] === '}');
  return 2 * bodies.length < declarations.length;
}

function flattened(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((statement) =>
    statement.kind === 'conditional' ? statement.lists.flatMap(flattened) : statement,
  );
}

const CONTROL = /^(if|else|for|while|do|switch|case|default|return|break|continue|discard)$/;

/** A statement that is being read. */
interface Draft {
  readonly start: number;
  end: number;
  kind: Statement['kind'];
  readonly scope: Scope;
  readonly guard: Guard;
  lists: (readonly Statement[])[];
  declared: Binding[];
  jumpsOut: boolean;
}

class Parser {
  private readonly tokens: Tokens;
  private readonly names: Resolver;
  private readonly closers: Int32Array;
  private depth = 0;

  constructor(tokens: Tokens, names: Resolver) {
    this.tokens = tokens;
    this.names = names;
    this.closers = closersOf(tokens, MAX_ESSL_NESTING);
  }

  list(start: number, end: number): Statement[] {
    const statements: Statement[] = [];
    for (let at = start; at < end; at = statements[statements.length - 1].end) {
      const statement = this.names.scope.isLocal ? this.statement(at, end) : this.global(at, end);
      // An engine's pragma, such as three.js's for unrolling, may rewrite the statement after it.
      const last = this.tokens[at - 1];
      if (at > start && last.startsWith('#pragma') && standsForText(last)) this.names.freeze(statement);
      statements.push(statement);
    }
    return statements;
  }

  private global(start: number, limit: number): Statement {
    const { names } = this;
    const { scope } = names;
    const restore = names.guards.checkpoint();
    try {
      return this.statement(start, limit);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      names.scope = scope;
      restore();
      this.depth = 0;
      const draft = this.draft(start);
      do draft.end = this.after(draft.end);
      while (draft.end < limit && !this.endsStatement(draft.end));
      names.cannotFollow(draft);
      names.guards.change();
      return draft;
    }
  }

  private draft(start: number): Draft {
    const { scope, guards } = this.names;
    return { start, end: start, kind: 'other', scope, guard: guards.current, lists: [], declared: [], jumpsOut: false };
  }

  private statement(start: number, limit: number): Statement {
    if (start >= limit || ++this.depth > MAX_ESSL_NESTING) fail(start, 'expected a statement');
    const draft = this.draft(start);
    const token = this.tokens[start];
    if (opensConditional(token)) draft.end = this.conditional(draft);
    else if (token[0] === '#') {
      draft.kind = 'directive';
      draft.end++;
      this.names.directive(start);
    } else if (!draft.scope.isLocal) draft.end = this.simple(draft, limit);
    else if (token === '{') draft.end = this.inScope(() => this.block(draft, start));
    else if (token === 'for') draft.end = this.inScope(() => this.forLoop(draft, limit));
    else if (/^(if|while|do|switch)$/.test(token)) draft.end = this.control(draft, limit);
    else draft.end = this.simple(draft, limit);
    if (draft.end > limit) fail(start, 'the statement does not end');
    this.depth--;
    return draft;
  }

  private conditional(draft: Draft): number {
    draft.kind = 'conditional';
    let at = draft.start;
    for (; this.tokens[at] !== '#endif'; at = this.closers[at]) {
      const end = this.closers[at];
      if (!draft.scope.isLocal && end > at + 1 && !this.endsStatement(end)) fail(at, 'the arm ends within a statement');
      this.names.directive(at);
      this.adopt(draft, this.list(at + 1, end));
    }
    this.names.directive(at);
    return at + 1;
  }

  private block(draft: Draft, open: number): number {
    if (this.tokens[open] !== '{') fail(open, "expected '{'");
    this.adopt(draft, this.list(open + 1, this.closers[open]));
    return this.closers[open] + 1;
  }

  private adopt(draft: Draft, list: readonly Statement[]): void {
    draft.lists.push(list);
    draft.jumpsOut ||= list.some(({ jumpsOut }) => jumpsOut);
  }

  /** The statement that an `if` or a loop governs. After a directive there is no telling which that is. */
  private body(draft: Draft, start: number, limit: number): number {
    if (this.tokens[start]?.[0] === '#') fail(start, 'expected a statement');
    const body = this.inScope(() => this.statement(start, limit));
    draft.lists.push(...body.lists);
    draft.jumpsOut ||= body.jumpsOut && draft.kind !== 'loop';
    return body.end;
  }

  private control(draft: Draft, limit: number): number {
    const { start } = draft;
    const keyword = this.tokens[start];
    if (keyword !== 'if') draft.kind = keyword === 'switch' ? 'switch' : 'loop';
    if (keyword === 'do') {
      const end = this.body(draft, start + 1, limit);
      if (this.tokens[end] !== 'while') fail(end, "expected 'while'");
      return this.upToSemicolon(end + 1, limit);
    }
    const end = this.body(draft, this.condition(start + 1), limit);
    if (keyword === 'switch') draft.jumpsOut = this.tokens.slice(start, end).includes('continue');
    return keyword === 'if' && this.tokens[end] === 'else' ? this.body(draft, end + 1, limit) : end;
  }

  private condition(open: number): number {
    if (this.tokens[open] !== '(' || this.headEnd(open + 1) !== undefined) fail(open, 'expected a condition');
    this.names.mention({ start: open, end: this.closers[open] });
    return this.closers[open] + 1;
  }

  private forLoop(draft: Draft, limit: number): number {
    const open = draft.start + 1;
    if (this.tokens[open] !== '(') fail(open, "expected '('");
    draft.kind = 'loop';
    const close = this.closers[open];
    const rest = this.simple(this.draft(open + 1), close, 'index');
    if (this.headEnd(rest) !== undefined) fail(rest, 'expected a condition');
    this.names.mention({ start: rest, end: close });
    return this.body(draft, close + 1, limit);
  }

  /** A declaration, a function, or a statement that holds no other. */
  private simple(draft: Draft, limit: number, kind: Declaration['kind'] = 'variable'): number {
    const { tokens, names } = this;
    const { start } = draft;
    const token = tokens[start];
    if (token === 'else' || (CONTROL.test(token) && !draft.scope.isLocal)) fail(start, `unexpected '${token}'`);
    draft.jumpsOut = /^(break|continue|case|default)$/.test(token);
    if (token === 'case' || token === 'default') return this.upTo(start, limit, ':') + 1;
    if (token === 'precision') draft.kind = 'precision';
    const isQualifying = token === 'invariant' && tokens[start + 2] !== undefined && !isName(tokens[start + 2]);
    const headEnd = CONTROL.test(token) || token === 'precision' || isQualifying ? undefined : this.headEnd(start);
    if (headEnd !== undefined) return this.declaration(draft, headEnd, limit, kind);
    const hasLayout = token === 'layout' && tokens[start + 1] === '(';
    if (hasLayout) this.layout(start + 1);
    const end = this.upToSemicolon(hasLayout ? this.after(start + 1) : start, limit);
    if (isQualifying) names.freeze({ start, end });
    if (names.unresolved.has(token) && /^[;(]$/.test(tokens[start + 1])) names.lacksStatements(start);
    return end;
  }

  /** Where the qualifiers and the type end, if a declaration starts here. */
  private headEnd(start: number): number | undefined {
    const { tokens } = this;
    let last: number | undefined;
    let at = start;
    for (; isName(tokens[at]) || (tokens[at] === '[' && at > start); at = this.after(at)) {
      if (at > start && CONTROL.test(tokens[at])) fail(at, `unexpected '${tokens[at]}'`);
      if (tokens[at] === 'layout' && tokens[at + 1] === '(') at++;
      else if (tokens[at] !== '[') last = at;
    }
    if (last === undefined) return undefined;
    if (tokens[at] === '{' && (last > start || tokens[last] === 'struct')) return this.afterSizes(this.after(at));
    return last > start && !isKeyword(tokens[last]) ? last : undefined;
  }

  private declaration(draft: Draft, headEnd: number, limit: number, kind: Declaration['kind']): number {
    const { tokens, names } = this;
    const head = { start: draft.start, end: headEnd };
    draft.kind = 'declaration';
    const hasBody = this.head(draft, head);
    if (!hasBody && /variable|parameter|index/.test(names.bindings[headEnd - 1]?.declarations[0].kind ?? ''))
      fail(headEnd, 'a macro follows a variable');
    if (tokens[headEnd] === ';') return headEnd + 1;
    if (tokens[headEnd + 1] === '(') return this.func(draft, head);
    for (let at = headEnd; ; at++) {
      const sizesEnd = this.afterSizes(at + 1);
      if (!isName(tokens[at]) || !/^[=,;]$/.test(tokens[sizesEnd])) fail(at, 'expected a declarator');
      const end = this.upTo(at + 1, limit, ',', ';');
      const own = hasBody ? (tokens.slice(head.start, head.end).includes('struct') ? 'other' : 'member') : kind;
      draft.declared.push(names.declare({ kind: own, statement: draft, head, at, sizesEnd, end, guard: draft.guard }));
      at = end;
      if (tokens[at] === ';') return at + 1;
    }
  }

  /** Says whether it has the body of a struct or a block. */
  private head(draft: Draft, head: Range): boolean {
    const { tokens, names } = this;
    let hasBody = false;
    for (let at = head.start; at < head.end; at = this.after(at)) {
      if (tokens[at] === '(') this.layout(at);
      else if (tokens[at] === '{') {
        hasBody = true;
        const isStruct = tokens[at - 1] === 'struct' || tokens[at - 2] === 'struct';
        const members = this.members(at);
        const declared = isStruct ? [at - 1] : tokens[this.after(at)] === ';' ? members : [];
        for (const name of declared.filter((name) => tokens[name] !== 'struct')) {
          const place = { statement: draft, head, at: name, sizesEnd: name + 1, end: name + 1, guard: draft.guard };
          const binding = names.declare({ ...place, kind: isStruct ? 'struct' : 'member' });
          draft.declared.push(binding);
        }
      } else if (tokens[at + 1] === '{') names.label(at);
      else names.mention({ start: at, end: this.after(at) });
    }
    return hasBody;
  }

  private layout(open: number): void {
    for (let at = open + 1; at < this.closers[open]; at++) {
      if (this.tokens[at] === '=') at = this.upTo(at, this.closers[open] + 1, ',', ')');
      else if (/^[a-z][a-z\d_]*$|^,$/.test(this.tokens[at])) this.names.label(at);
      else this.names.mention({ start: at, end: at + 1 });
    }
  }

  /** Gives the places of the names that are declared under no further condition. */
  private members(open: number): number[] {
    const { tokens, names } = this;
    const { current } = names.guards;
    const members: number[] = [];
    for (let at = open + 1; at < this.closers[open]; at++) {
      const next = tokens[this.afterSizes(at + 1)];
      if (tokens[at] === '{') fail(at, 'unexpected brace');
      if (tokens[at] === '(' && tokens[at - 1] === 'layout') {
        this.layout(at);
        at = this.closers[at];
      } else if (isName(tokens[at]) && /^[,;]$/.test(next) && tokens[at - 1] !== ';' && at > open + 1) {
        names.label(at);
        if (names.guards.current.size === current.size) members.push(at);
      } else names.mention({ start: at, end: at + 1 });
    }
    return members;
  }

  private func(draft: Draft, head: Range): number {
    const { tokens, names } = this;
    if (draft.scope.isLocal) fail(head.end, 'unexpected function');
    draft.kind = 'function';
    const at = head.end;
    const close = this.closers[at + 1];
    const place = { statement: draft, at, sizesEnd: at + 1, end: at + 1, guard: draft.guard };
    draft.declared.push(names.declare({ ...place, kind: 'function', head }));
    return this.inScope(() => {
      for (let start = at + 2; start < close; ) start = this.parameter(start, close) + 1;
      return tokens[close + 1] === ';' ? close + 2 : this.block(draft, close + 1);
    });
  }

  /** Gives the place of the comma or parenthesis after it. */
  private parameter(start: number, close: number): number {
    const { tokens, names } = this;
    let end = start;
    while (end < close && tokens[end] !== ',')
      end = tokens[end][0] === '#' ? fail(end, 'a directive') : this.after(end);
    const at = this.headEnd(start);
    // `in Light` has no name.
    if (at === undefined || tokens.slice(start, at).every((token) => /^(const|in|out|inout)$/.test(token))) {
      names.mention({ start, end });
      return end;
    }
    const head = { start, end: at };
    names.mention(head);
    names.mention({ start: at + 1, end });
    const guard = names.guards.current;
    names.declare({ kind: 'parameter', statement: { start, end }, head, at, sizesEnd: end, end, guard });
    return end;
  }

  private upToSemicolon(start: number, limit: number): number {
    return this.upTo(start, limit, ';') + 1;
  }

  /** Takes an expression, and gives the place of the token that ends it. */
  private upTo(start: number, limit: number, ...enders: string[]): number {
    const { tokens } = this;
    let end = start;
    while (end < limit && !enders.includes(tokens[end])) end = this.after(end);
    const inside = tokens.slice(start, end);
    if (end >= limit || inside.includes('{') || inside.includes(';')) fail(start, 'expected an expression');
    this.names.mention({ start, end });
    return end;
  }

  /** Steps over brackets and conditionals whole. */
  private after(at: number): number {
    let end = this.closers[at] || at;
    while (startsOtherArm(this.tokens[end])) end = this.closers[end];
    return end + 1;
  }

  private afterSizes(start: number): number {
    let at = start;
    while (this.tokens[at] === '[') at = this.after(at);
    return at;
  }

  /** Whether the code before this place, directives aside, ends as a statement does. */
  private endsStatement(end: number): boolean {
    let last = end - 1;
    while (this.tokens[last]?.[0] === '#') last--;
    return last < 0 || /^[;}]$/.test(this.tokens[last]);
  }

  private inScope<Result>(read: () => Result): Result {
    const { names } = this;
    const { scope } = names;
    names.scope = new Scope(scope);
    const result = read();
    names.scope = scope;
    return result;
  }
}
