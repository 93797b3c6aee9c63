/** Reading and writing one file. The path `-` is a standard stream. */

import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, type Stats, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { WebGlOptions } from '../compile/webgl-options.ts';
import { bytesOf, type Format, isGlsl, isWebGl } from '../formats/detect.ts';
import type { Glslang } from '../formats/glsl/glslang.ts';
import { isGlslName } from '../formats/glsl/stages.ts';
import type { Joined } from '../formats/source/joined.ts';
import { BurnishError } from '../ir/error.ts';
import { MAX_SHADER_BYTES } from '../ir/limits.ts';
import { describeError } from '../node/errors.ts';
import { isFile, readBytes, realPath, statOf } from '../node/files.ts';
import type { GlslFlags } from '../node/glsl.ts';
import { readStandardInput } from '../node/input.ts';
import { uninterrupted } from '../node/signals.ts';
import { Sweeper, temporaryFileIn } from '../node/temporary.ts';
import type { LoadedWebGl } from '../node/webgl.ts';
import { UsageError } from './errors.ts';
import { print } from './terminal.ts';

export const STANDARD_STREAM = '-';

/** An input, as plain data that can be sent to a worker. */
export interface Source {
  /** Its path, or `<stdin>`. */
  readonly name: string;
  readonly size: number;
  /** Only for the standard input, which workers cannot read. */
  readonly bytes?: Uint8Array;
  readonly glsl: GlslFlags;
  /** Where the result is to be written. */
  readonly destination: string;
  /** The result's format, if it is not to be that of the input. */
  readonly to: Format | undefined;
}

export async function openSource(
  path: string,
  flags: GlslFlags & { readonly to?: Format },
  destination = STANDARD_STREAM,
  limit = MAX_SHADER_BYTES,
): Promise<Source> {
  const { stage, targetEnv, define, undefine, final, prelude, includeDir, glslang, to } = flags;
  const glsl = { stage, targetEnv, define, undefine, final, prelude, includeDir, glslang };
  const name = path === STANDARD_STREAM ? '<stdin>' : path;
  const bytes = path === STANDARD_STREAM ? await readStandardInput(limit, name) : undefined;
  const source = { name, size: bytes?.length ?? sizeOf(path), bytes, glsl, destination, to };
  if (holdsGlsl(destination) && !givesGlsl(source))
    throw new UsageError(`the output would be written over GLSL source, ${destination}`);
  return source;
}

/** WebGL's GLSL stays GLSL, unless another format is asked for. A pipe can be read only once, so its kind is not known yet. */
export function givesGlsl(source: Pick<Source, 'name' | 'bytes' | 'to'> & { readonly glsl?: GlslFlags }): boolean {
  if (source.to !== undefined) return source.to === 'glsl';
  if (source.bytes === undefined && !isFile(source.name)) return false;
  try {
    return holdsWebGl(source.name, readBytes(source), source.glsl?.stage);
  } catch {
    return false;
  }
}

export function holdsWebGl(name: string, bytes: Uint8Array, stage: string | undefined): boolean {
  return isGlsl(bytes, name, stage !== undefined) && isWebGl(bytes, name, stage);
}

/** A slip from `a.frag.spv` to `a.frag` must not cost the source. Some builds do give SPIR-V such names. */
function holdsGlsl(path: string): boolean {
  return isGlslName(path) && isFile(path) && isGlsl(readBytes({ name: path }), path);
}

export interface Loaded {
  /** The shader as the library takes it, which for Vulkan's GLSL means compiled. */
  readonly input: Uint8Array;
  readonly includes: readonly string[];
  readonly isCompiled: boolean;
  /** For WebGL's GLSL: where each line is from, and what the flags say of the text around it. */
  readonly joined?: Joined;
  readonly options?: LoadedWebGl['options'];
}

/** Every command reads through this. */
export async function readSource(source: Source, glslang?: Glslang): Promise<Loaded> {
  const { name, glsl, destination } = source;
  const bytes = readBytes(source);
  if (!isGlsl(bytes, name, glsl.stage !== undefined)) return { input: bytes, includes: [], isCompiled: false };
  if (isWebGl(bytes, name, glsl.stage)) {
    const loaded = (await import('../node/webgl.ts')).loadWebGl(name, bytes, glsl);
    if (overwritesGlsl(source, loaded.includes, (source.to ?? 'glsl') === 'glsl'))
      throw new BurnishError(`not written: ${destination} is for GLSL source`, undefined, name);
    return { ...loaded, input: bytesOf(loaded.joined.text), isCompiled: false };
  }
  const { output, includes } = await (await import('../node/glsl.ts')).compileFile(name, bytes, glsl, { glslang });
  if (overwritesGlsl(source, includes))
    throw new BurnishError(`not written: ${destination} is for GLSL source, which the output is not`, undefined, name);
  return { input: output, includes, isCompiled: true };
}

/** For a command that takes the text as all there is. */
export function surroundingsOf({ options = {} }: Loaded): WebGlOptions {
  const { stage, defines, undefines, prelude } = options;
  return { stage, defines, undefines, prelude };
}

/** Gives an error in a text with its includes its place in the file that has it. */
export function locating<Result>([first, ...rest]: readonly Loaded[], work: () => Result): Result {
  if (first === undefined) return work();
  return first.joined === undefined ? locating(rest, work) : first.joined.locating(() => locating(rest, work));
}

export function overwritesGlsl({ name, destination }: Source, includes: readonly string[], isGlslToo = false): boolean {
  if (destination === STANDARD_STREAM) return false;
  return (!isGlslToo && isGlslName(destination)) || [name, ...includes].map(realPath).includes(realPath(destination));
}

export function isFolder(path: string): boolean {
  return path !== STANDARD_STREAM && statOf(path)?.isDirectory() === true;
}

export function isSameFile(a: string, b: string): boolean {
  return a !== STANDARD_STREAM && b !== STANDARD_STREAM && realPath(a) === realPath(b);
}

/** A file that is right already only gets a new time, as Make needs: replacing one makes some file systems wait for the disk. */
export function updateOutput(path: string, data: Uint8Array, sweeper: Sweeper): void {
  if (path !== STANDARD_STREAM && touchIfHolds(path, data)) sweeper.sweep(dirname(realPath(path)));
  else writeOutput(path, data, sweeper);
}

function touchIfHolds(path: string, data: Uint8Array): boolean {
  const old = statOf(path);
  if (!old?.isFile() || old.size !== data.length) return false;
  try {
    if (Buffer.compare(readBytes({ name: path }), data) !== 0) return false;
    utimesSync(path, old.atime, new Date());
    return true;
  } catch {
    return false;
  }
}

/** A batch's writes share a `sweeper`, or each would list the folder again. */
export function writeOutput(path: string, data: Uint8Array | string, sweeper?: Sweeper): void {
  writeOutputs(new Map([[path, data]]), sweeper);
}

/**
 * No file is replaced until all have been written beside their places. Not `write-file-atomic`:
 * that takes a short write on a full disk for success, and renames over `/dev/null`.
 */
export function writeOutputs(outputs: ReadonlyMap<string, Uint8Array | string>, sweeper = new Sweeper()): void {
  const files: OutputFile[] = [];
  for (const [path, data] of outputs) {
    const old = statOf(path);
    if (path === STANDARD_STREAM) print(data);
    else if (old === undefined || old.isFile()) files.push({ path, data, old });
    else writing(path, () => writeFileSync(path, data));
  }
  if (files.length > 0) uninterrupted(() => replaceFiles(files, sweeper));
}

interface OutputFile {
  readonly path: string;
  readonly data: Uint8Array | string;
  readonly old: Stats | undefined;
}

function replaceFiles(files: readonly OutputFile[], sweeper: Sweeper): void {
  const renames: { file: OutputFile; temporary: string; target: string }[] = [];
  try {
    for (const file of files) {
      const { path, old } = file;
      writing(path, () => {
        if (old === undefined) mkdirSync(dirname(path), { recursive: true });
        const target = old === undefined ? path : realpathSync.native(path);
        sweeper.sweep(dirname(target));
        const temporary = temporaryFileIn(dirname(target));
        renames.push({ file, temporary, target });
        writeFileSync(temporary, file.data, { flag: 'wx' });
      });
    }
    for (const { file, temporary, target } of renames) writing(file.path, () => putInPlace(file, temporary, target));
  } catch (error) {
    for (const { temporary } of renames) rmSync(temporary, { force: true });
    throw error;
  }
}

/** A run that cannot see this process, as from another container, may have swept the temporary file away. */
function putInPlace(file: OutputFile, temporary: string, target: string, triesLeft = 3): void {
  try {
    if (file.old !== undefined) chmodSync(temporary, file.old.mode);
    renameSync(temporary, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || triesLeft === 0) throw error;
    writeFileSync(temporary, file.data, { flag: 'wx' });
    putInPlace(file, temporary, target, triesLeft - 1);
  }
}

function writing(path: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw new BurnishError(`cannot write: ${describeError(error)}`, undefined, path);
  }
}

function sizeOf(path: string): number {
  return statOf(path)?.size ?? 0;
}
