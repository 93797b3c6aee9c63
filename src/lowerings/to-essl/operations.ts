/** Spells out the ops that a version of GLSL ES has no word for. */
import { constantIndex, isConstant } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import { esslVersionOf } from '../../ir/essl.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import type { Calculator } from '../calculator.ts';
import {
  COMMON_EXPANSIONS,
  Expander,
  type Expansion,
  outerProduct,
  partsOf,
  takeApart,
} from '../to-source/expansions.ts';

const COMMON = new Map(COMMON_EXPANSIONS);

const IN_300 = new Map<OpInfo, Expansion>([
  ...COMMON,
  [Op.Fma, (c, [a, b, addend]) => c.add(c.multiply(a, b), addend)],
  [Op.FRem, (c, [a, b]) => c.subtract(a, c.multiply(b, c.apply(Op.Trunc, c.apply(Op.FDiv, a, b))))],
  ...[Op.SDiv, Op.UDiv, Op.SRem, Op.UMod].map((op) => [op, withoutZeroDivisor] as const),
  [Op.And, byLanes],
  [Op.Or, byLanes],
  [Op.Select, (c, operands, inst) => select(c, operands, inst, inst.type.scalar.kind === 'float')],
  [Op.Terminate, (c) => c.emit(Op.Discard, NONE)],
  [Op.DiscardIf, discardIf],
  [Op.TerminateIf, discardIf],
]);

/** Those that the optimizer makes of what 1.00 has. `Module.features` holds back the others. */
const IN_100 = new Map<OpInfo, Expansion>([
  ...IN_300,
  [Op.Select, (c, operands, inst) => select(c, operands, inst, false)],
  [Op.IsNan, (c, [a]) => c.apply(Op.FNeU, a, a)],
  [Op.OuterProduct, outerProduct],
  [Op.Transpose, (c, [m], { type }) => c.construct(type, rowsOf(c, m))],
]);

export function lowerOperations(module: Module): boolean {
  const c = new Expander(module);
  const expansions = esslVersionOf(module) === 100 ? IN_100 : IN_300;
  return walkModule(module, (inst) => {
    if (inst.op === Op.Modf) return takeApart(c.replacing(inst), inst);
    const value = expansions.get(inst.op)?.(c.replacing(inst), inst.operands, inst);
    if (value === undefined) return false;
    if (!isConstant(value)) value.name ??= inst.name;
    inst.replaceWith(value);
    return true;
  });
}

/** `?:` takes one condition, and no array or struct. `mix` takes one for each lane, and so does `vec3(condition)`. */
function select(c: Expander, operands: readonly Value[], inst: Instruction, canMix: boolean): Value | undefined {
  const { type } = inst;
  if (type.isAggregate) return COMMON.get(Op.Select)?.(c, operands, inst);
  if (operands[0].type.isScalar || canMix) return undefined;
  const [, a, b] = operands;
  const isFlag = type.width > 1 && [a, b].includes(c.constants.of(type, 1)) && [a, b].includes(c.constants.zero(type));
  return isFlag ? undefined : byLanes(c, operands, inst);
}

/** The result is undefined, and Direct3D's compiler refuses it even where it never runs. */
function withoutZeroDivisor(c: Calculator, [a, b]: readonly Value[], { op }: Instruction): Value | undefined {
  if (!isConstant(b)) return undefined;
  const lanes = b.type.isScalar ? [b] : partsOf(c, b);
  const safe = c.vector(lanes.map((lane) => (constantIndex(lane) ? lane : c.constants.i32(1))));
  return safe === b ? undefined : c.emit(op, [a, safe]);
}

function byLanes(c: Calculator, operands: readonly Value[], { op, type }: Instruction): Value | undefined {
  if (type.isScalar) return undefined;
  const parts = operands.map((operand) => partsOf(c, operand));
  return c.vector(
    parts[0].map((_, lane) =>
      c.emit(
        op,
        parts.map((lanes) => lanes[lane]),
      ),
    ),
  );
}

function rowsOf(c: Calculator, matrix: Value): Value[] {
  const columns = partsOf(c, matrix).map((column) => partsOf(c, column));
  return columns[0].map((_, row) => c.vector(columns.map((column) => column[row])));
}

function discardIf(c: Calculator, [condition]: readonly Value[]): Value {
  const branch = c.if(condition);
  c.atEnd(branch.regions[0]).emit(Op.Discard, NONE);
  c.atEnd(branch.regions[1]).jump(branch.target);
  return branch;
}
