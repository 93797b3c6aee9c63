/** Spells out the ops that WGSL has no word for. */
import { Cloner } from '../../ir/clone.ts';
import { constantIndex, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { allOps, type OpInfo } from '../../ir/ops/op.ts';
import { F32, I32, isMergeable, withScalar } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk, walkModule } from '../../ir/walk.ts';
import { unsupported } from '../../ir/wgsl.ts';
import type { Calculator } from '../calculator.ts';
import {
  COMMON_EXPANSIONS,
  Expander,
  type Expansion,
  inverse,
  outerProduct,
  partsOf,
  takeApart,
} from '../to-source/expansions.ts';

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
  ...COMMON_EXPANSIONS,
  [Op.IsNan, (c, [a]) => c.apply(Op.ULt, INFINITY_BITS, magnitudeBits(c, a))],
  [Op.IsInf, (c, [a]) => c.apply(Op.IEq, magnitudeBits(c, a), INFINITY_BITS)],
  [Op.FMod, (c, [a, b]) => c.subtract(a, c.multiply(b, c.apply(Op.Floor, c.apply(Op.FDiv, a, b))))],
  [Op.Normalize, (c, [a]) => (a.type.isScalar ? c.apply(Op.FDiv, a, c.apply(Op.FAbs, a)) : undefined)],
  [Op.FaceForward, onScalars],
  [Op.Reflection, onScalars],
  [Op.Refraction, onScalars],
  [Op.OuterProduct, outerProduct],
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
    if (op === Op.Select && !isMergeable(inst.type)) unsupported('a choice between pointers or between textures');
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

function magnitudeBits(c: Calculator, a: Value): Value {
  return c.apply(Op.IAnd, c.convert(Op.Bitcast, c.convert(Op.F2F, a, F32), I32), 0x7fffffff);
}

/** WGSL has these for vectors only, and a lane of zeros changes nothing. */
function onScalars(c: Calculator, operands: readonly Value[], { op, type }: Instruction): Value | undefined {
  if (!type.isScalar) return undefined;
  const widened = operands.map((operand, index) =>
    op === Op.Refraction && index === 2 ? operand : c.vector([operand, c.constants.zero(type)]),
  );
  return c.extract(c.emit(op, widened), [0]);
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

/** Not every browser assigns to a swizzle. */
function storeLanes(c: Calculator, pointer: Value, value: Value, mask: number): Value {
  const lanes = [0, 1, 2, 3].filter((lane) => mask & (1 << lane));
  if (lanes.length === value.type.lanes) return c.store(pointer, value);
  return lanes.map((lane) => c.store(c.access(pointer, [c.constants.i32(lane)]), c.extract(value, [lane])))[0];
}
