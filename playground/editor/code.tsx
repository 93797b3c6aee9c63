import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintGutter } from '@codemirror/lint';
import { type ChangeSet, Compartment, EditorState, type Extension, Transaction } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { lightLine, pointing, revealLine, SHOWN_LINES } from './lines.ts';

interface Props {
  readonly label: string;
  readonly text: string;
  readonly syntax: Extension;
  /** Makes the text editable. `isNew` says that the edit left next to nothing of the old text. */
  readonly onEdit?: (text: string, isNew: boolean) => void;
  readonly onPoint?: (line: number) => void;
  readonly litLine?: number;
  readonly viewRef?: RefObject<EditorView | null>;
  /** A change of this scrolls back to the top. */
  readonly subject?: unknown;
  /** Brought into view whenever the text changes. */
  readonly keyLine?: number;
}

const SYNTAX = new Compartment();
/** A selection of it all may have missed a line's end. */
const NEXT_TO_NOTHING = 0.05;
/** Less than this is a text being typed or rubbed out, and no shader. */
const SHORTEST_SHADER = 12;

/** Tab has no binding, so it leaves the editor as it leaves any other field. */
const EDITABLE = [
  lintGutter(),
  lineNumbers(),
  history(),
  indentOnInput(),
  bracketMatching(),
  highlightActiveLine(),
  keymap.of(historyKeymap),
];

/** It keeps a cursor, for selecting and scrolling by keyboard, but calls up no keyboard on a phone. */
const READ_ONLY = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: 'none' })];

export function Code({
  label,
  text,
  syntax,
  onEdit,
  onPoint,
  litLine = 0,
  viewRef,
  subject,
  keyLine = 0,
}: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const ownRef = useRef<EditorView>(null);
  const view = viewRef ?? ownRef;
  const latest = useRef({ text, onEdit, onPoint });
  Object.assign(latest.current, { onEdit, onPoint });

  useLayoutEffect(() => {
    const reportEdits = EditorView.updateListener.of(({ docChanged, changes, transactions, state }) => {
      if (!docChanged || transactions.some((change) => change.annotation(Transaction.remote))) return;
      latest.current.text = state.doc.toString();
      latest.current.onEdit?.(latest.current.text, replacesAll(changes));
    });
    view.current = new EditorView({
      parent: parent.current as HTMLElement,
      doc: text,
      extensions: [
        onEdit === undefined ? READ_ONLY : [EDITABLE, reportEdits],
        onPoint === undefined ? [] : pointing((line) => latest.current.onPoint?.(line)),
        SHOWN_LINES,
        SYNTAX.of(syntax),
        keymap.of(defaultKeymap),
        highlightSpecialChars(),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label }),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    if (text === latest.current.text) return;
    latest.current.text = text;
    const changes = { from: 0, to: view.current?.state.doc.length, insert: text };
    view.current?.dispatch({ changes, selection: { anchor: 0 }, annotations: Transaction.remote.of(true) });
  }, [text]);

  useLayoutEffect(() => view.current?.dispatch({ effects: SYNTAX.reconfigure(syntax) }), [syntax]);
  useLayoutEffect(() => view.current?.scrollDOM.scrollTo(0, 0), [subject]);
  useLayoutEffect(() => revealLine(view.current as EditorView, keyLine), [text]);
  useLayoutEffect(() => lightLine(view.current as EditorView, litLine), [litLine]);

  return <div class="code" ref={parent} />;
}

function replacesAll(changes: ChangeSet): boolean {
  let kept = 0;
  changes.iterGaps((_before, _after, length) => {
    kept += length;
  });
  return changes.length >= SHORTEST_SHADER && kept <= NEXT_TO_NOTHING * changes.length;
}
