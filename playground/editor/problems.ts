/** Shows a problem at its place in the text. */
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import type { EditorState } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import type { Problem } from '../workers/outcome.ts';

export function markProblem(view: EditorView, problem: Problem | undefined): void {
  view.dispatch(setDiagnostics(view.state, diagnosticsOf(view.state, problem)));
}

export function goToProblem(view: EditorView, problem: Problem): void {
  for (const { from } of diagnosticsOf(view.state, problem))
    view.dispatch({ selection: { anchor: from }, scrollIntoView: true });
  view.focus();
}

function diagnosticsOf(state: EditorState, problem: Problem | undefined): Diagnostic[] {
  if (problem?.place === undefined || !('line' in problem.place)) return [];
  // GLSL's `#line` can name a line that the text does not have.
  const line = state.doc.line(Math.max(1, Math.min(problem.place.line, state.doc.lines)));
  const from = Math.min(line.from + problem.place.column - 1, line.to);
  const to = state.wordAt(from)?.to ?? from;
  return [{ from, to: Math.max(to, Math.min(from + 1, line.to)), severity: 'error', message: problem.reason }];
}
