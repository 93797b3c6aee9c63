/** shader-db's lists of helped and HURT shaders. One can have 100,000 lines, which share their headings, names and figures. */
import type { Comparison } from '../comparison.ts';
import { type Keys, SEPARATOR } from '../keys.ts';
import { isSeparator } from '../line-shape.ts';
import { isAffected, type Series } from '../pairing.ts';
import { isSpillMetric, ranked, type Summary } from '../summary.ts';
import type { Phrases } from './phrases.ts';
import { change } from './wording.ts';

const NAME_WIDTH = 50;
const [SPACE, COLON] = [0x20, 0x3a];

export class ShaderLists {
  private readonly comparison: Comparison;
  private readonly phrases: Phrases;
  /** The phrases of names by shader, and of changes by the two values. */
  private readonly names: Int32Array;
  private readonly changes = new Map<number, Map<number, number>>();
  private readonly spillNotes: ReadonlyMap<number, string>;

  constructor(comparison: Comparison, phrases: Phrases) {
    this.comparison = comparison;
    this.phrases = phrases;
    this.names = new Int32Array(comparison.shared.length).fill(-1);
    this.spillNotes = spillNotes(comparison);
  }

  /** Three phrases for each line. */
  list(summary: Summary, side: 'helped' | 'hurt'): Uint32Array {
    this.coinNames(summary[side].shaders);
    const heading = this.phrases.coin(`${summary.metric} ${side === 'hurt' ? 'HURT' : side}:   `);
    const order = ranked(summary, side);
    const lines = this.linesOf(heading, order, summary.series);
    if (this.spillNotes.size === 0 || isSpillMetric(summary.metric)) return lines;
    const { before, after } = summary.series;
    order.forEach((shader, line) => {
      const note = this.spillNotes.get(shader);
      if (note !== undefined) lines[3 * line + 2] = this.phrases.coin(change(before[shader], after[shader]) + note);
    });
    return lines;
  }

  private linesOf(heading: number, order: Uint32Array, { before, after }: Series): Uint32Array {
    const lines = new Uint32Array(3 * order.length);
    for (let line = 0, previous = 0, figures = 0; line < order.length; previous = order[line++]) {
      const shader = order[line];
      if (line === 0 || before[shader] !== before[previous] || after[shader] !== after[previous])
        figures = this.changeOf(before[shader], after[shader]);
      lines[3 * line] = heading;
      lines[3 * line + 1] = this.names[shader];
      lines[3 * line + 2] = figures;
    }
    return lines;
  }

  private coinNames(shaders: Uint32Array): void {
    const { keys, shared } = this.comparison;
    let key = 0;
    const write = (pool: Uint8Array, at: number): number => writeName(keys, key, pool, at);
    for (let index = 0; index < shaders.length; index++) {
      if (this.names[shaders[index]] >= 0) continue;
      key = shared[shaders[index]];
      this.names[shaders[index]] = this.phrases.coinBytes(keys.starts[key + 1] - keys.starts[key] + NAME_WIDTH, write);
    }
  }

  private changeOf(before: number, after: number): number {
    let byAfter = this.changes.get(before);
    if (byAfter === undefined) {
      byAfter = new Map();
      this.changes.set(before, byAfter);
    }
    let phrase = byAfter.get(after);
    if (phrase === undefined) {
      phrase = this.phrases.coin(`${change(before, after)}\n`);
      byAfter.set(after, phrase);
    }
    return phrase;
  }
}

/** `file stage: `, padded to a width in characters. */
function writeName({ bytes, starts }: Keys, key: number, pool: Uint8Array, start: number): number {
  const end = starts[key + 1] - 1;
  let hyphen = end - SEPARATOR.length + 1;
  while (!isSeparator(bytes, hyphen)) hyphen--;
  let at = start;
  let padded = start + NAME_WIDTH;
  for (let from = starts[key]; from < end; from++) {
    if (from === hyphen || from === hyphen + 1) continue;
    pool[at++] = bytes[from];
    // The later bytes of a character take no room.
    if (bytes[from] >> 6 === 2) padded++;
  }
  pool[at++] = COLON;
  do pool[at++] = SPACE;
  while (at < padded);
  return at;
}

/** A change in spilling explains most others, so it ends their lines. */
function spillNotes({ series, shared }: Comparison): Map<number, string> {
  const notes = new Map<number, string>();
  const [spills, fills] = [series.get('spills'), series.get('fills')];
  if (spills === undefined || fills === undefined) return notes;
  for (let shader = 0; shader < shared.length; shader++) {
    if (!isAffected(spills, shader) && !isAffected(fills, shader)) continue;
    const changes = [spills, fills].map(({ before, after }) => change(before[shader], after[shader]));
    notes.set(shader, ` (spills: ${changes[0]}; fills: ${changes[1]})\n`);
  }
  return notes;
}
