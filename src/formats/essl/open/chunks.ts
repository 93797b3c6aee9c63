/** An `#include <name>` that the engine will replace. If its text is given, it sees and changes only the names in that. */
import { directiveOf, isName, namesIn, tokensOf } from './tokens.ts';

export interface Chunk {
  readonly mentions: ReadonlySet<string>;
  /** The macros that it may define or undefine. */
  readonly changes: ReadonlySet<string>;
}

export class Chunks {
  private readonly texts: Readonly<Record<string, string>>;
  private readonly found = new Map<string, Chunk | undefined>();

  constructor(texts: Readonly<Record<string, string>> = {}) {
    this.texts = texts;
  }

  /** Undefined if it, or one that it includes, is not known. */
  of(directive: string): Chunk | undefined {
    const name = /^#include ?<([^>]+)>$/.exec(directive)?.[1];
    if (name === undefined || !Object.hasOwn(this.texts, name)) return undefined;
    // One that includes itself finds nothing here.
    if (!this.found.has(name)) this.found.set(name, undefined).set(name, this.read(this.texts[name]));
    return this.found.get(name);
  }

  private read(text: string): Chunk | undefined {
    const mentions = new Set<string>();
    const changes = new Set<string>();
    const tokens = tokensOf(text);
    for (const [index, token] of tokens.entries()) {
      const directive = directiveOf(token);
      if (directive === 'include') {
        const inner = this.of(token);
        if (inner === undefined) return undefined;
        for (const name of inner.mentions) mentions.add(name);
        for (const name of inner.changes) changes.add(name);
      } else if (directive !== undefined) {
        const names = namesIn(token);
        for (const name of names) mentions.add(name);
        if (directive === 'define' || directive === 'undef') changes.add(names[0]);
      } else if (isName(token) && tokens[index - 1] !== '.') mentions.add(token);
    }
    return { mentions, changes };
  }
}
