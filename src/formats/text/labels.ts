/**
 * A label stands for a value, type or function in the text, and carries its name: `x`, `"odd name"`,
 * `x#2` for a second thing named `x`, and a bare number for a thing that has no name.
 */
import { isReserved, isWord } from './vocabulary.ts';

/** Hands out the labels of one namespace. */
export class Labels<Thing> {
  private readonly sigil: '%' | '';
  private readonly outer: Labels<Thing> | undefined;
  private readonly labels = new Map<Thing, string>();
  private readonly counts = new Map<string | undefined, number>();

  /** Nothing more may be labelled in `outer` while this is in use. */
  constructor(sigil: '%' | '', outer?: Labels<Thing>) {
    this.sigil = sigil;
    this.outer = outer;
  }

  of(thing: Thing, name: string | undefined): string {
    let label = this.labels.get(thing) ?? this.outer?.labels.get(thing);
    if (label === undefined) {
      const earlier = this.counts.get(name) ?? this.outer?.counts.get(name) ?? 0;
      this.counts.set(name, earlier + 1);
      label = this.spell(name, earlier);
      this.labels.set(thing, label);
    }
    return label;
  }

  private spell(name: string | undefined, earlier: number): string {
    if (name === undefined) return `${this.sigil || '#'}${earlier}`;
    const stem = this.sigil !== '' && isWord(name) ? name : spellName(name);
    return `${this.sigil}${stem}${earlier === 0 ? '' : `#${earlier + 1}`}`;
  }
}

/** Bare where that cannot be misread, else quoted. */
export function spellName(name: string): string {
  return isWord(name) && !isReserved(name) ? name : JSON.stringify(name);
}

export function nameIn(label: string): string | undefined {
  const stem = label.replace(/^%|#\d+$/g, '');
  return stem.startsWith('"') ? JSON.parse(stem) : isWord(stem) ? stem : undefined;
}
