/** Random variables, and writes to memory. */
import * as Op from '../../src/ir/ops/index.ts';
import { BOOL, F32, I32, type Type } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { RESULT_SLOTS } from './declarations.ts';
import { randomValue } from './expressions.ts';
import { isBuffer, place, writablePlace } from './places.ts';
import type { Scope } from './scope.ts';

const DEVICE_SCOPE = 1;
const ATOMICS = [Op.AtomicIAdd, Op.AtomicExchange, Op.AtomicXor, Op.AtomicUMax];

/** A variable, written whole or a part at a time. */
export function declare(scope: Scope, type: Type): Value {
  const { builder, dice } = scope;
  const variable = builder.variable('function', type);
  const initialize = (pointer: Value): void => {
    const { element } = pointer.type;
    if (!element.isComposite || dice.chance(0.6)) builder.store(pointer, randomValue(scope, element, 1));
    else for (let i = 0; i < element.count; i++) initialize(builder.access(pointer, [scope.number(I32, i)]));
  };
  initialize(variable);
  return scope.offer(variable);
}

export function write(scope: Scope): void {
  const { builder, dice } = scope;
  const pointer = writablePlace(scope);
  if (pointer === undefined) return;
  const type = pointer.type.element.signless;
  const store = (): Value => builder.store(pointer, randomValue(scope, type));
  const update = (op: typeof Op.IAdd): Value =>
    builder.store(pointer, scope.emit(op, builder.load(pointer), randomValue(scope, type, 1)));
  const copy = (): Value => {
    // Memory that overlaps in part may not be copied, as the views of the aliased buffer and device addresses can.
    const source = place(scope, type, (root) => !isBuffer(root) || !isBuffer(pointer));
    if (source === undefined) return store();
    const isCopyable = source.type.element === pointer.type.element && dice.chance(0.5);
    return isCopyable ? builder.emit(Op.Copy, [pointer, source]) : builder.store(pointer, builder.load(source));
  };
  const atomic = (): Value =>
    scope.emit(
      dice.pick(ATOMICS),
      pointer,
      scope.number(I32, DEVICE_SCOPE),
      scope.number(I32, 0),
      randomValue(scope, I32, 1),
    );
  dice.oneOf(
    [8, store],
    [3, copy],
    [type.scalar.kind === 'int' && 4, () => update(Op.IAdd)],
    [type.isScalarOrVector && type.scalar.kind === 'float' && 4, () => update(Op.FAdd)],
    [
      type.kind === 'vector' && 3,
      () => builder.emit(Op.Store, [pointer, randomValue(scope, type)], [1 + dice.below(2 ** type.lanes - 1)]),
    ],
    [type === I32 && isBuffer(pointer) && scope.world.host !== 'driver' && 1, atomic],
  );
}

/** Adds a value to the invocation's results, so that a fault in it shows. */
export function report(scope: Scope, value: Value): void {
  const { builder, dice } = scope;
  const { type } = value;
  if (type.isComposite) {
    const indices = dice.several(1, 2, () => dice.below(type.count));
    for (const index of indices) report(scope, builder.extract(value, [index]));
    return;
  }
  const slot = resultSlot(scope, type.kind === 'float');
  if (type.kind === 'float') {
    const single = type === F32 ? value : builder.emitAs(F32, Op.F2F, [value]);
    builder.store(slot, dice.chance(0.5) ? single : builder.emit(Op.FAdd, [builder.load(slot), single]));
    return;
  }
  const history = builder.emit(Op.IMul, [builder.load(slot), scope.number(I32, 31)]);
  builder.store(slot, builder.emit(Op.IAdd, [history, asWord(scope, value)]));
}

/** Loads it whole or in parts, since a whole load stops some rewrites. */
export function reportContents(scope: Scope, pointer: Value): void {
  const { builder, dice } = scope;
  const { element } = pointer.type;
  if (!element.isAggregate || dice.chance(0.3)) report(scope, builder.load(pointer));
  else
    dice.several(1, 2, () =>
      reportContents(scope, builder.access(pointer, [scope.number(I32, dice.below(element.count))])),
    );
}

function asWord(scope: Scope, value: Value): Value {
  const { builder } = scope;
  const { type } = value;
  if (type === BOOL) return builder.emit(Op.Select, [value, scope.number(I32, 3), scope.number(I32, 5)]);
  if (type === I32) return value;
  const half =
    type.width === 64 && scope.dice.chance(0.5) ? builder.emit(Op.UShr, [value, scope.number(I32, 32)]) : value;
  return builder.emitAs(I32, Op.U2U, [half]);
}

function resultSlot(scope: Scope, isFloat: boolean): Value {
  const { builder, dice } = scope;
  const { results, lane, ints, floats } = scope.world.globals;
  const k = (value: number): Value => scope.number(I32, value);
  const output = isFloat ? floats : ints;
  if (output !== undefined) return builder.access(output, [k(dice.below(output.type.element.count))]);
  const invocation = lane === undefined ? k(0) : builder.load(lane);
  return builder.access(results, [k(0), invocation, k(isFloat ? 1 : 0), k(dice.below(RESULT_SLOTS))]);
}
