/** Reads no more than a limit, from a file, a device or a pipe. */
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { checkSize } from '../ir/limits.ts';

const CHUNK_BYTES = 2 ** 16;

export function readFileWithin(path: string, limit: number): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const stats = fstatSync(descriptor);
    checkSize('the file', stats.size, limit);
    if (stats.isFile()) return readFileSync(descriptor);
    const chunks: Uint8Array[] = [];
    for (let total = 0; ; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return Buffer.concat(chunks);
      total += length;
      checkSize('the file', total, limit);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
    }
  } finally {
    closeSync(descriptor);
  }
}

export async function readStandardInput(limit: number, name: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of process.stdin) {
    total += chunk.length;
    checkSize('the input', total, limit, name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
