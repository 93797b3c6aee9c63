/** The way through WGSL and through GLSL ES: a program is written as text, which is optimized as a user's would be. */
import * as naga from 'naga-wasm';
import { LEGALIZING } from '../../src/compile/compile.ts';
import type { Codec } from '../../src/formats/codec.ts';
import { essl } from '../../src/formats/essl/codec.ts';
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { wgsl } from '../../src/formats/wgsl/codec.ts';
import { optimize } from '../../src/index.ts';
import { Inexpressible } from '../../src/ir/error.ts';
import type { Module } from '../../src/ir/module.ts';
import { runPipeline } from '../../src/pipelines/runner.ts';
import { run } from '../support/khronos.ts';
import type { Dice } from './dice.ts';
import { randomFloatMode, type Treatment } from './properties.ts';

interface Language {
  readonly name: string;
  readonly codec: Codec<string>;
  fileOf(module: Module): string;
  /** What another compiler finds wrong with the text. */
  complaintAbout(text: string, file: string): string | undefined;
}

export const LANGUAGES: Record<'webgpu' | 'webgl', Language> = {
  webgpu: {
    name: 'WGSL',
    codec: wgsl,
    fileOf: () => 'a.wgsl',
    complaintAbout(text) {
      try {
        const module = naga.parseWgsl(text);
        naga.validate(module).free();
        module.free();
      } catch (error) {
        if (error instanceof naga.NagaError) return error.formatted;
        throw error;
      }
    },
  },
  webgl: {
    name: 'GLSL ES',
    codec: essl,
    fileOf: ({ entryPoints: [{ stage }] }) => (stage === 'Vertex' ? 'a.vert' : 'a.frag'),
    complaintAbout(text, file) {
      const { status, log } = run('glslangValidator', ['--stdin', '-S', file.slice(2)], text);
      return status === 0 ? undefined : log;
    },
  },
};

/** Changes the module. Undefined for the rare program that is beyond WGSL, as an atomic on a vector's lane is. */
function writtenAs(codec: Codec<string>, module: Module): string | undefined {
  try {
    runPipeline(codec.legalize, { ...LEGALIZING, module });
    return codec.write(module, {});
  } catch (error) {
    if (codec === wgsl && error instanceof Inexpressible) return undefined;
    throw error;
  }
}

export function sourceRoundTrip({ name, codec, fileOf }: Language): Treatment {
  return {
    name: `writing and reading ${name}`,
    floatMode: 'exact',
    isTranslation: true,
    apply(module) {
      const text = writtenAs(codec, module);
      return text === undefined ? undefined : codec.read(text, { file: fileOf(module) });
    },
  };
}

export function optimizedSource(
  { name, codec, fileOf, complaintAbout }: Language,
  dice: Dice,
  isValidated: boolean,
): Treatment {
  const to = codec === wgsl && dice.chance(0.25) ? 'spirv' : undefined;
  const options = {
    passes: dice.pick(['-O', '-Os']),
    floatMode: randomFloatMode(dice),
    ...(to ? { to } : { minify: dice.chance(0.3) }),
    ...(codec === essl && { final: true }),
  };
  return {
    name: `${name} with ${JSON.stringify(options)}`,
    floatMode: options.floatMode,
    isTranslation: true,
    apply(module) {
      const file = fileOf(module);
      const input = writtenAs(codec, module);
      if (input === undefined) return undefined;
      const { output } = optimize(input, { ...options, file });
      if (typeof output !== 'string') return readSpirv(output);
      const complaint = isValidated ? complaintAbout(output, file) : undefined;
      if (complaint !== undefined && complaintAbout(input, file) === undefined)
        throw new Error(`another compiler takes the input, but not the output\n${complaint}\n${output}`);
      return codec.read(output, { file });
    },
  };
}
