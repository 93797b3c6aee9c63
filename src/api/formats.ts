/** The formats that shaders come and go in. A new one is a row of `FORMATS`. */
import { isGlslName } from '../formats/glsl/stages.ts';
import { isSpirv, readSpirv, writeSpirv } from '../formats/spirv/index.ts';
import { parseModule, printModule } from '../formats/text/index.ts';
import { type OverrideValues, readWgsl, type WgslWriteOptions, writeWgsl } from '../formats/wgsl/index.ts';
import { BurnishError } from '../ir/error.ts';
import type { Module } from '../ir/module.ts';
import { lowerForWgsl } from '../lowerings/to-wgsl/index.ts';
import { guarded } from './faults.ts';

/** The contents of a shader file. Text may come as a string or as its bytes. */
export type Shader = Uint8Array | string;

/** What each format is written as. */
export interface Outputs {
  spirv: Uint8Array;
  wgsl: string;
  ir: string;
}

export type Format = keyof Outputs;

export interface ReadOptions {
  readonly file?: string;
  warn?(message: string): void;
  readonly specDefaults?: ReadonlyMap<number, string>;
  readonly freezeSpecConstants?: boolean;
  readonly stripNonSemantic?: boolean;
  readonly stripDebug?: boolean;
  readonly overrides?: OverrideValues;
  readonly entry?: string;
}

export interface WriteOptions extends WgslWriteOptions {
  readonly file?: string;
  readonly stripDebug?: boolean;
}

interface Codec<Output> {
  readonly title: string;
  readonly extension: string;
  /** Whether the content alone shows that it is in this format. */
  recognizes(input: Shader): boolean;
  read(input: Shader, options: ReadOptions): Module;
  write(module: Module, options: WriteOptions): Output;
}

export const FORMATS: { readonly [F in Format]: Codec<Outputs[F]> } = {
  spirv: {
    title: 'SPIR-V',
    extension: '.spv',
    recognizes: (input) => typeof input !== 'string' && isSpirv(input),
    read: (input, options) => readSpirv(bytesOf(input), options),
    write: writeSpirv,
  },
  wgsl: {
    title: 'WGSL',
    extension: '.wgsl',
    recognizes: () => false,
    read(input, options) {
      if (options.specDefaults?.size || options.freezeSpecConstants)
        throw new BurnishError('changing specialization constants needs SPIR-V input: WGSL has overrides');
      return readWgsl(textOf(input), options);
    },
    write(module, options) {
      if (options.stripDebug) throw new BurnishError('stripping debug information needs SPIR-V output');
      lowerForWgsl(module);
      return writeWgsl(module, options);
    },
  },
  ir: {
    title: 'IR text',
    extension: '.bir',
    recognizes: (input) => /^\s*burnish-ir\b/m.test(textOf(input)),
    read(input, { specDefaults, freezeSpecConstants }) {
      if (specDefaults?.size || freezeSpecConstants)
        throw new BurnishError('changing specialization constants needs SPIR-V input');
      return parseModule(textOf(input));
    },
    write(module, { stripDebug }) {
      if (stripDebug) throw new BurnishError('stripping debug information needs SPIR-V output');
      return printModule(module);
    },
  },
};

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

export function formatOfName(file: string): Format | undefined {
  return FORMAT_NAMES.find((format) => file.toLowerCase().endsWith(FORMATS[format].extension));
}

/** Content decides before the name. What shows no format goes to the likeliest reader, to be told what is wrong. */
export function formatOf(input: Shader, file = ''): Format {
  const recognized = FORMAT_NAMES.find((format) => FORMATS[format].recognizes(input));
  return (
    recognized ?? formatOfName(file) ?? (looksLikeWgsl(input) ? 'wgsl' : typeof input === 'string' ? 'ir' : 'spirv')
  );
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
}

export function readShader(input: Shader, options: ReadOptions): Module {
  checkShader(input, options.file);
  if (isGlsl(input, options.file))
    throw new BurnishError('this is GLSL: give it to compileGlsl first', undefined, options.file);
  const format = formatOf(input, options.file);
  const { title, read } = FORMATS[format];
  if (format !== 'wgsl' && (options.entry !== undefined || Object.keys(options.overrides ?? {}).length > 0))
    throw new BurnishError('choosing an entry point or setting overrides needs WGSL input', undefined, options.file);
  if (format !== 'spirv' && options.stripNonSemantic)
    throw new BurnishError('stripping non-semantic information needs SPIR-V input', undefined, options.file);
  return guarded(`the ${title} reader`, options.file, () => read(input, options));
}

export function writeShader<F extends Format>(module: Module, format: F, options: WriteOptions): Outputs[F] {
  const { title, write } = FORMATS[format];
  if (options.minify && format !== 'wgsl')
    throw new BurnishError('minifying needs WGSL output', undefined, options.file);
  return guarded(`the ${title} writer`, options.file, () => write(module, options));
}

export function bytesOf(shader: Shader): Uint8Array {
  return typeof shader === 'string' ? new TextEncoder().encode(shader) : shader;
}

export function textOf(shader: Shader): string {
  if (typeof shader === 'string') return shader;
  // Windows PowerShell's `>` writes UTF-16, with a BOM.
  return new TextDecoder(shader[0] === 0xff && shader[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(shader);
}
