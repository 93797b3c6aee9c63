/** The formats that shaders come and go in, and how to tell them apart. Their readers and writers are in `kits`. */

import { BurnishError } from '../ir/error.ts';
import { ALL_FEATURES, Feature, type Features } from '../ir/features.ts';
import { checkSize, MAX_SHADER_BYTES } from '../ir/limits.ts';
import { isGlslName } from './glsl/stages.ts';
import { isSpirv } from './spirv/binary.ts';

/** The contents of a shader file. Text may come as a string or as its bytes. */
export type Shader = Uint8Array | string;

/** What each format is written as. */
export interface Outputs {
  spirv: Uint8Array;
  wgsl: string;
  ir: string;
}

export type Format = keyof Outputs;

interface Traits {
  readonly title: string;
  readonly extension: string;
  /** What every tool that takes this format has. Output uses others only if the input did. */
  readonly features: Features;
  /** Whether the content alone shows that it is in this format. */
  recognizes(input: Shader): boolean;
}

export const FORMATS: Readonly<Record<Format, Traits>> = {
  spirv: {
    title: 'SPIR-V',
    extension: '.spv',
    features: 0,
    recognizes: (input) => typeof input !== 'string' && isSpirv(input),
  },
  // wgpu translates WGSL to GLSL ES 3.00 for WebGL.
  wgsl: { title: 'WGSL', extension: '.wgsl', features: ALL_FEATURES & ~Feature.BitFields, recognizes: () => false },
  ir: {
    title: 'IR text',
    extension: '.bir',
    features: 0,
    recognizes: (input) => /^\uFEFF?[ \t]*burnish-ir\b/m.test(textOf(input)),
  },
};

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

export function formatOfName(file: string): Format | undefined {
  return FORMAT_NAMES.find((format) => file.toLowerCase().endsWith(FORMATS[format].extension));
}

/** Content decides before the name. What shows no format goes to the likeliest reader, to be told what is wrong. */
export function formatOf(input: Shader, file = ''): Format {
  const recognized = FORMAT_NAMES.find((format) => FORMATS[format].recognizes(input));
  return recognized ?? formatOfName(file) ?? (typeof input === 'string' || looksLikeWgsl(input) ? 'wgsl' : 'spirv');
}

/** WGSL has no mark of its own, but an entry point is a good sign. */
function looksLikeWgsl(input: Shader): boolean {
  return /@\s*(vertex|fragment|compute)\b/.test(textOf(input));
}

/** `hasStage` says that the caller has named a stage, which only GLSL needs. */
export function isGlsl(input: Shader, file = '', hasStage = false): boolean {
  if (formatOfName(file) !== undefined || FORMAT_NAMES.some((format) => FORMATS[format].recognizes(input)))
    return false;
  return hasStage || isGlslName(file) || /^\uFEFF?[ \t]*#[ \t]*version\b/m.test(textOf(input));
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
