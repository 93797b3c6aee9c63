/** An override-expression may be any arithmetic, and a default may be one. A specialization constant can do far less. */
import type { Data } from '../../ir/bits.ts';
import { Builder } from '../../ir/builder.ts';
import { Cloner } from '../../ir/clone.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import { findDecoration, hasDecoration, NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluator, OpInfo } from '../../ir/ops/op.ts';
import { I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { UNSET_INTEGER, Wgsl } from '../../ir/wgsl.ts';
import { become } from './expansions.ts';

/** What `OpSpecConstantOp` may do in a shader. */
const SPECIALIZABLE = new Set([
  ...[Op.IAdd, Op.ISub, Op.IMul, Op.INeg, Op.UDiv, Op.SDiv, Op.UMod, Op.IShl, Op.UShr, Op.SShr],
  ...[Op.IAnd, Op.IOr, Op.IXor, Op.INot, Op.And, Op.Or, Op.Xor, Op.Xnor, Op.Not],
  ...[Op.IEq, Op.INe, Op.ULt, Op.ULe, Op.SLt, Op.SLe, Op.Shuffle, Op.Extract, Op.SpecConstant],
]);

/** Each extremum, with the comparison that chooses it, and the operand that it is when that holds. */
const EXTREMA = new Map<OpInfo, readonly [OpInfo, number]>([
  [Op.UMin, [Op.ULt, 0]],
  [Op.UMax, [Op.ULt, 1]],
  [Op.SMin, [Op.SLt, 0]],
  [Op.SMax, [Op.SLt, 1]],
]);

export function lowerComputedDefaults(module: Module): void {
  const { constants } = module;
  const builder = new Builder(module);
  for (const override of module.globals.instructions()) {
    if (override.op !== Op.SpecConstant) continue;
    const { type, operands } = override;
    // Zero is no valid length or workgroup size, even as a default.
    if (hasDecoration(override, Wgsl.Required) && type.kind === 'int') override.setOperand(0, constants.i32(1));
    if (isConstant(operands[0])) continue;
    const unset = type.kind === 'float' ? constants.of(type, Number.NaN) : constants.of(I32, UNSET_INTEGER);
    const given = builder.before(override).emit(Op.SpecConstant, [unset], override.literals);
    given.name = override.name;
    given.decorations = override.decorations;
    override.name = undefined;
    override.decorations = NONE;
    const isUnset = type.kind === 'float' ? builder.emit(Op.IsNan, [given]) : builder.emit(Op.IEq, [given, unset]);
    const value = type.kind === 'bool' ? builder.emit(Op.INe, [given, constants.i32(0)]) : given;
    become(override, builder.emit(Op.Select, [isUnset, operands[0], value]));
  }
}

/** What cannot be a specialization constant is computed by each function that uses it. */
export function lowerComputedGlobals(module: Module): void {
  const builder = new Builder(module);
  walk(module.globals, (global) => spellWithSelects(builder, global));
  const computed = new Set<Value>();
  for (const global of module.globals.instructions()) {
    if (global.op === Op.Variable) continue;
    if (!isSpecializable(global) || global.operands.some((operand) => computed.has(operand))) computed.add(global);
  }
  if (computed.size === 0) return;
  fixSizes(module, computed);
  for (const variable of module.variables()) {
    const [initializer] = variable.operands;
    if (!computed.has(initializer)) continue;
    variable.setOperands(NONE);
    for (const entry of module.entryPoints)
      if (entry.interface.includes(variable)) builder.atStart(entry.func.body).store(variable, initializer);
  }
  for (const func of module.functions) computeAtStart(func, computed);
  for (const global of [...computed].reverse()) (global as Instruction).remove();
}

function isSpecializable({ op, type, operands }: Instruction): boolean {
  if (op === Op.Construct) return operands.length === type.count;
  return op === Op.Select ? operands[0].type.lanes === type.lanes : SPECIALIZABLE.has(op);
}

function spellWithSelects(builder: Builder, global: Instruction): void {
  const { op, operands } = global;
  const extremum = (which: OpInfo, pair: readonly Value[]): Instruction => {
    const [less, chosen] = EXTREMA.get(which) as readonly [OpInfo, number];
    return builder.emit(Op.Select, [builder.emit(less, [...pair]), pair[chosen], pair[1 - chosen]]);
  };
  builder.before(global);
  if (EXTREMA.has(op)) become(global, extremum(op, operands));
  else if (op === Op.IAbs) become(global, extremum(Op.SMax, [operands[0], builder.emit(Op.INeg, [operands[0]])]));
  else if (op === Op.UClamp || op === Op.SClamp) {
    const [min, max] = op === Op.UClamp ? [Op.UMin, Op.UMax] : [Op.SMin, Op.SMax];
    become(global, extremum(min, [extremum(max, operands.slice(0, 2)), operands[2]]));
  }
}

/** A length or a workgroup size cannot wait for a function. The overrides behind one lose their ids, and keep their defaults. */
function fixSizes(module: Module, computed: Set<Value>): void {
  const sizes = [
    ...module.variables().map(({ type }) => type.element.specLength),
    ...module.entryPoints.flatMap((entry) => findDecoration(entry, 'LocalSizeId')?.args ?? []),
  ].filter((size): size is Instruction => computed.has(size as Value));
  const values = new Map<Value, Data>();
  const dataOf = (value: Value): Data => (isConstant(value) ? value.data : values.get(value));
  for (const global of withOperands(sizes, (value) => !isConstant(value))) {
    const args = global.operands.map(dataOf);
    values.set(global, global.op === Op.SpecConstant ? args[0] : (global.op.evaluator as Evaluator)(global)(args));
    global.decorations = NONE;
  }
  for (const size of sizes) {
    const value: Constant = module.constants.fromData(size.type, dataOf(size) || 1);
    become(size, new Builder(module).emit(Op.SpecConstant, [value]));
    computed.delete(size);
  }
}

function computeAtStart({ body }: Func, computed: ReadonlySet<Value>): void {
  const users: Instruction[] = [];
  walk(body, (inst) => {
    for (const user of [inst, ...inst.edges]) if (user.operands.some((value) => computed.has(value))) users.push(user);
  });
  const used = users.flatMap(({ operands }) => operands.filter((value) => computed.has(value)));
  const cloner = new Cloner();
  const start = body.first;
  for (const global of withOperands(used, (value) => computed.has(value)))
    body.insert(cloner.instruction(global), start);
  for (const user of users) user.setOperands(cloner.operandsFor(user));
}

/** Some globals and the chosen ones that they are computed from, each after its operands. */
function withOperands(roots: readonly Value[], isChosen: (value: Value) => boolean): Instruction[] {
  const found = new Set(roots as readonly Instruction[]);
  for (const { operands } of found) for (const value of operands) if (isChosen(value)) found.add(value as Instruction);
  const [first] = found;
  return first?.region?.instructions().filter((global) => found.has(global)) ?? [];
}
