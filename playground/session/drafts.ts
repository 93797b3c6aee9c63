/**
 * The sessions that this browser has kept, in IndexedDB. All tabs read them, but a tab writes only those that it began,
 * so none can destroy another's work.
 */
import { createStore, del, entries, get, set } from 'idb-keyval';
import * as v from 'valibot';
import { SESSION } from './schema.ts';
import type { Session } from './session.ts';

export interface Draft {
  readonly key: string;
  readonly session: Session;
}

export interface KeptDraft extends Draft {
  /** As `Date.now()` gives it. */
  readonly savedAt: number;
}

const VERSION = 1;
const STORED = v.object({ version: v.literal(VERSION), savedAt: v.number(), session: SESSION });
const TAB = 'burnish-playground-tab';

export class Drafts {
  private readonly store = createStore('burnish-playground', 'drafts');
  private readonly tab = identifyTab();
  /** Those that the browser has refused, or not yet taken. They last as long as the page. */
  private readonly unsaved = new Map<string, KeptDraft>();

  newKey(): string {
    return `${this.tab}/${randomName()}`;
  }

  isOwn(key: string): boolean {
    return key.startsWith(`${this.tab}/`);
  }

  async save({ key, session }: Draft): Promise<void> {
    const draft = { key, session, savedAt: Date.now() };
    this.unsaved.set(key, draft);
    await set(key, { version: VERSION, savedAt: draft.savedAt, session }, this.store);
    if (this.unsaved.get(key) === draft) this.unsaved.delete(key);
  }

  async load(key: string): Promise<KeptDraft | undefined> {
    return this.unsaved.get(key) ?? draftIn(key, await unlessBlocked(() => get(key, this.store)));
  }

  /** The newest first. */
  async list(): Promise<KeptDraft[]> {
    const all = (await unlessBlocked(() => entries<string>(this.store))) ?? [];
    const stored = all.filter(([key]) => !this.unsaved.has(key)).flatMap(([key, value]) => draftIn(key, value) ?? []);
    return [...stored, ...this.unsaved.values()].sort((a, b) => b.savedAt - a.savedAt);
  }

  async delete(key: string): Promise<void> {
    this.unsaved.delete(key);
    await unlessBlocked(() => del(key, this.store));
  }

  /** What leaving the page would lose. */
  atRisk(): Draft[] {
    return [...this.unsaved.values()];
  }
}

/** Storage that is blocked holds nothing. Only a save tells the user of it. */
async function unlessBlocked<T>(access: () => Promise<T>): Promise<T | undefined> {
  try {
    return await access();
  } catch {
    return undefined;
  }
}

/** What a later version stored is left alone. */
function draftIn(key: string, value: unknown): KeptDraft | undefined {
  return v.is(STORED, value) ? { key, savedAt: value.savedAt, session: value.session } : undefined;
}

/**
 * A name that lasts through a reload, and no further: a duplicate of the tab inherits `sessionStorage`, even while it
 * shows another page.
 */
function identifyTab(): string {
  try {
    const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    const name = (arrival?.type === 'reload' && sessionStorage.getItem(TAB)) || randomName();
    sessionStorage.removeItem(TAB);
    addEventListener('pagehide', () => sessionStorage.setItem(TAB, name));
    addEventListener('pageshow', () => sessionStorage.removeItem(TAB));
    return name;
  } catch {
    // The user has blocked storage, as the first save will say.
    return randomName();
  }
}

/** `randomUUID` is missing from a page that is served without TLS. */
function randomName(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
