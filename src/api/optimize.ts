import { compile, type OptimizeResult } from '../compile/compile.ts';
import { FULL_KIT } from '../compile/kits/full.ts';
import type { OptimizeOptions } from '../compile/options.ts';
import { planFor } from '../compile/plan.ts';
import { checkOutput } from '../compile/self-check.ts';
import type { Format, Shader } from '../formats/detect.ts';

export type { OptimizeResult };

/** Optimizes one shader. Throws a `BurnishError` for input or options that it cannot take. */
export function optimize(input: Shader, options: OptimizeOptions & { readonly target: string }): OptimizeResult<'ir'>;
export function optimize<To extends Format = Format>(input: Shader, options?: OptimizeOptions<To>): OptimizeResult<To>;
export function optimize(input: Shader, options: OptimizeOptions = {}): OptimizeResult {
  const plan = planFor(FULL_KIT, options, input);
  const result = compile(input, plan);
  return options.verify ? { ...result, verdict: checkOutput(input, result.output, plan) } : result;
}
