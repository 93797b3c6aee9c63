import { BurnishError } from '../../../ir/error.ts';
import { MAX_INSTRUCTION_WORDS } from '../binary.ts';

const utf8 = new TextEncoder();

/** A growing run of instructions. */
export class Section {
  length = 0;
  private words = new Uint32Array(16);
  private start = 0;

  get contents(): Uint32Array {
    return this.words.subarray(0, this.length);
  }

  /** Starts an instruction, which `end` completes. */
  begin(opcode: number): this {
    this.start = this.length;
    return this.word(opcode);
  }

  word(word: number): this {
    if (this.length === this.words.length) {
      const larger = new Uint32Array(this.length * 8);
      larger.set(this.words);
      this.words = larger;
    }
    this.words[this.length++] = word;
    return this;
  }

  all(words: readonly number[]): this {
    for (let i = 0; i < words.length; i++) this.word(words[i]);
    return this;
  }

  end(): void {
    const size = this.length - this.start;
    if (size > MAX_INSTRUCTION_WORDS)
      throw new BurnishError(`an instruction needs ${size} words, past SPIR-V's limit of ${MAX_INSTRUCTION_WORDS}`);
    this.words[this.start] |= size << 16;
  }

  add(opcode: number, operands: readonly number[]): void {
    this.begin(opcode).all(operands).end();
  }

  /** Fills in an operand that was not known when its instruction was written. */
  patch(position: number, word: number): void {
    this.words[position] = word;
  }
}

export function stringWords(text: string | Uint8Array): number[] {
  const bytes = typeof text === 'string' ? utf8.encode(text) : text;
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
