import type { Kit } from '../compile/kits/kit.ts';
import { SPIRV_KIT } from '../compile/kits/spirv.ts';
import type { OptimizeOptions } from '../compile/options.ts';
import { NAMED_PIPELINES } from '../compile/pass-list.ts';
import { formatOf, type Shader } from '../formats/detect.ts';

/** Loading everything takes longer than optimizing a small shader, so the usual job gets only what it needs. */
export async function kitFor(options: OptimizeOptions, input?: Shader): Promise<Kit> {
  const { file, to = 'spirv', passes = '-O', target, key } = options;
  const isSpirvOnly =
    to === 'spirv' && (input === undefined || formatOf(input, file, options.stage !== undefined) === 'spirv');
  const isUsual =
    isSpirvOnly && (passes === '' || NAMED_PIPELINES.has(passes)) && target === undefined && key === undefined;
  return isUsual ? SPIRV_KIT : fullKit();
}

export async function fullKit(): Promise<Kit> {
  return (await import('../compile/kits/full.ts')).FULL_KIT;
}
