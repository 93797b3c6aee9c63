/** Ops on whole float vectors and matrices. Drivers may sum their terms in any order. */
import { type Bits, type Data, floatFormat } from '../bits.ts';
import { matrixOf, vectorOf } from '../types.ts';
import { type Floats, listOf, onFloats, onWholeFloats, partOf, type Round } from './evaluators.ts';
import {
  defineOp,
  type Evaluate,
  type Evaluator,
  type OpInfo,
  type OpTraits,
  type Signature,
  type Site,
} from './op.ts';
import {
  both,
  type Constraint,
  first,
  firstLane,
  float,
  floats,
  laneOfFirst,
  matrix,
  same,
  typed,
  uniform,
  vector,
} from './signatures.ts';

type Vector = readonly number[];
type Matrix = readonly Vector[];
type VectorOrScalar = Vector | number;

function formula<Args extends Floats[]>(
  name: string,
  signature: Signature,
  compute: (round: Round, ...args: Args) => Floats | undefined,
  traits?: OpTraits,
): OpInfo {
  return defineOp(name, signature, { approximate: true, evaluator: onWholeFloats(compute), ...traits });
}

const at = (v: VectorOrScalar, index: number): number => (typeof v === 'number' ? v : v[index]);
const mapped = (v: VectorOrScalar, lane: (x: number, index: number) => number): VectorOrScalar =>
  typeof v === 'number' ? lane(v, 0) : v.map(lane);

function dot(r: Round, a: VectorOrScalar, b: VectorOrScalar): number {
  if (typeof a === 'number') return r(a * at(b, 0));
  let sum = -0;
  for (let i = 0; i < a.length; i++) sum = r(sum + r(a[i] * at(b, i)));
  return sum;
}

const length = (r: Round, v: VectorOrScalar): number =>
  typeof v === 'number' ? Math.abs(v) : r(Math.sqrt(dot(r, v, v)));

function cofactor(r: Round, m: Matrix, column: number, row: number): number {
  const minor = m.toSpliced(column, 1).map((kept) => kept.toSpliced(row, 1));
  return ((column + row) % 2 === 0 ? 1 : -1) * determinant(r, minor);
}

function determinant(r: Round, m: Matrix): number {
  return m.length === 1
    ? m[0][0]
    : dot(
        r,
        m[0],
        m[0].map((_, row) => cofactor(r, m, 0, row)),
      );
}

const floatVector = both(floats, vector);
const triple: Constraint = (type, site) => floats(type, site) && type.lanes === 3;
const square: Constraint = (type) => type.kind === 'matrix' && type.count === type.element.lanes;
const rowOfFirst: Constraint = (type, { operands: [m] }) => type === vectorOf(m.type.scalar, m.type.count);
const expensive = { expensive: true };

export const Dot = product(
  'dot',
  typed([floatVector, same], firstLane),
  ({ operands }, dot, a, b) => dot(operands[0].type.lanes, a, b),
  { commutative: true },
);
export const Length = formula('length', typed([floats], firstLane), length, expensive);
export const Distance = formula(
  'distance',
  typed([floats, same], firstLane),
  (r, a: VectorOrScalar, b: VectorOrScalar) =>
    length(
      r,
      mapped(a, (x, index) => r(x - at(b, index))),
    ),
  { expensive: true, commutative: true },
);
export const Normalize = formula(
  'normalize',
  uniform(floats, 1),
  (r, v: VectorOrScalar) => {
    const size = length(r, v);
    return mapped(v, (x) => x / size);
  },
  expensive,
);
export const Cross = formula('cross', uniform(triple, 2), (r, a: Vector, b: Vector) =>
  [1, 2, 0].map((i) => r(a[i] * b[(i + 1) % 3]) - r(b[i] * a[(i + 1) % 3])),
);
export const FaceForward = formula(
  'faceforward',
  uniform(floats, 3),
  (r, n: VectorOrScalar, i: VectorOrScalar, reference: VectorOrScalar) =>
    dot(r, reference, i) < 0 ? n : mapped(n, (x) => -x),
);
export const Reflection = formula('reflect', uniform(floats, 2), (r, i: VectorOrScalar, n: VectorOrScalar) =>
  mapped(i, (x, index) => x - r(2 * dot(r, n, i) * at(n, index))),
);
export const Refraction = formula(
  'refract',
  typed([floats, same, float], first),
  (r, i: VectorOrScalar, n: VectorOrScalar, eta: number) => {
    const cosine = dot(r, n, i);
    const k = r(1 - r(r(eta * eta) * r(1 - r(cosine * cosine))));
    const along = r(r(eta * cosine) + r(Math.sqrt(k)));
    return mapped(i, (x, index) => (k < 0 ? 0 : r(eta * x) - r(along * at(n, index))));
  },
  expensive,
);

/** Fills a matrix cell by cell, so that an undefined lane spoils only the cells that it reaches. */
function perCell(cell: (args: readonly Data[], column: number, row: number, times: Evaluate) => Data): Evaluator {
  return ({ type, operands, literals }) => {
    const times = onFloats((a, b) => a * b)({ type: type.scalar, operands, literals });
    return (args) =>
      listOf(type.count, (column) => listOf(type.element.lanes, (row) => cell(args, column, row, times)));
  };
}

export const Transpose = defineOp(
  'transpose',
  typed([matrix], ([{ type }]) => matrixOf(vectorOf(type.scalar, type.count), type.element.lanes)),
  { evaluator: perCell(([m], column, row) => partOf(partOf(m, row), column)) },
);
export const MatScale = defineOp('mat_scale', typed([matrix, laneOfFirst], first), {
  evaluator: perCell(([m, k], column, row, times) => times([partOf(partOf(m, column), row), k])),
});

/** Of `count` scalars of `b`, and as many of `a`: of its `row`, if that is given. */
type DotProduct = (count: number, a: Data, b: Data, row?: number) => Data;

/** Each element is a dot product of its own, so an undefined element spoils only those that read it. */
function product(
  name: string,
  signature: Signature,
  compute: (site: Site, dot: DotProduct, a: Data, b: Data) => Data,
  traits?: OpTraits,
): OpInfo {
  const evaluator: Evaluator = (site) => {
    const { decode, encode, round } = floatFormat(site.type.width);
    const dotProduct: DotProduct = (count, a, b, row) => {
      let sum = -0;
      for (let i = 0; i < count; i++) {
        const x = row === undefined ? partOf(a, i) : partOf(partOf(a, i), row);
        const y = partOf(b, i);
        if (x === undefined || y === undefined) return undefined;
        sum = round(sum + round(decode(x as Bits) * decode(y as Bits)));
      }
      return encode(sum);
    };
    return (args) => compute(site, dotProduct, args[0], args[1]);
  };
  return defineOp(name, signature, { approximate: true, evaluator, ...traits });
}

function applied({ operands }: Site, dot: DotProduct, m: Data, v: Data): Data {
  const { count, element } = operands[0].type;
  return listOf(element.lanes, (row) => dot(count, m, v, row));
}

export const MatVec = product(
  'mat_vec',
  typed([matrix, rowOfFirst], ([m]) => m.type.element),
  applied,
);
export const VecMat = product(
  'vec_mat',
  typed([floatVector, (type, site) => matrix(type, site) && same(type.element, site)], ([, m]) =>
    vectorOf(m.type.scalar, m.type.count),
  ),
  ({ type, operands }, dot, v, m) => listOf(type.lanes, (column) => dot(operands[0].type.lanes, v, partOf(m, column))),
);
export const MatMul = product(
  'mat_mul',
  typed([matrix, (type, site) => matrix(type, site) && rowOfFirst(type.element, site)], ([a, b]) =>
    matrixOf(a.type.element, b.type.count),
  ),
  (site, dot, a, b) => listOf(site.type.count, (column) => applied(site, dot, a, partOf(b, column))),
);
export const OuterProduct = defineOp(
  'outer_product',
  typed([floatVector, (type, site) => vector(type, site) && laneOfFirst(type.scalar, site)], ([a, b]) =>
    matrixOf(a.type, b.type.lanes),
  ),
  { evaluator: perCell(([a, b], column, row, times) => times([partOf(a, row), partOf(b, column)])) },
);
export const Determinant = formula('determinant', typed([square], firstLane), determinant);
export const Inverse = formula(
  'inverse',
  typed([square], first),
  (r, m: Matrix) => {
    const divisor = determinant(r, m);
    return divisor === 0 ? undefined : m.map((column, c) => column.map((_, row) => cofactor(r, m, row, c) / divisor));
  },
  expensive,
);
