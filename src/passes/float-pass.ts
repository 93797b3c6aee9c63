import { protectFloats } from '../analysis/float-protection.ts';
import type { Func } from '../ir/module.ts';
import { type Description, functionPass, type Pass, type PassContext, type PassOptions } from './pass.ts';

/**
 * A function pass that may change how floats round, and so needs the `Exact` and `KeepSpecials` flags to be complete.
 * One that looks only at `Exact` can do with `protectInvariants`.
 */
export function floatPass<Options extends PassOptions>(
  description: Description<Options>,
  run: (func: Func, context: PassContext, options: Options) => boolean,
  protect = protectFloats,
): Pass<Options> {
  const pass = functionPass(description, run);
  return {
    ...pass,
    run(context, options) {
      const flagged = context.floatMode !== 'exact' && protect(context.module);
      return pass.run(context, options) || flagged;
    },
  };
}
