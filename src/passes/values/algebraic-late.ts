/**
 * Applies the rules whose results would hide a pattern from `algebraic`, so it runs after that has settled.
 *
 *     %c = flt %x, %edge
 *     %y = select %c, 0.0, 1.0     becomes     %y = step %edge, %x
 *
 * Medium-precision conversions become 16-bit ones. `fuseFma` and `machineOps` are for targets:
 * portable pipelines leave fusing, byte extracts and rotations to the driver.
 */
import { FUSING_RULES, LATE_RULES } from '../../rules/tables/late.ts';
import { MACHINE_RULES } from '../../rules/tables/machine.ts';
import { rulePass } from '../rule-pass.ts';
import { AVOID, avoiding } from './avoid.ts';

export const algebraicLate = rulePass(
  {
    name: 'algebraic-late',
    summary: 'Picks the shortest instructions for arithmetic that will be simplified no further.',
    defaults: { fuseFma: false as boolean, machineOps: false as boolean, ...AVOID.defaults },
    choices: AVOID.choices,
  },
  ({ fuseFma, machineOps, avoid }) =>
    avoiding(avoid, [...(machineOps ? MACHINE_RULES : []), ...LATE_RULES, ...(fuseFma ? FUSING_RULES : [])]),
);
