/** What shaders come in, and what they go out as. */
import { FORMATS, type Format, isWebGl, type Shader } from '../../src/formats/detect.ts';
import { stageOf } from '../../src/formats/essl/open/stage.ts';
import { codeOf } from '../../src/formats/source/comments.ts';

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

/** `auto` follows the source, and `smallest` is its text minified, after `-Os`. */
export type OutputChoice = OutputFormat | 'auto' | 'smallest';

export function isLanguage(extension: string): extension is Language {
  return Object.hasOwn(LANGUAGES, extension);
}

export function isGlsl(language: Language): language is 'vert' | 'frag' | 'comp' {
  return language === 'vert' || language === 'frag' || language === 'comp';
}

export function isForWebGl({ language, content }: Text): boolean {
  return isGlsl(language) && isWebGl(content, '', language);
}

/** Of `auto`. */
export function usualOutput(source: Text): OutputFormat {
  const { language } = source;
  if (isForWebGl(source)) return 'glsl';
  return language === 'wgsl' ? 'wgsl' : language === 'bir' ? 'ir' : 'spirv';
}

/** GLSL is written only from GLSL, or from its IR. */
export function canWrite(source: Text, format: OutputFormat): boolean {
  return OUTPUT_FORMATS[format].to !== 'glsl' || source.language === 'bir' || isForWebGl(source);
}

/** A format that this source cannot have gives way, until there is one that can. */
export function formatFor(source: Text, choice: OutputChoice): OutputFormat {
  if (choice === 'smallest') return isForWebGl(source) ? 'minifiedGlsl' : 'minified';
  if (choice !== 'auto' && canWrite(source, choice)) return choice;
  return choice === 'minifiedGlsl' && source.language === 'wgsl' ? 'minified' : usualOutput(source);
}

const WGSL_SIGNS = /\bfn\s+\w+\s*\(|@\s*(vertex|fragment|compute|group)\b/;
const GLSL_SIGNS = /#\s*version\b|\bvoid\s+\w+\s*\(|\bgl_[A-Z]|\bprecision\s+\w+p\b/;
const COMPUTE_SIGNS = /\blocal_size_[xyz]|\bgl_(GlobalInvocation|LocalInvocation|WorkGroup|NumWorkGroups)/;
const VULKAN_VERTEX_SIGNS = /\bgl_(Vertex|Instance)Index\b/;

/** Undefined for text that shows no language. GLSL that shows no stage is a fragment shader: few others get by so. */
export function guessLanguage(text: string, file?: string): Language | undefined {
  if (FORMATS.ir.recognizes(text)) return 'bir';
  const code = codeOf(text);
  if (WGSL_SIGNS.test(code)) return 'wgsl';
  if (!GLSL_SIGNS.test(code)) return undefined;
  if (COMPUTE_SIGNS.test(code)) return 'comp';
  return stageOf(text, file) ?? (VULKAN_VERTEX_SIGNS.test(code) ? 'vert' : 'frag');
}
