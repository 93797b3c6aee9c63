/** What an import of a shader gives, whichever bundler asks. */
import { resolve } from 'node:path';
import { type OptimizeResult, optimize } from '../api/optimize.ts';
import { isUnmodelled } from '../compile/faults.ts';
import { optionsSuiting } from '../compile/format-options.ts';
import { bytesOf, type Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { isFile, readBytes } from '../node/files.ts';
import { languageOf } from './languages.ts';
import { findShader } from './modules.ts';
import type { PluginOptions } from './options.ts';
import { loadText } from './text.ts';

export type Loaded = (
  | { readonly output: Shader; readonly code: string; readonly error?: undefined }
  | { readonly error: BurnishError }
) & {
  readonly warnings: readonly string[];
  /** The other files whose change calls for a new load. After an error, some may not exist yet. */
  readonly watched: readonly string[];
  /** Another plugin had changed the shader's text. */
  readonly isRewritten: boolean;
};

/** `code` is what the bundler has for the file so far, if anything. Undefined if that is to stay as it is. */
export async function loadShader(
  file: string,
  code: string | undefined,
  options: PluginOptions,
  isProduction: boolean,
): Promise<Loaded | undefined> {
  // Not every plugin marks its virtual modules.
  if (!isFile(file)) return undefined;
  const tried = new Set<string>();
  let isRewritten = false;
  try {
    const found = findShader(file, readBytes({ name: file }), code);
    if (found === undefined) return undefined;
    isRewritten = found.isRewritten;
    const result = await resultFor(file, found.shader, { ...options, isProduction }, tried);
    if (result === undefined) return undefined;
    const { output, warnings } = result;
    const watched = options.watch === false ? [] : [...tried].filter(isFile);
    return { output, code: found.moduleWith(output), warnings, watched, isRewritten };
  } catch (error) {
    if (!(error instanceof BurnishError)) throw error;
    const isMisplaced = isRewritten && error.file === file;
    return { error: isMisplaced ? inRewrittenText(error) : error, warnings: [], watched: [...tried], isRewritten };
  }
}

/** `tried` gets every path at which another file was looked for. */
async function resultFor(
  file: string,
  shader: Shader,
  options: PluginOptions & { readonly isProduction: boolean },
  tried: Set<string>,
): Promise<OptimizeResult | undefined> {
  const language = languageOf(file, shader);
  if (language === 'spirv') return optimizedBinary(shader, file, options);
  if (language !== 'vulkan') return loadText(file, shader, language, options, tried);
  const { targetEnv, defines, undefines, includeDirs = [] } = options;
  const flags = {
    targetEnv,
    define: defines,
    undefine: undefines,
    includeDir: includeDirs.map((folder) => resolve(folder)),
    glslang: process.env.BURNISH_GLSLANG,
  };
  const { output } = await (await import('../node/glsl.ts')).compileFile(file, bytesOf(shader), flags, { tried });
  return optimizedBinary(output, file, options);
}

function inRewrittenText({ reason, place, file }: BurnishError): BurnishError {
  return new BurnishError(`${reason} (in the text as another plugin left it)`, place, file);
}

function optimizedBinary(
  input: Shader,
  file: string,
  options: PluginOptions & { readonly isProduction: boolean },
): OptimizeResult {
  const { to, minify = options.isProduction, mangleInterface, passes = '-Os', floatMode, targetEnv } = options;
  const common = { file, to, passes, floatMode, targetEnv, stripDebug: minify };
  try {
    return optimize(input, optionsSuiting(input, { ...common, minify, mangleInterface }));
  } catch (error) {
    // A production build shrinks unasked, so a shader that can only be passed on unchanged does not stop it.
    if (options.minify === undefined && isUnmodelled(error)) return optimize(input, optionsSuiting(input, common));
    throw error;
  }
}
