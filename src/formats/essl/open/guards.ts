/** The conditions under which a place in the text reaches the compiler. */
import { directiveOf, namesIn } from './tokens.ts';

/** Whether each condition holds. Two have one key only if they must come out alike. */
export type Guard = ReadonlyMap<string, boolean>;

/** Past this many cases to try, or this many declarations, a name counts as undeclared. */
export const MAX_CASES = 32;

export class Guards {
  current: Guard = new Map();
  /** For each open conditional: the guard around it, and that of its next arm. */
  private readonly open: { readonly outer: Guard; otherwise: Guard }[] = [];
  private readonly changedAt = new Map<string, number>();
  private changes = 0;
  private allChangedAt = 0;

  /** Takes an `#if` of any kind, an `#elif`, an `#else` or an `#endif`. */
  follow(directive: string): void {
    const kind = directiveOf(directive) as string;
    if (kind.startsWith('if')) this.open.push({ outer: this.current, otherwise: this.current });
    const conditional = this.open[this.open.length - 1];
    if (kind === 'endif') this.open.pop();
    this.current = kind === 'endif' ? conditional.outer : conditional.otherwise;
    if (kind === 'endif' || kind === 'else') return;
    const key = this.keyOf(kind, directive);
    conditional.otherwise = new Map(this.current).set(key, kind === 'ifndef');
    this.current = new Map(this.current).set(key, kind !== 'ifndef');
  }

  /** Gives what comes back to this place, from any conditionals that are opened after it. */
  checkpoint(): () => void {
    const { current, open } = this;
    const { length } = open;
    return () => {
      this.current = current;
      open.length = length;
    };
  }

  /** Macros may have changed: those named, or else any. */
  change(names?: Iterable<string>): void {
    this.changes++;
    if (names === undefined) this.allChangedAt = this.changes;
    else for (const name of names) this.changedAt.set(name, this.changes);
  }

  private keyOf(kind: string, directive: string): string {
    if (!kind.endsWith('def')) return `${directive.slice(kind.length + 2)} @${this.changes}`;
    const [name] = namesIn(directive);
    return `${name} ?${Math.max(this.changedAt.get(name) ?? 0, this.allChangedAt)}`;
  }
}

/** Whether one of `guards` holds wherever `place` does. */
export function covers(guards: readonly Guard[], place: Guard, budget = { cases: MAX_CASES }): boolean {
  if (guards.some(({ size }) => size === 0)) return true;
  const possible = guards.filter((guard) => [...guard].every(([key, holds]) => place.get(key) !== !holds));
  const undecided = possible.map((guard) => [...guard.keys()].find((key) => !place.has(key)));
  if (undecided.includes(undefined)) return true;
  const [key] = undecided;
  if (key === undefined || --budget.cases < 0) return false;
  return [true, false].every((holds) => covers(possible, new Map(place).set(key, holds), budget));
}
