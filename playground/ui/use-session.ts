/** The session, and the ways in which one arrives and leaves: files and links. */
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/compile/faults.ts';
import { EXAMPLES } from '../examples/index.ts';
import { readSource } from '../session/files.ts';
import { fragmentOf, sessionIn } from '../session/link.ts';
import { type Session, withSource } from '../session/session.ts';

export interface Notice {
  readonly kind: 'info' | 'error';
  readonly text: string;
}

export interface PageState {
  readonly session: Session;
  readonly notice?: Notice;
}

export interface Actions {
  change(update: (session: Session) => Session): void;
  open(file: File): Promise<void>;
  share(): Promise<void>;
  dismiss(): void;
}

/** Chromium refuses longer ones. */
const MAX_URL_LENGTH = 2 ** 21;

/** What the address holds, or else `session`. */
export async function startingPoint(session = EXAMPLES[0].session): Promise<PageState> {
  try {
    return { session: location.hash === '' ? session : await sessionIn(location.hash) };
  } catch (error) {
    return { session, notice: { kind: 'error', text: messageOf(error) } };
  }
}

export function useSession(start: PageState): [PageState, Actions] {
  const [state, setState] = useState(start);
  const tell = (notice?: Notice): void => setState(({ session }) => ({ session, notice }));

  useEffect(() => {
    const follow = async (): Promise<void> => setState(await startingPoint(state.session));
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, [state.session]);

  function change(update: (session: Session) => Session): void {
    // The address must not pass for a link to what is now on the page.
    if (location.hash !== '') history.replaceState(null, '', location.pathname + location.search);
    setState(({ session }) => ({ session: update(session) }));
  }

  async function open(file: File): Promise<void> {
    try {
      const source = await readSource(file);
      change((session) => withSource(session, source));
    } catch (error) {
      tell({ kind: 'error', text: `Cannot open ${file.name}: ${messageOf(error)}.` });
    }
  }

  async function share(): Promise<void> {
    const { href } = new URL(await fragmentOf(state.session), location.href);
    if (href.length > MAX_URL_LENGTH) return tell({ kind: 'error', text: 'This shader is too large for a link.' });
    history.replaceState(null, '', href);
    try {
      await navigator.clipboard.writeText(href);
      tell({ kind: 'info', text: 'Link copied. It holds the shader, the settings and the chosen pass.' });
    } catch {
      tell({ kind: 'info', text: 'The link is in the address bar: copy it from there.' });
    }
  }

  return [state, { change, open, share, dismiss: () => tell() }];
}
