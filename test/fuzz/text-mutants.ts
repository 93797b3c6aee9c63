/** Changes a text by its tokens and statements, whatever its language, so that many mutants still parse. */
import type { Dice } from '../property/dice.ts';

const TOKEN = /\s+|"[^"\n]*"|[%\d][\w.#]*|[@!#]?\w+|[-+*/<>=!&|]=|&&|\|\||->|[\s\S]/gu;
const NUMBERS = [
  ...'0 1 2 3 4 5 7 8 16 31 32 33 64 255 65536 1000000 2147483647 2147483648 4294967295 4294967296 -1'.split(' '),
  ...'0.0 -0.0 0.5 1e38 1e39 1e308 1e999 1e-999 0x7fffffff 0x1p127 9223372036854775808 1u 1i 1f 1h'.split(' '),
];
const ODDITIES = [
  '\0',
  '\r',
  '\n',
  '\ufeff',
  '\u2028',
  '\ud800',
  '😀',
  '\\',
  '"',
  '/*',
  '//',
  '__proto__',
  'constructor',
];
const CLOSERS: Record<string, string> = { '(': ')', '{': '}', '[': ']', '<': '>' };

const tokenized = new Map<string, readonly string[]>();

export function mutateText(text: string, donor: string, dice: Dice): string {
  const [tokens, foreign] = [[...tokensOf(text)], tokensOf(donor)];
  do mutate(tokens, foreign, dice);
  while (dice.chance(0.3));
  const mutant = tokens.join('');
  return dice.chance(0.01) ? mutant.slice(0, dice.below(mutant.length + 1)) : mutant;
}

function tokensOf(fixture: string): readonly string[] {
  const tokens = tokenized.get(fixture) ?? fixture.match(TOKEN) ?? [];
  tokenized.set(fixture, tokens);
  return tokens;
}

function mutate(tokens: string[], foreign: readonly string[], dice: Dice): void {
  const anywhere = (isWanted: (token: string) => boolean): number => {
    let index = 0;
    for (let tries = 0; tries < 100 && tokens.length > 0; tries++) {
      index = dice.below(tokens.length);
      if (isWanted(tokens[index])) break;
    }
    return index;
  };
  const at = anywhere((token) => token.trim() !== '');
  const word = anywhere((token) => /\w/.test(token));
  const [start, end] = statementAround(tokens, at);
  const statement = (from: readonly string[]): string[] =>
    from.slice(...statementAround(from, dice.below(from.length)));
  const boundary = (): number => statementAround(tokens, dice.below(tokens.length + 1))[0];
  const replace = (index: number, from: readonly string[]): unknown =>
    tokens.splice(index, 1, dice.pick(peersOf(tokens, index, from)) ?? '');
  dice.oneOf<unknown>(
    [10, () => replace(word, tokens)],
    [5, () => replace(word, foreign)],
    [2, () => replace(at, foreign)],
    [
      5,
      () =>
        tokens.splice(
          anywhere((token) => /^\d/.test(token)),
          1,
          dice.pick(NUMBERS),
        ),
    ],
    [1, () => tokens.splice(at, 1)],
    [1, () => tokens.splice(at, 0, dice.pick(dice.chance(0.5) ? ODDITIES : foreign))],
    [4, () => tokens.splice(start, end - start)],
    [2, () => tokens.splice(boundary(), 0, ...tokens.slice(start, end))],
    [
      2,
      () => {
        const moved = tokens.splice(start, end - start);
        tokens.splice(boundary(), 0, ...moved);
      },
    ],
    [2, () => tokens.splice(start, 0, ...statement(foreign))],
    [
      3,
      () =>
        regroup(
          tokens,
          anywhere((token) => token in CLOSERS),
          dice,
        ),
    ],
  );
}

/** The tokens of `from` that stand in a like place: of the same class, and with a neighbour in common. */
function peersOf(tokens: readonly string[], at: number, from: readonly string[]): string[] {
  const neighbour = (all: readonly string[], index: number, step: number): string =>
    all[index + (all[index + step] === ' ' ? 2 * step : step)];
  const [before, after] = [neighbour(tokens, at, -1), neighbour(tokens, at, 1)];
  const kind = classOf(tokens[at] ?? '');
  return from.filter(
    (token, index) =>
      (neighbour(from, index, -1) === before || neighbour(from, index, 1) === after) &&
      token !== tokens[at] &&
      classOf(token) === kind,
  );
}

function classOf(token: string): string {
  const first = token.charAt(0);
  if (first >= '0' && first <= '9') return 'number';
  return first.toLowerCase() !== first.toUpperCase() ? 'word' : '%@!" \n'.includes(first) ? first : 'symbol';
}

/** Empties the brackets that open at `open`, or puts other contents in them, or nests them in themselves. */
function regroup(tokens: string[], open: number, dice: Dice): void {
  const close = closerOf(tokens, open);
  const inside = tokens.slice(open + 1, close);
  const other = Math.max(tokens.indexOf(tokens[open], dice.below(tokens.length + 1)), open);
  const times = dice.chance(0.05) ? 1100 : 1 + dice.below(3);
  const head = tokens.slice(Math.max(open - dice.below(5), 0), open + 1).join('');
  const contents = dice.oneOf(
    [1, () => []],
    [3, () => tokens.slice(other + 1, closerOf(tokens, other))],
    [1, () => [...inside, ',', ...inside]],
    [2, () => [head.repeat(times), ...inside, (tokens[close] ?? '').repeat(times)]],
  );
  tokens.splice(open + 1, inside.length, ...contents);
}

function closerOf(tokens: readonly string[], open: number): number {
  let at = open + 1;
  for (let depth = 1; at < tokens.length; at++) {
    if (tokens[at] === tokens[open]) depth++;
    else if (tokens[at] === CLOSERS[tokens[open]] && --depth === 0) break;
  }
  return at;
}

/** From after one `;` or line break to after the next, with any block that opens between them. */
function statementAround(tokens: readonly string[], at: number): [start: number, end: number] {
  const isEnd = (token: string): boolean => token === ';' || token.includes('\n');
  let [start, end] = [at, at];
  while (start > 0 && !isEnd(tokens[start - 1])) start--;
  while (end < tokens.length && !isEnd(tokens[end])) end = tokens[end] === '{' ? closerOf(tokens, end) : end + 1;
  return [start, end + 1];
}
