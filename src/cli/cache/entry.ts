/**
 * One file of the cache. Nothing in it depends on the shader's own path.
 *
 *     burnish-cache 1 <checksum>
 *     {"remarks":[": warning: …"],"includes":[]}
 *     <the output's bytes>
 */
import { createHash } from 'node:crypto';
import type { Verdict } from '../../verify/index.ts';

const MARK = 'burnish-cache 1 ';
const NEWLINE = 0x0a;

export interface Entry {
  readonly output: Uint8Array;
  /** The messages, each without the shader's name at its start. */
  readonly remarks: readonly string[];
  readonly includes: readonly string[];
  readonly verdict?: Verdict;
}

export function encodeEntry(key: string, { output, ...rest }: Entry): Buffer {
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(rest)}\n`), output]);
  return Buffer.concat([Buffer.from(firstLine(key, body)), body]);
}

/** Undefined for one that is damaged, of another version, or for another key. */
export function decodeEntry(key: string, bytes: Buffer): Entry | undefined {
  const start = bytes.indexOf(NEWLINE) + 1;
  const body = bytes.subarray(start);
  if (bytes.toString('latin1', 0, start) !== firstLine(key, body)) return undefined;
  const end = body.indexOf(NEWLINE);
  return { ...JSON.parse(body.toString('utf8', 0, end)), output: body.subarray(end + 1) };
}

export function digest(...parts: readonly (Uint8Array | string)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

function firstLine(key: string, body: Uint8Array): string {
  return `${MARK}${digest(key, body)}\n`;
}
