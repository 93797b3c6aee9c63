import { compile } from '../compile/compile.ts';
import { WGSL_KIT } from '../compile/kits/wgsl.ts';
import { known } from '../compile/names.ts';
import type { OptimizeOptions } from '../compile/options.ts';
import { planFor } from '../compile/plan.ts';

const OPTION_NAMES = [
  'file',
  'passes',
  'skipPasses',
  'floatMode',
  'preserveBindings',
  'preserveInterface',
  'specialize',
  'overrides',
  'entry',
  'minify',
  'mangleInterface',
] as const;

export interface OptimizeWgslOptions extends Pick<OptimizeOptions, (typeof OPTION_NAMES)[number]> {
  readonly passes?: '-O' | '-Os';
}

export interface OptimizeWgslResult {
  readonly output: string;
  readonly warnings: readonly string[];
}

/** Optimizes one WGSL shader. Throws a `BurnishError` for input or options that it cannot take. */
export function optimize(input: string, options: OptimizeWgslOptions = {}): OptimizeWgslResult {
  for (const name of Object.keys(options)) known('option', name, OPTION_NAMES);
  return compile(input, planFor(WGSL_KIT, options)) as OptimizeWgslResult;
}
