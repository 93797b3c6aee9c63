export { compareModules } from './compare.ts';
export type { CompareOptions } from './search.ts';
export type { Differs, Inconclusive, NamedValue, Same, Verdict } from './verdict.ts';
