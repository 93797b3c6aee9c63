/**
 * The shaders of some runs, each under one number. A key is `file - stage`, in UTF-8 with no control
 * character. They stay bytes: 200,000 strings and a `Map` of them would take a third of a report's time.
 */
export interface ShaderName {
  readonly file: string;
  readonly stage: string;
}

export const SEPARATOR = ' - ';
const NEWLINE = 0x0a;

export class Keys {
  /** The keys one after the other, each with a newline. */
  bytes = new Uint8Array(1 << 16);
  /** Where each key starts, and where the next will. */
  readonly starts = [0];
  /** Open addressing. A slot is two numbers: a key's number plus 1, and its hash. */
  private slots = new Int32Array(1 << 10);
  private last = -1;
  private texts: string[] = [];

  get count(): number {
    return this.starts.length - 1;
  }

  /** The number of the key from `start` to `end` of `source`. */
  numberOf(source: Uint8Array, start: number, end: number): number {
    // A second run mostly has the first one's order.
    const next = this.last + 1;
    this.last = next < this.count && this.isKey(next, source, start, end) ? next : this.lookUp(source, start, end);
    return this.last;
  }

  /** A line for each key. */
  get text(): string {
    return new TextDecoder().decode(this.bytes.subarray(0, this.starts[this.count] - 1));
  }

  textOf(key: number): string {
    if (key >= this.texts.length) this.texts = this.text.split('\n');
    return this.texts[key];
  }

  nameOf(key: number): ShaderName {
    const [file, stage] = fileAndStage(this.textOf(key));
    return { file, stage };
  }

  private lookUp(source: Uint8Array, start: number, end: number): number {
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ source[at], 0x01000193);
    hash ^= hash >>> 15;
    const { slots } = this;
    let slot = (2 * hash) & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 2) & (slots.length - 1))
      if (slots[slot + 1] === hash && this.isKey(slots[slot] - 1, source, start, end)) return slots[slot] - 1;
    this.append(source, start, end);
    slots[slot] = this.count;
    slots[slot + 1] = hash;
    if (4 * this.count > slots.length) this.rehash();
    return this.count - 1;
  }

  private isKey(key: number, source: Uint8Array, start: number, end: number): boolean {
    const { bytes } = this;
    let own = this.starts[key];
    for (let at = start; at < end; at++) if (source[at] !== bytes[own++]) return false;
    return bytes[own] === NEWLINE;
  }

  private append(source: Uint8Array, start: number, end: number): void {
    let own = this.starts[this.count];
    this.bytes = withRoom(this.bytes, own + end - start + 1);
    const { bytes } = this;
    for (let at = start; at < end; at++) bytes[own++] = source[at];
    bytes[own] = NEWLINE;
    this.starts.push(own + 1);
  }

  private rehash(): void {
    const old = this.slots;
    const slots = new Int32Array(4 * old.length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let slot = (2 * old[from + 1]) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

export function fileAndStage(key: string): [file: string, stage: string] {
  const at = key.lastIndexOf(SEPARATOR);
  return [key.slice(0, at), key.slice(at + SEPARATOR.length)];
}

/** The same bytes, in an array of at least `length`. */
export function withRoom(bytes: Uint8Array<ArrayBuffer>, length: number): Uint8Array<ArrayBuffer> {
  if (length <= bytes.length) return bytes;
  const longer = new Uint8Array(2 * length);
  longer.set(bytes);
  return longer;
}
