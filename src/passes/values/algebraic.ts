/**
 * Simplifies arithmetic by the rules in `rules/tables`, folding constants on the way.
 *
 *     %y = imul %i, 8     becomes     %y = ishl %i, 3
 *
 * No rule adds an instruction or work for the GPU. Subtraction stays subtraction, and rules absorb
 * negations into it, so the code is at its smallest after every run.
 */
import { ALGEBRAIC_RULES } from '../../rules/tables/index.ts';
import { rulePass } from '../rule-pass.ts';
import { AVOID, avoiding } from './avoid.ts';

export const algebraic = rulePass(
  {
    name: 'algebraic',
    summary: 'Simplifies arithmetic, comparisons, selects and conversions by a table of rules.',
    ...AVOID,
  },
  ({ avoid }) => avoiding(avoid, ALGEBRAIC_RULES),
);
