import { BurnishError } from '../../../ir/error.ts';
import { MAX_INSTRUCTION_WORDS } from '../../../ir/limits.ts';

const utf8 = new TextEncoder();

/** A growing run of instructions. */
export class Section {
  /** Not a typed array: those take longer to allocate than a small shader takes to write. */
  private readonly words: number[] = [];
  private start = 0;

  get length(): number {
    return this.words.length;
  }

  /** As signed numbers. */
  get contents(): readonly number[] {
    return this.words;
  }

  /** Starts an instruction, which `end` completes. */
  begin(opcode: number): this {
    this.start = this.words.length;
    return this.word(opcode);
  }

  word(word: number): this {
    this.words.push(word | 0);
    return this;
  }

  all(words: readonly number[]): this {
    for (let i = 0; i < words.length; i++) this.words.push(words[i] | 0);
    return this;
  }

  end(): void {
    const size = this.words.length - this.start;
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
  const words = new Array<number>((text.length >>> 2) + 1).fill(0);
  for (let i = 0; i < text.length; i++) {
    const unit = typeof text === 'string' ? text.charCodeAt(i) : text[i];
    // The encoder takes longer to call than an ASCII name takes to convert.
    if (unit >= 0x80 && typeof text === 'string') return stringWords(utf8.encode(text));
    words[i >>> 2] |= unit << (8 * (i & 3));
  }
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
