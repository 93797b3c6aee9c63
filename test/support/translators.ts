/** naga and SPIRV-Cross, as judges: each must take the output wherever it takes the input. */
import { devNull } from 'node:os';
import * as naga from 'naga-wasm';
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { BurnishError } from '../../src/ir/error.ts';
import { compareModules } from '../../src/verify/index.ts';
import { run } from './khronos.ts';

// A naga that lacks its WebAssembly, as in a bundle, would refuse every input and so pass every output.
naga.parseWgsl('').free();

/** Its complaint about a shader, or undefined if it takes it. */
type Translator = (bytes: Uint8Array) => string | undefined;

const STAGES: Readonly<Record<string, string>> = {
  Vertex: 'vert',
  TessellationControl: 'tesc',
  TessellationEvaluation: 'tese',
  Geometry: 'geom',
  Fragment: 'frag',
  GLCompute: 'comp',
  TaskEXT: 'task',
  MeshEXT: 'mesh',
  RayGenerationKHR: 'rgen',
  AnyHitKHR: 'rahit',
};

/** SPIRV-Cross prints much that it does not check, so glslang compiles the text, where it knows the language. */
function spirvCross(flags: string, glslangFlags?: string): Translator {
  return (bytes) => {
    const translation = run('spirv-cross', ['-', ...flags.split(' ')], bytes);
    if (translation.status !== 0) return translation.log;
    if (glslangFlags === undefined) return undefined;
    const stage = STAGES[readSpirv(bytes).entryPoints[0].stage];
    const { status, log } = run(
      'glslangValidator',
      ['--stdin', '-S', stage, ...glslangFlags.split(' ')],
      translation.stdout,
    );
    return status === 0 ? undefined : `${log}\n${translation.stdout}`;
  };
}

/** What naga understands by a shader, as SPIR-V again. It cannot write specialization constants. Throws if it refuses. */
function throughNaga(bytes: Uint8Array): Uint8Array | undefined {
  const module = naga.parseSpirv(bytes);
  const info = naga.validate(module);
  try {
    // Its reader turns a position's y over, and this has its writer turn it back.
    const words = naga.writeSpirv(module, info, { flags: { adjustCoordinateSpace: true, clampFragDepth: false } });
    return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
  } catch {
    return undefined;
  } finally {
    module.free();
    info.free();
  }
}

/** naga reads some valid SPIR-V as another program, with no error. */
function nagaMisreading(bytes: Uint8Array): string | undefined {
  const reading = throughNaga(bytes);
  if (reading === undefined) return 'naga cannot write it';
  const verdict = compareModules(readSpirv(bytes), readSpirv(reading), {
    floatMode: 'exact',
    runs: 12,
    isTranslation: true,
  });
  return verdict.kind === 'same' ? undefined : JSON.stringify(verdict);
}

function catching(attempt: (bytes: Uint8Array) => string | undefined): Translator {
  return (bytes) => {
    try {
      return attempt(bytes);
    } catch (error) {
      if (error instanceof naga.NagaError) return error.formatted;
      // A panic, or ill-formed output. Anything else is a fault of the test, and must not pass for a refusal.
      if ((error as Error).name === 'RuntimeError' || error instanceof BurnishError) return `${error}`;
      throw error;
    }
  };
}

const NO_OUTPUT = `-o ${devNull}`;

const TRANSLATORS = {
  naga: catching((bytes) => void throughNaga(bytes)),
  nagaResults: catching(nagaMisreading),
  hlsl: spirvCross('--hlsl --shader-model 51', `-V -D -e main -Od --aml --amb ${NO_OUTPUT}`),
  msl: spirvCross('--msl --msl-version 20400'),
  glsl: spirvCross('--vulkan-semantics --no-es --version 460', `--target-env vulkan1.3 ${NO_OUTPUT}`),
  essl310: spirvCross('--es --version 310', '--quiet'),
  essl300: spirvCross('--es --version 300', '--quiet'),
  essl100: spirvCross('--es --version 100', '--quiet'),
} satisfies Record<string, Translator>;

export type TranslatorName = keyof typeof TRANSLATORS;

export const ALL_TRANSLATORS = Object.keys(TRANSLATORS) as TranslatorName[];

/** Throws if one takes the input and not the output. Gives those that take the output. */
export function expectTranslatable(input: Uint8Array, output: Uint8Array, names = ALL_TRANSLATORS): TranslatorName[] {
  return names.filter((name) => {
    const complaint = TRANSLATORS[name](output);
    if (complaint !== undefined && TRANSLATORS[name](input) === undefined)
      throw new Error(`${name} takes the input, but not the output\n${complaint}`);
    return complaint === undefined;
  });
}
