/** Where in its input a fault lies: a word of a binary, or a line and column of a text. */
export type Place = { readonly word: number } | { readonly line: number; readonly column: number };

/** The one error that Burnish raises for input or options that it cannot take. */
export class BurnishError extends Error {
  override readonly name = 'BurnishError';
  /** What is wrong, without the file and the place. */
  readonly reason: string;
  readonly place: Place | undefined;
  readonly file: string | undefined;

  constructor(reason: string, place?: Place, file?: string) {
    super(describe(reason, place, file));
    this.reason = reason;
    this.place = place;
    this.file = file;
  }
}

function describe(reason: string, place: Place | undefined, file: string | undefined): string {
  if (place !== undefined && 'line' in place) {
    return `${file === undefined ? '' : `${file}:`}${place.line}:${place.column}: ${reason}`;
  }
  return [file, place && `word ${place.word}`, reason].filter((part) => part !== undefined).join(': ');
}
