/** Side conditions that a comparison cannot state. */

import { asSigned } from '../analysis/integer-range.ts';
import { floatFormat } from '../ir/bits.ts';
import type { Constant } from '../ir/constants.ts';
import { Feature } from '../ir/features.ts';
import type { TypeKind } from '../ir/types.ts';
import { everyLane } from './folder.ts';
import type { Pattern, Predicate, Variable } from './pattern.ts';

function inEveryLane(test: (lane: Constant) => boolean): (constant: Pattern) => Predicate {
  return (constant) => (match) => {
    const value = match.evaluate(constant);
    return value !== undefined && everyLane(value, test);
  };
}

/** Read as unsigned. */
export const isPowerOfTwo = inEveryLane(({ bits }) =>
  typeof bits === 'bigint' ? bits !== 0n && (bits & (bits - 1n)) === 0n : bits !== 0 && (bits & (bits - 1)) === 0,
);

/** A power of two that is a normal number at 16 bits, and whose reciprocal is one too. */
export const hasExactReciprocal = inEveryLane(({ number }) => {
  const exponent = Math.round(Math.log2(Math.abs(number)));
  return 2 ** exponent === Math.abs(number) && 2 ** -Math.abs(exponent) >= floatFormat(16).smallestNormal;
});

export function isSplat(constant: Variable): Predicate {
  return (match) => (match.bound(constant) as Constant).splat !== undefined;
}

export function hasKind(value: Variable, kind: TypeKind): Predicate {
  return (match) => match.bound(value).type.kind === kind;
}

/** Made of integers or floats, as a pointer is not. */
export function isNumeric(value: Variable): Predicate {
  return (match) => match.bound(value).type.width > 1;
}

/** Where the root's operands are conversions of the value: they are at least as wide as it is. */
export function widensFirst(value: Variable): Predicate {
  return (match) => match.root.operands[0].type.width >= match.bound(value).type.width;
}

/** The last of two conversions makes its operand narrower. */
export const narrowsLast: Predicate = ({ root }) => root.type.width < root.operands[0].type.width;

/** A scalar condition can select between vectors with no instruction to spread it. */
export const hasScalarSelect: Predicate = ({ module }) => module.mayUse(Feature.ScalarSelects);

export function isWhole(value: Variable): Predicate {
  return (match) => match.facts.floats.of(match.bound(value)).isWhole;
}

export function isNeverNaN(value: Variable): Predicate {
  return (match) => !match.facts.floats.of(match.bound(value)).mayBeNaN;
}

function onBits(question: 'areDisjoint' | 'isSubset'): (a: Pattern, b: Pattern) => Predicate {
  return (a, b) => (match) => {
    const x = match.evaluate(a);
    const y = match.evaluate(b);
    return x !== undefined && x.type === y?.type && match.facts[question](x, y);
  };
}

/** No bit is set in both. */
export const areDisjoint = onBits('areDisjoint');
/** Every bit that is set in the first is set in the second. */
export const isSubset = onBits('isSubset');

/** A select on this condition needs no instruction to spread it over the lanes of the root. */
export function fitsRootLanes(condition: Variable): Predicate {
  return (match) => match.bound(condition).type.lanes === match.root.type.lanes || hasScalarSelect(match);
}

export const isNumericRoot: Predicate = ({ root }) => root.type.width > 1;

/** Of a conversion from a conversion to float: the integer is a natural number that the float holds exactly. */
export function survivesAsFloat(value: Variable): Predicate {
  return (match) => {
    const integer = match.bound(value);
    const limit = match.root.operands[0].type.width === 16 ? 2 ** 11 : 2 ** 24;
    const { low, high } = asSigned(match.facts.integers.of(integer), integer.type.width);
    return low >= 0 && high <= limit;
  };
}

export function isIdentity(matrix: Variable): Predicate {
  return (match) => {
    const { type, parts: columns } = match.bound(matrix) as Constant;
    const isUnit = (column: Constant, at: number): boolean =>
      column.parts.every((lane, row) => lane.number === (row === at ? 1 : 0));
    return type.count === type.element.lanes && columns.every(isUnit);
  };
}
