import type { Glslang } from '../../formats/glsl/glslang.ts';
import { readSource } from '../files.ts';
import type { Job } from './job.ts';

/** Vulkan's GLSL as SPIR-V, not yet optimized. */
export async function compileSource({ source }: Job, _log: unknown, glslang?: Glslang): Promise<Uint8Array> {
  return (await readSource(source, glslang)).input;
}
