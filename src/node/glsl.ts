/** GLSL on disk: where includes are found, and which glslang compiles it. */
import { compileGlslWith, type GlslOptions } from '../api/glsl.ts';
import type { CompiledGlsl } from '../formats/glsl/compile.ts';
import { type Glslang, wasmGlslang } from '../formats/glsl/glslang.ts';
import { resolverFor } from './includes.ts';

export interface GlslFlags extends Pick<GlslOptions, 'stage' | 'targetEnv'> {
  readonly define?: GlslOptions['defines'];
  readonly undefine?: readonly string[];
  /** These two are for WebGL's GLSL. The prelude is a path, or `three`. */
  readonly final?: boolean;
  readonly prelude?: string;
  readonly includeDir?: readonly string[];
  readonly glslang?: string;
}

interface Surroundings {
  /** Gets every path at which an include was looked for, even if the shader does not compile. */
  readonly tried?: Set<string>;
  /** The flags' glslang, if other shaders share it. */
  readonly glslang?: Glslang;
}

export async function compileFile(
  file: string,
  bytes: Uint8Array,
  flags: GlslFlags,
  { tried, glslang }: Surroundings = {},
): Promise<CompiledGlsl> {
  const { stage, define = {}, undefine = [], targetEnv, includeDir = [] } = flags;
  const defines = Object.fromEntries(Object.entries(define).filter(([name]) => !undefine.includes(name)));
  const options = { file, stage, defines, targetEnv, resolveInclude: resolverFor(file, includeDir, tried) };
  return compileGlslWith(glslang ?? (await glslangFor(flags)), bytes, options);
}

export async function glslangFor({ glslang }: GlslFlags): Promise<Glslang> {
  return glslang ? (await import('./native-glslang.ts')).nativeGlslang(glslang) : wasmGlslang;
}
