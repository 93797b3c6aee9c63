/** The two lists of instructions that an editor keeps. Both are used for many turns, and allocate only to grow. */
import type { Instruction } from './instruction.ts';

/** The index of an instruction that is not in a log. */
export const UNLOGGED = -1;

/** Each entry's op is kept beside it, so that a reader touches only the instructions that it cares for. */
export class Log {
  length = 0;
  /** Undefined where an entry has been struck out. */
  readonly entries: (Instruction | undefined)[] = [];
  codes = new Uint16Array(32);

  /** Gives its index. */
  append(inst: Instruction): number {
    const index = this.length++;
    if (index === this.codes.length) {
      const longer = new Uint16Array(8 * index);
      longer.set(this.codes);
      this.codes = longer;
    }
    this.codes[index] = inst.op.code;
    this.entries[index] = inst;
    return index;
  }

  strike(index: number): void {
    if (index !== UNLOGGED) this.entries[index] = undefined;
  }

  clear(): void {
    this.entries.fill(undefined, 0, this.length);
    this.length = 0;
  }
}

/** First in, first out. Whoever takes an instruction clears its `isQueued`. */
export class Queue {
  private readonly items: Instruction[] = [];
  private head = 0;
  private tail = 0;

  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  add(inst: Instruction): void {
    inst.isQueued = true;
    this.items[this.tail++] = inst;
  }

  take(): Instruction | undefined {
    if (this.head < this.tail) return this.items[this.head++];
    this.head = this.tail = 0;
    return undefined;
  }
}
