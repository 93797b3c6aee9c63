/**
 * Loads the bundled program with the bytecode that V8 made of it in an earlier run: compiling it again would take
 * longer than optimizing a small shader. Node 20 has no such cache, and `v8-compile-cache` saves only what is
 * compiled before the program runs, which is little.
 *
 * V8 does not check bytecode for damage, so each file ends in a checksum, and one that fails it is made anew. In a
 * read-only folder without that file, every start compiles.
 */
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { Sweeper, temporaryFileIn } from '../node/temporary.ts';
import { bytecodeFolder, programFile, readProgram } from './parts.ts';

type Program = typeof import('./program.ts');

/** A checksum ends the file, since V8 would run damaged bytecode as it is. */
const CHECKSUM_BYTES = 4;

export interface Launch {
  readonly program: Program;
  /** Present if no bytecode was of use. */
  readonly saveBytecode?: () => void;
}

/** Each `command` has bytecode of its own. */
export function launch(command: 'opt' | 'report'): Launch {
  const filename = programFile();
  const source = readProgram();
  // V8 checks only the length of the source, so the name carries the hash that ends it. The tag is of V8 and its flags.
  const cacheFile = join(
    bytecodeFolder(),
    `${source.slice(-16)}-${cachedDataVersionTag()}-${process.arch}-${command}.v8`,
  );
  const script = new Script(source, { filename, cachedData: unlessFailing(() => readBytecode(cacheFile)) });
  const program = {} as Program;
  script.runInThisContext()(program, require, (name: string) => import(name), filename, dirname(filename));
  if (script.cachedDataRejected === false) return { program };
  return { program, saveBytecode: () => writeBytecode(cacheFile, script) };
}

function readBytecode(file: string): Buffer | undefined {
  const bytes = readFileSync(file);
  const bytecode = bytes.subarray(0, -CHECKSUM_BYTES);
  return bytecode.length > 0 && bytes.readUInt32LE(bytecode.length) === crc32(bytecode) ? bytecode : undefined;
}

function writeBytecode(file: string, script: Script): void {
  const folder = dirname(file);
  const temporary = temporaryFileIn(folder);
  unlessFailing(() => {
    mkdirSync(folder, { recursive: true });
    // Or each run of a read-only install would pay for bytecode that it cannot keep.
    accessSync(folder, constants.W_OK);
    new Sweeper().sweep(folder);
    const bytecode = script.createCachedData();
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(bytecode));
    writeFileSync(temporary, Buffer.concat([bytecode, checksum]));
    renameSync(temporary, file);
  });
  unlessFailing(() => rmSync(temporary, { force: true }));
}

/** A missing cache, or a folder that is read-only, costs only time. */
function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
