/** The formats that shaders come and go in, and how to tell them apart. Each one's reader and writer are in its folder. */

import { BurnishError } from '../ir/error.ts';
import { checkSize, MAX_SHADER_BYTES } from '../ir/limits.ts';
import { withoutComments } from './glsl/source-file.ts';
import { isGlslName, stageOfName } from './glsl/stages.ts';
import { isSpirv } from './spirv/binary.ts';

/** The contents of a shader file. Text may come as a string or as its bytes. */
export type Shader = Uint8Array | string;

/** What each format is written as. */
export interface Outputs {
  spirv: Uint8Array;
  wgsl: string;
  /** WebGL's. Vulkan's is compiled to SPIR-V first. */
  glsl: string;
  ir: string;
}

export type Format = keyof Outputs;

interface Traits {
  readonly title: string;
  readonly extension: string;
  /** Whether the content alone shows that it is in this format. */
  recognizes(input: Shader): boolean;
}

export const FORMATS: Readonly<Record<Format, Traits>> = {
  spirv: {
    title: 'SPIR-V',
    extension: '.spv',
    recognizes: (input) => typeof input !== 'string' && isSpirv(input),
  },
  wgsl: { title: 'WGSL', extension: '.wgsl', recognizes: () => false },
  glsl: { title: 'GLSL ES', extension: '.glsl', recognizes: () => false },
  ir: {
    title: 'IR text',
    extension: '.bir',
    recognizes: (input) => hasLine(textOf(input), 'burnish-ir', /^\uFEFF?[ \t]*burnish-ir\b/m),
  },
};

const VERSION = /^\uFEFF?[ \t]*#[ \t]*version\b/m;
const OTHER_VERSION = /^\uFEFF?[ \t]*#[ \t]*version[ \t]+(?!100\b|300\b)\d/m;

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

/** No name tells WebGL's GLSL from Vulkan's. */
export function formatOfName(file: string): Format | undefined {
  return FORMAT_NAMES.find((format) => format !== 'glsl' && file.toLowerCase().endsWith(FORMATS[format].extension));
}

/** Content decides before the name. What shows no format goes to the likeliest reader, to be told what is wrong. */
export function formatOf(input: Shader, file = '', isMeantAsGlsl = false): Format {
  if (isGlsl(input, file, isMeantAsGlsl) && isWebGl(input, file)) return 'glsl';
  const recognized = FORMAT_NAMES.find((format) => FORMATS[format].recognizes(input));
  return recognized ?? formatOfName(file) ?? (typeof input === 'string' || looksLikeWgsl(input) ? 'wgsl' : 'spirv');
}

/** Looking for the mark is far quicker than trying the pattern at each character. */
function hasLine(text: string, mark: string, pattern: RegExp): boolean {
  return text.includes(mark) && pattern.test(text);
}

/** WGSL has no mark of its own, but an entry point is a good sign. */
function looksLikeWgsl(input: Shader): boolean {
  return /@\s*(vertex|fragment|compute)\b/.test(textOf(input));
}

/** `hasStage` says that the caller has named a stage, which only GLSL needs. */
export function isGlsl(input: Shader, file = '', hasStage = false): boolean {
  if (formatOfName(file) !== undefined || FORMAT_NAMES.some((format) => FORMATS[format].recognizes(input)))
    return false;
  if (hasStage || isGlslName(file)) return true;
  const text = textOf(input);
  return hasLine(text, '#', VERSION) || (hasLine(text, 'void', /\bvoid\s+main\s*\(/) && !looksLikeWgsl(text));
}

/** Of GLSL: whether it has one of WebGL's two stages, and one of its two versions or none. */
export function isWebGl(glsl: Shader, file = '', stage: string | undefined = stageOfName(file)): boolean {
  if (stage !== undefined && stage !== 'vert' && stage !== 'frag') return false;
  const text = textOf(glsl);
  if (!hasLine(text, 'version', OTHER_VERSION)) return true;
  return !OTHER_VERSION.test(withoutComments(text));
}

/** The format of a shader that is about to be read. Throws for what no reader takes. */
export function identify(input: Shader, file: string | undefined, isMeantAsGlsl = false): Format {
  checkShader(input, file);
  if (!isGlsl(input, file, isMeantAsGlsl)) return formatOf(input, file);
  if (isWebGl(input, file)) return 'glsl';
  throw new BurnishError("this is Vulkan's GLSL: give it to compileGlsl first", undefined, file);
}

export function checkShader(input: Shader, file: string | undefined): void {
  if (typeof input !== 'string' && !(ArrayBuffer.isView(input) && input.BYTES_PER_ELEMENT === 1))
    throw new BurnishError('a shader is a Uint8Array or a string', undefined, file);
  checkSize('the shader', input.length, MAX_SHADER_BYTES, file);
}

export function bytesOf(shader: Shader): Uint8Array {
  return typeof shader === 'string' ? new TextEncoder().encode(shader) : shader;
}

export function textOf(shader: Shader): string {
  if (typeof shader === 'string') return shader;
  // Windows PowerShell's `>` writes UTF-16, with a BOM.
  return new TextDecoder(shader[0] === 0xff && shader[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(shader);
}
