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

  newKey(): string {
    return `${this.tab}/${randomName()}`;
  }

  isOwn(key: string): boolean {
    return key.startsWith(`${this.tab}/`);
  }

  async save({ key, session }: Draft): Promise<void> {
    await set(key, { version: VERSION, savedAt: Date.now(), session }, this.store);
  }

  async load(key: string): Promise<KeptDraft | undefined> {
    return draftIn(key, await get(key, this.store));
  }

  /** The newest first. */
  async list(): Promise<KeptDraft[]> {
    const all = await entries<string>(this.store);
    return all.flatMap(([key, value]) => draftIn(key, value) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  }

  async delete(key: string): Promise<void> {
    await del(key, this.store);
  }
}

/** What a later version stored is left alone. */
function draftIn(key: string, value: unknown): KeptDraft | undefined {
  return v.is(STORED, value) ? { key, savedAt: value.savedAt, session: value.session } : undefined;
}

/** A name that lasts through a reload. It is stored only between pages, or a duplicate of the tab would inherit it. */
function identifyTab(): string {
  try {
    const name = sessionStorage.getItem(TAB) ?? randomName();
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
