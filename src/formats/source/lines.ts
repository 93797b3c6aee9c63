import type { SourceLocation } from '../../ir/instruction.ts';

export interface LineOptions {
  /** Gives each instruction the line of this text that it comes from. */
  readonly keepsLines?: boolean;
}

/** Turns offsets into a text into lines and columns. */
export class Lines {
  private readonly file: string;
  private readonly starts = [0];

  constructor(text: string, file = '') {
    this.file = file;
    for (const { index, 0: ending } of text.matchAll(/\r\n?|\n/g)) this.starts.push(index + ending.length);
  }

  locate(at: number): SourceLocation {
    const { file, starts } = this;
    let [first, last] = [0, starts.length - 1];
    while (first < last) {
      const middle = (first + last + 1) >> 1;
      if (starts[middle] <= at) first = middle;
      else last = middle - 1;
    }
    return { file, line: first + 1, column: at - starts[first] + 1 };
  }
}
