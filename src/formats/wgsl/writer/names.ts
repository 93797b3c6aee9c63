/**
 * Text is first written with placeholders such as `$12`, since a name can be chosen only when all else is known:
 * it must not hide a built-in that the text uses, and the shortest go to the commonest.
 */

import { unsupported } from '../../../ir/wgsl.ts';
import { KEYWORDS, RESERVED_WORDS } from '../words.ts';

/**
 * `fixed` has its name or fails. `public` is a global and `input` a param that is never minified, and comes as near to
 * its name as WGSL allows.
 */
type Kind = 'fixed' | 'public' | 'input' | 'global' | 'local' | 'alias' | 'const';

interface Entry {
  readonly kind: Kind;
  /** The name that it would like. For an alias or a const, the text that it stands for. */
  readonly text: string;
}

/** `#12` is `$12` where a type may be inferred. */
const PLACEHOLDER = /[$#](\d+)/g;
const IDENTIFIER = /^(?!__|_$)[_\p{XID_Start}]\p{XID_Continue}*$/u;
/** By their frequency in WGSL's own words, which suits a compressor. */
const LETTERS = 'etrnoiacufvlsxpmdgybhwzkqjSDLCIBEAFGHJKMNOPQRTUVWXYZ';
/** In readable text, a constant that is used twice gets a name from this length on. */
const LONG_CONSTANT = 60;

export class Names {
  readonly minify: boolean;
  private readonly entries: Entry[] = [];
  private readonly phrases = new Map<string, string>();

  constructor(minify: boolean) {
    this.minify = minify;
  }

  /** For `mentionsLocalSince`. */
  get count(): number {
    return this.entries.length;
  }

  declare(kind: Kind, text: string): string {
    return `$${this.entries.push({ kind, text }) - 1}`;
  }

  /** A type or a constant, which gets a declaration if it is repeated enough. */
  phrase(kind: 'alias' | 'const', text: string): string {
    if (!this.phrases.has(text)) this.phrases.set(text, this.declare(kind, text));
    return this.phrases.get(text) as string;
  }

  mentionsLocalSince(text: string, count: number): boolean {
    return idsIn(text).some((id) => id >= count && this.entries[id].kind === 'local');
  }

  members(hints: readonly (string | undefined)[], isPublic: boolean): string[] {
    const scope = new Scope(new Set());
    return hints.map((hint) => (this.minify && !isPublic ? scope.shortest() : scope.like(hint || 'member')));
  }

  /** Gives the declarations with their names filled in, and those of the aliases and consts that pay. */
  resolve(declarations: readonly string[]): string[] {
    const texts = this.settlePhrases(declarations);
    // Members and attributes hide nothing, and are not hidden.
    const words = texts.join(' ').replace(/@(builtin|interpolate)\(.*?\)|[.@]\w+|\w+:/g, '');
    const taken = new Set(words.match(/\b[a-z]\w*/gi));
    const names = this.nameGlobals(texts, taken);
    // Reflection takes any mention of a resource's name for a use of it.
    for (const [id, { kind }] of this.entries.entries())
      if (kind === 'fixed' || kind === 'public') taken.add(names[id]);
    return texts.map((text) => {
      // A local may hide any other global that its function does not use.
      const ids = idsIn(text);
      const scope = new Scope(
        taken,
        ids.flatMap((id) => names[id] ?? []),
      );
      for (const id of ids) if (this.entries[id].kind === 'input') names[id] ??= scope.like(this.entries[id].text);
      this.nameLocals(text, scope, names);
      return text.replace(PLACEHOLDER, (_, id) => names[id]);
    });
  }

  /** Those with the best claim to a name choose first. */
  private nameGlobals(texts: readonly string[], taken: ReadonlySet<string>): string[] {
    const names: string[] = [];
    const scope = new Scope(taken);
    const ofKind = (wanted: Kind): [number, Entry][] =>
      [...this.entries.entries()].filter(([, { kind }]) => kind === wanted);
    for (const [id, { text }] of ofKind('fixed')) {
      names[id] = scope.like(text);
      if (names[id] !== text) unsupported(`a declaration named '${text}' here`);
    }
    for (const [id, { text }] of ofKind('public')) names[id] = scope.like(text);
    for (const [, { text }] of ofKind('input')) scope.take(text);
    const ids = texts.flatMap(idsIn).filter((id) => /^(global|alias|const)$/.test(this.entries[id].kind));
    for (const id of this.minify ? commonestFirst(ids) : new Set(ids)) {
      const { kind, text } = this.entries[id];
      names[id] = this.minify ? scope.shortest() : scope.like(kind === 'const' ? 'table' : text);
    }
    return names;
  }

  private settlePhrases(declarations: readonly string[]): string[] {
    const { entries } = this;
    const uses = new Int32Array(entries.length);
    const inferred = new Int32Array(entries.length);
    const tally = (text: string, times: number): void => {
      for (const [match, id] of text.matchAll(PLACEHOLDER)) (match[0] === '$' ? uses : inferred)[Number(id)] += times;
    };
    for (const text of declarations) tally(text, 1);
    const declared = new Set<number>();
    // A phrase mentions only earlier ones.
    for (let id = entries.length - 1; id >= 0; id--) {
      const { kind, text } = entries[id];
      if (kind !== 'alias' && kind !== 'const') continue;
      if (this.pays(entries[id], uses[id], inferred[id])) declared.add(id);
      tally(text, declared.has(id) ? 1 : uses[id]);
    }
    const expand = (text: string): string =>
      text.replace(PLACEHOLDER, (match, id) => {
        const entry = entries[id];
        if ((entry.kind !== 'alias' && entry.kind !== 'const') || declared.has(Number(id))) return match;
        return match[0] === '#' ? inferredForm(entry.text) : expand(entry.text);
      });
    const added = [...declared].map((id) => `${entries[id].kind} $${id} = ${entries[id].text};\n`);
    // Each follows what it mentions, or wgsl_reflect gets the size of a struct wrong.
    const isStruct = (text: string): boolean => text.startsWith('struct ');
    const types = [...added, ...declarations.filter(isStruct)].sort((a, b) => idsIn(a)[0] - idsIn(b)[0]);
    return [...types, ...declarations.filter((text) => !isStruct(text))].map(expand);
  }

  private pays({ kind, text }: Entry, uses: number, inferred: number): boolean {
    if (!this.minify) return kind === 'const' && uses > 1 && text.length >= LONG_CONSTANT;
    const { length } = text.replace(PLACEHOLDER, 'abc').replaceAll(' ', '');
    return uses * (length - 1) + inferred * (inferredForm(text).length - 1) > 'alias a=;'.length + length;
  }

  /** Locals of blocks that lie side by side share names. */
  private nameLocals(text: string, scope: Scope, names: string[]): void {
    const slots = new Map<number, number>();
    const mentions: number[] = [];
    const open: number[] = [];
    let next = 0;
    for (const [token] of text.matchAll(/[{}]|\$\d+/g)) {
      const id = Number(token.slice(1));
      if (token === '{') open.push(next);
      else if (token === '}') next = open.pop() as number;
      else if (this.entries[id].kind !== 'local') continue;
      else if (!this.minify) names[id] ??= scope.like(this.entries[id].text);
      else {
        if (!slots.has(id)) slots.set(id, next++);
        mentions.push(slots.get(id) as number);
      }
    }
    const bySlot = new Map(commonestFirst(mentions).map((slot) => [slot, scope.shortest()]));
    for (const [id, slot] of slots) names[id] = bySlot.get(slot) as string;
  }
}

/** Hands out names, each once. */
export class Scope {
  private readonly reserved: ReadonlySet<string>;
  private readonly used: Set<string>;
  private readonly suffixes = new Map<string, number>();
  private next = 0;

  constructor(reserved: ReadonlySet<string>, used: readonly string[] = []) {
    this.reserved = reserved;
    this.used = new Set(used);
  }

  like(hint: string): string {
    const word = hint.replace(/\(.*/s, '').replace(/\P{XID_Continue}+/gu, '_');
    const stem = IDENTIFIER.test(word) ? word : `v${word}`;
    let name = stem;
    let suffix = this.suffixes.get(stem) ?? 0;
    while (!this.isFree(name)) name = `${stem}${stem.length > 1 ? '_' : ''}${++suffix}`;
    this.suffixes.set(stem, suffix);
    return this.take(name);
  }

  shortest(): string {
    for (;;) {
      let name = '';
      for (let n = ++this.next; n > 0; n = Math.floor((n - 1) / LETTERS.length))
        name += LETTERS[(n - 1) % LETTERS.length];
      if (this.isFree(name)) return this.take(name);
    }
  }

  take(name: string): string {
    this.used.add(name);
    return name;
  }

  private isFree(name: string): boolean {
    return isName(name) && !this.reserved.has(name) && !this.used.has(name);
  }
}

function isName(word: string): boolean {
  return IDENTIFIER.test(word) && !KEYWORDS.has(word) && !RESERVED_WORDS.has(word);
}

function idsIn(text: string): number[] {
  return text.match(PLACEHOLDER)?.map((match) => Number(match.slice(1))) ?? [];
}

function inferredForm(type: string): string {
  return type.match(/^(vec\d|mat\dx\d|array)/)?.[0] ?? type;
}

export function commonestFirst<Item>(items: readonly Item[]): Item[] {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([item]) => item);
}
