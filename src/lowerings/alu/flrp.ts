/**
 * Spells out `fmix` at the given widths.
 *
 *     fmix %a, %b, %t     a * (1 - t) + b * t,  or else  a + (b - a) * t
 *
 * The second form is one op shorter, but does not give `b` at `t = 1`, so exact code and
 * `alwaysPrecise` get the first. With `ffma`, a product is fused into its sum unless the code is exact.
 */
import { rulePass } from '../../passes/rule-pass.ts';
import { mixRules } from '../../rules/lowering/mixes.ts';

export const flrp = rulePass(
  {
    name: 'flrp',
    summary: 'Spells out `fmix` as products and sums.',
    defaults: { widths: [16, 32, 64] as readonly number[], alwaysPrecise: false as boolean, ffma: false as boolean },
    choices: { widths: ['16', '32', '64'] },
  },
  mixRules,
);
