import { BurnishError, NotLoaded } from '../../ir/error.ts';
import { versionName } from '../../ir/module.ts';
import { withoutParametersInInterface } from './interface.ts';
import type { Stage } from './stages.ts';

/** A build of glslang. It gives SPIR-V of at most `version`, or else its log. */
export type Glslang = (text: string, stage: Stage, version: number) => Promise<Uint8Array | string>;

interface Instance {
  compileGLSL(text: string, stage: string, withDebugInfo: boolean, version: string): Uint32Array;
}

const WASM_STAGES: Partial<Record<Stage, string>> = { vert: 'vertex', frag: 'fragment', comp: 'compute' };
const NEWEST_WASM_VERSION = 0x10500;
const ADVICE = 'name a native glslang or glslc with --glslang PATH or in BURNISH_GLSLANG';

let instance: Promise<Instance> | undefined;
const printed: string[] = [];

export const wasmGlslang: Glslang = (text, stage, version) => compile(text, stage, version, false);

/** Its output has source lines. */
export const wasmGlslangWithLines: Glslang = (text, stage, version) => compile(text, stage, version, true);

async function compile(text: string, stage: Stage, version: number, withDebugInfo: boolean): ReturnType<Glslang> {
  const name = WASM_STAGES[stage];
  if (name === undefined) {
    throw new BurnishError(`the built-in glslang compiles only vert, frag and comp shaders: for ${stage}, ${ADVICE}`);
  }
  instance ??= start();
  const glslang = await instance;
  printed.length = 0;
  try {
    const words = glslang.compileGLSL(text, name, withDebugInfo, versionName(Math.min(version, NEWEST_WASM_VERSION)));
    return new Uint8Array(withoutParametersInInterface(words).buffer);
  } catch (error) {
    if (error instanceof RangeError) {
      // It was cut off in the middle of its work.
      instance = undefined;
      throw new BurnishError('an expression or statement nests too deeply for the built-in glslang');
    }
    return printed.length > 0 ? withAdvice(printed.join('\n')) : String(error);
  }
}

/** An unknown extension that is only enabled gets a warning, and the error comes where it is used. */
function withAdvice(log: string): string {
  const extension = /extension not supported: (\w+)/.exec(log)?.[1];
  if (extension === undefined) return log;
  return log.replace(/^(ERROR: .*\S)/m, `$1 (the built-in glslang is too old for ${extension}: ${ADVICE})`);
}

/** Of the package's builds, only this one runs in both Node and browsers, with no file to locate. */
async function start(): Promise<Instance> {
  const build = await import('@webgpu/glslang/dist/web-devel-onefile/glslang.js').catch((error) => {
    instance = undefined;
    throw new NotLoaded(`glslang, which compiles Vulkan's GLSL, could not be loaded (${error.message})`);
  });
  // It takes no printer, but binds the console's before its first pause.
  const { log, warn } = console;
  console.log = console.warn = (line: string): number => printed.push(line);
  try {
    return (build.default as unknown as () => Promise<Instance>)();
  } finally {
    Object.assign(console, { log, warn });
  }
}
