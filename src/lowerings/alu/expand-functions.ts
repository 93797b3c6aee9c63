/**
 * Spells out the library functions that no GPU has, as NIR's SPIR-V front end does: clamps,
 * `smoothstep`, `tan`, `exp`, `log`, angles, and the inverse and hyperbolic functions.
 *
 *     %y = exp %x     %y = exp2 (fmul %x, 1.442695)
 *
 * The inverse and hyperbolic functions are within 10⁻⁶ of their value, but for `acosh` near 1. A driver's own can be
 * coarser, as Lavapipe's `asin` and `acos` are. `keep` leaves those to it, for a shader that magnifies the difference.
 */
import { rulePass } from '../../passes/rule-pass.ts';
import { FUNCTION_RULES } from '../../rules/lowering/functions.ts';

export const expandFunctions = rulePass(
  {
    name: 'expand-functions',
    summary: 'Spells out clamps, `smoothstep`, `tan`, `exp`, `log`, and inverse and hyperbolic functions.',
    defaults: { keep: [] as readonly string[] },
    choices: { keep: FUNCTION_RULES.map(({ search }) => search.op.name) },
  },
  ({ keep }) => FUNCTION_RULES.filter(({ search }) => !keep.includes(search.op.name)),
);
