/** Ties each name of an open text to its declaration, as the parser comes to it, and notes what is not known. */

import type { Chunk, Chunks } from './chunks.ts';
import { Guards } from './guards.ts';
import { type Binding, type Declaration, Scope } from './names.ts';
import { standsForText } from './settle.ts';
import { directiveOf, isName, namesIn, type Range, type Tokens } from './tokens.ts';
import { isBuiltIn } from './vocabulary.ts';

export class Resolver {
  /** By token. */
  readonly bindings: (Binding | undefined)[];
  /** The tokens whose meaning is not known. */
  readonly unknown: Uint8Array;
  /** The includes and undeclared names, by where each first stands. */
  readonly unresolved = new Map<string, number>();
  /** The names of the functions and globals whose statements could not be made out. */
  readonly unfollowed = new Set<string>();
  /** The macros that a chunk may ask for. */
  readonly wantedMacros = new Set<string>();
  /** The last place that may use any macro. */
  lastOpening = -1;
  readonly guards = new Guards();
  scope = new Scope();
  private readonly tokens: Tokens;
  private readonly unsettled: ReadonlySet<string>;
  private readonly chunks: Chunks;
  /** All that the chunks so far mention. What they declare is among it. */
  private readonly inChunks = new Set<string>();
  /** The names in the bodies of each macro so far. */
  private readonly macroBodies = new Map<string, string[]>();

  constructor(tokens: Tokens, unsettled: ReadonlySet<string>, chunks: Chunks) {
    this.tokens = tokens;
    this.unsettled = unsettled;
    this.chunks = chunks;
    this.bindings = new Array(tokens.length).fill(undefined);
    this.unknown = new Uint8Array(tokens.length);
  }

  declare(declaration: Declaration): Binding {
    const { at, head } = declaration;
    const name = this.tokens[at];
    const binding = this.scope.declare(name, declaration);
    this.bindings[at] = binding;
    if (this.unsettled.has(name)) this.lacks(at);
    // In ESSL 1.00 a local may hide a parameter.
    if (declaration.kind !== binding.declarations[0].kind) this.unknown[at] = 1;
    // With a macro in front, this may be no declaration at all.
    if (this.unknown[at] || this.unknown.subarray(head.start, head.end).includes(1)) binding.isPinned = true;
    return binding;
  }

  /** Takes tokens that declare nothing. */
  mention({ start, end }: Range): void {
    const { tokens } = this;
    for (let at = start; at < end; at++) {
      const token = tokens[at];
      if (token[0] === '#') this.directive(at);
      else if (!isName(token)) continue;
      else if (this.unsettled.has(token)) this.lacks(at);
      else if (tokens[at - 1] !== '.') this.name(at);
    }
  }

  /** Takes the name of a member, or of something else that no scope holds. */
  label(at: number): void {
    if (this.unsettled.has(this.tokens[at])) this.lacks(at);
  }

  directive(at: number): void {
    const token = this.tokens[at];
    const kind = directiveOf(token);
    this.unknown[at] = 1;
    if (standsForText(token)) {
      const chunk = this.chunks.of(token);
      this.guards.change(chunk?.changes);
      if (chunk === undefined) this.lacksStatements(at);
      else this.include(chunk, at);
    } else if (kind === 'define' || kind === 'undef') {
      const [name, ...body] = namesIn(token);
      this.guards.change([name]);
      this.macroBodies.set(name, [...(this.macroBodies.get(name) ?? []), ...body]);
    } else if (/^(if|el|endif)/.test(kind as string)) {
      this.guards.follow(token);
      if (/^(el)?if$/.test(kind as string) && namesIn(token.replace(/\bdefined[ (]\w+/g, '')).length > 0)
        this.lastOpening = at;
    } else if (kind === 'line') this.lastOpening = at;
  }

  /** What stands here may mention anything, and declare anything. */
  lacksStatements(at: number): void {
    this.lacks(at);
    this.scope.hidesFrom = Math.min(this.scope.hidesFrom, at);
  }

  /** A function or a global that cannot be outlined stays as it is. It may mention anything, and declare anything. */
  cannotFollow(range: Range): void {
    const own = this.tokens.slice(range.start, range.end);
    this.unfollowed.add(own.find((token, at) => isName(token) && /^[(=;,[{]$/.test(own[at + 1])) ?? own[0]);
    this.freeze(range);
    this.scope.hidesFrom = Math.min(this.scope.hidesFrom, range.start);
    this.seesAll(range.end);
  }

  /** Leaves tokens just as they are. */
  freeze({ start, end }: Range): void {
    this.unknown.fill(1, start, end);
    for (const binding of this.bindings.slice(start, end)) if (binding !== undefined) binding.isPinned = true;
  }

  /** Once all is declared: other text may have a prototype of a function that comes after it. */
  pinCallable(): void {
    for (const binding of this.scope.bindings.values()) {
      const isFunction = binding.declarations[0].kind === 'function';
      if (isFunction && (this.unresolved.size + this.unfollowed.size > 0 || this.inChunks.has(binding.name)))
        binding.isPinned = true;
    }
  }

  /** What stands here may mention anything. */
  seesAll(at: number): void {
    this.scope.pinAll();
    this.lastOpening = Math.max(this.lastOpening, at);
  }

  private name(at: number): void {
    const name = this.tokens[at];
    const binding = this.scope.find(name, at);
    if (binding === undefined) {
      if (!isBuiltIn(name)) this.lacks(at);
      return;
    }
    this.bindings[at] = binding;
    binding.uses.push(at);
    if (!binding.isDeclaredUnder(this.guards.current)) this.lacks(at);
    else if (this.scope.mayHide(binding, at)) this.unknown[at] = 1;
  }

  /** The name is another text's. If it is a macro there, it sees all that can be seen from here. */
  private lacks(at: number): void {
    const token = this.tokens[at];
    this.unknown[at] = 1;
    if (this.inChunks.has(token) && !this.macroBodies.has(token)) {
      this.scope.pin(this.throughMacros(this.inChunks));
      return;
    }
    if (!this.unresolved.has(token)) this.unresolved.set(token, at);
    this.seesAll(at);
  }

  private include({ mentions }: Chunk, at: number): void {
    const { scope } = this;
    const seen = this.throughMacros(mentions);
    scope.pin(seen);
    for (const name of mentions) this.inChunks.add(name);
    const place = { start: at, end: at };
    for (const name of scope.isLocal ? mentions : []) {
      // The chunk may declare it anew.
      if (scope.bindings.has(name) || scope.find(name, at) === undefined) continue;
      const declaration = { statement: place, head: place, at, sizesEnd: at, end: at, guard: new Map() };
      scope.declare(name, { ...declaration, kind: 'other' }).isPinned = true;
    }
  }

  /** These names, and those that the file's macros among them stand for. */
  private throughMacros(names: ReadonlySet<string>): Set<string> {
    const all = new Set(names);
    for (const name of all) {
      this.wantedMacros.add(name);
      for (const inner of this.macroBodies.get(name) ?? []) all.add(inner);
    }
    return all;
  }
}
