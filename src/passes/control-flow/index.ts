import type { Pass } from '../pass.ts';
import { collapseIfs } from './collapse-ifs.ts';
import { conditionalDiscard } from './conditional-discard.ts';
import { dce } from './dce.ts';
import { deadCf } from './dead-cf.ts';
import { dissolveBlocks } from './dissolve-blocks.ts';
import { loopUnroll } from './loop-unroll.ts';
import { mergeArms } from './merge-arms.ts';
import { peepholeSelect } from './peephole-select.ts';
import { removePhis } from './remove-phis.ts';
import { simplifyIf } from './simplify-if.ts';
import { simplifySwitch } from './simplify-switch.ts';
import { threadBranches } from './thread-branches.ts';
import { trivialContinues } from './trivial-continues.ts';

export const controlFlowPasses: readonly Pass[] = [
  dce,
  removePhis,
  deadCf,
  peepholeSelect,
  simplifyIf,
  collapseIfs,
  mergeArms,
  threadBranches,
  simplifySwitch,
  dissolveBlocks,
  conditionalDiscard,
  trivialContinues,
  loopUnroll,
];
