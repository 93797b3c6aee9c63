/** What a session must look like when it comes back from a link or from the browser's storage. */
import * as v from 'valibot';
import { LANGUAGES, OUTPUT_FORMATS } from './languages.ts';
import type { Session } from './session.ts';
import { TARGET_TITLES } from './targets.ts';

const keyOf = <Key extends string>(table: Record<Key, unknown>): v.GenericSchema<Key> =>
  v.picklist(Object.keys(table) as Key[]);

export const SESSION: v.GenericSchema<Session> = v.object({
  source: v.object({
    name: v.string(),
    language: keyOf(LANGUAGES),
    content: v.union([v.string(), v.instance(Uint8Array)]),
  }),
  settings: v.object({
    pipeline: v.picklist(['-O', '-Os', 'list']),
    passList: v.string(),
    target: v.picklist(['', ...Object.keys(TARGET_TITLES)]),
    floatMode: v.picklist(['exact', 'default', 'relaxed', 'fast']),
    output: v.union([keyOf(OUTPUT_FORMATS), v.picklist(['auto', 'smallest'])]),
  }),
  focus: v.object({ pass: v.string(), run: v.number() }),
});
