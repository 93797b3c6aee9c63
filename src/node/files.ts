import { realpathSync, type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { BurnishError } from '../ir/error.ts';
import { MAX_SHADER_BYTES } from '../ir/limits.ts';
import { describeError } from './errors.ts';
import { readFileWithin } from './input.ts';

export function readBytes(
  { name, bytes }: { readonly name: string; readonly bytes?: Uint8Array },
  limit = MAX_SHADER_BYTES,
): Uint8Array {
  try {
    return bytes ?? readFileWithin(name, limit);
  } catch (error) {
    throw new BurnishError(`cannot read: ${describeError(error)}`, undefined, name);
  }
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() === true;
}

/** The same for every path to one file. */
export function realPath(path: string): string {
  return isFile(path) ? realpathSync.native(path) : resolve(path);
}

/** Whatever stands in the way is reported when the file is read or written. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
