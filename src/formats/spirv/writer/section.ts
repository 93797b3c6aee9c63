import { BurnishError } from '../../../ir/error.ts';
import { MAX_INSTRUCTION_WORDS } from '../../../ir/limits.ts';

const utf8 = new TextEncoder();

const EMPTY = new Int32Array(0);

export const NO_WORDS: readonly number[] = [];

/** Enough for most sections of a small shader: a typed array is slow to allocate. */
const FIRST_CAPACITY = 512;

/** A growing run of instructions. */
export class Section {
  length = 0;
  private words = EMPTY;
  private start = 0;

  /** As signed numbers. */
  get contents(): Int32Array {
    return this.words.subarray(0, this.length);
  }

  /** Writes a whole instruction. */
  add(opcode: number, operands: readonly number[]): void {
    this.word(head(opcode, 1 + operands.length)).all(operands);
  }

  /** Writes a whole instruction that has a result. */
  define(opcode: number, typeId: number, id: number, operands: readonly number[], literals = NO_WORDS): void {
    const size = 3 + operands.length + literals.length;
    let at = this.extend(size);
    const { words } = this;
    words[at++] = head(opcode, size);
    words[at++] = typeId;
    words[at++] = id;
    for (let i = 0; i < operands.length; i++) words[at++] = operands[i];
    for (let i = 0; i < literals.length; i++) words[at++] = literals[i];
  }

  /** Starts an instruction, which `end` completes. */
  begin(opcode: number): this {
    this.start = this.length;
    return this.word(opcode);
  }

  word(word: number): this {
    const at = this.extend(1);
    this.words[at] = word;
    return this;
  }

  all(added: readonly number[]): this {
    const at = this.extend(added.length);
    const { words } = this;
    for (let i = 0; i < added.length; i++) words[at + i] = added[i];
    return this;
  }

  copy(added: Int32Array | Uint32Array): this {
    const at = this.extend(added.length);
    this.words.set(added, at);
    return this;
  }

  end(): void {
    const { words, start } = this;
    words[start] = head(words[start], this.length - start);
  }

  /** Fills in an operand that was not known when its instruction was written. */
  patch(position: number, word: number): void {
    this.words[position] = word;
  }

  patchAll(positions: readonly number[], word: number): void {
    for (let i = 0; i < positions.length; i++) this.words[positions[i]] = word;
  }

  /** Adds words that are still to be filled in, and gives the position of the first. */
  private extend(count: number): number {
    const at = this.length;
    this.length = at + count;
    if (at + count > this.words.length) {
      const larger = new Int32Array(Math.max(FIRST_CAPACITY, 4 * this.length));
      larger.set(this.words);
      this.words = larger;
    }
    return at;
  }
}

/** The first word of an instruction. */
function head(opcode: number, size: number): number {
  if (size > MAX_INSTRUCTION_WORDS)
    throw new BurnishError(`an instruction needs ${size} words, past SPIR-V's limit of ${MAX_INSTRUCTION_WORDS}`);
  return (size << 16) | opcode;
}

export function stringWords(text: string): number[] {
  const words = new Array<number>((text.length >>> 2) + 1);
  let word = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    // The encoder takes longer to call than an ASCII name takes to convert.
    if (unit >= 0x80) return textWords(utf8.encode(text));
    word |= unit << (8 * (i & 3));
    if ((i & 3) < 3) continue;
    words[i >>> 2] = word;
    word = 0;
  }
  words[words.length - 1] = word;
  return words;
}

/** With the zero byte that ends a text. */
export function textWords(bytes: Uint8Array): number[] {
  const words = new Array<number>((bytes.length >>> 2) + 1).fill(0);
  for (let i = 0; i < bytes.length; i++) words[i >>> 2] |= bytes[i] << (8 * (i & 3));
  return words;
}

/** Cuts a text into pieces of at most `size` bytes, between characters. */
export function textPieces(text: string, size: number): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let rest = text;
  do {
    const piece = new Uint8Array(Math.min(size, 3 * rest.length));
    const { read, written } = utf8.encodeInto(rest, piece);
    pieces.push(piece.subarray(0, written));
    rest = rest.slice(read);
  } while (rest !== '');
  return pieces;
}
