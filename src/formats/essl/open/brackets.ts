import { fail } from '../../source/fault.ts';
import { opensConditional, startsOtherArm, type Tokens } from './tokens.ts';

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/**
 * For each opening bracket, where it closes; for the directive that starts an arm, the one that ends it.
 * Throws a `Fault` unless brackets and conditionals nest within each other.
 */
export function closersOf(tokens: Tokens, limit: number): Int32Array {
  const closers = new Int32Array(tokens.length);
  const open: number[] = [];
  for (const [at, token] of tokens.entries()) {
    const endsArm = token === '#endif' || startsOtherArm(token);
    if (endsArm || /^[)\]}]$/.test(token)) {
      const opener = open.pop() ?? fail(at, `a '${token}' closes nothing`);
      if (endsArm ? tokens[opener][0] !== '#' : CLOSERS[tokens[opener]] !== token)
        fail(at, `a '${tokens[opener]}' does not close before '${token}'`);
      closers[opener] = at;
    }
    if (/^[([{]$/.test(token) || opensConditional(token) || startsOtherArm(token)) open.push(at);
    if (open.length > limit) fail(at, `this nests deeper than the limit of ${limit}`);
  }
  if (open.length > 0) fail(open[0], `a '${tokens[open[0]]}' does not close`);
  return closers;
}
