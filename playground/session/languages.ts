/** What shaders come in, and what they go out as. */
import {
  FORMATS,
  type Format,
  formatOf,
  isWebGl,
  isGlsl as looksLikeGlsl,
  type Shader,
} from '../../src/formats/detect.ts';

/** Each by its file extension. */
export const LANGUAGES = {
  wgsl: 'WGSL',
  vert: 'GLSL vertex',
  frag: 'GLSL fragment',
  comp: 'GLSL compute',
  bir: 'Burnish IR',
  spv: 'SPIR-V',
} as const;

export type Language = keyof typeof LANGUAGES;

interface Text {
  readonly language: Language;
  readonly content: Shader;
}

export const OUTPUT_FORMATS = {
  wgsl: { title: 'WGSL', to: 'wgsl', extension: 'opt.wgsl' },
  minified: { title: 'Minified WGSL', to: 'wgsl', extension: 'min.wgsl' },
  glsl: { title: 'GLSL ES', to: 'glsl', extension: 'opt.glsl' },
  minifiedGlsl: { title: 'Minified GLSL ES', to: 'glsl', extension: 'min.glsl' },
  spirv: { title: 'SPIR-V', to: 'spirv', extension: 'opt.spv' },
  ir: { title: 'Burnish IR', to: 'ir', extension: 'opt.bir' },
} as const satisfies Record<string, { title: string; to: Format; extension: string }>;

export type OutputFormat = keyof typeof OUTPUT_FORMATS;

export function isLanguage(extension: string): extension is Language {
  return Object.hasOwn(LANGUAGES, extension);
}

export function isGlsl(language: Language): language is 'vert' | 'frag' | 'comp' {
  return language === 'vert' || language === 'frag' || language === 'comp';
}

export function isForWebGl({ language, content }: Text): boolean {
  return isGlsl(language) && isWebGl(content, '', language);
}

export function usualOutput(source: Text): OutputFormat {
  const { language } = source;
  if (isForWebGl(source)) return 'glsl';
  return language === 'wgsl' ? 'wgsl' : language === 'bir' ? 'ir' : 'spirv';
}

/** For text that comes with no telling name. The stage of GLSL is only a guess, which the user can correct. */
export function guessLanguage(text: string): Language | undefined {
  if (FORMATS.ir.recognizes(text)) return 'bir';
  if (looksLikeGlsl(text))
    return text.includes('local_size_') ? 'comp' : text.includes('gl_Position') ? 'vert' : 'frag';
  return formatOf(text) === 'wgsl' ? 'wgsl' : undefined;
}
