/** Atomics, barriers, `workgroupUniformLoad` and the lengths of arrays and buffers. */
import type { Builder } from '../../../ir/builder.ts';
import { constantIndex } from '../../../ir/constants.ts';
import { producedBy } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { ATOMIC_FUNCTIONS, BARRIERS, Scope, WIDE_ATOMIC_FUNCTIONS } from '../functions.ts';
import type { ScalarClass } from '../operators.ts';
import { describeArguments } from './constructors.ts';
import type { Context } from './context.ts';
import { Operand } from './operand.ts';
import { resultStruct, U32, VOID } from './types.ts';

/** Undefined if there is no such function. */
export function callOnMemory(cx: Context, name: string, args: readonly Operand[], at: number): Operand | undefined {
  const { emitter } = cx;
  const { builder, constants } = emitter;
  const demand = (count: number, isRight: boolean | undefined): void => {
    if (args.length !== count || !isRight) fail(at, `${name} does not take (${describeArguments(args)})`);
  };

  const semantics = BARRIERS.get(name);
  if (semantics !== undefined) {
    demand(0, true);
    cx.restrictTo(['compute'], at, name);
    const scope = constants.i32(Scope.Workgroup);
    return new Operand(VOID, builder.emit(Op.ControlBarrier, [scope, scope, constants.i32(semantics)]));
  }

  const pointer = args[0]?.value;
  const { space, element: stored } = args[0]?.type.kind === 'pointer' ? args[0].type : VOID;
  if (name === 'arrayLength') {
    demand(1, stored.kind === 'array' && stored.ir.isRuntimeArray);
    return new Operand(U32, arrayLength(builder, pointer));
  }
  if (name === 'workgroupUniformLoad') {
    demand(1, space === 'workgroup' && (stored.isConstructible || stored.kind === 'atomic'));
    cx.restrictTo(['compute'], at, name);
    cx.callable?.memory.add(pointer, 'read');
    return new Operand(stored.kind === 'atomic' ? stored.element : stored, builder.emit(Op.UniformLoad, [pointer]));
  }

  if (name === 'bufferLength') {
    demand(1, stored.kind === 'buffer');
    const { count, specLength } = stored.ir;
    return new Operand(
      U32,
      specLength ?? (count > 0 ? constants.i32(count) : builder.emit(Op.ElementCount, [pointer])),
    );
  }
  const wide = WIDE_ATOMIC_FUNCTIONS.get(name);
  if (wide !== undefined) {
    demand(2, stored.kind === 'atomic' && stored.lanes === 2 && space === 'storage');
    cx.callable?.memory.add(pointer, 'write');
    return new Operand(VOID, builder.emit(wide, [pointer, emitter.convert(args[1], stored.element, at).value]));
  }

  const ops = ATOMIC_FUNCTIONS.get(name);
  if (ops === undefined && name !== 'atomicCompareExchangeWeak') return undefined;
  demand(ops === undefined ? 3 : name === 'atomicLoad' ? 1 : 2, stored.kind === 'atomic' && stored.lanes === 1);
  cx.callable?.memory.add(pointer, name === 'atomicLoad' ? 'read' : 'write');
  const held = stored.element;
  const values = args.slice(1).map((arg) => emitter.convert(arg, held, at).value);
  if (ops === undefined) {
    const type = resultStruct('atomic_compare_exchange', held);
    return new Operand(type, builder.emitAs(type.ir, Op.AtomicCompareExchangeWeak, [pointer, ...values]));
  }
  const scope = constants.i32(space === 'workgroup' ? Scope.Workgroup : Scope.Device);
  const inst = builder.emit(ops[held.class as ScalarClass] as OpInfo, [pointer, scope, constants.i32(0), ...values]);
  return new Operand(name === 'atomicStore' ? VOID : held, inst);
}

function arrayLength(builder: Builder, array: Value): Value {
  const path = producedBy(array, Op.Access)?.operands;
  if (path === undefined) return builder.emit(Op.ElementCount, [array]);
  return builder.emit(Op.ArrayLength, [path[0]], [constantIndex(path[1]) as number]);
}
