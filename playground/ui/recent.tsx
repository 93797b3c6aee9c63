import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { KeptDraft } from '../session/drafts.ts';
import { fileNameOf, type Source } from '../session/session.ts';
import { isWork, type Workbench } from '../session/workbench.ts';
import { counted } from './numbers.ts';

const EXCERPT_LENGTH = 120;

/** The shaders that this browser has kept, from all its tabs. */
export function Recent({ workbench }: { readonly workbench: Workbench }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [drafts, setDrafts] = useState<readonly KeptDraft[]>([]);
  const refresh = async (): Promise<void> =>
    setDrafts((await workbench.drafts.list()).filter(({ session }) => isWork(session)));
  const show = (): Promise<void> => refresh().then(() => dialog.current?.showModal());
  return (
    <>
      <button type="button" onClick={show}>
        Recent
      </button>
      <dialog ref={dialog} class="recent" aria-label="Recent shaders" closedby="any">
        <form method="dialog">
          <header>
            <h2>Recent shaders</h2>
            <button type="submit">Close</button>
          </header>
          <ul>
            {drafts.map((draft) => (
              <li key={draft.key}>
                <button type="submit" class="draft" onClick={() => workbench.restore(draft)}>
                  <b>{fileNameOf(draft.session.source)}</b>{' '}
                  <time>{new Date(draft.savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}</time>
                  <code>{excerptOf(draft.session.source)}</code>
                </button>
                <button
                  type="button"
                  disabled={draft.key === workbench.state.key}
                  onClick={() => workbench.drafts.delete(draft.key).then(refresh)}
                >
                  Delete
                </button>
              </li>
            ))}
          </ul>
          <p class="aside">What you type, paste or open is kept in this browser, and nowhere else.</p>
        </form>
      </dialog>
    </>
  );
}

function excerptOf({ content }: Source): string {
  return typeof content === 'string' ? content.slice(0, EXCERPT_LENGTH) : counted(content.length, 'byte');
}
