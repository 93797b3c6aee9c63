import { expose } from 'comlink';
import { structuredPatch } from 'diff';
import type { Listing } from '../../src/formats/text/index.ts';
import { type Outcome, outcomeOf } from './outcome.ts';

/** A diff takes time quadratic in this. */
const MAX_CHANGED_LINES = 6000;

/** Each line starts with `+`, `-` or a space, and `⋯` stands for the lines between two changes. */
function diffOf(before: Listing, after: Listing, context: number): Listing {
  // Code that moves into or out of a construct changes only its indentation.
  const options = { context, ignoreWhitespace: true, maxEditLength: MAX_CHANGED_LINES };
  const patch = structuredPatch('', '', before.text, after.text, undefined, undefined, options);
  if (patch === undefined) throw new Error('This pass changed too many lines to compare. Here is the IR that it left.');
  if (patch.hunks.length === 0) throw new Error('This pass changed nothing that the text shows.');
  const rows = patch.hunks.flatMap(({ lines, oldStart, newStart }) => {
    let [old, fresh] = [oldStart - 1, newStart - 1];
    const own = lines.map((line) => {
      const sourceLine = line[0] === '-' ? before.sourceLines[old] : after.sourceLines[fresh];
      if (line[0] !== '+') old++;
      if (line[0] !== '-') fresh++;
      return { text: `${line[0]} ${line.slice(1)}`, sourceLine };
    });
    return [{ text: '⋯', sourceLine: 0 }, ...own];
  });
  rows.shift();
  return { text: rows.map(({ text }) => text).join('\n'), sourceLines: rows.map(({ sourceLine }) => sourceLine) };
}

const differ = {
  diff: (...listings: Parameters<typeof diffOf>): Promise<Outcome<Listing>> => outcomeOf(() => diffOf(...listings)),
};

export type Differ = typeof differ;

expose(differ);
