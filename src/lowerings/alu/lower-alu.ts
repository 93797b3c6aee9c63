/**
 * Reverses and counts bits with masks, and finds the high half of a product from half-width products.
 * No wider type is needed.
 */
import { rulePass } from '../../passes/rule-pass.ts';
import { BIT_RULES } from '../../rules/lowering/bits.ts';
import { allOff, rulesSwitchedOn } from './switches.ts';

export const lowerAlu = rulePass(
  {
    name: 'lower-alu',
    summary: 'Reverses and counts bits with masks, and multiplies high with half-width products.',
    defaults: allOff(BIT_RULES),
  },
  (options) => rulesSwitchedOn(BIT_RULES, options),
);
