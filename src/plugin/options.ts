import { types } from 'node:util';
import { createFilter } from '@rollup/pluginutils';
import { FULL_KIT } from '../compile/kits/full.ts';
import { known } from '../compile/names.ts';
import { checkTypes } from '../compile/options.ts';
import { planFor } from '../compile/plan.ts';
import type { TargetEnv } from '../compile/target-env.ts';
import { BurnishError } from '../ir/error.ts';
import type { FloatMode } from '../passes/pass.ts';

/** The built-in glslang has no other stages, and `.mesh` and `.task` are common names of assets. */
const EXTENSIONS = ['wgsl', 'wesl', 'spv', 'glsl', 'vert', 'frag', 'comp', 'vs', 'fs'];

type Patterns = string | RegExp | readonly (string | RegExp)[];

/** These are spelled as in vite-plugin-glsl. */
interface IncludeOptions {
  /** Of an include that names none. The default is `glsl`, and in WGSL `wgsl`. */
  readonly defaultExtension?: string;
  /** What starts an include. The default is `['#include']`. */
  readonly importKeywords?: readonly string[];
  /** The folder, under the working directory, in which a path that starts with `/` is looked for. */
  readonly root?: string;
  /** Includes each file once only. */
  readonly removeDuplicatedImports?: boolean;
  /** Has no effect. */
  readonly warnDuplicatedImports?: boolean;
  /** `false` ignores changes to included files. */
  readonly watch?: boolean;
  /** Gets a shader's text with its includes, and gives the text to optimize. Not in webpack. */
  onComplete?(shader: string, path: string): string | Promise<string>;
}

export interface PluginOptions extends IncludeOptions {
  /** Takes only the shaders whose paths match. A glob is relative to the working directory, and may name further extensions. */
  readonly include?: Patterns;
  /** Leaves the shaders whose paths match to the bundler, even if `include` has them. */
  readonly exclude?: Patterns;
  /** Makes GLSL and SPIR-V imports WGSL too, for WebGPU. */
  readonly to?: 'wgsl';
  /** The shortest WGSL and GLSL, and SPIR-V without names. The default is to do so in production. */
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
  /** GLSL's macros that the engine will not define. */
  readonly undefines?: readonly string[];
  /** The text of a shader is exactly what reaches the browser. */
  readonly final?: boolean;
  /** A file with the text that the engine puts before WebGL's GLSL, or `three` for three.js's `ShaderMaterial`. */
  readonly prelude?: string;
  /** Further folders in which includes are looked for. */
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
  undefines: 'object',
  final: 'boolean',
  prelude: 'string',
  includeDirs: 'object',
  defaultExtension: 'string',
  importKeywords: 'object',
  root: 'string',
  removeDuplicatedImports: 'boolean',
  warnDuplicatedImports: 'boolean',
  watch: 'boolean',
  onComplete: 'function',
};

/** A wrong option is reported once, from the bundler's configuration, and not as a fault of each shader. */
export function checkOptions(options: PluginOptions): void {
  checkTypes(options, OPTION_TYPES);
  const {
    to,
    passes,
    floatMode,
    targetEnv,
    defines,
    undefines,
    includeDirs = [],
    importKeywords = ['#include'],
  } = options;
  if (to !== undefined) known("value of 'to'", to, ['wgsl']);
  if (!Array.isArray(includeDirs) || includeDirs.some((folder) => typeof folder !== 'string'))
    throw new BurnishError("option 'includeDirs' must be a list of paths");
  if (
    !Array.isArray(importKeywords) ||
    importKeywords.length === 0 ||
    !importKeywords.every((word) => typeof word === 'string' && word !== '')
  )
    throw new BurnishError("option 'importKeywords' must be a list of words");
  for (const name of ['include', 'exclude'] as const) {
    const isPattern = (pattern: unknown): boolean =>
      types.isRegExp(pattern) || (typeof pattern === 'string' && pattern !== '');
    if (![options[name] ?? []].flat().every(isPattern))
      throw new BurnishError(`option '${name}' must be a glob, a regular expression, or a list of them`);
  }
  planFor(FULL_KIT, { passes, floatMode, targetEnv, defines, undefines });
}

/** A path with no query, such as `?raw`, that is not another plugin's virtual module. */
export function shaderPaths({ include = [] }: PluginOptions): RegExp {
  const globs = [include].flat().filter((pattern) => typeof pattern === 'string');
  const named = globs.flatMap((glob) => /\*\.\{?([\w,]+)\}?$/.exec(glob)?.[1].split(',') ?? []);
  return new RegExp(`^[^\\0?]*\\.(${[...EXTENSIONS, ...named].join('|')})$`, 'i');
}

/** Whether the plugin takes the module with this id. */
export function filterFor(options: PluginOptions): (id: string) => boolean {
  const isChosen = createFilter(options.include, options.exclude);
  const paths = shaderPaths(options);
  return (id) => paths.test(id) && isChosen(id);
}
