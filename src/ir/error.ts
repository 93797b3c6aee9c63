/** Where in its input a fault lies: a word of a binary, or a line and column of a text. */
export type Place = { readonly word: number } | TextPlace;

interface TextPlace {
  readonly line: number;
  readonly column: number;
  /** The line itself, which the message then shows. */
  readonly text?: string;
}

/** How much of a long line is shown on each side of the fault. */
const EXCERPT_REACH = 100;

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

/** The shader is well-formed as far as its reader can tell, but has something that the IR has no model of. */
export class Unmodelled extends BurnishError {}

/** The text is a piece of a shader, and uses something that it leaves to other text to declare. */
export class Incomplete extends BurnishError {}

/** The shader is valid, but the output's format has no way to say it. */
export class Inexpressible extends BurnishError {}

/** A part of Burnish that is fetched on first use did not arrive. The shader is not at fault. */
export class NotLoaded extends BurnishError {}

function describe(reason: string, place: Place | undefined, file: string | undefined): string {
  if (place !== undefined && 'line' in place) {
    return `${file === undefined ? '' : `${file}:`}${place.line}:${place.column}: ${reason}${excerpt(place)}`;
  }
  return [file, place && `word ${place.word}`, reason].filter((part) => part !== undefined).join(': ');
}

function excerpt({ text, column }: TextPlace): string {
  if (text === undefined) return '';
  const start = Math.max(column - 1 - EXCERPT_REACH, 0);
  // A terminal would obey control characters.
  const shown = text.slice(start, column + EXCERPT_REACH).replace(/[^\t\P{Cc}]/gu, ' ');
  return `\n  ${shown}\n  ${shown.slice(0, column - 1 - start).replace(/[^\t]/gu, ' ')}^`;
}
