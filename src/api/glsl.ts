/** Vulkan's GLSL is not among `FORMATS`: its compiler loads asynchronously, and gives SPIR-V rather than a module. */

import { faultIn } from '../compile/faults.ts';
import { known } from '../compile/names.ts';
import { checkTypes } from '../compile/options.ts';
import { TARGET_ENVS, type TargetEnv } from '../compile/target-env.ts';
import { checkMacro } from '../compile/webgl-options.ts';
import { checkShader, type Shader, textOf } from '../formats/detect.ts';
import { type CompiledGlsl, compile, type Request } from '../formats/glsl/compile.ts';
import { type Glslang, wasmGlslang } from '../formats/glsl/glslang.ts';
import { oldestVersionFor, STAGES, type Stage, stageOfName } from '../formats/glsl/stages.ts';
import { BurnishError } from '../ir/error.ts';

export interface IncludedFile {
  /** Its name in messages, and its identity: one file must always get the same. */
  readonly file: string;
  readonly source: Shader;
}

export interface GlslOptions {
  /** The input's name, for messages and for the stage. */
  readonly file?: string;
  /** The default is in the file's name, as in `x.frag` or `x.frag.glsl`. */
  readonly stage?: Stage;
  /** Macros, by name. */
  readonly defines?: Readonly<Record<string, string | number>>;
  /** The output has the newest SPIR-V version that this environment takes. The default is the oldest version. */
  readonly targetEnv?: TargetEnv;
  /** Finds what `#include "name"`, or `<name>`, means in the file `from`. Undefined if there is no such file. */
  resolveInclude?(
    name: string,
    from: string | undefined,
    isAngled: boolean,
  ): IncludedFile | undefined | Promise<IncludedFile | undefined>;
}

const OPTION_TYPES: Record<keyof GlslOptions, string> = {
  file: 'string',
  stage: 'string',
  defines: 'object',
  targetEnv: 'string',
  resolveInclude: 'function',
};

/** Compiles Vulkan GLSL to SPIR-V, for the other functions to take. The first call loads glslang. */
export function compileGlsl(source: Shader, options: GlslOptions = {}): Promise<CompiledGlsl> {
  return compileGlslWith(wasmGlslang, source, options);
}

export async function compileGlslWith(glslang: Glslang, source: Shader, options: GlslOptions): Promise<CompiledGlsl> {
  checkTypes(options, OPTION_TYPES);
  const { file, targetEnv, resolveInclude } = options;
  checkShader(source, file);
  const resolve: Request['resolve'] = async (...question) => {
    if (resolveInclude === undefined) throw new BurnishError("the option 'resolveInclude' is not set");
    const found = await resolveInclude(...question);
    if (!found) return undefined;
    if (typeof found.file !== 'string') throw new BurnishError("'resolveInclude' must give { file, source }");
    checkShader(found.source, found.file);
    return { file: found.file, text: textOf(found.source) };
  };
  try {
    const stage = stageFor(options);
    const version = targetEnv === undefined ? oldestVersionFor(stage) : versionFor(targetEnv);
    const macros = Object.entries(options.defines ?? {}).map((macro) => checkMacro(macro).join(' '));
    return await compile(textOf(source), { file, stage, version, macros, resolve }, glslang);
  } catch (error) {
    // A fault in an included file already names that.
    if (error instanceof BurnishError && error.file !== undefined) throw error;
    throw faultIn('the GLSL reader', file, error);
  }
}

function stageFor({ stage, file = '' }: GlslOptions): Stage {
  const found = stage === undefined ? stageOfName(file) : known('stage', stage, STAGES);
  if (found !== undefined) return found;
  throw new BurnishError('the stage is unknown: give one (--stage), or name the file like x.frag or x.frag.glsl');
}

function versionFor(env: TargetEnv): number {
  known('target environment', env, Object.keys(TARGET_ENVS));
  if (env.startsWith('opengl')) throw new BurnishError(`GLSL is compiled for Vulkan, not for ${env}`);
  return TARGET_ENVS[env];
}
