/**
 * Passes less to and from the functions that are not inlined.
 *
 * A parameter goes if it is unused, or if every call gives it the same constant or global. A result
 * goes if no call uses it. A local that is passed by pointer only to be read is passed by value,
 * after which neither side needs a variable for it.
 */

import { Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import { type Instruction, regionOf } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { variableOf } from '../../ir/pointers.ts';
import { VOID } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { calleesFirst, walk, walkModule } from '../../ir/walk.ts';
import { removeDeadCode } from '../control-flow/dce.ts';
import { modulePass } from '../pass.ts';
import { externalFunctions } from './call-graph.ts';

export const shrinkSignatures = modulePass(
  { name: 'shrink-signatures', summary: 'Removes unused and constant parameters and unused results of functions.' },
  ({ module }) => {
    if (module.functions.length <= 1) return false;
    const callsTo = findCalls(module);
    const order = calleesFirst(module.functions).filter((func) => callsTo.has(func));
    const builder = new Builder(module);
    let progress = false;
    // Facts go down the call graph and then up it, so that one run carries them along any chain.
    for (const func of order.toReversed()) {
      const calls = callsTo.get(func) as Instruction[];
      if (bindSharedArguments(func, calls, module)) progress = true;
      if (dropUnusedResult(func, calls)) progress = true;
    }
    for (const func of order) {
      const calls = callsTo.get(func) as Instruction[];
      if (progress) removeDeadCode(func);
      if (dropUnusedParams(func, calls)) progress = true;
      for (const param of func.params) if (passByValue(func, param, calls, builder)) progress = true;
    }
    return progress;
  },
);

/** For each function whose every mention is a call, those calls. */
function findCalls(module: Module): Map<Func, Instruction[]> {
  const callsTo = new Map<Func, Instruction[]>();
  const fixed = externalFunctions(module);
  walkModule(module, (inst) => {
    if (inst.op.isOpaque) for (const arg of inst.opaque.args) if (arg.kind === 'function') fixed.push(arg.func);
    if (inst.op !== Op.Call) return;
    if (!callsTo.has(inst.callee)) callsTo.set(inst.callee, []);
    callsTo.get(inst.callee)?.push(inst);
  });
  for (const func of fixed) callsTo.delete(func);
  return callsTo;
}

function bindSharedArguments({ params }: Func, calls: readonly Instruction[], module: Module): boolean {
  let progress = false;
  for (const param of params) {
    const argument = calls[0].operands[param.index];
    if (!param.hasUses() || !(argument.op.isConstant || regionOf(argument) === module.globals)) continue;
    if (!calls.every((call) => call.operands[param.index] === argument)) continue;
    param.replaceUsesWith(argument);
    progress = true;
  }
  return progress;
}

function dropUnusedResult(func: Func, calls: readonly Instruction[]): boolean {
  if (func.returnType === VOID || calls.some((call) => call.hasUses())) return false;
  func.returnType = VOID;
  func.flags = 0;
  for (const call of calls) Object.assign(call, { type: VOID, flags: 0, name: undefined });
  walk(func.body, (inst) => inst.op === Op.Return && inst.setOperands(NONE));
  removeDeadCode(func);
  return true;
}

function dropUnusedParams({ entry }: Func, calls: readonly Instruction[]): boolean {
  const { params } = entry;
  if (!entry.removeParams((param) => !param.hasUses())) return false;
  for (const call of calls) call.setOperands(call.operands.filter((_, index) => params[index].hasUses()));
  return true;
}

function passByValue(func: Func, param: Param, calls: readonly Instruction[], builder: Builder): boolean {
  const { mode, element } = param.type;
  if (mode !== 'function' || !(element.isScalarOrVector || element.kind === 'matrix') || !isOnlyRead(param))
    return false;
  const written = func.params.filter((other) => other.type.mode === 'function' && !isOnlyRead(other));
  const mayChange = ({ operands }: Instruction): boolean =>
    written.some(({ index }) => mayOverlap(operands[index], operands[param.index]));
  if (calls.some(mayChange)) return false;

  const copy = builder.atStart(func.body).variable('function', element, param.name);
  copy.flags = param.flags;
  param.replaceUsesWith(copy);
  param.type = element.signless;
  builder.store(copy, param);
  for (const call of calls) {
    builder.replacing(call).flags = param.flags & Flag.Relaxed;
    call.setOperand(param.index, builder.load(call.operands[param.index]));
  }
  return true;
}

function isOnlyRead(pointer: Value): boolean {
  return pointer
    .users()
    .every(
      (user) =>
        !user.has(Flag.Volatile | Flag.Pinned) && (user.op === Op.Access ? isOnlyRead(user) : user.op === Op.Load),
    );
}

function mayOverlap(a: Value, b: Value): boolean {
  const variable = variableOf(a);
  const other = variableOf(b);
  return variable === undefined || other === undefined || variable === other;
}
