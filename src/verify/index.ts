export { bisect, type Culprit } from './bisect.ts';
export { compareModules } from './compare.ts';
export { type BufferContents, type DispatchOptions, dispatch } from './dispatch.ts';
export { comparePipelines } from './pipeline.ts';
export type { CompareOptions } from './search.ts';
export type { Differs, Inconclusive, NamedValue, Same, Verdict } from './verdict.ts';
