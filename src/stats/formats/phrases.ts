import { withRoom } from '../keys.ts';

const WORD = 8;

/**
 * A long text that is made of phrases which come again and again. Each is encoded once and then
 * copied, which for a million of them is several times as fast as joining and encoding strings.
 */
export class Phrases {
  private readonly encoder = new TextEncoder();
  private pool = new Uint8Array(1 << 16);
  /** Where each phrase starts, and where the next will. */
  private readonly starts = [0];

  /** Returns the phrase's number. */
  coin(text: string): number {
    return this.coinBytes(3 * text.length, (pool, at) => at + this.encoder.encodeInto(text, pool.subarray(at)).written);
  }

  /** `write` puts at most `length` bytes of UTF-8 with no DEL at `at`, and returns where they end. */
  coinBytes(length: number, write: (pool: Uint8Array, at: number) => number): number {
    const start = this.starts[this.starts.length - 1];
    this.pool = withRoom(this.pool, start + length + WORD);
    return this.starts.push(write(this.pool, start)) - 2;
  }

  bytesOf(passages: readonly Uint32Array[]): Uint8Array {
    const starts = new Uint32Array(this.starts);
    const length = passages.reduce((sum, phrases) => sum + lengthOf(phrases, starts), 0);
    const [pool, output] = [new DataView(this.pool.buffer), new DataView(new ArrayBuffer(length + WORD))];
    passages.reduce((at, phrases) => copy(phrases, starts, pool, output, at), 0);
    return new Uint8Array(output.buffer, 0, length);
  }
}

function lengthOf(phrases: Uint32Array, starts: Uint32Array): number {
  let length = 0;
  for (let index = 0; index < phrases.length; index++) length += starts[phrases[index] + 1] - starts[phrases[index]];
  return length;
}

/**
 * By whole words: what runs over a phrase's end is covered by the next. As doubles they keep
 * their bits, since a NaN would need a byte of 0x7f or 0xff.
 */
function copy(phrases: Uint32Array, starts: Uint32Array, pool: DataView, output: DataView, from: number): number {
  let at = from;
  for (let index = 0; index < phrases.length; index++) {
    const start = starts[phrases[index]];
    const length = starts[phrases[index] + 1] - start;
    for (let offset = 0; offset < length; offset += WORD)
      output.setFloat64(at + offset, pool.getFloat64(start + offset, true), true);
    at += length;
  }
  return at;
}
