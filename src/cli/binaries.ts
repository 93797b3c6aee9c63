/**
 * Many projects keep `a.frag.spv` beside `a.frag`. The binary is what they ship, built with flags that are unknown
 * here, so it is taken in the source's place. That is wrong once the source has been edited.
 */
import type { Stats } from 'node:fs';
import { isSpirv } from '../formats/spirv/binary.ts';
import { BurnishError } from '../ir/error.ts';
import { isFile, readBytes, statOf } from '../node/files.ts';
import type { GlslFlags } from '../node/glsl.ts';
import { counted } from './terminal.ts';

export interface Binary {
  readonly input: string;
  /** The GLSL files beside it that it is named after. */
  readonly sources?: readonly string[];
}

const GENERATOR_OFFSET = 8;
/** Tool 0, which SPIR-V allows to those that have no number, with "BG" as its version. */
const COMPILED_HERE = 0x4247;

/** A copy or a checkout creates its files in any order, within about this many milliseconds. */
const COPYING_TIME = 2000;

/** Says in the header that this command made the SPIR-V from GLSL, and so may make it again. */
export function markAsCompiled(spirv: Uint8Array): void {
  viewOf(spirv).setUint32(GENERATOR_OFFSET, COMPILED_HERE, true);
}

export function wasCompiledHere(path: string): boolean {
  if (!isFile(path)) return false;
  const bytes = readBytes({ name: path });
  const hasHeader = isSpirv(bytes) && bytes.length >= GENERATOR_OFFSET + 4;
  return hasHeader && viewOf(bytes).getUint32(GENERATOR_OFFSET, true) === COMPILED_HERE;
}

/** Throws if any binary is out of date. Gives the GLSL files that each depends on. */
export async function checkBinaries(binaries: readonly Binary[], flags: GlslFlags): Promise<Map<string, string[]>> {
  const dependencies = new Map<string, string[]>();
  if (!binaries.some(({ sources }) => sources?.length)) return dependencies;
  const scanner = new (await import('./include-scanner.ts')).IncludeScanner();
  const stale: string[] = [];
  for (const { input, sources = [] } of binaries) {
    for (const source of sources.filter(isFile)) {
      const { reachable } = scanner.scan(source, readBytes({ name: source }), flags.includeDir);
      const files = [source, ...reachable.keys()];
      dependencies.set(input, [...(dependencies.get(input) ?? []), ...files]);
      const edited = await editedSince(input, files, flags);
      if (edited !== undefined) stale.push(`${input} is older than ${edited}`);
    }
  }
  if (stale.length === 0) return dependencies;
  const advice = 'Build each again as it was built before, or delete it to have its source compiled here';
  throw new BurnishError([`${counted(stale.length, 'file')} out of date. ${advice}:`, ...stale].join('\n  '));
}

/** Which of `files`, a source and its includes, has changed since `binary` was written. */
async function editedSince(binary: string, files: readonly string[], flags: GlslFlags): Promise<string | undefined> {
  const built = statOf(binary)?.mtimeMs ?? Number.POSITIVE_INFINITY;
  const newer = files.flatMap((file) => {
    const stats = statOf(file);
    return stats !== undefined && stats.mtimeMs > built ? { file, stats } : [];
  });
  if (newer.length === 0) return undefined;
  const mayBeCopy = ({ birthtimeMs, mtimeMs }: Stats): boolean =>
    birthtimeMs >= built && mtimeMs - built < COPYING_TIME;
  const edited = newer.find(({ stats }) => !mayBeCopy(stats));
  if (edited !== undefined) return edited.file;
  return (await differs(binary, files[0], flags)) ? newer[0].file : undefined;
}

/** A source that does not compile shows nothing: it may need its own flags, or a newer glslang. */
async function differs(binary: string, source: string, flags: GlslFlags): Promise<boolean> {
  const { compileFile } = await import('../node/glsl.ts');
  const { verify } = await import('../api/verify.ts');
  try {
    const { output } = await compileFile(source, readBytes({ name: source }), flags);
    return verify(output, readBytes({ name: binary })).kind === 'differs';
  } catch (error) {
    if (error instanceof BurnishError) return false;
    throw error;
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
