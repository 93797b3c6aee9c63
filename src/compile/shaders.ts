/** Reading and writing a shader, in any format that a kit has. */

import { checkShader, FORMATS, type Format, formatOf, isGlsl, type Outputs, type Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { checkExtents } from '../ir/extent.ts';
import type { Module } from '../ir/module.ts';
import { guarded } from './faults.ts';
import type { Codec, Kit, ReadOptions, WriteOptions } from './kits/kit.ts';

export function readShader(kit: Kit, input: Shader, options: ReadOptions = {}): Module {
  checkShader(input, options.file);
  if (isGlsl(input, options.file))
    throw new BurnishError('this is GLSL: give it to compileGlsl first', undefined, options.file);
  const format = options.from ?? formatOf(input, options.file);
  const { read } = codecFor(kit, format, options.file);
  if (format !== 'wgsl' && (options.entry !== undefined || Object.keys(options.overrides ?? {}).length > 0))
    throw new BurnishError('choosing an entry point or setting overrides needs WGSL input', undefined, options.file);
  if (format !== 'spirv' && options.stripNonSemantic)
    throw new BurnishError('stripping non-semantic information needs SPIR-V input', undefined, options.file);
  return guarded(`the ${FORMATS[format].title} reader`, options.file, () => {
    const module = read(input, options);
    checkExtents(module);
    return module;
  });
}

export function writeShader<F extends Format>(kit: Kit, module: Module, format: F, options: WriteOptions): Outputs[F] {
  const { write } = codecFor(kit, format, options.file);
  if (options.minify && format !== 'wgsl')
    throw new BurnishError('minifying needs WGSL output', undefined, options.file);
  return guarded(`the ${FORMATS[format].title} writer`, options.file, () => write(module, options));
}

function codecFor<F extends Format>(kit: Kit, format: F, file: string | undefined): Codec<Outputs[F]> {
  const codec = kit.codecs[format];
  if (codec !== undefined) return codec;
  throw new BurnishError(`${FORMATS[format].title} needs the functions of 'burnish' itself`, undefined, file);
}
