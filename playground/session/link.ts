/**
 * A session as the fragment of a URL, which browsers send to no server: `#1.`, the version, and then JSON, compressed
 * with zlib and written in base64url. zlib's checksum catches a link that was cut short or changed.
 */
import { base64urlnopad as base64 } from '@scure/base';
import * as v from 'valibot';
import { MAX_MEGABYTES } from './files.ts';
import { LANGUAGES, OUTPUT_FORMATS } from './languages.ts';
import type { Session } from './session.ts';
import { TARGET_TITLES } from './targets.ts';

const VERSION = 1;

const keyOf = <Key extends string>(table: Record<Key, unknown>): v.GenericSchema<Key> =>
  v.picklist(Object.keys(table) as Key[]);

const STORED = v.object({
  source: v.object({ name: v.string(), language: keyOf(LANGUAGES), content: v.string() }),
  settings: v.object({
    pipeline: v.picklist(['-O', '-Os', 'list']),
    passList: v.string(),
    target: v.picklist(['', ...Object.keys(TARGET_TITLES)]),
    floatMode: v.picklist(['exact', 'default', 'relaxed', 'fast']),
    output: keyOf(OUTPUT_FORMATS),
  }),
  focus: v.object({ pass: v.string(), run: v.number() }),
});

export async function fragmentOf({ source, settings, focus }: Session): Promise<string> {
  const content = typeof source.content === 'string' ? source.content : base64.encode(source.content);
  const json = JSON.stringify({ source: { ...source, content }, settings, focus });
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream('deflate'));
  return `#${VERSION}.${base64.encode(new Uint8Array(await new Response(packed).arrayBuffer()))}`;
}

/** Throws a sentence for the user. */
export async function sessionIn(fragment: string): Promise<Session> {
  const [, version, payload] = /^#(\d+)\.(.*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new Error('This link was made by a newer version of the playground.');
  try {
    const packed = new Blob([base64.decode(payload) as BlobPart]).stream();
    const json = packed
      .pipeThrough(new DecompressionStream('deflate'))
      .pipeThrough(atMost(2 * MAX_MEGABYTES * 2 ** 20));
    const { source, ...rest } = v.parse(STORED, await new Response(json).json());
    return {
      ...rest,
      source: source.language === 'spv' ? { ...source, content: base64.decode(source.content) } : source,
    };
  } catch (cause) {
    throw new Error('This link is damaged, so its shader cannot be read. It may have been cut short.', { cause });
  }
}

/** A short link can unpack to gigabytes. */
function atMost(bytes: number): TransformStream<Uint8Array, Uint8Array> {
  let left = bytes;
  return new TransformStream({
    transform(chunk, controller): void {
      left -= chunk.length;
      if (left < 0) throw new RangeError(`more than ${bytes} bytes`);
      controller.enqueue(chunk);
    },
  });
}
