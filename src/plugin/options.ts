import { types } from 'node:util';
import { createFilter } from '@rollup/pluginutils';
import { FULL_KIT } from '../compile/kits/full.ts';
import { known } from '../compile/names.ts';
import { checkTypes } from '../compile/options.ts';
import { planFor } from '../compile/plan.ts';
import type { TargetEnv } from '../compile/target-env.ts';
import { BurnishError } from '../ir/error.ts';
import type { FloatMode } from '../passes/pass.ts';

/**
 * A path with no query, such as `?raw`, that is not another plugin's virtual module. The built-in glslang has no other
 * stages, and `.mesh` and `.task` are common names of assets. A `.glsl` file with no stage in its name cannot be compiled.
 */
export const SHADER_PATH = /^[^\0?]*\.(wgsl|spv|(vert|frag|comp)(\.glsl)?)$/i;

type Patterns = string | RegExp | readonly (string | RegExp)[];

export interface PluginOptions {
  /** Takes only the shaders whose paths match. A glob is relative to the working directory. */
  readonly include?: Patterns;
  /** Leaves the shaders whose paths match to the bundler, even if `include` has them. */
  readonly exclude?: Patterns;
  /** Makes GLSL and SPIR-V imports WGSL too, for WebGPU. */
  readonly to?: 'wgsl';
  /** The shortest WGSL, and SPIR-V without names. The default is to do so in production. */
  readonly minify?: boolean;
  /** Lets minified WGSL rename bindings, their structs and members, and vertex inputs. */
  readonly mangleInterface?: boolean;
  /** `-Os` (the default), `-O`, or a list of passes. */
  readonly passes?: string;
  /** How far float arithmetic may be rewritten. */
  readonly floatMode?: FloatMode;
  /** GLSL is compiled to the newest SPIR-V that this environment takes. */
  readonly targetEnv?: TargetEnv;
  /** GLSL's macros, by name. */
  readonly defines?: Readonly<Record<string, string | number>>;
  /** Further folders in which GLSL's includes are looked for. */
  readonly includeDirs?: readonly string[];
}

const OPTION_TYPES: Record<keyof PluginOptions, string> = {
  include: 'string or object',
  exclude: 'string or object',
  to: 'string',
  minify: 'boolean',
  mangleInterface: 'boolean',
  passes: 'string',
  floatMode: 'string',
  targetEnv: 'string',
  defines: 'object',
  includeDirs: 'object',
};

/** A wrong option is reported once, from the bundler's configuration, and not as a fault of each shader. */
export function checkOptions(options: PluginOptions): void {
  checkTypes(options, OPTION_TYPES);
  const { to, passes, floatMode, targetEnv, includeDirs = [] } = options;
  if (to !== undefined) known("value of 'to'", to, ['wgsl']);
  if (!Array.isArray(includeDirs) || includeDirs.some((folder) => typeof folder !== 'string'))
    throw new BurnishError("option 'includeDirs' must be a list of paths");
  for (const name of ['include', 'exclude'] as const) {
    const isPattern = (pattern: unknown): boolean =>
      types.isRegExp(pattern) || (typeof pattern === 'string' && pattern !== '');
    if (![options[name] ?? []].flat().every(isPattern))
      throw new BurnishError(`option '${name}' must be a glob, a regular expression, or a list of them`);
  }
  planFor(FULL_KIT, { passes, floatMode, targetEnv });
}

/** Whether the plugin takes the module with this id. */
export function filterFor({ include, exclude }: PluginOptions): (id: string) => boolean {
  const isChosen = createFilter(include, exclude);
  return (id) => SHADER_PATH.test(id) && isChosen(id);
}
