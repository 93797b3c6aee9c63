/**
 * Applies the rules whose results would hide a pattern from `algebraic`, so it runs after that has settled.
 *
 *     %c = flt %x, %edge
 *     %y = select %c, 0.0, 1.0     becomes     %y = step %edge, %x
 *
 * Medium-precision conversions become 16-bit ones. `fuseFma` is for targets: portable pipelines leave
 * fusing to the driver.
 */
import { FUSING_RULES, LATE_RULES } from '../../rules/tables/late.ts';
import { rulePass } from '../rule-pass.ts';

export const algebraicLate = rulePass(
  {
    name: 'algebraic-late',
    summary: 'Picks the shortest instructions for arithmetic that will be simplified no further.',
    defaults: { fuseFma: false as boolean },
  },
  ({ fuseFma }) => (fuseFma ? [...LATE_RULES, ...FUSING_RULES] : LATE_RULES),
);
