/** Reading and writing one file. The path `-` is a standard stream. */
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { BurnishError } from '../ir/error.ts';
import { describeError } from './errors.ts';
import { print } from './terminal.ts';

export const STANDARD_STREAM = '-';

/** An input, as plain data that can be sent to a worker. */
export interface Source {
  /** Its path, or `<stdin>`. */
  readonly name: string;
  readonly size: number;
  /** Only for the standard input, which workers cannot read. */
  readonly bytes?: Uint8Array;
}

export async function openSource(path: string): Promise<Source> {
  if (path !== STANDARD_STREAM) return { name: path, size: sizeOf(path) };
  const bytes = Buffer.concat(await process.stdin.toArray());
  return { name: '<stdin>', size: bytes.length, bytes };
}

export function readSource({ name, bytes }: Source): Uint8Array {
  try {
    return bytes ?? readFileSync(name);
  } catch (error) {
    throw new BurnishError(`cannot read: ${describeError(error)}`, undefined, name);
  }
}

export function isFolder(path: string): boolean {
  return path !== STANDARD_STREAM && statOf(path)?.isDirectory() === true;
}

export function writeOutput(path: string, data: Uint8Array | string): void {
  writeOutputs(new Map([[path, data]]));
}

/**
 * No file is replaced until all have been written beside their places. Not `write-file-atomic`:
 * that takes a short write on a full disk for success, and renames over `/dev/null`.
 */
export function writeOutputs(outputs: ReadonlyMap<string, Uint8Array | string>): void {
  const renames: { path: string; temporary: string; target: string }[] = [];
  try {
    for (const [path, data] of outputs) {
      writing(path, () => {
        if (path === STANDARD_STREAM) return print(data);
        const old = statOf(path);
        if (old !== undefined && !old.isFile()) return writeFileSync(path, data);
        if (old === undefined) mkdirSync(dirname(path), { recursive: true });
        const target = old === undefined ? path : realpathSync.native(path);
        const temporary = join(dirname(target), `.burnish-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
        renames.push({ path, temporary, target });
        writeFileSync(temporary, data, { flag: 'wx' });
        if (old !== undefined) chmodSync(temporary, old.mode);
      });
    }
    for (const { path, temporary, target } of renames) writing(path, () => renameSync(temporary, target));
  } catch (error) {
    for (const { temporary } of renames) rmSync(temporary, { force: true });
    throw error;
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

/** Whatever stands in the way is reported when the file is read or written. */
function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
