/**
 * What the last build made each output from, in one file beside the outputs. All is told by content and nothing by
 * time, so a checkout costs no rebuild, and a receipt that a killed build left behind is merely of no use.
 */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isFile } from '../../node/files.ts';
import type { Sweeper } from '../../node/temporary.ts';
import { decodeEntry, digest, encodeEntry } from '../cache/entry.ts';
import { updateOutput } from '../files.ts';

/** The file is an entry of the cache's format, under this key. Under any other it reads as empty. */
const FORMAT = 'receipts 1';

/** All are digests. */
export interface Receipt {
  /** Of the program, the source, its includes and its settings. */
  readonly sourceKey: string;
  /** Of what the optimizer was given. Most edits of a shared include leave this as it was for most variants. */
  readonly optimizerKey: string;
  /** Of what it gave. */
  readonly result: string;
  /** Of the output, which may be that as a header. */
  readonly file: string;
}

export function receiptsFileFor(manifest: string, folder: string): string {
  return join(folder, `.${basename(manifest)}.receipts`);
}

/** By the names of the outputs. */
export function readReceipts(file: string): Map<string, Receipt> {
  try {
    const entry = decodeEntry(FORMAT, readFileSync(file));
    return new Map(entry && JSON.parse(Buffer.from(entry.output).toString()));
  } catch {
    return new Map();
  }
}

export function writeReceipts(file: string, receipts: Iterable<[string, Receipt]>, sweeper: Sweeper): void {
  const output = Buffer.from(JSON.stringify([...receipts]));
  updateOutput(file, encodeEntry(FORMAT, { output, remarks: [], includes: [] }), sweeper);
}

/** Undefined for a file that cannot be read. */
export function digestOfFile(path: string): string | undefined {
  try {
    return isFile(path) ? digest(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}
