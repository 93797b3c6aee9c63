import { type Bits, wrap } from '../../../ir/bits.ts';
import { BurnishError, Unmodelled } from '../../../ir/error.ts';
import { HEADER_WORDS, isSpirv, MAGIC } from '../binary.ts';
import { enumerants, type GrammarRow, instructions } from '../grammar.ts';

const FIRST_VENDOR_OPCODE = 4096;
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Reads the operands of one instruction at a time, and raises errors at its offset. */
export class Cursor {
  readonly words: Uint32Array;
  /** Where the current instruction starts, and where the next one does. */
  at = 0;
  end = HEADER_WORDS;
  opcode = 0;
  private position = 0;

  constructor(bytes: Uint8Array) {
    if (bytes.length === 0) this.fail('the file is empty');
    if (!isSpirv(bytes)) this.fail('not SPIR-V: the magic number is missing');
    const count = bytes.length >>> 2;
    if (count < HEADER_WORDS) this.failAt(count, 'truncated: the file ends inside its header');
    if (bytes.length % 4 !== 0) this.failAt(count, 'truncated: the file ends inside a word');
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    const littleEndian = view.getUint32(0, true) === MAGIC;
    this.words = new Uint32Array(count);
    for (let i = 0; i < count; i++) this.words[i] = view.getUint32(4 * i, littleEndian);
  }

  get hasMore(): boolean {
    return this.position < this.end;
  }

  get remaining(): number {
    return this.end - this.position;
  }

  /** The grammar's row for the current instruction. */
  get row(): GrammarRow {
    return instructions().withValue(this.opcode) ?? this.giveUp(`unknown opcode ${this.opcode}`);
  }

  /** Steps to the next instruction, unless the file ends here. */
  advance(): boolean {
    if (this.end >= this.words.length) return false;
    this.seek(this.end);
    return true;
  }

  seek(at: number): void {
    const size = this.words[at] >>> 16;
    this.at = at;
    this.end = at + size;
    this.position = at + 1;
    this.opcode = this.words[at] & 0xffff;
    if (size === 0) this.fail('an instruction has a word count of 0');
    if (this.end > this.words.length)
      this.fail(`truncated: the file ends inside ${instructions().withValue(this.opcode)?.name ?? 'an instruction'}`);
  }

  word(): number {
    if (this.position >= this.end) this.fail(`${this.row.name} has too few operands`);
    return this.words[this.position++];
  }

  /** A literal number, which takes two words at 64 bits. */
  number(width: number): Bits {
    const low = this.word();
    return width === 64 ? BigInt(low) | (BigInt(this.word()) << 32n) : wrap(low, width);
  }

  string(): string {
    return decodeText(this.stringBytes());
  }

  /** Undecoded, since a long source text may be cut in the middle of a character. */
  stringBytes(): number[] {
    const bytes: number[] = [];
    for (;;) {
      if (!this.hasMore) this.fail(`a string in ${this.row.name} has no end`);
      const word = this.word();
      for (let shift = 0; shift < 32; shift += 8) {
        const byte = (word >>> shift) & 0xff;
        if (byte === 0) return bytes;
        bytes.push(byte);
      }
    }
  }

  enumerant(kind: string): GrammarRow {
    const value = this.word();
    return enumerants(kind).withValue(value) ?? this.giveUp(`unknown ${kind} ${value}`);
  }

  /** The enumerants whose bits are set in `mask`, lowest first, which is the order of their parameters. */
  maskBits(kind: string, mask: number): GrammarRow[] {
    const rows: GrammarRow[] = [];
    for (let bits = mask; bits !== 0; bits &= bits - 1) {
      const bit = (bits & -bits) >>> 0;
      rows.push(enumerants(kind).withValue(bit) ?? this.giveUp(`unknown ${kind} bit 0x${bit.toString(16)}`));
    }
    return rows;
  }

  /** Instructions gain optional operands, which must not be lost. */
  expectEnd(): void {
    if (this.hasMore) this.giveUp(`${this.row.name} has unknown operands`);
  }

  /** The grammar does not say where an instruction may stand, so only those of the core are known to be out of place. */
  misplaced(where: string): never {
    const { name } = this.row;
    return this.opcode < FIRST_VENDOR_OPCODE
      ? this.fail(`${name} is not allowed ${where}`)
      : this.giveUp(`${name} is not supported ${where}`);
  }

  /** For what a valid module may hold, where `fail` is for what none may. */
  giveUp(reason: string, word = this.at): never {
    throw new Unmodelled(reason, { word });
  }

  fail(reason: string): never {
    return this.failAt(this.at, reason);
  }

  failAt(word: number, reason: string): never {
    throw new BurnishError(reason, { word });
  }
}

export function decodeText(bytes: readonly number[]): string {
  // The decoder takes longer to call than a name takes to convert.
  const isShortAscii = bytes.length < 256 && bytes.every(isAscii);
  return isShortAscii ? String.fromCharCode(...bytes) : utf8.decode(Uint8Array.from(bytes));
}

function isAscii(byte: number): boolean {
  return byte < 0x80;
}
