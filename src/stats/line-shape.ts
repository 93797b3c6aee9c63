/** Reads a statistics line that differs from an earlier one only in its key and its numbers, and makes no string. */

export const FIELDS_MARK = ' shader: ';
/** Stands for a number in a template. */
export const SLOT = '\0';

const WORD = 4;
const encoder = new TextEncoder();
const MARK_BYTES = encoder.encode(FIELDS_MARK);
const MARK_COLON = FIELDS_MARK.indexOf(':');
const [TAB, NEWLINE, SPACE, HYPHEN, POINT, ZERO, COLON, DELETE] = [0x09, 0x0a, 0x20, 0x2d, 0x2e, 0x30, 0x3a, 0x7f];
/** How the controls beyond ASCII start, in UTF-8. */
const LATIN_LEAD = 0xc2;
/** So many digits are exact in a double. */
const MOST_DIGITS = 15;

export const NO_MATCH = -1;

/** One piece of UTF-8, by bytes and by words. */
export interface Text {
  readonly bytes: Uint8Array;
  readonly words: DataView;
}

/** Whether it is ASCII with no carriage return and no colour codes, and so needs no decoding. */
export function isPlain(bytes: Uint8Array): boolean {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < WORD || !isPlainWord(words.getInt32(bytes.length - WORD))) return false;
  for (let at = 0, last = bytes.length - WORD; at < last; at += WORD)
    if (!isPlainWord(words.getInt32(at, true))) return false;
  return true;
}

/** Taking 1 from each byte sets the top bit of one that was 0. */
function isPlainWord(word: number): boolean {
  return ((word | ((word ^ 0x0d0d0d0d) - 0x01010101) | ((word ^ 0x1b1b1b1b) - 0x01010101)) & 0x80808080) === 0;
}

export function afterBlanks(bytes: Uint8Array, start: number): number {
  let at = start;
  while (bytes[at] === SPACE || bytes[at] === TAB) at++;
  return at;
}

/** Where the key that starts a line ends, unless it has something to escape. */
export function endOfKey(bytes: Uint8Array, start: number): number {
  let firstHyphen = bytes.length;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte > COLON && byte < DELETE) continue;
    if (byte < SPACE || byte === DELETE || byte === LATIN_LEAD) break;
    if (byte === HYPHEN && at > start && at < firstHyphen && isSeparator(bytes, at)) firstHyphen = at;
    if (byte === COLON && at - MARK_COLON > firstHyphen + 1 && isMark(bytes, at - MARK_COLON)) return at - MARK_COLON;
  }
  return NO_MATCH;
}

/** Whether ` - ` has its hyphen here. */
export function isSeparator(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === HYPHEN && bytes[at - 1] === SPACE && bytes[at + 1] === SPACE;
}

/**
 * Fields as steps of three numbers: up to four bytes of text as a word, the mask of those bytes,
 * and how many they are. A step of no bytes is a number.
 */
export type Template = Int32Array;

/** `fields` has a `SLOT` for each number. */
export function templateOf(fields: string): Template {
  const steps: number[] = [];
  for (const [index, text] of fields.split(SLOT).entries()) {
    if (index > 0) steps.push(0, 0, 0);
    const bytes = encoder.encode(text);
    for (let at = 0; at < bytes.length; at += WORD) {
      const length = Math.min(bytes.length - at, WORD);
      const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
      steps.push(word, -1 >>> (8 * (WORD - length)), length);
    }
  }
  return new Int32Array(steps);
}

/** Puts the numbers of the fields at `start` into `figures`, from `first` on. Returns where the line ends. */
export function matchFields(
  template: Template,
  { bytes, words }: Text,
  start: number,
  figures: Float64Array,
  first: number,
): number {
  let at = start;
  let figure = first;
  for (let step = 0; step < template.length; step += 3) {
    if (template[step + 2] !== 0) {
      if (at + WORD > bytes.length || (words.getInt32(at, true) & template[step + 1]) !== template[step])
        return NO_MATCH;
      at += template[step + 2];
      continue;
    }
    const from = at;
    let value = 0;
    let scale = 1;
    for (; isDigit(bytes[at]); at++) value = 10 * value + bytes[at] - ZERO;
    if (at === from) return NO_MATCH;
    if (bytes[at] === POINT && bytes[from - 1] !== COLON && isDigit(bytes[at + 1]))
      for (at++; isDigit(bytes[at]); at++, scale *= 10) value = 10 * value + bytes[at] - ZERO;
    if (at - from > MOST_DIGITS) return NO_MATCH;
    figures[figure++] = scale === 1 ? value : value / scale;
  }
  at = afterBlanks(bytes, at);
  return bytes[at] === NEWLINE ? at : NO_MATCH;
}

function isMark(bytes: Uint8Array, start: number): boolean {
  for (let index = 0; index < MARK_BYTES.length; index++) if (bytes[start + index] !== MARK_BYTES[index]) return false;
  return true;
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte < COLON;
}
