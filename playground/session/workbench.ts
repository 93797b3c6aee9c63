/**
 * The session on the page, and the ways in which one arrives and leaves. Each change is saved as a draft, which the
 * tab's history entry names. Another shader gets a draft and an entry of its own, so Back returns to the last.
 */
import { messageOf } from '../../src/compile/faults.ts';
import { EXAMPLES, isExample } from '../examples/index.ts';
import { type Draft, Drafts } from './drafts.ts';
import { readSource } from './files.ts';
import { fragmentOf, sessionIn } from './link.ts';
import { fileNameOf, type Session, type Source } from './session.ts';

export interface Notice {
  readonly kind: 'info' | 'error';
  readonly text: string;
  /** What the user may want back. */
  readonly replaced?: Draft;
}

export interface PageState extends Draft {
  readonly notice?: Notice;
}

/** Chromium refuses longer ones. */
const MAX_URL_LENGTH = 2 ** 21;
/** The end of a link holds its checksum. */
const LINK_KEY_LENGTH = 32;

export class Workbench {
  readonly drafts = new Drafts();
  state: PageState = this.firstExample();
  onChange = (): void => {};
  /** Why the last save failed. It stays up through an edit, or the page would jump at each key. */
  private refusal: Notice | undefined;

  async start(): Promise<void> {
    if (history.state === null) {
      const [latest] = await this.drafts.list();
      this.state = latest ?? this.state;
    }
    await this.followHistory();
    addEventListener('popstate', () => this.followHistory());
    addEventListener('beforeunload', (event) => {
      if (this.drafts.atRisk().some(({ session }) => isWork(session))) event.preventDefault();
    });
  }

  change(changes: Partial<Session>): void {
    const { key, session: old } = this.state;
    const session = { ...old, ...changes };
    const isOwn = this.drafts.isOwn(key);
    // Looking at another pass is no reason for a copy.
    if (!isOwn && session.source === old.source && session.settings === old.settings) this.show({ key, session });
    else this.keep({ key: isOwn ? key : this.drafts.newKey(), session }, 'replaceState');
  }

  /** Brings in another shader. */
  replace(changes: Partial<Session> & { source: Source }): void {
    const { key, session: old } = this.state;
    if (!isWork(old)) this.change(changes);
    else {
      this.keep({ key: this.drafts.newKey(), session: { ...old, ...changes } }, 'pushState');
      this.tellOfReplaced({ key, session: old });
    }
  }

  restore({ key, session }: Draft): void {
    history.pushState({ draft: key }, '', addressWithoutLink());
    this.show({ key, session });
  }

  async open(file: File): Promise<void> {
    try {
      this.replace({ source: await readSource(file) });
    } catch (error) {
      this.tell({ kind: 'error', text: `Cannot open ${file.name}: ${messageOf(error)}.` });
    }
  }

  async share(): Promise<void> {
    const { href } = new URL(await fragmentOf(this.state.session), location.href);
    if (href.length > MAX_URL_LENGTH) return this.tell({ kind: 'error', text: 'This shader is too large for a link.' });
    history.replaceState(history.state, '', href);
    try {
      await navigator.clipboard.writeText(href);
      this.tell({ kind: 'info', text: 'Link copied. It holds the shader, the settings and the chosen pass.' });
    } catch {
      this.tell({ kind: 'info', text: 'The link is in the address bar: copy it from there.' });
    }
  }

  tell(notice?: Notice): void {
    this.show({ ...this.state, notice });
  }

  private firstExample(): Draft {
    return { key: this.drafts.newKey(), session: EXAMPLES[0].session };
  }

  private tellOfReplaced(replaced: Draft): void {
    this.tell({ kind: 'info', text: `Replaced ${fileNameOf(replaced.session.source)}.`, replaced });
  }

  private show(state: PageState): void {
    this.state = state;
    this.onChange();
  }

  /** The address must not pass for a link to what is now on the page. Browsers limit how often it may be set. */
  private keep(draft: Draft, method: 'pushState' | 'replaceState'): void {
    if (location.hash !== '' || history.state?.draft !== draft.key)
      history[method]({ draft: draft.key }, '', addressWithoutLink());
    this.show({ ...draft, notice: this.refusal });
    this.save(draft);
  }

  private async save(draft: Draft): Promise<void> {
    try {
      await this.drafts.save(draft);
      this.refusal = undefined;
    } catch (error) {
      if (!isWork(draft.session)) return;
      const text = `This browser does not keep your work (${messageOf(error)}). Share makes a link that does.`;
      this.refusal = { kind: 'error', text };
      this.tell({ ...this.state.notice, ...this.refusal });
    }
  }

  /** Shows the link in the address, or else the draft that the entry names. */
  private async followHistory(): Promise<void> {
    const [old, { hash }, key] = [this.state, location, history.state?.draft];
    const isStillHere = (): boolean => location.hash === hash && history.state?.draft === key;
    try {
      const draft = await (hash === '' ? this.draftNamed(key) : draftOfLink(hash));
      if (!isStillHere()) return;
      this.show(draft);
      if (hash !== '') {
        this.save(draft);
        if (key === undefined && old.key !== draft.key && isWork(old.session)) this.tellOfReplaced(old);
      }
    } catch (error) {
      this.tell({ kind: 'error', text: messageOf(error) });
    }
    history.replaceState({ draft: this.state.key }, '');
  }

  /** A draft that is not there was never changed from the first example, or has been deleted. */
  private async draftNamed(key: string | undefined): Promise<Draft> {
    if (key === undefined) return { key: this.state.key, session: this.state.session };
    return (await this.drafts.load(key)) ?? this.firstExample();
  }
}

/** Whether anybody would miss it. */
export function isWork(session: Session): boolean {
  return session.source.content.length > 0 && !isExample(session);
}

/** No tab owns it, and opening the link again makes no second one. */
async function draftOfLink(fragment: string): Promise<Draft> {
  return { key: `link/${fragment.slice(-LINK_KEY_LENGTH)}`, session: await sessionIn(fragment) };
}

function addressWithoutLink(): string {
  return location.pathname + location.search;
}
