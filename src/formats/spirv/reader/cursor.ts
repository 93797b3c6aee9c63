import { type Bits, wrap } from '../../../ir/bits.ts';
import { BurnishError, Unmodelled } from '../../../ir/error.ts';
import { byteSwapped, HEADER_WORDS, isSpirv, MAGIC } from '../binary.ts';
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
  /** The words' bytes, the lowest first, which is the order of text. */
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    if (bytes.length === 0) this.fail('the file is empty');
    if (!isSpirv(bytes)) this.fail('not SPIR-V: the magic number is missing');
    const count = bytes.length >>> 2;
    if (count < HEADER_WORDS) this.failAt(count, 'truncated: the file ends inside its header');
    if (bytes.length % 4 !== 0) this.failAt(count, 'truncated: the file ends inside a word');
    // Aligned, and safe from its owner's changes.
    const copy = new Uint8Array(bytes);
    const words = new Uint32Array(copy.buffer);
    this.words = words[0] === MAGIC ? words : new Uint32Array(byteSwapped(copy).buffer);
    this.bytes = copy[0] === (MAGIC & 0xff) ? copy : byteSwapped(copy);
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

  /** Steps to the next instruction that has one of these opcodes, unless the file ends first. */
  advanceTo(opcodes: ReadonlySet<number>): boolean {
    const { words } = this;
    for (let at = this.end; at < words.length; ) {
      const next = at + (words[at] >>> 16);
      // `seek` tells of a word count that is wrong.
      if (opcodes.has(words[at] & 0xffff) || next === at || next > words.length) {
        this.seek(at);
        return true;
      }
      at = next;
    }
    return false;
  }

  seek(at: number): void {
    const { words } = this;
    const head = words[at];
    const end = at + (head >>> 16);
    this.at = at;
    this.end = end;
    this.position = at + 1;
    this.opcode = head & 0xffff;
    if (end === at) this.fail('an instruction has a word count of 0');
    if (end > words.length)
      this.fail(`truncated: the file ends inside ${instructions().withValue(this.opcode)?.name ?? 'an instruction'}`);
  }

  word(): number {
    const at = this.position++;
    return at < this.end ? this.words[at] : this.fail(`${this.row.name} has too few operands`);
  }

  skip(words: number): void {
    for (let i = 0; i < words; i++) this.word();
  }

  /** A literal number, which takes two words at 64 bits. */
  number(width: number): Bits {
    const low = this.word();
    return width === 64 ? BigInt(low) | (BigInt(this.word()) << 32n) : wrap(low, width);
  }

  string(): string {
    return utf8.decode(this.stringBytes());
  }

  /** Undecoded, since a long source text may be cut in the middle of a character. */
  stringBytes(): Uint8Array {
    const start = 4 * this.position;
    const end = this.bytes.indexOf(0, start);
    if (end < 0 || end >= 4 * this.end) this.fail(`a string in ${this.row.name} has no end`);
    this.position = (end >>> 2) + 1;
    return this.bytes.subarray(start, end);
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

export function decodeText(pieces: readonly Uint8Array[]): string {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return utf8.decode(bytes);
}
