/** What is known of each macro at one place of a text, whichever way its open conditionals go. */
import { isDeviceMacro } from '../extensions.ts';
import { type Macro, Macros } from '../reader/macros.ts';

/** `defined` is with a body that is not known. */
export type Fact = Macro | 'defined' | 'undefined' | 'unknown';

/** The facts that one arm of a conditional changed, as they were at its end. */
export type Changes = ReadonlyMap<string, Fact>;

export class MacroTable {
  /** Those whose body is known. */
  readonly known = new Macros();
  private readonly facts = new Map<string, Fact>();
  private readonly log: [name: string, before: Fact][] = [];
  private readonly isFinal: boolean;

  constructor(isFinal: boolean) {
    this.isFinal = isFinal;
  }

  get(name: string): Fact {
    return this.facts.get(name) ?? (this.isFinal && !isDeviceMacro(name) ? 'undefined' : 'unknown');
  }

  set(name: string, fact: Fact): void {
    this.log.push([name, this.get(name)]);
    this.put(name, fact);
  }

  /** Those of which anything is known. */
  names(): string[] {
    return [...this.facts.keys()].filter((name) => this.get(name) !== 'unknown');
  }

  mark(): number {
    return this.log.length;
  }

  undoSince(mark: number): Changes {
    const undone = this.log.splice(mark);
    const changes = new Map(undone.map(([name]) => [name, this.get(name)]));
    for (const [name, before] of undone.reverse()) this.put(name, before);
    return changes;
  }

  /** Keeps what holds after every one of the arms. */
  merge(arms: readonly Changes[]): void {
    for (const name of new Set(arms.flatMap((arm) => [...arm.keys()]))) {
      this.set(name, arms.map((arm) => arm.get(name) ?? this.get(name)).reduce(commonFact));
    }
  }

  private put(name: string, fact: Fact): void {
    this.facts.set(name, fact);
    if (typeof fact === 'string') this.known.byName.delete(name);
    else this.known.byName.set(name, fact);
  }
}

function commonFact(a: Fact, b: Fact): Fact {
  if (a === b) return a;
  return [a, b].some((fact) => fact === 'undefined' || fact === 'unknown') ? 'unknown' : 'defined';
}
