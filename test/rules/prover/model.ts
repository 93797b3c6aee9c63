/** One question to the solver: its unknowns, and the sense in which it takes floats. */
import type { Type } from '../../../src/ir/types.ts';
import { exactly, sketching, type Wiring } from './circuits.ts';
import type { Context, Floats } from './floats.ts';
import { Ieee, TOY_WIDTH } from './ieee.ts';
import { Reals } from './reals.ts';
import { and, bitVector, bv, equal, or, Script, type Term, TRUE } from './terms.ts';

/** A `sketch` is `bits` with the circuits left unknown. What it proves holds of the bits too. `toy` has fewer bits. */
export type Sense = 'sketch' | 'bits' | 'toy' | 'reals';

/** A scalar. A value is a list of them: a matrix column by column, a struct member by member. */
export interface Lane {
  readonly term: Term;
  readonly isDefined: Term;
}

/** Where GPUs differ. A rule must hold whichever way each goes. */
export type Choice = `${'min' | 'max'} keeps a ${'first' | 'second'} NaN` | 'step is 0 for a NaN' | 'fma rounds twice';

/** Facts of which one must hold. Each is tried by itself, so that the solver can fold what it settles. */
export type Split = readonly string[];

export const defined = (term: Term): Lane => ({ term, isDefined: TRUE });

export class Model implements Context {
  readonly sense: Sense;
  readonly script = new Script();
  readonly wire: Wiring;
  readonly choices = new Set<string>();
  /** The unknowns that stand for a rule's variables. */
  readonly inputs: string[] = [];
  /** By the unknown that they are about. */
  readonly splits = new Map<string, Split>();
  /** While it is set, a product by a constant zero is zero. */
  hasZeroProducts = false;
  laneIndex = 0;
  private readonly varying = new Map<Term, boolean>();
  private readonly floatsByWidth = new Map<number, Floats>();
  private required: Term[] = [];

  constructor(sense: Sense) {
    this.sense = sense;
    this.wire = sense === 'sketch' ? sketching(this.script) : exactly;
  }

  floats(type: Type): Floats {
    const width = this.sense === 'toy' ? TOY_WIDTH : type.width;
    const absorbs = (factor: Term): boolean => this.hasZeroProducts && !this.varies(factor);
    const floats =
      this.floatsByWidth.get(width) ??
      (this.sense === 'reals' ? new Reals(width, this.script, this) : new Ieee(width, this.script, this.wire, absorbs));
    this.floatsByWidth.set(width, floats);
    return floats;
  }

  /** For the ops that see how a float is stored. */
  ieee(type: Type): Ieee {
    const floats = this.floats(type);
    if (floats instanceof Ieee) return floats;
    throw new Error('a real number has no bits');
  }

  input(name: string, scalar: Type, isConstant: boolean): Term {
    const sort = { bool: 'Bool', int: bitVector(scalar.width) }[scalar.kind] ?? this.floats(scalar).sort;
    this.inputs.push(name);
    // Rules keep these names for the conditions of selects.
    if (sort === 'Bool' && (name === 'p' || name === 'q')) this.tryEachWay(name);
    this.varying.set(name, !isConstant);
    return this.script.declare(name, sort);
  }

  number(scalar: Type, value: number | bigint): Term {
    if (scalar.kind === 'float') return this.floats(scalar).number(Number(value));
    return scalar.kind === 'int' ? bv(value, scalar.width) : String(Boolean(value));
  }

  choice(name: Choice): Term {
    const choice = this.script.declare(`|${name}|`, 'Bool');
    this.choices.add(choice);
    if (name === 'fma rounds twice') this.tryEachWay(choice);
    return choice;
  }

  /** For an assumption only. The values are atoms. */
  isOneOf(term: Term, values: Term[]): Term {
    if (typeof term === 'string')
      this.splits.set(
        term,
        values.map((value) => `(= ${term} ${value})`),
      );
    return or(...values.map((value) => equal(term, value)));
  }

  require(condition: Term): void {
    this.required.push(condition);
  }

  /** A lane that is defined if its operands are, and what `compute` requires holds. */
  lane(operands: readonly Lane[], compute: () => Term): Lane {
    this.required = operands.map(({ isDefined }) => isDefined);
    return { term: compute(), isDefined: and(...this.required) };
  }

  private tryEachWay(name: string): void {
    this.splits.set(name, [name, `(not ${name})`]);
  }

  private varies(term: Term): boolean {
    const varies = this.varying.get(term) ?? (typeof term !== 'string' && term.some((part) => this.varies(part)));
    this.varying.set(term, varies);
    return varies;
  }
}
