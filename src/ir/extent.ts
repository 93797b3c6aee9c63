/** How large a type is when it is spelled out, found without spelling it out. */
import { constantIndex } from './constants.ts';
import { BurnishError } from './error.ts';
import type { Instruction } from './instruction.ts';
import {
  Budget,
  MAX_INTERFACE_SCALARS,
  MAX_NESTED_MEMBERS,
  MAX_SPELLED_SCALARS,
  MAX_SPLIT_SCALARS,
  MAX_TYPE_NESTING,
  MAX_VALUE_SCALARS,
} from './limits.ts';
import type { Module } from './module.ts';
import * as Op from './ops/index.ts';
import { typesNamedBy } from './type-references.ts';
import type { Extent, Type } from './types.ts';
import type { Value } from './value.ts';
import { walkModule } from './walk.ts';

/** A length that can be specialized counts at its default. */
export function partsOf({ count, specLength }: Type): number {
  if (specLength === undefined) return count;
  return (specLength.op === Op.SpecConstant ? constantIndex((specLength as Instruction).operands[0]) : undefined) ?? 1;
}

export function scalarsOf(type: Type): number {
  return extentOf(type).scalars;
}

/** Which limit a new type is past, if any. Types are walked as trees everywhere, so a reader asks before it uses one. */
export function excessOf(type: Type): string | undefined {
  const { depth, members } = extentOf(type);
  if (depth > MAX_TYPE_NESTING) return `types nest deeper than the limit of ${MAX_TYPE_NESTING}`;
  if (members > MAX_NESTED_MEMBERS)
    return `a struct and those in it have more members than the limit of ${MAX_NESTED_MEMBERS}`;
  return undefined;
}

/**
 * Refuses what passes and writers would take a scalar at a time, if it has too many. A reader that knows
 * the most scalars of any of its types spares it the search.
 */
export function checkExtents(module: Module, mostScalars = Infinity): void {
  if (mostScalars <= MAX_INTERFACE_SCALARS) return;
  const check = (type: Type, limit: number, what: string): void => {
    if (type.isAggregate && scalarsOf(type) > limit)
      throw new BurnishError(`${what} has more scalars than the limit of ${limit}`);
  };
  const whole = 'an array or struct that is used as a whole';
  walkModule(module, ({ op, type, operands }) => {
    if (type.mode === 'in' || type.mode === 'out') check(type.element, MAX_INTERFACE_SCALARS, 'an input or output');
    check(op === Op.Copy ? operands[0].type.element : type, MAX_VALUE_SCALARS, whole);
    for (let i = 0; i < operands.length; i++) check(operands[i].type, MAX_VALUE_SCALARS, whole);
  });
}

/** Counts the aggregates that a lowering takes apart. */
export class SplitBudget extends Budget {
  constructor() {
    super(MAX_SPLIT_SCALARS, 'the arrays and structs to be taken apart have more scalars');
  }

  split(type: Type): void {
    if (type.isAggregate) this.spend(scalarsOf(type));
  }
}

/** Counts the constants that a text spells out. */
export class SpellingBudget extends Budget {
  constructor() {
    super(MAX_SPELLED_SCALARS, 'the constants to be written as text have more scalars');
  }

  spell({ op, type }: Value): void {
    if (op === Op.Constant && type.isAggregate) this.spend(scalarsOf(type));
  }
}

function extentOf(type: Type): Extent {
  type.extent ??= measure(type);
  return type.extent;
}

function measure(type: Type): Extent {
  // Not followed, since it may lead back to a struct that is still being read.
  if (type.kind === 'pointer') return { depth: 1 + (type.element.extent?.depth ?? 0), members: 0, scalars: 1 };
  let [depth, members, scalars] = [0, type.members.length, 0];
  for (const part of typesNamedBy(type)) {
    const inner = extentOf(part);
    depth = Math.max(depth, 1 + inner.depth);
    members += inner.members;
    scalars += inner.scalars;
  }
  return { depth, members, scalars: Math.max(type.kind === 'struct' ? scalars : scalars * partsOf(type), 1) };
}
