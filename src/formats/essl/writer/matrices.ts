/** Finds again the operations on whole matrices, which the IR has by columns. */
import type { Builder } from '../../../ir/builder.ts';
import { constantIndex, isConstant } from '../../../ir/constants.ts';
import { type Instruction, producedBy } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { isReadOnly, typeAt } from '../../../ir/pointers.ts';
import type { Type } from '../../../ir/types.ts';
import { stricterFlags, type Value } from '../../../ir/value.ts';

/** Emits a matrix, or a scalar that stands for one. */
type Recipe = (builder: Builder) => Value;

const BY_COLUMNS: ReadonlySet<OpInfo> = new Set([Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FNeg]);
const MAX_DEPTH = 32;

export function formMatrix(construct: Instruction, builder: Builder): void {
  const value = recipeFor(construct.operands, construct.type, 0)?.(builder.before(construct));
  if (value !== undefined) construct.replaceWith(value);
}

function recipeFor(columns: readonly Value[], type: Type, depth: number): Recipe | undefined {
  const whole = wholeOf(columns);
  if (whole !== undefined) return (builder) => resized(whole(builder), type, builder);
  const parts = columns as readonly Instruction[];
  const [{ op }] = parts;
  if (depth > MAX_DEPTH || !parts.every((part) => part.op === op && part.hasOneUse())) return undefined;
  const operandsAt = (index: number): Value[] => parts.map(({ operands }) => operands[index]);
  if (op === Op.Shuffle) {
    const isTop = parts.every(({ literals }) => literals.every((lane, index) => lane === index));
    const larger = isTop && parts[0].operands[0].type.lanes >= type.element.lanes ? wholeOf(operandsAt(0)) : undefined;
    return larger && ((builder) => resized(larger(builder), type, builder));
  }
  if (op !== Op.FScale && !BY_COLUMNS.has(op)) return undefined;
  const scalars = parts[0].operands.map((_, index) => scalarOf(operandsAt(index)));
  const recipes = scalars.map((scalar, index) =>
    scalar === undefined ? recipeFor(operandsAt(index), type, depth + 1) : () => scalar,
  );
  if (recipes.includes(undefined) || !scalars.includes(undefined)) return undefined;
  const isScaling = op === Op.FScale || (op === Op.FMul && scalars.some(Boolean));
  return (builder) => {
    const result = builder.emitAs(
      type,
      isScaling ? Op.MatScale : op,
      recipes.map((recipe) => (recipe as Recipe)(builder)),
    );
    result.flags = parts.map(({ flags }) => flags).reduce(stricterFlags);
    return result;
  };
}

/** The matrix whose first columns these are. */
function wholeOf(columns: readonly Value[]): Recipe | undefined {
  const extracts = columns.map((column) => producedBy(column, Op.Extract));
  const source = extracts[0]?.operands[0];
  if (
    source?.type.kind === 'matrix' &&
    extracts.every((own, index) => own?.operands[0] === source && own.literals[0] === index)
  )
    return () => source;
  const paths = columns.map((column) =>
    column.op === Op.Load ? producedBy((column as Instruction).operands[0], Op.Access)?.operands : undefined,
  );
  const [root, ...steps] = paths[0]?.slice(0, -1) ?? [];
  const isColumn = (path: readonly Value[] | undefined, index: number): boolean =>
    path?.length === steps.length + 2 &&
    path[0] === root &&
    steps.every((step, at) => step === path[at + 1]) &&
    constantIndex(path[steps.length + 1]) === index;
  if (!paths.every(isColumn) || !isReadOnly(root) || typeAt(root.type.element, steps).kind !== 'matrix')
    return undefined;
  return (builder) => builder.load(builder.access(root, steps));
}

/** `mat3(m)`. */
function resized(matrix: Value, type: Type, builder: Builder): Value {
  return matrix.type === type ? matrix : builder.emitAs(type, Op.Construct, [matrix]);
}

/** The one scalar that fills them all. */
function scalarOf(values: readonly Value[]): Value | undefined {
  const [first] = values;
  if (values.some((value) => value !== first)) return undefined;
  if (first.type.isScalar) return first;
  if (isConstant(first)) return first.splat;
  const lanes = producedBy(first, Op.Construct)?.operands;
  return lanes?.every((lane) => lane === lanes[0] && lane.type.isScalar) ? lanes[0] : undefined;
}
