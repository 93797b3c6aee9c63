/** Tints the lines of a diff by their first character. */
import { RangeSetBuilder } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';

const TINTS: Readonly<Partial<Record<string, Decoration>>> = {
  '+': Decoration.line({ class: 'line-added' }),
  '-': Decoration.line({ class: 'line-removed' }),
  '⋯': Decoration.line({ class: 'line-gap' }),
};

/** 0 if there is none. */
export function firstChangedLine(diff: string): number {
  return diff.split('\n').findIndex((line) => /^[+-]/.test(line)) + 1;
}

export const DIFF_LINES = EditorView.decorations.compute(['doc'], ({ doc }) => {
  const lines = new RangeSetBuilder<Decoration>();
  let start = 0;
  for (const line of doc.iterLines()) {
    const tint = TINTS[line[0]];
    if (tint !== undefined) lines.add(start, start, tint);
    start += line.length + 1;
  }
  return lines.finish();
});
