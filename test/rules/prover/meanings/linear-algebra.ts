/** Ops on whole vectors and matrices, with their terms in the order of the evaluators. */
import * as Op from '../../../../src/ir/ops/index.ts';
import type { Type } from '../../../../src/ir/types.ts';
import type { Floats } from '../floats.ts';
import type { Lane, Model } from '../model.ts';
import { range, type Term } from '../terms.ts';
import { sub } from './floats.ts';
import { lanesIn, type Meaning, type Meanings } from './meaning.ts';

/** Gives one lane of the result. Any undefined lane of an operand spoils it. */
function formula(compute: (f: Floats, index: number, ...operands: Term[][]) => Term): Meaning {
  return (model, { type }, ...values) => {
    const operands = values.map((lanes) => lanes.map(({ term }) => term));
    return range(lanesIn(type)).map((at) =>
      model.lane(values.flat(), () => compute(model.floats(type), at, ...operands)),
    );
  };
}

function dot(f: Floats, a: Term[], b: Term[]): Term {
  return a.map((x, index) => f.mul(x, b[index])).reduce((sum, term) => f.add(sum, term));
}

const length = (f: Floats, v: Term[]): Term => (v.length === 1 ? f.abs(v[0]) : f.sqrt(dot(f, v, v)));

function columnsOf<Cell>(cells: Cell[], rows: number): Cell[][] {
  return range(cells.length / rows).map((column) => cells.slice(column * rows, (column + 1) * rows));
}

function rowsOf(cells: Lane[], matrix: Type): Lane[][] {
  const { lanes } = matrix.element;
  return range(lanes).map((row) => columnsOf(cells, lanes).map((column) => column[row]));
}

function determinant(f: Floats, [first, ...others]: Term[][]): Term {
  if (others.length === 0) return first[0];
  const cofactors = first.map((_, row) => {
    const minor = determinant(
      f,
      others.map((column) => column.toSpliced(row, 1)),
    );
    return row % 2 === 0 ? minor : f.neg(minor);
  });
  return dot(f, first, cofactors);
}

/** Column by column: each row's dot product with each column. */
function product(model: Model, type: Type, rows: Lane[][], columns: Lane[][]): Lane[] {
  const terms = (lanes: Lane[]): Term[] => lanes.map(({ term }) => term);
  return columns.flatMap((column) =>
    rows.map((row) => model.lane([...row, ...column], () => dot(model.floats(type), terms(row), terms(column)))),
  );
}

const matrixTimes: Meaning = (model, { type, operands: [left] }, a, b) =>
  product(model, type, rowsOf(a, left.type), columnsOf(b, left.type.count));

export const LINEAR_ALGEBRA_MEANINGS: Meanings = [
  [Op.Dot, formula((f, _, a, b) => dot(f, a, b))],
  [Op.Length, formula((f, _, v) => length(f, v))],
  [
    Op.Distance,
    formula((f, _, a, b) =>
      length(
        f,
        a.map((x, at) => sub(f, x, b[at])),
      ),
    ),
  ],
  [Op.Normalize, formula((f, at, v) => f.div(v[at], length(f, v)))],
  [
    Op.Cross,
    formula((f, at, a, b) => sub(f, f.mul(a[(at + 1) % 3], b[(at + 2) % 3]), f.mul(b[(at + 1) % 3], a[(at + 2) % 3]))),
  ],
  [Op.Reflection, formula((f, at, i, n) => sub(f, i[at], f.mul(f.mul(dot(f, n, i), f.number(2)), n[at])))],
  [Op.Determinant, formula((f, _, cells) => determinant(f, columnsOf(cells, Math.sqrt(cells.length))))],
  [Op.Transpose, (_, { operands: [matrix] }, cells) => rowsOf(cells, matrix.type).flat()],
  [Op.MatVec, matrixTimes],
  [Op.MatMul, matrixTimes],
  [Op.VecMat, (model, { type }, v, cells) => product(model, type, [v], columnsOf(cells, v.length))],
  [Op.OuterProduct, (model, { type }, a, b) => product(model, type, columnsOf(a, 1), columnsOf(b, 1))],
];
