import { formatOf, isGlsl, isWebGl, type Shader } from '../formats/detect.ts';
import { stageOfName } from '../formats/glsl/stages.ts';

/** Text in any `other` language only has its includes put in. */
export type TextLanguage = 'webgl' | 'wgsl' | 'wesl' | 'other';

export function languageOf(file: string, shader: Shader): TextLanguage | 'spirv' | 'vulkan' {
  if (/\.wesl$/i.test(file)) return 'wesl';
  if (isGlsl(shader, file)) {
    if (isWebGl(shader, file)) return 'webgl';
    return stageOfName(file) === undefined ? 'other' : 'vulkan';
  }
  if (/\.wgsl$/i.test(file)) return formatOf(shader, file) === 'spirv' ? 'spirv' : 'wgsl';
  return /\.(spv|vert|frag|comp|glsl)$/i.test(file) ? 'spirv' : 'other';
}
