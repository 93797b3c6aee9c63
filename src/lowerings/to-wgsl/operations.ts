/** Spells out the ops that WGSL has no word for. */
import { Cloner } from '../../ir/clone.ts';
import { constantIndex, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { allOps, type OpInfo } from '../../ir/ops/op.ts';
import { F32, I32, matrixOf, type Type, withScalar } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk, walkModule } from '../../ir/walk.ts';
import { unsupported } from '../../ir/wgsl.ts';
import { Calculator } from '../calculator.ts';

class Expander extends Calculator {
  /** The variables that it has made to insert into. */
  readonly copies = new Set<Value>();
}

type Expansion = (c: Expander, operands: readonly Value[], inst: Instruction) => Value | undefined;

const INFINITY_BITS = 0x7f800000;
const MAX_SUBGROUP_SIZE = 128;

const DERIVATIVES = allOps().filter(({ name }) => /^(dd[xy]|fwidth)(_fine|_coarse)?$/.test(name));
const SUMMED_DERIVATIVES = new Map([
  [Op.Fwidth, [Op.Ddx, Op.Ddy]],
  [Op.FwidthFine, [Op.DdxFine, Op.DdyFine]],
  [Op.FwidthCoarse, [Op.DdxCoarse, Op.DdyCoarse]],
]);
const LANE_MOVES = allOps().filter(({ name }) => /^subgroup_(broadcast|shuffle|quad_(broadcast|swap))/.test(name));

const EXPANSIONS = new Map<OpInfo, Expansion>([
  [Op.FNe, (c, [a, b]) => differ(c, a, b)],
  [Op.FEqU, (c, [a, b]) => c.apply(Op.Not, differ(c, a, b))],
  [Op.FLtU, (c, [a, b]) => c.apply(Op.Not, c.apply(Op.FLe, b, a))],
  [Op.FLeU, (c, [a, b]) => c.apply(Op.Not, c.apply(Op.FLt, b, a))],
  [Op.IsNan, (c, [a]) => c.apply(Op.ULt, INFINITY_BITS, magnitudeBits(c, a))],
  [Op.IsInf, (c, [a]) => c.apply(Op.IEq, magnitudeBits(c, a), INFINITY_BITS)],
  [Op.FMod, (c, [a, b]) => c.subtract(a, c.multiply(b, c.apply(Op.Floor, c.apply(Op.FDiv, a, b))))],
  [Op.SMod, (c, [a, b]) => signedModulo(c, a, b)],
  [Op.Materialize, (_, [a]) => a],
  [Op.CopyLogical, (c, [a], { type }) => converted(c, a, type)],
  [Op.Normalize, (c, [a]) => (a.type.isScalar ? c.apply(Op.FDiv, a, c.apply(Op.FAbs, a)) : undefined)],
  [Op.FaceForward, onScalars],
  [Op.Reflection, onScalars],
  [Op.Refraction, onScalars],
  [
    Op.OuterProduct,
    (c, [a, b], { type }) =>
      c.construct(
        type,
        partsOf(c, b).map((k) => c.emit(Op.FScale, [a, k])),
      ),
  ],
  [Op.Inverse, (c, [m]) => inverse(c, m)],
  [Op.IAddCarry, pair(Op.IAdd, (c, a, _, sum) => asBit(c, c.apply(Op.ULt, sum, a)))],
  [Op.ISubBorrow, pair(Op.ISub, (c, a, b) => asBit(c, c.apply(Op.ULt, a, b)))],
  [Op.UMulExtended, pair(Op.IMul, (c, a, b) => c.apply(Op.UMulHigh, a, b))],
  [Op.SMulExtended, pair(Op.IMul, (c, a, b) => c.apply(Op.SMulHigh, a, b))],
  [Op.SubgroupAllEqual, (c, [scope, a]) => allEqual(c, scope, a)],
  [Op.SubgroupAnd, onBits(Op.SubgroupIAnd)],
  [Op.SubgroupOr, onBits(Op.SubgroupIOr)],
  [Op.SubgroupXor, onBits(Op.SubgroupIXor)],
  ...LANE_MOVES.map((op): [OpInfo, Expansion] => [op, moved]),
  ...DERIVATIVES.map((op): [OpInfo, Expansion] => [op, atFullWidth]),
  [Op.AtomicIncrement, (c, operands) => c.emit(Op.AtomicIAdd, [...operands, c.constants.i32(1)])],
  [Op.AtomicDecrement, (c, operands) => c.emit(Op.AtomicISub, [...operands, c.constants.i32(1)])],
  [Op.Select, (c, [condition, a, b]) => (a.type.isScalarOrVector ? undefined : chosen(c, condition, a, b))],
  [Op.InsertDynamic, (c, [whole, part, index]) => inserted(c, whole, part, [index])],
  [
    Op.Insert,
    (c, [whole, part], { literals }) =>
      whole.type.kind === 'vector' ? undefined : inserted(c, whole, part, literals.map(c.constants.i32, c.constants)),
  ],
  [Op.Copy, (c, [to, from]) => c.store(to, c.load(from))],
  [
    Op.Store,
    (c, [pointer, value], { literals }) =>
      literals.length > 0 ? storeLanes(c, pointer, value, literals[0]) : undefined,
  ],
]);

/** Outside functions there are no variables and no branches. */
const GLOBAL_EXPANSIONS = new Map<OpInfo, Expansion>([
  [Op.Insert, (c, [whole, part], { literals }) => rebuilt(c, whole, part, literals)],
  [Op.Select, (c, [condition, a, b]) => (a.type.isScalarOrVector ? undefined : chosenByParts(c, condition, a, b))],
]);

export function lowerOperations(module: Module): boolean {
  const c = new Expander(module);
  let progress = false;
  for (const func of module.functions) if (copyComputedGlobals(func, module)) progress = true;
  walkModule(module, (inst) => {
    const { op } = inst;
    if ((op === Op.Modf || op === Op.Frexp || op === Op.AtomicCompareExchangeWeak) && takeApart(c, inst))
      progress = true;
    const expand = (inst.region === module.globals && GLOBAL_EXPANSIONS.get(op)) || EXPANSIONS.get(op);
    const value = expand?.(c.before(inst), inst.operands, inst);
    if (value === undefined) return;
    if (!isConstant(value)) value.name ??= inst.name;
    inst.replaceWith(value);
    progress = true;
  });
  return progress;
}

/** As an override-expression, such a value could keep a pipeline from being made. */
function copyComputedGlobals({ body }: Func, { globals }: Module): boolean {
  const isComputed = (value: Value): boolean =>
    (value as Instruction).region === globals && value.op !== Op.Variable && value.op !== Op.SpecConstant;
  if (!globals.instructions().some(isComputed)) return false;
  const needed = new Set<Value>();
  const users: Instruction[] = [];
  walk(body, (inst) => {
    for (const user of [inst, ...inst.edges]) if (user.operands.some(isComputed)) users.push(user);
  });
  if (users.length === 0) return false;
  for (const user of users) for (const operand of user.operands.filter(isComputed)) needed.add(operand);
  for (const value of needed)
    for (const operand of (value as Instruction).operands.filter(isComputed)) needed.add(operand);
  const cloner = new Cloner();
  const { first } = body;
  for (const global of globals.instructions()) if (needed.has(global)) body.insert(cloner.instruction(global), first);
  for (const user of users) user.setOperands(cloner.operandsFor(user));
  return true;
}

/** The struct that a built-in function gives has no name, so only its members can be handed on. */
function takeApart(c: Calculator, inst: Instruction): boolean {
  const users = inst.users().filter(({ op }) => op !== Op.Extract);
  if (users.length === 0) return false;
  const copy = c.after(inst).construct(inst.type, partsOf(c, inst));
  for (const user of users) user.setOperand(user.operands.indexOf(inst), copy);
  return true;
}

function partsOf(c: Calculator, whole: Value): Value[] {
  return Array.from({ length: whole.type.count }, (_, index) => c.extract(whole, [index]));
}

function differ(c: Calculator, a: Value, b: Value): Value {
  return c.apply(Op.Or, c.apply(Op.FLt, a, b), c.apply(Op.FLt, b, a));
}

function magnitudeBits(c: Calculator, a: Value): Value {
  return c.apply(Op.IAnd, c.convert(Op.Bitcast, c.convert(Op.F2F, a, F32), I32), 0x7fffffff);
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

/** WGSL has these for vectors only, and a lane of zeros changes nothing. */
function onScalars(c: Calculator, operands: readonly Value[], { op, type }: Instruction): Value | undefined {
  if (!type.isScalar) return undefined;
  const widened = operands.map((operand, index) =>
    op === Op.Refraction && index === 2 ? operand : c.vector([operand, c.constants.zero(type)]),
  );
  return c.extract(c.emit(op, widened), [0]);
}

/** The adjugate, over the determinant. */
function inverse(c: Calculator, m: Value): Value {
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

function pair(low: OpInfo, high: (c: Calculator, a: Value, b: Value, low: Value) => Value): Expansion {
  return (c, [a, b], { type }) => {
    const first = c.apply(low, a, b);
    return c.construct(type, [first, high(c, a, b, first)]);
  };
}

function asBit(c: Calculator, condition: Value): Value {
  return c.apply(Op.Select, condition, c.constants.of(withScalar(condition.type, I32), 1), 0);
}

function allEqual(c: Calculator, scope: Value, value: Value): Value {
  const { kind } = value.type.scalar;
  const own = kind === 'bool' ? asBit(c, value) : value;
  const same = c.apply(kind === 'float' ? Op.FEq : Op.IEq, own, c.emit(Op.SubgroupBroadcastFirst, [scope, own]));
  return c.emit(Op.SubgroupAll, [scope, same.type.isScalar ? same : c.apply(Op.All, same)]);
}

function onBits(reduction: OpInfo): Expansion {
  return (c, [scope, value, ...rest], { literals }) =>
    c.apply(Op.INe, c.emit(reduction, [scope, asBit(c, value), ...rest], literals), 0);
}

/** WGSL moves only numbers between lanes, and broadcasts only from a lane that it knows to exist. */
function moved(c: Calculator, [scope, value, ...rest]: readonly Value[], { op }: Instruction): Value | undefined {
  const lane = (rest.length > 0 ? constantIndex(rest[0]) : undefined) ?? Number.POSITIVE_INFINITY;
  if (op === Op.SubgroupQuadBroadcast && lane >= 4) unsupported('a broadcast from a lane of a quad that is not fixed');
  const form = op === Op.SubgroupBroadcast && lane >= MAX_SUBGROUP_SIZE ? Op.SubgroupShuffle : op;
  if (value.type.scalar.kind === 'bool') return c.apply(Op.INe, c.emit(form, [scope, asBit(c, value), ...rest]), 0);
  return form === op ? undefined : c.emit(form, [scope, value, ...rest]);
}

function atFullWidth(c: Calculator, [value]: readonly Value[], { op, type }: Instruction): Value | undefined {
  if (type.width !== 16) return undefined;
  const wide = c.convert(Op.F2F, value, F32);
  const derived = (derivative: OpInfo): Value => c.convert(Op.F2F, c.apply(derivative, wide), type.scalar);
  const [x, y] = SUMMED_DERIVATIVES.get(op)?.map((axis) => c.apply(Op.FAbs, derived(axis))) ?? [];
  return x === undefined ? derived(op) : c.add(x, y);
}

function rebuilt(c: Calculator, whole: Value, part: Value, [first, ...rest]: readonly number[]): Value {
  if (first === undefined) return part;
  const parts = partsOf(c, whole);
  return c.construct(whole.type, parts.with(first, rebuilt(c, parts[first], part, rest)));
}

function chosenByParts(c: Calculator, condition: Value, a: Value, b: Value): Value {
  if (a.type.isScalarOrVector) return c.emit(Op.Select, [condition, a, b]);
  return c.construct(
    a.type,
    partsOf(c, a).map((part, index) => chosenByParts(c, condition, part, c.extract(b, [index]))),
  );
}

function chosen(c: Calculator, condition: Value, a: Value, b: Value): Value {
  if (a.type.kind === 'pointer' || a.type.isHandle) unsupported('a choice between pointers or between textures');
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

/** Not every browser assigns to a swizzle. */
function storeLanes(c: Calculator, pointer: Value, value: Value, mask: number): Value {
  const lanes = [0, 1, 2, 3].filter((lane) => mask & (1 << lane));
  if (lanes.length === value.type.lanes) return c.store(pointer, value);
  return lanes.map((lane) => c.store(c.access(pointer, [c.constants.i32(lane)]), c.extract(value, [lane])))[0];
}
