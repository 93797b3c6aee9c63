/**
 * A session as the fragment of a URL, which browsers send to no server: `#1.`, the version, and then JSON, compressed
 * with zlib and written in base64url. zlib's checksum catches a link that was cut short or changed.
 */
import { base64urlnopad as base64 } from '@scure/base';
import * as v from 'valibot';
import { MAX_MEGABYTES } from './files.ts';
import { usualOutput } from './languages.ts';
import { SESSION } from './schema.ts';
import { type Session, settingsFor } from './session.ts';

const VERSION = 1;

/** A link names the format itself, and not the way to choose one. */
export async function fragmentOf(session: Session): Promise<string> {
  const { source, focus } = session;
  const content = typeof source.content === 'string' ? source.content : base64.encode(source.content);
  const json = JSON.stringify({ source: { ...source, content }, settings: settingsFor(session), focus });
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
    const { source: stored, settings, focus } = v.parse(SESSION, await new Response(json).json());
    const source = stored.language === 'spv' ? { ...stored, content: base64.decode(stored.content as string) } : stored;
    const output = settings.output === usualOutput(source) ? 'auto' : settings.output;
    return { source, settings: { ...settings, output }, focus };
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
