/** What the names of an open text stand for, and which of them the text around it could see. */

import { covers, type Guard, MAX_CASES } from './guards.ts';
import type { Range, Tokens } from './tokens.ts';

export interface Declaration {
  /** A `member` is of a block with no instance name. What is `other` cannot be told to the optimizer. */
  readonly kind: 'variable' | 'parameter' | 'index' | 'function' | 'struct' | 'member' | 'other';
  /** The whole statement. Its end is set once that has been read. */
  readonly statement: { readonly start: number; end: number };
  /** The qualifiers and the type. */
  readonly head: Range;
  /** Where the name stands, where its array sizes end, and where its initializer does. */
  readonly at: number;
  readonly sizesEnd: number;
  readonly end: number;
  readonly guard: Guard;
}

/** One name in one scope. The overloads of a function share one, as do the arms of a conditional. */
export class Binding {
  readonly name: string;
  readonly scope: Scope;
  readonly declarations: Declaration[] = [];
  /** Where it is mentioned, apart from its declarations. */
  readonly uses: number[] = [];
  /** Text that is not known may mention it. */
  isPinned = false;

  constructor(name: string, scope: Scope) {
    this.name = name;
    this.scope = scope;
  }

  isDeclaredUnder(place: Guard): boolean {
    const guards = this.declarations.slice(0, MAX_CASES).map(({ guard }) => guard);
    return covers(guards, place);
  }
}

export class Scope {
  readonly parent: Scope | undefined;
  /** The prelude's is 0, and the file's 1. */
  readonly depth: number;
  readonly bindings = new Map<string, Binding>();
  /** Where text that is not known first stood, which may have declared any name. */
  hidesFrom = Number.POSITIVE_INFINITY;
  private unpinned: Binding[] = [];

  constructor(parent?: Scope) {
    this.parent = parent;
    this.depth = parent === undefined ? 0 : parent.depth + 1;
  }

  get isLocal(): boolean {
    return this.depth > 1;
  }

  declare(name: string, declaration: Declaration): Binding {
    const binding = this.bindings.get(name) ?? new Binding(name, this);
    if (binding.declarations.push(declaration) === 1) {
      this.bindings.set(name, binding);
      this.unpinned.push(binding);
    }
    return binding;
  }

  /** What the name means at a place in this scope, as far as the text shows. */
  find(name: string, at: number): Binding | undefined {
    const binding = this.bindings.get(name);
    return binding !== undefined && binding.declarations[0].at < at ? binding : this.parent?.find(name, at);
  }

  /** Whether something else may have the binding's name at a place in this scope. */
  mayHide(binding: Binding, at: number): boolean {
    if (this === binding.scope || !this.isLocal) return false;
    return this.hidesFrom < at || (this.parent as Scope).mayHide(binding, at);
  }

  pinAll(): void {
    for (const binding of this.unpinned) binding.isPinned = true;
    this.unpinned = [];
    this.parent?.pinAll();
  }

  /** Pins each binding of these names, since an inner one may be conditional. */
  pin(names: ReadonlySet<string>): void {
    for (const name of names) {
      const binding = this.bindings.get(name);
      if (binding !== undefined) binding.isPinned = true;
    }
    this.parent?.pin(names);
  }
}

/** The name of the block that this is an instance of, if it is one. */
export function blockOf({ declarations: [{ kind, head, at }] }: Binding, tokens: Tokens): string | undefined {
  return kind === 'member' && at >= head.end ? tokens[tokens.indexOf('{', head.start) - 1] : undefined;
}
