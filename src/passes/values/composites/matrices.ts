/** Lanes seen as elements of matrices. */

import { sameItems } from '../../../analysis/value-table.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { matrixOf, partAt, type Type, vectorOf } from '../../../ir/types.ts';
import type { Part } from '../../../simplify/composites/aggregates.ts';
import { isSameSource, isTransparent, type Lane, WHOLE } from '../../../simplify/composites/lanes.ts';
import { Draft, type Plan } from '../../../simplify/draft.ts';

/** One column of the matrix that lies at `path` within `whole`. */
export interface Column extends Part {
  readonly column: number;
}

/** The column that a lane was read from, if it came from a matrix. */
export function columnOf({ source, path }: Lane): Column | undefined {
  const isExtracted = source.op === Op.Extract && source.type.kind === 'vector' && isTransparent(source);
  const whole = isExtracted ? (source as Instruction).operands[0] : source;
  const indices = isExtracted ? (source as Instruction).literals : path;
  if (indices.length === 0) return undefined;
  const parent = indices.slice(0, -1);
  return partAt(whole.type, parent)?.kind === 'matrix'
    ? { whole, path: parent, column: indices[parent.length] }
    : undefined;
}

export function isSameMatrix(a: Column | undefined, b: Column): boolean {
  return a?.whole === b.whole && sameItems(a.path, b.path);
}

export function isOfOneVector(lanes: readonly Lane[]): boolean {
  return lanes.every((lane) => lane.index !== WHOLE && isSameSource(lane, lanes[0]));
}

export function isTranspose(plan: Plan): boolean {
  return !(plan instanceof Draft) && plan.op === Op.Transpose && isTransparent(plan);
}

export function transposedType({ scalar, count, element }: Type): Type {
  return matrixOf(vectorOf(scalar, count), element.lanes);
}

export function transposed(matrix: Plan): Plan {
  if (isTranspose(matrix)) return (matrix as Instruction).operands[0];
  return new Draft(Op.Transpose, transposedType(matrix.type), [matrix]);
}

export function planColumn(matrix: Plan, index: number): Plan {
  if (matrix.op === Op.Construct) return (matrix as Instruction | Draft).operands[index];
  return new Draft(Op.Extract, matrix.type.element, [matrix], [index]);
}
