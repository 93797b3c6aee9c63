import type { Pass } from '../../passes/pass.ts';
import { clampColorOutputs } from './clamp-color-outputs.ts';
import { clipFs } from './clip-fs.ts';
import { clipVs } from './clip-vs.ts';
import { helperWrites } from './helper-writes.ts';
import { passthroughGs } from './passthrough-gs.ts';
import { twoSidedColor } from './two-sided-color.ts';

export const fixedFunctionLowerings: readonly Pass[] = [
  clipVs,
  clipFs,
  clampColorOutputs,
  twoSidedColor,
  helperWrites,
  passthroughGs,
];
