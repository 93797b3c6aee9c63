import { formatOf, type Shader } from '../api/formats.ts';
import type { Kit } from '../api/kits/kit.ts';
import { SPIRV_KIT } from '../api/kits/spirv.ts';
import type { OptimizeOptions } from '../api/options.ts';
import { NAMED_PIPELINES } from '../api/pass-list.ts';

/** Loading everything takes longer than optimizing a small shader, so the usual job gets only what it needs. */
export async function kitFor(options: OptimizeOptions, input?: Shader): Promise<Kit> {
  const { file, to = 'spirv', passes = '-O', target, key } = options;
  const isSpirvOnly = to === 'spirv' && (input === undefined || formatOf(input, file) === 'spirv');
  const isUsual = isSpirvOnly && NAMED_PIPELINES.has(passes) && target === undefined && key === undefined;
  return isUsual ? SPIRV_KIT : fullKit();
}

export async function fullKit(): Promise<Kit> {
  return (await import('../api/kits/full.ts')).FULL_KIT;
}
