/** What an import of a shader gives, whichever bundler asks. */
import { resolve } from 'node:path';
import { isUnmodelled } from '../api/faults.ts';
import { formatOf, isGlsl, type Shader } from '../api/formats.ts';
import { type OptimizeResult, optimize } from '../api/optimize.ts';
import type { OptimizeOptions } from '../api/options.ts';
import { BurnishError } from '../ir/error.ts';
import { readBytes } from '../node/files.ts';
import { moduleText } from './module-text.ts';
import type { PluginOptions } from './options.ts';

/**
 * A path with no query, such as `?raw`, that is not another plugin's virtual module. The built-in glslang has no other
 * stages, and `.mesh` and `.task` are common names of assets. A `.glsl` file with no stage in its name cannot be compiled.
 */
export const SHADER_PATH = /^[^\0?]*\.(wgsl|spv|(vert|frag|comp)(\.glsl)?)$/i;

export type Loaded = ({ readonly code: string; readonly error?: undefined } | { readonly error: BurnishError }) & {
  readonly warnings: readonly string[];
  /** The other files whose change calls for a new load. After an error, some may not exist yet. */
  readonly watched: readonly string[];
};

export async function loadShader(file: string, options: PluginOptions, isProduction: boolean): Promise<Loaded> {
  const { minify = isProduction, passes = '-Os', floatMode, targetEnv, defines, includeDirs = [] } = options;
  const glslFlags = { targetEnv, define: defines, includeDir: includeDirs.map((folder) => resolve(folder)) };
  const tried = new Set<string>();
  try {
    const bytes = readBytes({ name: file });
    const compiled = isGlsl(bytes, file)
      ? await (await import('../node/glsl.ts')).compileFile(file, bytes, glslFlags, tried)
      : undefined;
    const input = compiled?.output ?? bytes;
    const to = options.to ?? formatOf(input, file);
    const shrinking = to === 'wgsl' ? { minify, mangleInterface: options.mangleInterface } : { stripDebug: minify };
    const common = { file, to, passes, floatMode, targetEnv };
    const { output, warnings } =
      options.minify === undefined
        ? shrunkIfPossible(input, common, shrinking)
        : optimize(input, { ...common, ...shrinking });
    return { code: moduleText(output), warnings, watched: compiled?.includes ?? [] };
  } catch (error) {
    if (!(error instanceof BurnishError)) throw error;
    return { error, warnings: [], watched: [...tried] };
  }
}

/** A production build shrinks unasked, so a shader that can only be passed on unchanged does not stop it. */
function shrunkIfPossible(input: Shader, options: OptimizeOptions, shrinking: OptimizeOptions): OptimizeResult {
  try {
    return optimize(input, { ...options, ...shrinking });
  } catch (error) {
    if (isUnmodelled(error)) return optimize(input, options);
    throw error;
  }
}
