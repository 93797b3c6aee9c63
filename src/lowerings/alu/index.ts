import type { Pass } from '../../passes/pass.ts';
import { expandFunctions } from './expand-functions.ts';
import { flrp } from './flrp.ts';
import { idiv } from './idiv.ts';
import { lowerAlu } from './lower-alu.ts';
import { lowerOps } from './lower-ops.ts';

export const aluLowerings: readonly Pass[] = [lowerOps, lowerAlu, expandFunctions, flrp, idiv];
