/**
 * Finds matrices that are transposed element by element, and takes transposes into the products that use them.
 *
 *     mat2(p.x, q.x, p.y, q.y)        transpose(mat2(p, q))
 *     vec3(m[0].y, m[1].y, m[2].y)    transpose(m)[1]
 *     v * transpose(m)                m * v          with relaxed floats: a driver may sum the two in different orders
 *
 * Slang reads and writes every matrix in a buffer in the first two ways.
 */

import { mayReassociate } from '../../analysis/float-freedom.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { opFlags } from '../../ir/ops/op.ts';
import { partAt } from '../../ir/types.ts';
import type { Interest } from '../../ir/worklist.ts';
import { planPart } from '../../simplify/composites/aggregates.ts';
import { gather } from '../../simplify/composites/gather.ts';
import {
  isGather,
  isTransparent,
  type Lane,
  laneBehind,
  tracedLanes,
  traceLane,
} from '../../simplify/composites/lanes.ts';
import { Draft, type Plan, Rewriter } from '../../simplify/draft.ts';
import { modulePass } from '../pass.ts';
import {
  columnOf,
  isOfOneVector,
  isSameMatrix,
  isTranspose,
  planColumn,
  transposed,
  transposedType,
} from './composites/matrices.ts';

const READERS = [Op.Construct, Op.Insert, Op.Shuffle, Op.Extract, Op.Transpose, Op.MatVec, Op.VecMat, Op.MatMul];
const MATRIX_READS: Interest = { ops: opFlags(READERS), reach: 2 };

export const transposes = modulePass(
  { name: 'transposes', summary: 'Finds matrices transposed element by element, and folds transposes into products.' },
  ({ module, floatMode, worklist }) => {
    const rewriter = new Rewriter(module);
    const { constants } = module;
    const rows: Instruction[] = [];
    worklist.forEach(MATRIX_READS, (inst) => {
      if (!isTransparent(inst)) return;
      if (inst.op === Op.Construct && inst.type.kind === 'matrix') rebuildByRows(inst, rewriter);
      else if (isGather(inst)) {
        if (columnOf(traceLane(laneBehind(inst, 0, constants), constants)) && isRow(tracedLanes(inst, constants)))
          rows.push(inst);
      } else if (inst.operands.some(isTranspose)) {
        const plan = withoutTranspose(inst, mayReassociate(inst.flags, floatMode));
        if (plan !== undefined) rewriter.replace(inst, plan);
      }
    });
    for (const inst of rows) if (!inst.isRemoved) rewriter.improve(inst, [asRow(tracedLanes(inst, constants)[0])]);
    return rewriter.progress;
  },
);

function rebuildByRows(matrix: Instruction, rewriter: Rewriter): void {
  if (!matrix.operands.every(isGather)) return;
  const { constants } = rewriter.module;
  const columns = matrix.operands.map((column) => tracedLanes(column, constants));
  const rows = columns[0].map((_, row) => columns.map((column) => column[row]));
  const operands = rows.map((row) => gather(row, constants));
  const plan = transposed(new Draft(Op.Construct, transposedType(matrix.type), operands));
  // Matrices that share their elements each see no saving, though together they would have one.
  if (rows.every(isOfOneVector) && !columns.some(isOfOneVector) && rows.length > 2) rewriter.replace(matrix, plan);
  else rewriter.improve(matrix, [plan]);
}

function isRow(lanes: readonly Lane[]): boolean {
  const first = columnOf(lanes[0]);
  if (first === undefined || partAt(first.whole.type, first.path)?.count !== lanes.length) return false;
  return lanes.every((lane, index) => {
    const place = columnOf(lane);
    return isSameMatrix(place, first) && place?.column === index && lane.index === lanes[0].index;
  });
}

/** A row as a column of the transpose, given its first lane. */
function asRow(first: Lane): Plan | undefined {
  const place = columnOf(first);
  return place && planColumn(transposed(planPart(place)), first.index);
}

/** An instruction that has a transpose among its operands, with fewer of them. */
function withoutTranspose({ op, type, operands, literals }: Instruction, maySwapProducts: boolean): Plan | undefined {
  const [a, b] = operands.map((operand) => (isTranspose(operand) ? (operand as Instruction).operands[0] : operand));
  if (op === Op.Transpose) return a;
  if (op === Op.Extract && literals.length === 2) return new Draft(op, type, [a], literals.toReversed());
  if (!maySwapProducts) return undefined;
  if (op === Op.MatVec) return new Draft(Op.VecMat, type, [b, a]);
  if (op === Op.VecMat) return new Draft(Op.MatVec, type, [b, a]);
  if (op !== Op.MatMul || !operands.every(isTranspose)) return undefined;
  // The new transpose is paid for by an old one that dies, or by the product that takes it in.
  return transposed(new Draft(op, transposedType(type), [b, a]));
}
