/** NIR turns its mutable registers into values. Here they are function variables, which `vars-to-ssa` promotes. */
import type { Pass } from '../../passes/pass.ts';
import { varsToSsa } from '../../passes/variables/vars-to-ssa.ts';

export const regsToSsa: Pass = {
  ...varsToSsa,
  name: 'regs-to-ssa',
  summary: "NIR's name for `vars-to-ssa` on registers, which are function variables here.",
};
