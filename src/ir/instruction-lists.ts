/** The two lists of instructions that an editor keeps. Both are used for many turns, and allocate only to grow. */
import type { Instruction } from './instruction.ts';

/** Append-only. Each entry's op is kept beside it, so that a reader touches only the instructions that it cares for. */
export class Log {
  readonly entries: Instruction[] = [];
  codes = new Uint16Array(256);

  get length(): number {
    return this.entries.length;
  }

  append(inst: Instruction): void {
    const { length } = this.entries;
    if (length === this.codes.length) {
      const longer = new Uint16Array(4 * length);
      longer.set(this.codes);
      this.codes = longer;
    }
    this.codes[length] = inst.op.code;
    this.entries.push(inst);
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
