import type { Pass } from '../pass.ts';
import { computeEarly } from './compute-early.ts';
import { computeLate } from './compute-late.ts';
import { gcm } from './gcm.ts';
import { moveDiscardsToTop } from './move-discards-to-top.ts';
import { rematerializeCompares } from './rematerialize-compares.ts';
import { reuseConstants } from './reuse-constants.ts';
import { sink } from './sink.ts';

export const motionPasses: readonly Pass[] = [
  gcm,
  computeEarly,
  computeLate,
  sink,
  moveDiscardsToTop,
  rematerializeCompares,
  reuseConstants,
];
