import { controlFlowPasses } from './control-flow/index.ts';
import { memoryPasses } from './memory/index.ts';
import { modulePasses } from './module/index.ts';
import { motionPasses } from './motion/index.ts';
import type { Pass } from './pass.ts';
import { valuePasses } from './values/index.ts';
import { variablePasses } from './variables/index.ts';

/** The passes by subject, in the order of `burnish passes` and the manual. */
export const PASS_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  Variables: variablePasses,
  Memory: memoryPasses,
  Values: valuePasses,
  'Control flow': controlFlowPasses,
  'Code motion': motionPasses,
  'Whole module': modulePasses,
};

export const ALL_PASSES: readonly Pass[] = Object.values(PASS_GROUPS).flat();
