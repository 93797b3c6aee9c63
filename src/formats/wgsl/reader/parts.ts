/** Members, elements and swizzles, of values and of memory. */

import { sizeOf } from '../../../analysis/wgsl-layout.ts';
import { Builder } from '../../../ir/builder.ts';
import { constantIndex, isConstant } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import { MAX_WGSL_SELECTED_BYTES } from '../../../ir/limits.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import type { Context } from './context.ts';
import { Operand, Phase } from './operand.ts';
import { type Access, type Type, U32, vectorOf, viewOf } from './types.ts';

const INDEXED = new Set(['vector', 'matrix', 'array', 'binding_array']);

export function load({ emitter, callable }: Context, source: Operand, at: number): Operand {
  const { type, value, swizzle } = source;
  const stored = type.element;
  if (!stored.isConstructible) fail(at, `${stored} cannot be loaded as a value`);
  callable?.memory.add(value, 'read');
  const { builder } = emitter;
  if (swizzle === undefined || swizzle.length < 2) return new Operand(stored, builder.load(narrowed(builder, source)));
  const whole = builder.load(value);
  return new Operand(stored, builder.emit(Op.Shuffle, [whole, whole], swizzle));
}

export function store({ emitter: { builder }, callable }: Context, target: Operand, value: Value, at: number): void {
  const { swizzle, value: pointer } = target;
  callable?.memory.add(pointer, 'write');
  if (swizzle === undefined || swizzle.length < 2) {
    builder.store(narrowed(builder, target), value);
    return;
  }
  if (new Set(swizzle).size < swizzle.length) fail(at, 'this swizzle assigns to one lane twice');
  const lanes = Array.from({ length: pointer.type.element.lanes }, (_, lane) => Math.max(swizzle.indexOf(lane), 0));
  const mask = swizzle.reduce((bits, lane) => bits | (1 << lane), 0);
  builder.emit(Op.Store, [pointer, builder.emit(Op.Shuffle, [value, value], lanes)], [mask]);
}

function narrowed(builder: Builder, { value, swizzle }: Operand): Value {
  return swizzle?.length === 1 ? builder.access(value, [builder.constants.i32(swizzle[0])]) : value;
}

export function addressOf({ type, value, swizzle }: Operand, at: number): Operand {
  if (type.kind !== 'reference') fail(at, `a value of type ${type} has no address`);
  if (swizzle !== undefined) fail(at, 'the lanes of a vector have no address');
  return new Operand(viewOf('pointer', type.space, type.element, type.access as Access), value);
}

export function dereference({ type, value }: Operand, at: number): Operand {
  if (type.kind !== 'pointer') fail(at, `expected a pointer, found ${type}`);
  return new Operand(referenceTo(type.element, type), value);
}

function referenceTo(stored: Type, within: Type): Type {
  return viewOf('reference', within.space, stored, within.access as Access);
}

function isView({ kind }: Type): boolean {
  return kind === 'reference' || kind === 'pointer';
}

export function member({ emitter }: Context, base: Operand, name: string, at: number): Operand {
  const { builder, constants } = emitter;
  const whole = isView(base.type) ? base.type.element : base.type;
  emitter.begin(at, [base]);
  if (whole.kind === 'vector') {
    const lanes = swizzleLanes(name, whole, at);
    if (isView(base.type)) return lanesOf(base, lanes);
    return emitter.result(vectorOf(whole.element, lanes.length), emitter.swizzle(base.value, lanes));
  }
  const index = whole.fields.findIndex((field) => field.name === name);
  if (index < 0) fail(at, `${whole} has no member '${name}'`);
  const { type } = whole.fields[index];
  if (!isView(base.type)) return emitter.result(type, builder.extract(base.value, [index]));
  return new Operand(referenceTo(type, base.type), builder.access(base.value, [constants.i32(index)]));
}

function swizzleLanes(name: string, vector: Type, at: number): number[] {
  const letters = 'xyzw'.includes(name[0]) ? 'xyzw' : 'rgba';
  const lanes: number[] = [];
  for (let i = 0; i < name.length; i++) {
    const lane = letters.indexOf(name[i]);
    if (lane < 0 || lane >= vector.lanes || i >= 4) fail(at, `${vector} has no member '${name}'`);
    lanes.push(lane);
  }
  return lanes;
}

function lanesOf({ type, value, swizzle }: Operand, lanes: readonly number[]): Operand {
  const chosen = swizzle === undefined ? lanes : lanes.map((lane) => swizzle[lane]);
  return new Operand(referenceTo(vectorOf(type.scalar, lanes.length), type), value, Phase.Runtime, chosen);
}

export function element(cx: Context, base: Operand, given: Operand, at: number): Operand {
  const { emitter } = cx;
  const whole = isView(base.type) ? base.type.element : base.type;
  if (!INDEXED.has(whole.kind)) fail(at, `${whole} cannot be indexed`);
  if (!given.type.isInteger) fail(at, `an index is an integer, not ${given.type}`);
  const index = emitter.concretize(given, at);
  emitter.begin(at, [base, index]);
  const known = index.knownLanes[0];
  const { count } = whole.kind === 'binding_array' ? whole.ir.element : whole.ir;
  if (known < 0 || (count > 0 && known >= count)) emitter.refuse(`the index ${known} is out of range for ${whole}`);
  const fixed = constantIndex(index.value);
  const inRange = fixed === undefined || count === 0 ? fixed : Math.min(fixed, count - 1);
  if (whole.kind === 'binding_array') return textureAt(cx, base, index.value);
  if (isView(base.type)) return elementInMemory(cx, base, index.value, inRange);

  const { type, value } = index.phase === Phase.Const ? base : emitter.concretize(base, at);
  if (inRange !== undefined) return emitter.result(type.element, emitter.builder.extract(value, [inRange]));
  if (type.kind === 'vector') return emitter.result(type.element, emitter.op(Op.ExtractDynamic, [value, index.value]));
  if (cx.callable === undefined) return emitter.result(type.element, selected(cx, value, index.value, at));
  const { builder } = emitter;
  return emitter.result(type.element, builder.load(builder.access(inMemory(cx, value), [index.value])));
}

function textureAt({ emitter: { builder } }: Context, { type, value }: Operand, index: Value): Operand {
  const pointer = builder.access(value, [index]);
  if (!isConstant(index)) pointer.flags |= Flag.NonUniform;
  return new Operand(type.element, builder.load(pointer));
}

function elementInMemory({ emitter }: Context, base: Operand, index: Value, fixed: number | undefined): Operand {
  const { builder, constants } = emitter;
  const whole = base.type.element;
  const type = referenceTo(whole.element, base.type);
  if (whole.kind !== 'vector')
    return new Operand(type, builder.access(base.value, [fixed === undefined ? index : constants.i32(fixed)]));
  if (fixed !== undefined) return lanesOf(base, [fixed]);
  const lanes = base.swizzle && constants.fromData(vectorOf(U32, base.swizzle.length).ir, base.swizzle);
  const lane = lanes === undefined ? index : builder.emit(Op.ExtractDynamic, [lanes, index]);
  return new Operand(type, builder.access(base.value, [lane]), Phase.Runtime, NONE);
}

/** The IR indexes only memory by a variable. Where it can, a value is copied there once, as soon as it exists. */
function inMemory({ copies, emitter, callable, module }: Context, value: Value): Instruction {
  let copy = copies.get(value);
  if (copy !== undefined) return copy;
  const builder = new Builder(module);
  const isLocal = isInstruction(value) && value.region !== module.globals;
  if (isLocal) builder.after(value);
  else builder.atStart(callable?.func.body ?? emitter.region);
  copy = builder.variable('function', value.type, value.name);
  builder.store(copy, value);
  copies.set(value, copy);
  return copy;
}

/** An element by an override-expression outside any function, where there is no memory. */
function selected(cx: Context, whole: Value, index: Value, at: number): Value {
  const { builder, constants } = cx.emitter;
  cx.selectedBytes += sizeOf(whole.type);
  if (cx.selectedBytes > MAX_WGSL_SELECTED_BYTES)
    fail(at, `outside functions, overrides index more bytes than the limit of ${MAX_WGSL_SELECTED_BYTES}`);
  const choose = (condition: Value, a: Value, b: Value): Value => {
    if (a.type.isScalarOrVector) return builder.emit(Op.Select, [condition, a, b]);
    const part = (_: unknown, at: number): Value =>
      choose(condition, builder.extract(a, [at]), builder.extract(b, [at]));
    return builder.construct(a.type, Array.from({ length: a.type.count }, part));
  };
  let chosen = builder.extract(whole, [0]);
  for (let at = 1; at < whole.type.count; at++)
    chosen = choose(builder.emit(Op.IEq, [index, constants.i32(at)]), builder.extract(whole, [at]), chosen);
  return chosen;
}
