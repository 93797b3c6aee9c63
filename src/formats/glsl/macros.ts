/**
 * Estimates how many tokens macros add to a text, since glslang cannot be stopped once it expands them.
 * A name that is defined more than once counts at its longest. A macro that is passed to another and
 * called there, or whose name is pasted together, is not seen.
 */
import { withoutComments } from './source-file.ts';

/** A number of tokens, then how many more for each token of each argument. */
type Size = number[];

interface Definition {
  readonly params: readonly string[];
  readonly body: string;
}

const DEFINE = /^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)\n]*)\))?(.*)/gm;
/** These name a macro and do not expand it. */
const MENTION = /(?:#[ \t]*(?:ifn?def|undef)[ \t]+|\bdefined\b[ \t(]*)\w+/g;
const TOKEN = /\w+|\S/g;

export function macroGrowth(text: string): number {
  const definitions = new Map<string, Definition[]>();
  const code = withoutComments(text)
    .replaceAll('\\\n', '')
    .replace(MENTION, '')
    .replace(DEFINE, (_, name: string, params: string | undefined, body: string) => {
      const definition = { params: params?.match(/\w+/g) ?? [], body };
      if (definitions.get(name)?.push(definition) === undefined) definitions.set(name, [definition]);
      return '';
    });
  if (definitions.size === 0) return 0;
  const tokens = code.match(TOKEN) ?? [];
  return new Macros(definitions).sizeOf(tokens, [])[0] - tokens.length;
}

/** A list of tokens that is being measured: a whole text, or the arguments of a macro. */
interface Level {
  /** How often each argument is repeated, with all that is around it. */
  readonly weights: readonly number[];
  argument: number;
  parentheses: number;
}

class Macros {
  private readonly definitions: ReadonlyMap<string, readonly Definition[]>;
  private readonly sizes = new Map<string, Size>();

  constructor(definitions: ReadonlyMap<string, readonly Definition[]>) {
    this.definitions = definitions;
  }

  sizeOf(tokens: readonly string[], params: readonly string[]): Size {
    const size: Size = [0, ...params.map(() => 0)];
    const levels: Level[] = [{ weights: [1], argument: 0, parentheses: Infinity }];
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      const level = levels[levels.length - 1];
      const weight = level.weights[level.argument] ?? 0;
      const param = params.indexOf(token);
      const [own, ...uses] = param < 0 ? this.sizeOfName(token) : [1];
      size[param + 1] += times(weight, own);
      if (uses.length > 0 && tokens[at + 1] === '(')
        levels.push({ weights: uses.map((count) => times(weight, count)), argument: 0, parentheses: 0 });
      else if (token === '(') level.parentheses++;
      else if (token === ',' && level.parentheses === 1) level.argument++;
      else if (token === ')' && --level.parentheses === 0) levels.pop();
    }
    return size;
  }

  private sizeOfName(name: string): Size {
    const definitions = this.definitions.get(name);
    let size = definitions === undefined ? [1] : this.sizes.get(name);
    if (size !== undefined) return size;
    // A macro is not expanded within itself.
    this.sizes.set(name, [1]);
    size = [];
    for (const { params, body } of definitions ?? []) {
      for (const [index, count] of this.sizeOf(body.match(TOKEN) ?? [], params).entries())
        size[index] = Math.max(size[index] ?? 0, count);
    }
    this.sizes.set(name, size);
    return size;
  }
}

/** Either may have overflowed. */
function times(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : a * b;
}
