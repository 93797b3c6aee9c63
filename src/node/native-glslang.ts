/** The user's own glslang: Khronos's program, or Shaderc's `glslc`. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Glslang } from '../formats/glsl/glslang.ts';
import type { Stage } from '../formats/glsl/stages.ts';
import { BurnishError } from '../ir/error.ts';
import { versionName } from '../ir/module.ts';
import { describeError } from './errors.ts';
import { uninterrupted } from './signals.ts';
import { makeTemporaryFolder } from './temporary.ts';

/** The oldest Vulkan that takes each minor version of SPIR-V. */
const OLDEST_VULKAN = ['1.0', '1.1', '1.1', '1.1', '1.1', '1.2', '1.3'];

/** A file that is not there. glslc's complaint of it is all that parts one shader's messages from the next one's. */
const SEPARATOR = 'burnish_next_shader.glsl';

interface Unit {
  readonly text: string;
  readonly stage: Stage;
}

/** SPIR-V, or a log as glslang words it. */
type Answer = Uint8Array | string;

export function nativeGlslang(program: string): Glslang {
  if (/glslc/i.test(basename(program))) return gathering(program);
  return async (text, stage, version) => runGlslang(program, { text, stage }, version);
}

function runGlslang(program: string, { text, stage }: Unit, version: number): Answer {
  return inTemporaryFolder((folder) => {
    const output = join(folder, 'shader.spv');
    const envs = ['--target-env', vulkanFor(version), '--target-env', `spirv${versionName(version)}`];
    const args = ['--stdin', '-S', stage, '-V', ...envs, '-o', output];
    const { status, signal, stdout, stderr, error } = spawnSync(program, args, { input: text, encoding: 'utf8' });
    if (status === null) throw cannotRun(program, error ?? signal);
    if (status === 0 && existsSync(output)) return readFileSync(output);
    return stdout + stderr || `${program} wrote no SPIR-V`;
  });
}

/**
 * glslang takes several times as long to declare its built-ins as to compile a shader, and glslc does so once for all
 * its files. So the shaders that are asked for in one turn of the event loop share a process.
 */
function gathering(program: string): Glslang {
  const waiting = new Map<number, { units: Unit[]; answers: Promise<Answer[]> }>();
  return async (text, stage, version) => {
    let group = waiting.get(version);
    if (group === undefined) {
      const units: Unit[] = [];
      const answers = setImmediate().then(() => {
        waiting.delete(version);
        return runGlslc(program, units, version);
      });
      group = { units, answers };
      waiting.set(version, group);
    }
    const index = group.units.push({ text, stage }) - 1;
    return (await group.answers)[index];
  };
}

function runGlslc(program: string, units: readonly Unit[], version: number): Answer[] {
  const answers = inTemporaryFolder((folder) => {
    for (const [index, { text }] of units.entries()) writeFileSync(join(folder, `${index}.glsl`), text);
    const files = units.flatMap(({ stage }, index) => [`-fshader-stage=${stage}`, `${index}.glsl`, SEPARATOR]);
    const envs = [`--target-env=${vulkanFor(version)}`, `--target-spv=spv${versionName(version)}`];
    // It writes where it runs.
    const path = basename(program) === program ? program : resolve(program);
    const options = { cwd: folder, encoding: 'utf8', maxBuffer: Infinity } as const;
    const { signal, stderr, error } = spawnSync(path, ['-c', '-w', '-O0', ...envs, ...files], options);
    if (error !== undefined) throw cannotRun(program, error);
    const logs = stderr.split(new RegExp(`.*${SEPARATOR}.*`));
    const hasFinished = logs.length > units.length;
    if (!hasFinished)
      return units.length > 1 ? undefined : [stderr || `${program} ended with ${signal ?? 'no SPIR-V'}`];
    return units.map((_, index) => {
      const output = join(folder, `${index}.spv`);
      return existsSync(output) ? readFileSync(output) : inGlslangsWords(logs[index]);
    });
  });
  // A crash costs only the shader that caused it.
  return answers ?? units.flatMap((unit) => runGlslc(program, [unit], version));
}

/** From `2:7: error: …`. Before the first `#line`, the file has its name in the place of its number. */
function inGlslangsWords(log: string): string {
  return log
    .replace(/^\d+\.glsl: error: /gm, 'ERROR: ')
    .replace(/^\d+\.glsl:/gm, '0:')
    .replace(/^(.+?:\d+): error: /gm, 'ERROR: $1: ');
}

function vulkanFor(version: number): string {
  return `vulkan${OLDEST_VULKAN[(version >> 8) & 0xff]}`;
}

function cannotRun(program: string, cause: unknown): BurnishError {
  return new BurnishError(`cannot run ${program}: ${describeError(cause)}`);
}

function inTemporaryFolder<T>(work: (folder: string) => T): T {
  return uninterrupted(() => {
    const folder = makeTemporaryFolder(tmpdir(), hostname());
    try {
      return work(folder);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
}
