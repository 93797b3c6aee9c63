/** Pointing at a line in one editor, and showing one in another. Lines count from 1, and 0 is none. */
import { type Extension, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';

const LIGHT = StateEffect.define<DecorationSet>();
const LIT = Decoration.line({ class: 'line-lit' });

export const SHOWN_LINES: Extension = [
  StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (lit, { effects, changes }) => effects.find((effect) => effect.is(LIGHT))?.value ?? lit.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  }),
  // CodeMirror would scroll the page as well, away from what the user is pointing at.
  EditorView.scrollHandler.of((view, { head }, { y }) => {
    if (y !== 'center') return false;
    const { scrollDOM: scroller } = view;
    const { top, bottom } = view.lineBlockAt(head);
    const isInView =
      top >= scroller.scrollTop && bottom + view.defaultLineHeight <= scroller.scrollTop + scroller.clientHeight;
    if (!isInView) scroller.scrollTop = top - scroller.clientHeight / 3;
    return true;
  }),
];

export function revealLine(view: EditorView, line: number): void {
  if (line > 0 && line <= view.state.doc.lines)
    view.dispatch({ effects: EditorView.scrollIntoView(view.state.doc.line(line).from, { y: 'center' }) });
}

export function lightLine(view: EditorView, line: number): void {
  const { doc } = view.state;
  const exists = line > 0 && line <= doc.lines;
  view.dispatch({ effects: LIGHT.of(exists ? Decoration.set(LIT.range(doc.line(line).from)) : Decoration.none) });
  revealLine(view, line);
}

/** By the mouse, a finger or the cursor. */
export function pointing(onPoint: (line: number) => void): Extension {
  const atPointer = (event: PointerEvent, view: EditorView): void => {
    const position = view.posAtCoords(event);
    onPoint(position === null ? 0 : view.state.doc.lineAt(position).number);
  };
  return [
    EditorView.domEventObservers({
      pointermove: atPointer,
      pointerdown: atPointer,
      // A finger leaves as it is lifted.
      pointerleave: ({ pointerType }) => void (pointerType === 'mouse' && onPoint(0)),
      blur: () => onPoint(0),
    }),
    EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
      if (docChanged) onPoint(0);
      else if (selectionSet) onPoint(state.doc.lineAt(state.selection.main.head).number);
    }),
  ];
}
