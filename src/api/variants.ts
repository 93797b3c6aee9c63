import { leftoverWarnings, readForPlan, resultOf, runPlan } from '../compile/compile.ts';
import { FULL_KIT } from '../compile/kits/full.ts';
import { type OptimizeOptions, planFor } from '../compile/options.ts';
import type { Fields } from '../compile/targets.ts';
import type { Shader } from '../formats/detect.ts';
import { cloneModule } from '../ir/clone.ts';
import { BurnishError } from '../ir/error.ts';
import type { OptimizeResult } from './optimize.ts';

export interface Variants {
  /** What `optimize` gives with that key, for less work. */
  forKey(key: Fields): OptimizeResult<'ir'>;
}

/** Does once the part of a target's work that no key changes. */
export function prepareVariants(
  input: Shader,
  options: Omit<OptimizeOptions, 'key' | 'verify'> & { readonly target: string },
): Variants {
  if ('key' in options) throw new BurnishError("give the key to 'forKey', not to 'prepareVariants'");
  if ((options as OptimizeOptions).verify) throw new BurnishError("to verify a variant, give its key to 'optimize'");
  const common = { ...options };
  const first = planFor(FULL_KIT, { ...common, key: {} }, input);
  const sharedWarnings: string[] = [];
  const shared = readForPlan(input, first, sharedWarnings);
  runPlan(shared, { ...first, pipeline: first.shared }, sharedWarnings);
  return {
    forKey(key) {
      const plan = planFor(FULL_KIT, { ...common, key });
      const module = cloneModule(shared);
      const warnings = [...sharedWarnings];
      runPlan(module, { ...plan, pipeline: plan.variant }, warnings);
      return resultOf({ module, warnings: [...warnings, ...leftoverWarnings(module, plan)] }, 'ir', plan);
    },
  };
}
