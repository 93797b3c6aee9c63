import { BurnishError, type Place } from '../../ir/error.ts';

/** A fault at an offset into the text. Lines are counted only when one is reported. */
export class Fault extends Error {
  readonly at: number;
  readonly kind: typeof BurnishError;

  constructor(at: number, reason: string, kind = BurnishError) {
    super(reason);
    this.kind = kind;
    this.at = at;
  }
}

/** The lack of a declaration or a directive, which other text could supply. */
export class Lack extends Fault {}

export function fail(at: number, reason: string): never {
  throw new Fault(at, reason);
}

export function undeclared(at: number, name: string): never {
  throw new Lack(at, `'${name}' is not declared`);
}

/** Runs `read` on the text of a file, and gives any fault its line and column. */
export function located<Result>(source: string, file: string | undefined, read: (text: string) => Result): Result {
  const text = source.replace(/^\ufeff/, '');
  try {
    return read(text);
  } catch (thrown) {
    if (!(thrown instanceof Fault)) throw thrown;
    throw new thrown.kind(thrown.message, placeOf(text, thrown.at), file);
  }
}

export function placeOf(text: string, at: number): Extract<Place, { line: number }> {
  const lines = text.slice(0, at).split(/\r\n?|\n/);
  const before = lines[lines.length - 1];
  const [after] = text.slice(at).split(/[\r\n]/, 1);
  return { line: lines.length, column: before.length + 1, text: before + after };
}
