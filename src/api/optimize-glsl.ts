import { compile } from '../compile/compile.ts';
import { GLSL_KIT } from '../compile/kits/glsl.ts';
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
  'minify',
  'stage',
  'defines',
  'undefines',
  'final',
  'prelude',
  'chunks',
] as const;

export interface OptimizeGlslOptions extends Pick<OptimizeOptions, (typeof OPTION_NAMES)[number]> {
  readonly passes?: '-O' | '-Os';
}

export interface OptimizeGlslResult {
  readonly output: string;
  readonly warnings: readonly string[];
}

/** Optimizes one WebGL shader. Throws a `BurnishError` for input or options that it cannot take. */
export function optimize(input: string, options: OptimizeGlslOptions = {}): OptimizeGlslResult {
  for (const name of Object.keys(options)) known('option', name, OPTION_NAMES);
  return compile(input, planFor(GLSL_KIT, { ...options, to: 'glsl' })) as OptimizeGlslResult;
}
