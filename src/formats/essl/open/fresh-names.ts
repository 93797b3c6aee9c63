/**
 * Names for what Burnish declares in an open text. The engine may have made a macro of any name, such as `N` or `t`,
 * but for those that the file itself declares. So a new name is one of those, or starts with an underscore.
 */
import { Scope } from '../../structured/scope.ts';
import type { Outline } from './outline.ts';
import { isName, namesIn } from './tokens.ts';
import { isBuiltIn, VOCABULARY } from './vocabulary.ts';

export class FreshNames {
  /** All that the text and its prelude have. */
  readonly words: ReadonlySet<string>;
  private readonly taken: Set<string>;
  private readonly macros: ReadonlySet<string>;
  private readonly harmless: readonly string[];
  private readonly prefix: string;
  private readonly shortest: Iterator<string> | undefined;

  constructor({ tokens, bindings, start }: Outline, macros: ReadonlySet<string>, isFinal: boolean, minify: boolean) {
    this.words = new Set([
      ...macros,
      ...tokens.flatMap((token) => (token[0] === '#' ? namesIn(token) : token)).filter(isName),
    ]);
    this.taken = new Set(this.words);
    this.macros = macros;
    const declared = [...new Set(bindings.slice(start))].flatMap((binding) =>
      binding?.declarations.some(({ guard }) => guard.size === 0) ? binding.name : [],
    );
    this.harmless = [...new Set(declared)].filter((name) => name.length === 1 && this.isOrdinary(name));
    this.prefix = isFinal ? '' : '_';
    this.shortest = minify ? this.prefixed(this.taken) : undefined;
  }

  isOrdinary(name: string): boolean {
    return !this.macros.has(name) && !isBuiltIn(name);
  }

  /** One that nothing else in the text has. */
  like(hint: string): string {
    const stem = `_${hint.replace(/^_+|_*\d*$/g, '').replace(/^webgl_/, '') || 'v'}`;
    let name: string = this.shortest?.next().value ?? stem;
    for (let suffix = 1; this.taken.has(name); suffix++) name = `${stem}${suffix}`;
    this.taken.add(name);
    return name;
  }

  /** For the locals of one function, shortest first. */
  *apartFrom(taken: ReadonlySet<string>): Generator<string> {
    if (this.prefix !== '') yield* this.harmless.filter((name) => !taken.has(name));
    yield* this.prefixed(taken);
  }

  private *prefixed(taken: ReadonlySet<string>): Generator<string> {
    for (const scope = new Scope(VOCABULARY); ; ) {
      const name = this.prefix + scope.shortest();
      if (!taken.has(name) && !this.macros.has(name)) yield name;
    }
  }
}
