import { distance } from 'fastest-levenshtein';
import { BurnishError } from '../ir/error.ts';

const MAX_LISTED = 4;
const MAX_SUGGESTIONS = 3;

export class UnknownName extends BurnishError {
  readonly given: string;
  /** The valid names that the message offers. */
  readonly offered: readonly string[];

  constructor(what: string, given: string, valid: readonly string[]) {
    const offered = valid.length <= MAX_LISTED ? valid : nearest(String(given).toLowerCase(), valid);
    const list = new Intl.ListFormat('en', { type: 'disjunction' }).format(offered);
    const advice =
      valid.length === 0 ? 'there are none' : offered === valid ? `expected ${list}` : `did you mean ${list}?`;
    super(`unknown ${what} '${given}'; ${advice}`);
    this.given = given;
    this.offered = offered;
  }
}

/** Returns `name` if it is valid. Otherwise the error offers the valid names that are nearest to it. */
export function known<Name extends string>(what: string, name: string, valid: readonly Name[]): Name {
  if (valid.includes(name as Name)) return name as Name;
  throw new UnknownName(what, name, valid);
}

function nearest(name: string, valid: readonly string[]): string[] {
  // A part of a long name is as good a hint as a slip of one letter.
  const scores = valid.map((other) => (other.toLowerCase().includes(name) ? 1 : distance(name, other.toLowerCase())));
  const best = Math.min(...scores);
  return valid.filter((_, index) => scores[index] === best).slice(0, MAX_SUGGESTIONS);
}
