/** GLSL on disk: where includes are found, and a native glslang. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileGlslWith, type GlslOptions } from '../api/glsl.ts';
import type { CompiledGlsl } from '../formats/glsl/compile.ts';
import { type Glslang, wasmGlslang } from '../formats/glsl/glslang.ts';
import { BurnishError } from '../ir/error.ts';
import { versionName } from '../ir/module.ts';
import { describeError } from './errors.ts';
import { resolverFor } from './includes.ts';
import { uninterrupted } from './signals.ts';

export interface GlslFlags extends Pick<GlslOptions, 'stage' | 'targetEnv'> {
  readonly define?: GlslOptions['defines'];
  readonly undefine?: readonly string[];
  /** These two are for WebGL's GLSL. The prelude is a path, or `three`. */
  readonly final?: boolean;
  readonly prelude?: string;
  readonly includeDir?: readonly string[];
  readonly glslang?: string;
}

/** The oldest Vulkan that takes each minor version of SPIR-V. */
const OLDEST_VULKAN = ['1.0', '1.1', '1.1', '1.1', '1.1', '1.2', '1.3'];

/** `tried` gets every path at which an include was looked for, even if the shader does not compile. */
export function compileFile(
  file: string,
  bytes: Uint8Array,
  flags: GlslFlags,
  tried?: Set<string>,
): Promise<CompiledGlsl> {
  const { stage, define = {}, undefine = [], targetEnv, includeDir = [], glslang } = flags;
  const defines = Object.fromEntries(Object.entries(define).filter(([name]) => !undefine.includes(name)));
  const options = { file, stage, defines, targetEnv, resolveInclude: resolverFor(file, includeDir, tried) };
  return compileGlslWith(glslang === undefined ? wasmGlslang : nativeGlslang(glslang), bytes, options);
}

function nativeGlslang(program: string): Glslang {
  return async (input, stage, version) => {
    const { spawnSync } = await import('node:child_process');
    return uninterrupted(() => {
      const folder = mkdtempSync(join(tmpdir(), 'burnish-'));
      try {
        const output = join(folder, 'shader.spv');
        const envs = [`vulkan${OLDEST_VULKAN[(version >> 8) & 0xff]}`, `spirv${versionName(version)}`];
        const args = ['--stdin', '-S', stage, '-V', ...envs.flatMap((env) => ['--target-env', env]), '-o', output];
        const { status, signal, stdout, stderr, error } = spawnSync(program, args, { input, encoding: 'utf8' });
        if (status === null) throw new BurnishError(`cannot run ${program}: ${describeError(error ?? signal)}`);
        if (status === 0 && existsSync(output)) return readFileSync(output);
        return stdout + stderr || `${program} wrote no SPIR-V`;
      } finally {
        rmSync(folder, { recursive: true });
      }
    });
  };
}
