export { heldToBar } from './bar.ts';
export { bisect, type Culprit } from './bisect.ts';
export { compareModules } from './compare.ts';
export { comparePipelines } from './pipeline.ts';
export type { Differs, Inconclusive, Same, Verdict } from './verdict.ts';
