import { BurnishError } from '../../../ir/error.ts';

/** A fault at an offset into the text. Lines are counted only when one is reported. */
export class Fault extends Error {
  readonly at: number;
  private readonly kind: typeof BurnishError;

  constructor(at: number, reason: string, kind = BurnishError) {
    super(reason);
    this.kind = kind;
    this.at = at;
  }

  within(text: string, file: string | undefined): BurnishError {
    const lines = text.slice(0, this.at).split(/\r\n?|\n/);
    const before = lines[lines.length - 1];
    const [after] = text.slice(this.at).split(/[\r\n]/, 1);
    return new this.kind(this.message, { line: lines.length, column: before.length + 1, text: before + after }, file);
  }
}

export function fail(at: number, reason: string): never {
  throw new Fault(at, reason);
}
