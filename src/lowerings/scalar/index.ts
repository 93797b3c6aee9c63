import type { Pass } from '../../passes/pass.ts';
import { aluToScalar } from './alu-to-scalar.ts';
import { loadConstToScalar } from './load-const-to-scalar.ts';
import { pack } from './pack.ts';
import { phisToScalar } from './phis-to-scalar.ts';
import { regsToSsa } from './regs-to-ssa.ts';
import { varCopies } from './var-copies.ts';

export const scalarLowerings: readonly Pass[] = [
  aluToScalar,
  phisToScalar,
  loadConstToScalar,
  pack,
  varCopies,
  regsToSsa,
];
