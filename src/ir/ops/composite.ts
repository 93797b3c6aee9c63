import type { Data } from '../bits.ts';
import { partAt, type Type, vectorOf } from '../types.ts';
import type { Value } from '../value.ts';
import { partOf } from './evaluators.ts';
import { defineOp, Effect, type Site } from './op.ts';
import { anything, type Constraint, first, firstLane, int, laneOfFirst, stated, typed, vector } from './signatures.ts';

/** A shuffle's index for a lane that is left undefined. */
export const UNDEFINED_LANE = 0xffffffff;

function partsOf(data: Data, count: number): Data[] {
  return typeof data === 'object' ? data.slice() : new Array<Data>(count).fill(data);
}

function inserted(whole: Data, type: Type, indices: readonly number[], part: Data, depth = 0): Data {
  if (depth === indices.length) return part;
  const index = indices[depth];
  const parts = partsOf(whole, type.count);
  parts[index] = inserted(parts[index], type.part(index), indices, part, depth + 1);
  return parts;
}

function joined(args: readonly Data[], operands: readonly Value[]): Data[] {
  const lanes: Data[] = [];
  for (let i = 0; i < args.length; i++)
    for (let lane = 0; lane < operands[i].type.lanes; lane++) lanes.push(partOf(args[i], lane));
  return lanes;
}

/** How many lanes scalars and vectors of one kind have in all, or 0 if there is anything else. */
function lanesOf(parts: readonly Value[], scalar: Type): number {
  let lanes = 0;
  for (let i = 0; i < parts.length; i++) {
    const { type } = parts[i];
    if (!type.isScalarOrVector || type.scalar !== scalar) return 0;
    lanes += type.lanes;
  }
  return lanes;
}

function isBuiltFrom(type: Type, { operands }: Site): boolean {
  if (type.kind === 'vector') return lanesOf(operands, type.scalar) === type.lanes;
  const hasAllParts = operands.length === type.count || type.specLength !== undefined;
  return type.isComposite && hasAllParts && operands.every((part, index) => part.type === type.part(index).signless);
}

/** One operand for each part, except that vectors may supply several lanes of a vector. */
export const Construct = defineOp(
  'construct',
  stated([], isBuiltFrom, anything, (operands) => {
    const lanes = operands.reduce((sum, part) => sum + part.type.lanes, 0);
    const isVector = lanes > 1 && lanes <= 4 && operands.every((part) => part.type.isScalarOrVector);
    return isVector ? vectorOf(operands[0].type.scalar, lanes) : undefined;
  }),
  {
    evaluator: ({ type, operands }) =>
      type.kind === 'vector' && operands.length < type.lanes
        ? (args) => joined(args, operands)
        : (args) => args.slice(),
  },
);

/** The literals are the indices, outermost first. */
export const Extract = defineOp(
  'extract',
  typed([anything], (operands, indices) =>
    indices.length === 0 ? undefined : partAt(operands[0].type, indices)?.signless,
  ),
  {
    evaluator:
      ({ literals }) =>
      (args) =>
        literals.length === 1 ? partOf(args[0], literals[0]) : literals.reduce(partOf, args[0]),
  },
);

const partAtLiterals: Constraint = (type, site) =>
  site.literals.length > 0 && type === partAt(site.type, site.literals)?.signless;

/** Operands: the composite, then the new part. */
export const Insert = defineOp('insert', typed([anything, partAtLiterals], first), {
  evaluator:
    ({ type, literals }) =>
    (args) =>
      inserted(args[0], type, literals, args[1]),
});

const secondSource: Constraint = (type, site) => {
  const lanes = site.operands[0].type.lanes + type.lanes;
  return (
    vector(type, site) &&
    laneOfFirst(type.scalar, site) &&
    site.literals.every((lane) => lane < lanes || lane === UNDEFINED_LANE)
  );
};

/** The literals index the lanes of both operands laid end to end. */
export const Shuffle = defineOp(
  'shuffle',
  typed([vector, secondSource], (operands, lanes) =>
    lanes.length < 2 ? undefined : vectorOf(operands[0].type.scalar, lanes.length),
  ),
  {
    evaluator: ({ operands, literals }) => {
      const split = operands[0].type.lanes;
      return (args) => {
        const lanes = new Array<Data>(literals.length);
        for (let i = 0; i < lanes.length; i++) {
          const lane = literals[i];
          lanes[i] =
            lane === UNDEFINED_LANE ? undefined : lane < split ? partOf(args[0], lane) : partOf(args[1], lane - split);
        }
        return lanes;
      };
    },
  },
);

/** An index out of range is undefined behaviour. */
export const ExtractDynamic = defineOp('extract_dynamic', typed([vector, int], firstLane), {
  effects: Effect.MayFault,
  evaluator:
    ({ operands }) =>
    ([whole, index]) =>
      Number(index) < operands[0].type.lanes ? partOf(whole, Number(index)) : undefined,
});

/** Operands: the vector, the new lane, its index. */
export const InsertDynamic = defineOp('insert_dynamic', typed([vector, laneOfFirst, int], first), {
  effects: Effect.MayFault,
  evaluator:
    ({ type }) =>
    ([whole, lane, index]) =>
      Number(index) < type.lanes ? inserted(whole, type, [Number(index)], lane) : undefined,
});

export function differOnlyInLayout(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (!a.isAggregate || a.kind !== b.kind || a.count !== b.count || a.specLength !== b.specLength) return false;
  if (a.kind === 'array') return differOnlyInLayout(a.element, b.element);
  return a.members.every((field, index) => differOnlyInLayout(field.type, b.part(index)));
}

/** The same aggregate, as a type with another layout. */
export const CopyLogical = defineOp(
  'copy_logical',
  stated([anything], (type, { operands: [source] }) => type !== source.type && differOnlyInLayout(type, source.type)),
  { evaluator: () => (args) => args[0] },
);

/** A constant put in a register at this place. Constants themselves have no place. */
export const Materialize = defineOp('materialize', typed([(_, { operands }) => operands[0].op.isConstant], first), {
  evaluator: () => (args) => args[0],
});
