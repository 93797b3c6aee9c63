/**
 * Multiplies by a matrix's whole columns instead of cutting each of them short first.
 *
 *     mat3(m) * v          (mat3x4(m) * v).xyz
 *     v * mat3(m)          (mat3x4(transpose(m)) * v).xyz
 *
 * The lanes that are dropped cost a GPU nothing. Padding `v` with a zero would be shorter still, but
 * would let a NaN in an element that the shader never read reach the result.
 */

import { isRelaxed } from '../../analysis/float-freedom.ts';
import type { ConstantPool } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { opFlags } from '../../ir/ops/op.ts';
import { matrixOf, vectorOf } from '../../ir/types.ts';
import { Flag, freshMark } from '../../ir/value.ts';
import type { Interest } from '../../ir/worklist.ts';
import { planPart } from '../../simplify/composites/aggregates.ts';
import { gather } from '../../simplify/composites/gather.ts';
import { immediateLanes, isGather, isTransparent, sourceType, vectorLane } from '../../simplify/composites/lanes.ts';
import { Draft, markPlan, type Plan, Rewriter } from '../../simplify/draft.ts';
import { modulePass } from '../pass.ts';
import { columnOf, isOfOneVector, isSameMatrix, planColumn, transposed } from './composites/matrices.ts';

const COLUMNS: Interest = { ops: opFlags([Op.Construct, Op.Shuffle]), reach: 1 };

export const submatrices = modulePass(
  {
    name: 'submatrices',
    summary: 'Multiplies by whole columns of a matrix instead of cutting each of them short first.',
  },
  ({ module, floatMode, worklist }) => {
    const rewriter = new Rewriter(module);
    const matrices: Instruction[] = [];
    worklist.forEach(COLUMNS, (inst) => {
      if (inst.op === Op.Construct && inst.type.kind === 'matrix' && isTransparent(inst)) matrices.push(inst);
    });
    for (const matrix of matrices) if (matrix.hasUses()) widen(matrix, rewriter, isRelaxed(floatMode));
    return rewriter.progress;
  },
);

/** A wider product, and which of its lanes are the result. */
interface Widening {
  readonly op: OpInfo;
  readonly matrix: Plan;
  readonly lanes: readonly number[];
}

function widen(matrix: Instruction, rewriter: Rewriter, maySwap: boolean): void {
  const products = matrix.users();
  const { op } = products[0];
  if (op !== Op.MatVec && op !== Op.VecMat) return;
  if (!products.every((product) => product.op === op && isTransparent(product))) return;
  const { constants } = rewriter.module;
  const isLoose = maySwap && !products.some((product) => product.has(Flag.Exact));
  const widening = wideningOf(matrix, op, isLoose, constants);
  if (widening === undefined || !rewriter.mayBuild(widening.matrix)) return;

  const plans = products.map((product) => planProduct(product, widening, constants));
  const kept = freshMark();
  let growth = markPlan(widening.matrix, kept);
  for (const [index, product] of products.entries()) {
    // A shuffle of the result merges into the gathers that read it.
    if (plans[index].op === Op.Shuffle && !product.users().every(isGather)) growth++;
  }
  if (growth >= rewriter.dyingWith([matrix], kept, 2 * matrix.type.count + growth + 1).length) return;
  rewriter.buildBefore(matrix, widening.matrix);
  for (const [index, product] of products.entries()) rewriter.replace(product, plans[index]);
}

function wideningOf(matrix: Instruction, op: OpInfo, maySwap: boolean, constants: ConstantPool): Widening | undefined {
  const grid = matrix.operands.map((column) => immediateLanes(column, constants));
  const rows = grid[0].map((lane) => lane.index);
  const wide = sourceType(grid[0][0]);
  const isCutAlike = grid.every(
    (lanes) =>
      isOfOneVector(lanes) && sourceType(lanes[0]) === wide && lanes.every((lane, row) => lane.index === rows[row]),
  );
  if (!isCutAlike) return undefined;
  const places = grid.map((lanes) => columnOf(lanes[0]));
  const [first] = places;
  const isOfOneMatrix = first !== undefined && places.every((place) => isSameMatrix(place, first));
  const columns = places.map((place) => place?.column as number);
  const isWhole = (indices: readonly number[], count: number): boolean =>
    indices.length === count && indices.every((index, at) => index === at);

  const whole = isOfOneMatrix ? planPart(first) : undefined;
  if (op === Op.MatVec) {
    if (whole !== undefined && isWhole(columns, whole.type.count)) return { op, matrix: whole, lanes: rows };
    const sources = grid.map(([{ source, path }]) => planPart({ whole: source, path }));
    return { op, matrix: new Draft(Op.Construct, matrixOf(wide, grid.length), sources), lanes: rows };
  }
  if (whole === undefined) return undefined;
  if (isWhole(rows, wide.lanes)) return { op, matrix: whole, lanes: columns };
  if (!maySwap) return undefined;
  const turned = transposed(whole);
  const sources = rows.map((row) => planColumn(turned, row));
  return {
    op: Op.MatVec,
    matrix: new Draft(Op.Construct, matrixOf(turned.type.element, rows.length), sources),
    lanes: columns,
  };
}

function planProduct(product: Instruction, { op, matrix, lanes }: Widening, constants: ConstantPool): Plan {
  const vector = product.operands[product.op === Op.MatVec ? 1 : 0];
  const result =
    op === Op.MatVec
      ? new Draft(op, matrix.type.element, [matrix, vector])
      : new Draft(op, vectorOf(matrix.type.scalar, matrix.type.count), [vector, matrix]);
  return gather(
    lanes.map((index) => vectorLane(result, index)),
    constants,
  );
}
