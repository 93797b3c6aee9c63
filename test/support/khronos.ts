/** Khronos's tools, as the independent makers and judges of the tests' SPIR-V. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The oldest Vulkan that takes each minor version of SPIR-V. */
const OLDEST_VULKAN = ['1.0', '1.1', '1.1', '1.1', '1.1spv1.4', '1.2', '1.3'].map((version) => `vulkan${version}`);

/** `env` defaults to the oldest Vulkan for the module's version. `flags` go to `spirv-val`. */
export function expectValidSpirv(bytes: Uint8Array, env?: string, flags: string[] = []) {
  const minor = bytes[0] === 0x03 ? bytes[5] : bytes[6];
  const { status, log } = run('spirv-val', ['--target-env', env ?? OLDEST_VULKAN[minor], ...flags, '-'], bytes);
  if (status !== 0) throw new Error(`spirv-val: ${log}\n${run('spirv-dis', ['-'], bytes).stdout}`);
}

export function assemble(text: string, env = 'vulkan1.1'): Uint8Array {
  return new Uint8Array(outputOf('spirv-as', ['--target-env', env, '-o', '-', '-'], text));
}

export function disassemble(bytes: Uint8Array): string {
  return outputOf('spirv-dis', ['--no-header', '--no-indent', '-'], bytes).toString();
}

/** `stage` is as in glslang's file extensions: `vert`, `frag`, `comp`, … `flags` go to glslang. */
export function compileGlsl(source: string, stage: string, flags: string[] = []): Uint8Array {
  const key = JSON.stringify([source, stage, flags]);
  const bytes = compiled.get(key) ?? runGlslang(source, stage, flags);
  compiled.set(key, bytes);
  return bytes.slice();
}

/** glslang is slow to start, and many tests share a shader. */
const compiled = new Map<string, Uint8Array>();

function runGlslang(source: string, stage: string, flags: string[]): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'burnish-glsl-'));
  try {
    const output = join(folder, 'shader.spv');
    outputOf('glslangValidator', ['--stdin', '-S', stage, '-V', ...flags, '-o', output], source.trimStart());
    return new Uint8Array(readFileSync(output));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function outputOf(program: string, args: string[], input: string | Uint8Array): Buffer {
  const { status, stdout, log } = run(program, args, input);
  if (status !== 0) throw new Error(`${program}: ${log}`);
  return stdout;
}

export function run(program: string, args: string[], input: string | Uint8Array) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { input, timeout: 60_000, maxBuffer: 1 << 28 });
  if (error !== undefined && status === null) throw error;
  return { status, stdout, log: status === 0 ? '' : `${stdout}${stderr}` };
}
