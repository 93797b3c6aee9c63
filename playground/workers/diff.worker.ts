import { expose } from 'comlink';
import { structuredPatch } from 'diff';
import { type Outcome, outcomeOf } from './outcome.ts';

/** A diff takes time quadratic in this. */
const MAX_CHANGED_LINES = 6000;

/** Each line starts with `+`, `-` or a space, and `⋯` stands for the lines between two changes. */
function diffOf(before: string, after: string, context: number): string {
  // Code that moves into or out of a construct changes only its indentation.
  const options = { context, ignoreWhitespace: true, maxEditLength: MAX_CHANGED_LINES };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (patch === undefined) throw new Error('This pass changed too many lines to compare. Here is the IR that it left.');
  if (patch.hunks.length === 0) throw new Error('This pass changed nothing that the text shows.');
  return patch.hunks.map(({ lines }) => lines.map((line) => `${line[0]} ${line.slice(1)}`).join('\n')).join('\n⋯\n');
}

const differ = {
  diff: (...texts: Parameters<typeof diffOf>): Promise<Outcome<string>> => outcomeOf(() => diffOf(...texts)),
};

export type Differ = typeof differ;

expose(differ);
