/** One text made of the lines of several files, which knows where each line came from. */
import { BurnishError } from '../../ir/error.ts';
import { checkSize, MAX_SOURCE_BYTES } from '../../ir/limits.ts';

interface Stretch {
  /** Its first line in the joined text. */
  readonly line: number;
  readonly file: string | undefined;
  readonly lineInFile: number;
}

export function withPlainLines(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

export class Joined {
  text = '';
  private readonly file: string | undefined;
  private readonly stretches: Stretch[] = [];
  private line = 1;

  /** `file` is the name that the joined text goes by. */
  constructor(file: string | undefined) {
    this.file = file;
  }

  /** Takes lines that end in `\n`. They start on a line of their own. */
  add(text: string, file: string | undefined, lineInFile = 1): this {
    if (text === '') return this;
    if (this.text !== '' && !this.text.endsWith('\n')) this.append('\n');
    checkSize('the text with its includes', this.text.length + text.length, MAX_SOURCE_BYTES, this.file);
    this.stretches.push({ line: this.line, file, lineInFile });
    this.append(text);
    return this;
  }

  /** Gives an error in the joined text its place in its own file. */
  locating<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof BurnishError) || error.file !== this.file) throw error;
      const { place, reason, cause } = error;
      if (place === undefined || !('line' in place)) throw error;
      const stretch = this.stretches.filter(({ line }) => line <= place.line).at(-1);
      if (stretch === undefined) throw error;
      const own = { ...place, line: place.line - stretch.line + stretch.lineInFile };
      throw Object.assign(new (error.constructor as typeof BurnishError)(reason, own, stretch.file), { cause });
    }
  }

  private append(text: string): void {
    this.text += text;
    this.line += text.split('\n').length - 1;
  }
}
