import type { Pass } from '../../passes/pass.ts';
import { expandFunctions } from './expand-functions.ts';
import { flrp } from './flrp.ts';
import { idiv } from './idiv.ts';
import { lowerAlu } from './lower-alu.ts';
import { lowerOps } from './lower-ops.ts';
import { quantizeF16 } from './quantize-f16.ts';
import { trigWorkarounds } from './trig-workarounds.ts';

export const aluLowerings: readonly Pass[] = [
  lowerOps,
  lowerAlu,
  expandFunctions,
  flrp,
  idiv,
  trigWorkarounds,
  quantizeF16,
];
