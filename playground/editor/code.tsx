import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintGutter } from '@codemirror/lint';
import { Compartment, EditorState, type Extension, Transaction } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  readonly label: string;
  readonly text: string;
  readonly syntax: Extension;
  /** Makes the text editable. */
  readonly onEdit?: (text: string) => void;
  readonly viewRef?: RefObject<EditorView | null>;
  /** A change of this scrolls back to the top. */
  readonly subject?: unknown;
}

const SYNTAX = new Compartment();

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

export function Code({ label, text, syntax, onEdit, viewRef, subject }: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const ownRef = useRef<EditorView>(null);
  const view = viewRef ?? ownRef;
  const latest = useRef({ text, onEdit });
  latest.current.onEdit = onEdit;

  useLayoutEffect(() => {
    const reportEdits = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((change) => change.annotation(Transaction.remote))) return;
      latest.current.text = state.doc.toString();
      latest.current.onEdit?.(latest.current.text);
    });
    view.current = new EditorView({
      parent: parent.current as HTMLElement,
      doc: text,
      extensions: [
        onEdit === undefined ? READ_ONLY : [EDITABLE, reportEdits],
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

  return <div class="code" ref={parent} />;
}
