/** What a comparison found, as plain data. */
import { type Data, floatFormat, signedValue } from '../ir/bits.ts';
import type { Type } from '../ir/types.ts';

/** Of the regions of the first module: function bodies, arms, cases and loop parts. */
export interface Coverage {
  readonly reached: number;
  /** Without those that are proved dead. */
  readonly total: number;
  /** The name of the largest that was not reached. */
  readonly largestGap?: string;
}

export interface Same {
  readonly kind: 'same';
  /** How many inputs were compared. */
  readonly runs: number;
  readonly coverage: Coverage;
  /** Sentences on the undefined things that the first module did. */
  readonly notes: readonly string[];
}

export interface NamedValue {
  readonly name: string;
  readonly value: string;
}

export interface Differs {
  readonly kind: 'differs';
  /** The entry point or function. */
  readonly entry: string;
  /** The values that were read. Empty for a difference in the interface. */
  readonly input: readonly NamedValue[];
  readonly output: string;
  readonly before: string;
  readonly after: string;
}

/** A difference in a state that no input was found for. */
export interface Mismatch extends Difference {
  /** The name of a region of the first module. */
  readonly region: string;
}

export interface Inconclusive {
  readonly kind: 'inconclusive';
  readonly reason: string;
  /** If some inputs were compared. */
  readonly coverage?: Coverage;
  readonly mismatch?: Mismatch;
}

export type Verdict = Same | Differs | Inconclusive;

/** The part of a verdict that names a difference. */
export type Difference = Pick<Differs, 'output' | 'before' | 'after'>;

export function formatScalar(bits: Data, type: Type): string {
  if (bits === undefined || typeof bits === 'object') return 'undefined';
  if (type.kind === 'bool') return String(bits === 1);
  if (type.kind === 'float') return formatFloat(floatFormat(type.width).decode(bits), type.width);
  const value = type.kind === 'int' ? signedValue(bits, type.width) : Infinity;
  return Math.abs(Number(value)) < 2 ** 16 ? String(value) : `0x${bits.toString(16)}`;
}

/** With the fewest digits that tell it from its neighbours. */
function formatFloat(value: number, width: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return '-0.0';
  let digits = 1;
  while (floatFormat(width).round(Number(value.toPrecision(digits))) !== value) digits++;
  const text = String(Number(value.toPrecision(digits)));
  return /[.e]/.test(text) ? text : `${text}.0`;
}
