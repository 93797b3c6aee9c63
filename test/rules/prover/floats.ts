/** What the meanings of float ops are written in. `ieee.ts` and `reals.ts` each give it a sense. */
import type { Term } from './terms.ts';

export type Rounding = 'floor' | 'ceil' | 'trunc' | 'even';

export interface Floats {
  readonly sort: string;
  number(value: number): Term;
  neg(a: Term): Term;
  abs(a: Term): Term;
  add(a: Term, b: Term): Term;
  mul(a: Term, b: Term): Term;
  div(a: Term, b: Term): Term;
  /** Rounds once. */
  fused(a: Term, b: Term, c: Term): Term;
  sqrt(a: Term): Term;
  whole(a: Term, rounding: Rounding): Term;
  /** A function that hardware only approximates, by the name of its op. */
  elementary(name: string, operands: Term[]): Term;
  /** Both are false of a NaN. */
  less(a: Term, b: Term): Term;
  equal(a: Term, b: Term): Term;
  /** As `less`, but -0 comes before +0. */
  precedes(a: Term, b: Term): Term;
  isNaN(a: Term): Term;
  isInfinite(a: Term): Term;
  /** The same bits, or two NaNs. */
  same(a: Term, b: Term): Term;
}

/** What a meaning may do besides giving a term. */
export interface Context {
  /** Of the lane being computed. */
  readonly laneIndex: number;
  /** The lane being computed is undefined unless this holds. */
  require(condition: Term): void;
}
