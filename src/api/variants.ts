import { finish, prepare, run } from '../compile/compile.ts';
import { FULL_KIT } from '../compile/kits/full.ts';
import type { OptimizeOptions } from '../compile/options.ts';
import { planFor, taskFor } from '../compile/plan.ts';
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
  const shared = prepare(taskFor(input, first));
  run(shared, first.shared);
  return {
    forKey(key) {
      const plan = planFor(FULL_KIT, { ...common, key });
      const job = { ...shared, plan, module: cloneModule(shared.module), warnings: [...shared.warnings] };
      run(job, plan.variant);
      return finish(job) as OptimizeResult<'ir'>;
    },
  };
}
