import { distance } from 'fastest-levenshtein';
import { BurnishError } from '../ir/error.ts';

const MAX_LISTED = 4;
const MAX_SUGGESTIONS = 3;

/** Returns `name` if it is valid. Otherwise the error offers the valid names that are nearest to it. */
export function known<Name extends string>(what: string, name: string, valid: readonly Name[]): Name {
  if (valid.includes(name as Name)) return name as Name;
  throw new BurnishError(`unknown ${what} '${name}'; ${advice(String(name).toLowerCase(), valid)}`);
}

function advice(name: string, valid: readonly string[]): string {
  const alternatives = new Intl.ListFormat('en', { type: 'disjunction' });
  if (valid.length === 0) return 'there are none';
  if (valid.length <= MAX_LISTED) return `expected ${alternatives.format(valid)}`;
  // A part of a long name is as good a hint as a slip of one letter.
  const scores = valid.map((other) => (other.toLowerCase().includes(name) ? 1 : distance(name, other.toLowerCase())));
  const best = Math.min(...scores);
  const nearest = valid.filter((_, index) => scores[index] === best).slice(0, MAX_SUGGESTIONS);
  return `did you mean ${alternatives.format(nearest)}?`;
}
