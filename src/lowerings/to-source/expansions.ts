/** Spells out ops that neither WGSL nor GLSL ES has a word for, or that only one of them has. */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { isMergeable, matrixOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { Calculator } from '../calculator.ts';

export class Expander extends Calculator {
  /** The variables that it has made to insert into. */
  readonly copies = new Set<Value>();
}

export type Expansion = (c: Expander, operands: readonly Value[], inst: Instruction) => Value | undefined;

export const COMMON_EXPANSIONS: readonly (readonly [OpInfo, Expansion])[] = [
  [Op.FNe, (c, [a, b]) => differ(c, a, b)],
  [Op.FEqU, (c, [a, b]) => c.apply(Op.Not, differ(c, a, b))],
  [Op.FLtU, (c, [a, b]) => c.apply(Op.Not, c.apply(Op.FLe, b, a))],
  [Op.FLeU, (c, [a, b]) => c.apply(Op.Not, c.apply(Op.FLt, b, a))],
  [Op.SMod, (c, [a, b]) => signedModulo(c, a, b)],
  [Op.Materialize, (_, [a]) => a],
  [Op.CopyLogical, (c, [a], { type }) => converted(c, a, type)],
  [
    Op.Select,
    (c, [condition, a, b]) =>
      a.type.isScalarOrVector || !isMergeable(a.type) ? undefined : chosen(c, condition, a, b),
  ],
  [Op.InsertDynamic, (c, [whole, part, index]) => inserted(c, whole, part, [index])],
  [
    Op.Insert,
    (c, [whole, part], { literals }) =>
      whole.type.kind === 'vector' ? undefined : inserted(c, whole, part, literals.map(c.constants.i32, c.constants)),
  ],
  [Op.Copy, (c, [to, from]) => c.store(to, c.load(from))],
];

export const outerProduct: Expansion = (c, [a, b], { type }) =>
  c.construct(
    type,
    partsOf(c, b).map((k) => c.emit(Op.FScale, [a, k])),
  );

/** The struct that a built-in function gives has no name, so only its members can be handed on. */
export function takeApart(c: Calculator, inst: Instruction): boolean {
  const users = inst.users().filter(({ op }) => op !== Op.Extract);
  if (users.length === 0) return false;
  const copy = c.after(inst).construct(inst.type, partsOf(c, inst));
  for (const user of users) user.setOperand(user.operands.indexOf(inst), copy);
  return true;
}

export function partsOf(c: Calculator, whole: Value): Value[] {
  return Array.from({ length: whole.type.count }, (_, index) => c.extract(whole, [index]));
}

function differ(c: Calculator, a: Value, b: Value): Value {
  return c.apply(Op.Or, c.apply(Op.FLt, a, b), c.apply(Op.FLt, b, a));
}

function signedModulo(c: Calculator, a: Value, b: Value): Value {
  const rest = c.apply(Op.SRem, a, b);
  const isOff = c.apply(Op.And, c.apply(Op.INe, rest, 0), c.apply(Op.SLt, c.apply(Op.IXor, rest, b), 0));
  return c.apply(Op.Select, isOff, c.apply(Op.IAdd, rest, b), rest);
}

function converted(c: Calculator, value: Value, type: Type): Value {
  if (value.type === type.signless) return value;
  return c.construct(
    type,
    partsOf(c, value).map((part, index) => converted(c, part, type.part(index))),
  );
}

/** The adjugate, over the determinant. */
export function inverse(c: Calculator, m: Value): Value {
  const { type } = m;
  const columns = partsOf(c, m);
  const cofactor = (column: number, row: number): Value => {
    const rows = [0, 1, 2, 3].slice(0, type.count).toSpliced(row, 1);
    const kept = columns.toSpliced(column, 1);
    const shortened = kept.map((v) => (rows.length === 1 ? c.extract(v, rows) : c.emit(Op.Shuffle, [v, v], rows)));
    const square = (): Value => c.construct(matrixOf(shortened[0].type, rows.length), shortened);
    const minor = rows.length === 1 ? shortened[0] : c.apply(Op.Determinant, square());
    return (column + row) % 2 === 0 ? minor : c.apply(Op.FNeg, minor);
  };
  const adjugate = columns.map((_, column) => c.vector(columns.map((_, row) => cofactor(row, column))));
  return c.emit(Op.MatScale, [c.construct(type, adjugate), c.apply(Op.FDiv, 1, c.apply(Op.Determinant, m))]);
}

function chosen(c: Calculator, condition: Value, a: Value, b: Value): Value {
  const branch = c.if(condition);
  for (const [index, value] of [a, b].entries()) c.atEnd(branch.regions[index]).jump(branch.target, [value]);
  return branch.target.addParam(a.type);
}

/** A chain of insertions works on one variable. */
function inserted(c: Expander, whole: Value, part: Value, steps: readonly Value[]): Value {
  const { op, operands, region } = whole as Instruction;
  const isLastCopy =
    op === Op.Load && whole.hasOneUse() && c.copies.has(operands[0]) && whole.firstUse?.user.region === region;
  const variable = isLastCopy ? operands[0] : c.variable('function', whole.type, whole.name);
  if (!isLastCopy) c.store(variable, whole);
  c.copies.add(variable);
  c.store(c.access(variable, steps), part);
  return c.load(variable);
}
