/** Side conditions that a comparison cannot state. One about values needs a meaning in the prover: see docs/architecture.md. */

import { isDrawConstant } from '../analysis/draw-constants.ts';
import { asSigned } from '../analysis/integer-range.ts';
import { floatFormat } from '../ir/bits.ts';
import type { Constant } from '../ir/constants.ts';
import { Feature } from '../ir/features.ts';
import type { TypeKind } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { everyLane } from './folder.ts';
import type { Match, Pattern, Predicate, Property } from './pattern.ts';

type Test = (match: Match, a: Value, b: Value) => boolean;

function predicate(subject: Property['subject'], name: string, holds: Test): (...operands: Pattern[]) => Predicate {
  const property = { name, subject, holds };
  return (...operands) => ({ kind: 'predicate', property, operands });
}

const ofValues = (name: string, holds: Test): ((...operands: Pattern[]) => Predicate) =>
  predicate('values', name, holds);
const ofTypes = (name: string, holds: Test): ((...operands: Pattern[]) => Predicate) => predicate('types', name, holds);

function hasOneBit({ bits }: Constant): boolean {
  return typeof bits === 'bigint'
    ? bits !== 0n && (bits & (bits - 1n)) === 0n
    : bits !== 0 && (bits & (bits - 1)) === 0;
}

/** Read as unsigned. */
export const isPowerOfTwo = ofValues('isPowerOfTwo', (_, constant) => everyLane(constant, hasOneBit));

function invertsExactly({ number }: Constant): boolean {
  const exponent = Math.round(Math.log2(Math.abs(number)));
  return 2 ** exponent === Math.abs(number) && 2 ** -Math.abs(exponent) >= floatFormat(16).smallestNormal;
}

/** A power of two that is a normal number at 16 bits, and whose reciprocal is one too. */
export const hasExactReciprocal = ofValues('hasExactReciprocal', (_, constant) => everyLane(constant, invertsExactly));

export const isSplat = ofValues('isSplat', (_, constant) => (constant as Constant).splat !== undefined);

export const isIdentity = ofValues('isIdentity', (_, matrix) => {
  const { type, parts: columns } = matrix as Constant;
  const isUnit = (column: Constant, at: number): boolean =>
    column.parts.every((lane, row) => lane.number === (row === at ? 1 : 0));
  return type.count === type.element.lanes && columns.every(isUnit);
});

export const isWhole = ofValues('isWhole', ({ facts }, value) => facts.floats.of(value).isWhole);

export const isNeverNaN = ofValues('isNeverNaN', ({ facts }, value) => !facts.floats.of(value).mayBeNaN);

/** No bit is set in both. */
export const areDisjoint = ofValues('areDisjoint', ({ facts }, a, b) => facts.areDisjoint(a, b));

/** Every bit that is set in the first is set in the second. */
export const isSubset = ofValues('isSubset', ({ facts }, a, b) => facts.isSubset(a, b));

/** Of a conversion from a conversion to float: the integer is a natural number that the float holds exactly. */
export const survivesAsFloat = ofValues('survivesAsFloat', ({ root, facts }, integer) => {
  const limit = root.operands[0].type.width === 16 ? 2 ** 11 : 2 ** 24;
  const { low, high } = asSigned(facts.integers.of(integer), integer.type.width);
  return low >= 0 && high <= limit;
});

export function hasKind(value: Pattern, kind: TypeKind): Predicate {
  return ofTypes('hasKind', (_, { type }) => type.kind === kind)(value);
}

/** Made of integers or floats, as a pointer is not. */
export const isNumeric = ofTypes('isNumeric', (_, { type }) => type.width > 1);

export const isNumericRoot = ofTypes('isNumericRoot', ({ root }) => root.type.width > 1)();

/** Where the root's operands are conversions of the value: they are at least as wide as it is. */
export const widensFirst = ofTypes('widensFirst', ({ root }, { type }) => root.operands[0].type.width >= type.width);

/** The last of two conversions makes its operand narrower. */
export const narrowsLast = ofTypes('narrowsLast', ({ root }) => root.type.width < root.operands[0].type.width)();

/** A scalar condition can select between vectors with no instruction to spread it. */
export const hasScalarSelect = ofTypes('hasScalarSelect', ({ module }) => module.mayUse(Feature.ScalarSelects))();

/** A select on this condition needs no instruction to spread it over the lanes of the root. */
export const fitsRootLanes = ofTypes(
  'fitsRootLanes',
  ({ root, module }, { type }) => type.lanes === root.type.lanes || module.mayUse(Feature.ScalarSelects),
);

/** Of a select: to choose first and compute afterwards leaves no invocation work that was uniform. */
export const losesNoUniformWork = ofTypes(
  'losesNoUniformWork',
  ({
    root: {
      operands: [condition, a, b],
    },
  }) => {
    return !(isDrawConstant(a) && isDrawConstant(b)) || isDrawConstant(condition);
  },
)();
