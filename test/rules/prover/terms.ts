/** Terms of SMT-LIB, and scripts that ask whether some of them can all hold. */

/** An atom, or a function and its arguments. */
export type Term = string | readonly Term[];

export const TRUE = 'true';

export function and(...terms: Term[]): Term {
  const open = terms.filter((term) => term !== TRUE);
  return open.length > 1 ? ['and', ...open] : (open[0] ?? TRUE);
}

export const or = (...terms: Term[]): Term => ['or', ...terms];
export const not = (term: Term): Term => ['not', term];
export const implies = (premise: Term, result: Term): Term => (premise === TRUE ? result : ['=>', premise, result]);
export const ite = (condition: Term, a: Term, b: Term): Term => ['ite', condition, a, b];
export const equal = (a: Term, b: Term): Term => ['=', a, b];

export const bitVector = (width: number): string => `(_ BitVec ${width})`;
export const bv = (value: number | bigint, width: number): Term =>
  `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`;
export const slice = (bits: Term, high: number, low: number): Term => [`(_ extract ${high} ${low})`, bits];
export const isSet = (bits: Term, index: number): Term => equal(slice(bits, index, index), '#b1');
/** The first part is the lowest. */
export const joined = (parts: Term[]): Term => parts.reduce((low, high) => ['concat', high, low]);

export function resized(bits: Term, from: number, to: number, isSigned = false): Term {
  if (to === from) return bits;
  return to < from ? slice(bits, to - 1, 0) : [`(_ ${isSigned ? 'sign' : 'zero'}_extend ${to - from})`, bits];
}

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export class Script {
  readonly assumptions: Term[] = [];
  private readonly declarations = new Map<string, string>();
  /** Each term is spelled once, in a `let`, however often it is used. */
  private readonly namesByText = new Map<string, string>();
  private readonly names = new Map<Term, string>();

  declare(name: string, sort: string, parameters: readonly string[] = []): string {
    this.declarations.set(name, `(declare-fun ${name} (${parameters.join(' ')}) ${sort})`);
    return name;
  }

  assume(...terms: Term[]): void {
    this.assumptions.push(...terms);
  }

  /** The same for terms that are spelled the same. */
  nameOf(term: Term): string {
    if (typeof term === 'string') return term;
    let name = this.names.get(term);
    if (name === undefined) {
      const text = `(${term.map((part) => this.nameOf(part)).join(' ')})`;
      name = this.namesByText.get(text) ?? `$${this.namesByText.size}`;
      this.namesByText.set(text, name);
      this.names.set(term, name);
    }
    return name;
  }

  /** Asserts the assumptions and the opposite of the goal, so that `unsat` proves the goal. */
  refuting(goal: Term): string {
    const asserted = this.nameOf(and(...this.assumptions, not(goal)));
    const lets = [...this.namesByText].map(([text, name]) => `(let ((${name} ${text}))`);
    return [...this.declarations.values(), '(assert', ...lets, `${asserted}${')'.repeat(lets.length + 1)}`].join('\n');
  }
}
