/**
 * Replaces the ops that a GPU lacks, by the rules that its options switch on. The options have Mesa's names.
 *
 *     %q = fdiv %x, %y     with lower_fdiv:     %q = fmul %x, (rcp %y)
 */
import { BurnishError } from '../../ir/error.ts';
import { rulePass } from '../../passes/rule-pass.ts';
import { OPTION_RULES } from '../../rules/lowering/options.ts';
import { allOff, rulesSwitchedOn } from './switches.ts';

export const lowerOps = rulePass(
  {
    name: 'lower-ops',
    summary: "Replaces the ops that a GPU lacks, as Mesa's options of the same names do.",
    defaults: allOff(OPTION_RULES),
  },
  (options) => {
    if (options.fuse_ffma && options.lower_ffma) {
      throw new BurnishError('lower-ops: fuse_ffma and lower_ffma undo each other; choose one');
    }
    return rulesSwitchedOn(OPTION_RULES, options);
  },
);
