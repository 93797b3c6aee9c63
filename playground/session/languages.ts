/** What shaders come in, and what they go out as. */
import { FORMATS, type Format, formatOf, isGlsl as looksLikeGlsl } from '../../src/formats/detect.ts';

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

export const OUTPUT_FORMATS = {
  wgsl: { title: 'WGSL', to: 'wgsl', extension: 'opt.wgsl' },
  minified: { title: 'Minified WGSL', to: 'wgsl', extension: 'min.wgsl' },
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

export function usualOutput(language: Language): OutputFormat {
  return language === 'wgsl' ? 'wgsl' : language === 'bir' ? 'ir' : 'spirv';
}

/** For text that comes with no telling name. The stage of GLSL is only a guess, which the user can correct. */
export function guessLanguage(text: string): Language | undefined {
  if (FORMATS.ir.recognizes(text)) return 'bir';
  if (looksLikeGlsl(text))
    return text.includes('local_size_') ? 'comp' : text.includes('gl_Position') ? 'vert' : 'frag';
  return formatOf(text) === 'wgsl' ? 'wgsl' : undefined;
}
