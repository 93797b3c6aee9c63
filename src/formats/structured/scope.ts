/** What a language allows as a name. */
export interface Vocabulary {
  readonly identifier: RegExp;
  readonly reserved: Pick<ReadonlySet<string>, 'has'>;
  /** Those of the shortest names, in the order of use. */
  readonly letters: string;
}

const NOTHING: ReadonlySet<string> = new Set();

/** Hands out names, each once. */
export class Scope {
  private readonly vocabulary: Vocabulary;
  private readonly taken: ReadonlySet<string>;
  private readonly used = new Set<string>();
  private readonly suffixes = new Map<string, number>();
  private next = 0;

  constructor(vocabulary: Vocabulary, taken = NOTHING) {
    this.vocabulary = vocabulary;
    this.taken = taken;
  }

  like(hint: string): string {
    const stem = this.suffixes.has(hint) || this.vocabulary.identifier.test(hint) ? hint : this.mended(hint);
    let suffix = this.suffixes.get(stem) ?? 0;
    let name = stem;
    while (!this.isFree(name)) name = `${stem}${stem.length > 1 && !stem.endsWith('_') ? '_' : ''}${++suffix}`;
    this.suffixes.set(stem, suffix);
    return this.take(name);
  }

  shortest(): string {
    const { letters } = this.vocabulary;
    for (;;) {
      let name = '';
      for (let n = ++this.next; n > 0; n = Math.floor((n - 1) / letters.length))
        name += letters[(n - 1) % letters.length];
      if (this.isFree(name)) return this.take(name);
    }
  }

  take(name: string): string {
    this.used.add(name);
    return name;
  }

  /** glslang puts a function's signature in its name. */
  private mended(hint: string): string {
    const word = hint.replace(/\(.*/s, '').replace(/\P{XID_Continue}+/gu, '_');
    return [word, `v${word}`].find((name) => this.vocabulary.identifier.test(name)) ?? 'v';
  }

  private isFree(name: string): boolean {
    return !this.used.has(name) && !this.taken.has(name) && !this.vocabulary.reserved.has(name);
  }
}

export function commonestFirst<Item>(items: readonly Item[]): Item[] {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([item]) => item);
}
