import { compile, finish, type Job, prepare, prepareUnspecialized, run, variantOf } from '../compile/compile.ts';
import { isUnmodelled } from '../compile/faults.ts';
import { FULL_KIT } from '../compile/kits/full.ts';
import type { OptimizeOptions, SpecValues } from '../compile/options.ts';
import { planFor, type Task, taskFor } from '../compile/plan.ts';
import type { Fields } from '../compile/targets.ts';
import type { Format, Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import type { OptimizeResult } from './optimize.ts';

export interface Variants<To extends Format = 'ir', Key = Fields> {
  /** What `optimize` gives with that `key`, or with no target with those values to `specialize`, for less work. */
  forKey(key: Key): OptimizeResult<To>;
}

/** Does once the part of the work that no key changes. */
export function prepareVariants(
  input: Shader,
  options: Omit<OptimizeOptions, 'key' | 'verify'> & { readonly target: string },
): Variants;
export function prepareVariants<To extends Format = Format>(
  input: Shader,
  options?: Omit<OptimizeOptions<To>, 'key' | 'verify' | 'target'>,
): Variants<To, SpecValues>;
export function prepareVariants(input: Shader, options: OptimizeOptions = {}): Variants<Format, never> {
  if ('key' in options) throw new BurnishError("give the key to 'forKey', not to 'prepareVariants'");
  if (options.verify) throw new BurnishError("to verify a variant, give its key to 'optimize'");
  return (options.target === undefined ? portableVariants : targetVariants)(input, { ...options });
}

function targetVariants(input: Shader, common: OptimizeOptions): Variants<Format> {
  const first = planFor(FULL_KIT, { ...common, key: {} }, input);
  const shared = prepare(taskFor(input, first));
  run(shared, first.shared);
  return {
    forKey(key) {
      const plan = planFor(FULL_KIT, { ...common, key, specialize: undefined });
      const job = variantOf(shared, plan);
      run(job, plan.variant);
      return finish(job);
    },
  };
}

function portableVariants(input: Shader, common: OptimizeOptions): Variants<Format, SpecValues> {
  const first = taskFor(input, planFor(FULL_KIT, common));
  const shared = sharedJob({ ...first, plan: { ...first.plan, freezeSpecConstants: false } });
  return {
    forKey(key) {
      if (typeof key !== 'object') throw new BurnishError('with no target, a key is an object of values to specialize');
      const plan = planFor(FULL_KIT, { ...common, specialize: { ...common.specialize, ...key } });
      if (shared === undefined || plan.specialization === undefined) return compile(input, plan);
      const job = variantOf(shared, plan);
      run(job, plan.pipeline);
      return finish(job);
    },
  };
}

/** Source text is read anew for each set of values, and so is a shader that Burnish cannot model. */
function sharedJob(task: Task): Job | undefined {
  if (task.from === 'wgsl' || task.from === 'glsl') return undefined;
  try {
    return prepareUnspecialized(task);
  } catch (error) {
    if (isUnmodelled(error)) return undefined;
    throw error;
  }
}
