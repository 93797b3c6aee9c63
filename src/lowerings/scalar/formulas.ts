/** The ops whose lanes depend on each other, in scalars. In exact code, each rounds in the order that the ops table does. */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import { type Scalarizer, times } from './scalarizer.ts';

type Vector = readonly Value[];
type Matrix = readonly Vector[];

/** Gives the scalars of the result, column by column. */
export type Formula = (s: Scalarizer, operands: Instruction['operands']) => Vector;

export const FORMULAS: ReadonlyMap<OpInfo, Formula> = new Map<OpInfo, Formula>([
  [Op.All, (s, [v]) => [s.chain(Op.And, s.lanes(v))]],
  [Op.Any, (s, [v]) => [s.chain(Op.Or, s.lanes(v))]],
  [Op.Dot, (s, [a, b]) => [freeDot(s, s.lanes(a), s.lanes(b))]],
  [Op.Length, (s, [v]) => [length(s, s.lanes(v))]],
  [Op.Distance, (s, [a, b]) => [length(s, differences(s, s.lanes(a), s.lanes(b)))]],
  [Op.Normalize, (s, [v]) => normalize(s, s.lanes(v))],
  [Op.Cross, (s, [a, b]) => cross(s, s.lanes(a), s.lanes(b))],
  [Op.FaceForward, (s, [n, i, reference]) => faceForward(s, s.lanes(n), s.lanes(i), s.lanes(reference))],
  [Op.Reflection, (s, [i, n]) => reflect(s, s.lanes(i), s.lanes(n))],
  [Op.Refraction, (s, [i, n, eta]) => refract(s, s.lanes(i), s.lanes(n), s.convert(Op.F2F, eta, i.type.scalar))],
  [Op.Transpose, (s, [m]) => transposed(s.columns(m)).flat()],
  [Op.MatScale, (s, [m, k]) => scaled(s, s.columns(m).flat(), k)],
  [Op.MatVec, (s, [m, v]) => dots(s, transposed(s.columns(m)), s.lanes(v))],
  [Op.VecMat, (s, [v, m]) => dots(s, s.columns(m), s.lanes(v))],
  [Op.MatMul, (s, [a, b]) => product(s, s.columns(a), s.columns(b))],
  [Op.OuterProduct, (s, [a, b]) => s.lanes(b).flatMap((factor) => scaled(s, s.lanes(a), factor))],
  [Op.Determinant, (s, [m]) => [new Minors(s, s.columns(m)).determinant()]],
  [Op.Inverse, (s, [m]) => inverse(s, s.columns(m))],
  [Op.ExtractDynamic, (s, [v, at]) => [s.lanes(v).reduce((others, lane, i) => choose(s, at, i, lane, others))]],
  [Op.InsertDynamic, (s, [v, lane, at]) => s.lanes(v).map((old, i) => choose(s, at, i, lane, old))],
]);

function choose(s: Scalarizer, index: Value, wanted: number, ifEqual: Value, otherwise: Value): Value {
  return s.apply(Op.Select, s.apply(Op.IEq, index, wanted), ifEqual, otherwise);
}

/** Mesa's drivers sum from the last lane, so a shader that is sensitive to rounding looks there as it did. */
function freeDot(s: Scalarizer, a: Vector, b: Vector): Value {
  return s.isExact ? dot(s, a, b) : dot(s, a.toReversed(), b.toReversed());
}

function dot(s: Scalarizer, a: Vector, b: Vector): Value {
  let sum = s.multiply(a[0], b[0]);
  for (let i = 1; i < a.length; i++) sum = s.add(sum, s.multiply(a[i], b[i]));
  return sum;
}

function dots(s: Scalarizer, rows: Matrix, v: Vector): Vector {
  return rows.map((row) => freeDot(s, row, v));
}

function scaled(s: Scalarizer, v: Vector, factor: Value): Vector {
  return v.map((lane) => s.multiply(lane, factor));
}

function differences(s: Scalarizer, a: Vector, b: Vector): Vector {
  return a.map((lane, i) => s.subtract(lane, b[i]));
}

function length(s: Scalarizer, v: Vector): Value {
  return v.length === 1 ? s.apply(Op.FAbs, v[0]) : s.apply(Op.Sqrt, dot(s, v, v));
}

/** Dividing by the length would cost a division for each lane. */
function normalize(s: Scalarizer, v: Vector): Vector {
  if (!s.isExact && v.length > 1) return scaled(s, v, s.apply(Op.Rsqrt, dot(s, v, v)));
  const divisor = length(s, v);
  return v.map((lane) => s.apply(Op.FDiv, lane, divisor));
}

function cross(s: Scalarizer, a: Vector, b: Vector): Vector {
  return [1, 2, 0].map((i) => s.subtract(s.multiply(a[i], b[(i + 1) % 3]), s.multiply(b[i], a[(i + 1) % 3])));
}

function faceForward(s: Scalarizer, normal: Vector, incident: Vector, reference: Vector): Vector {
  const facesAway = s.apply(Op.FLt, dot(s, reference, incident), 0);
  return normal.map((lane) => s.apply(Op.Select, facesAway, lane, s.apply(Op.FNeg, lane)));
}

function reflect(s: Scalarizer, incident: Vector, normal: Vector): Vector {
  return differences(s, incident, scaled(s, normal, s.multiply(dot(s, normal, incident), 2)));
}

function refract(s: Scalarizer, incident: Vector, normal: Vector, eta: Value): Vector {
  const cosine = dot(s, normal, incident);
  const k = s.subtract(1, s.multiply(s.multiply(eta, eta), s.subtract(1, s.multiply(cosine, cosine))));
  const along = s.add(s.multiply(eta, cosine), s.apply(Op.Sqrt, k));
  const isReflected = s.apply(Op.FLt, k, 0);
  const bent = differences(s, scaled(s, incident, eta), scaled(s, normal, along));
  return bent.map((lane) => s.apply(Op.Select, isReflected, 0, lane));
}

function transposed(m: Matrix): Matrix {
  return m[0].map((_, row) => m.map((column) => column[row]));
}

function product(s: Scalarizer, a: Matrix, b: Matrix): Vector {
  const rows = transposed(a);
  return b.flatMap((column) => dots(s, rows, column));
}

function inverse(s: Scalarizer, m: Matrix): Vector {
  const minors = new Minors(s, m);
  const cofactors = times(m.length, (row) => times(m.length, (column) => minors.cofactor(column, row))).flat();
  const determinant = minors.determinant();
  if (s.isExact) return cofactors.map((cofactor) => s.apply(Op.FDiv, cofactor, determinant));
  return scaled(s, cofactors, s.apply(Op.FDiv, 1, determinant));
}

/** The determinants of a matrix's square parts, each computed once. Columns and rows are given as masks. */
class Minors {
  private readonly s: Scalarizer;
  private readonly matrix: Matrix;
  private readonly all: number;
  private readonly known: Value[] = [];

  constructor(s: Scalarizer, matrix: Matrix) {
    this.s = s;
    this.matrix = matrix;
    this.all = (1 << matrix.length) - 1;
  }

  determinant(): Value {
    return this.minor(this.all, this.all);
  }

  cofactor(column: number, row: number): Value {
    const minor = this.minor(this.all ^ (1 << column), this.all ^ (1 << row));
    return (column + row) % 2 === 0 ? minor : this.s.apply(Op.FNeg, minor);
  }

  private minor(columns: number, rows: number): Value {
    this.known[columns * 16 + rows] ??= this.alongFirstColumn(columns, rows);
    return this.known[columns * 16 + rows];
  }

  private alongFirstColumn(columns: number, rows: number): Value {
    const first = 31 - Math.clz32(columns & -columns);
    const rest = columns ^ (1 << first);
    const terms = this.matrix[first].flatMap((cell, row) => {
      if ((rows & (1 << row)) === 0) return [];
      return rest === 0 ? cell : this.s.multiply(cell, this.minor(rest, rows ^ (1 << row)));
    });
    return terms.reduce((sum, term, index) => this.s.apply(index % 2 === 0 ? Op.FAdd : Op.FSub, sum, term));
  }
}
