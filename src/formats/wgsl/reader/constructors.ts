/** Value constructors, conversions and `bitcast`. */

import { sizeOf } from '../../../analysis/wgsl-layout.ts';
import { MAX_WGSL_CONSTANT_BYTES } from '../../../ir/limits.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import type { Emitter } from './emitter.ts';
import { type Operand, Phase } from './operand.ts';
import { withinLimits } from './type-names.ts';
import type { Type } from './types.ts';
import * as T from './types.ts';

/** `vec3(…)` or `mat2x2(…)`, whose scalar follows from the arguments. */
export function constructShape(emitter: Emitter, shape: Type, args: readonly Operand[], at: number): Operand {
  let scalar = shape.kind === 'matrix' ? T.ABSTRACT_FLOAT : T.ABSTRACT_INT;
  if (shape.kind === 'vector' && args.length > 0) scalar = args[0].type.scalar;
  for (const { type } of args) scalar = (type.class && T.commonType(scalar, type.scalar)) ?? refuse(shape, args, at);
  if (shape.kind === 'matrix' && args.length === 0) refuse(shape, args, at);
  return construct(emitter, T.withScalar(shape, scalar), args, at);
}

/** `array(…)`. */
export function constructArray(emitter: Emitter, args: readonly Operand[], at: number): Operand {
  let element = args[0]?.type ?? fail(at, 'an array needs a type or an element');
  for (const { type } of args)
    element = T.commonType(element, type) ?? fail(at, `an array cannot hold both ${element} and ${type}`);
  if (!element.isConstructible) fail(at, `an array cannot hold ${element}`);
  return construct(emitter, withinLimits(T.arrayOf(element, args.length), at), args, at);
}

export function construct(emitter: Emitter, type: Type, args: readonly Operand[], at: number): Operand {
  if (!type.isConstructible) fail(at, `${type} has no constructor`);
  emitter.begin(at, args);
  if (args.length === 0) return emitter.result(type, emitter.constants.zero(type.ir));
  if (args.length === 1 && type.class !== undefined && haveSameShape(args[0].type, type))
    return emitter.result(type, conversion(emitter, args[0], type, at));
  if (type.kind === 'vector') return emitter.result(type, vector(emitter, type, args, at));
  if (emitter.phase !== Phase.Runtime && sizeOf(type.ir) > MAX_WGSL_CONSTANT_BYTES)
    fail(at, `this constant is larger than the limit of ${MAX_WGSL_CONSTANT_BYTES} bytes`);
  const { count, element } = type.ir;
  const parts: Value[] = [];
  if (type.kind === 'matrix' && args.length === count * element.lanes) {
    for (let first = 0; first < args.length; first += element.lanes)
      parts.push(vector(emitter, type.element, args.slice(first, first + element.lanes), at));
  } else {
    if (args.length !== count) refuse(type, args, at);
    for (const arg of args) parts.push(emitter.convert(arg, type.part(parts.length), at).value);
  }
  return emitter.result(type, emitter.builder.construct(type.ir, parts));
}

function vector(emitter: Emitter, type: Type, args: readonly Operand[], at: number): Value {
  let lanes = 0;
  const parts = args.map((arg) => {
    if (!arg.type.isScalarOrVector || !T.converts(arg.type.scalar, type.scalar)) refuse(type, args, at);
    lanes += arg.type.lanes;
    return emitter.convertLanes(arg, type.scalar, at).value;
  });
  if (lanes === 1) return emitter.splat(parts[0], type.lanes);
  if (lanes !== type.lanes) refuse(type, args, at);
  return parts.length === lanes
    ? emitter.builder.construct(type.ir, parts)
    : emitter.opAs(type.ir, Op.Construct, parts);
}

function refuse(type: Type, args: readonly Operand[], at: number): never {
  fail(at, `${type} cannot be made from (${describeArguments(args)})`);
}

export function describeArguments(args: readonly Operand[]): string {
  return args.map(({ type }) => type.name).join(', ');
}

function haveSameShape(a: Type, b: Type): boolean {
  return a.kind === b.kind && a.ir.count === b.ir.count && a.element.lanes === b.element.lanes;
}

function conversion(emitter: Emitter, operand: Operand, to: Type, at: number): Value {
  const { type, value } = operand;
  if (T.converts(type, to)) return emitter.convert(operand, to, at).value;
  if (to.kind !== 'matrix') return convertLanes(emitter, value, type, to);
  const { builder } = emitter;
  const column = (_: unknown, index: number): Value =>
    convertLanes(emitter, builder.extract(value, [index]), type.element, to.element);
  return builder.construct(to.ir, Array.from({ length: to.ir.count }, column));
}

export function convertLanes(emitter: Emitter, value: Value, from: Type, to: Type): Value {
  const { constants } = emitter;
  if (to.class === 'b') return emitter.op(from.class === 'f' ? Op.FNeU : Op.INe, [value, constants.zero(from.ir)]);
  if (from.class === 'b') return emitter.op(Op.Select, [value, constants.of(to.ir, 1), constants.zero(to.ir)]);
  if (from.class === 'f')
    return emitter.opAs(to.ir, to.class === 'f' ? Op.F2F : to.class === 'i' ? Op.F2SSat : Op.F2USat, [value]);
  return to.class === 'f' ? emitter.opAs(to.ir, from.class === 'i' ? Op.S2F : Op.U2F, [value]) : value;
}

export function bitcast(emitter: Emitter, to: Type, args: readonly Operand[], at: number): Operand {
  const isNumeric = (type: Type): boolean => type.isScalarOrVector && type.class !== 'b';
  const mismatch = (): never => fail(at, `(${describeArguments(args)}) cannot be bitcast to ${to}`);
  if (args.length !== 1 || !isNumeric(to) || !isNumeric(args[0].type)) mismatch();
  const [given] = args;
  const { type, value } = emitter.convertLanes(given, scalarToCast(given, to), at);
  if (type.ir.width * type.lanes !== to.ir.width * to.lanes) mismatch();
  emitter.begin(at, args);
  return emitter.result(to, value.type === to.ir.signless ? value : emitter.opAs(to.ir, Op.Bitcast, [value]));
}

/** An abstract number takes the type that holds it and has the right size. */
function scalarToCast({ type, knownLanes }: Operand, to: Type): Type {
  if (type.isAbstract && 16 * type.lanes === to.ir.width * to.lanes) return T.F16;
  return type.scalar === T.ABSTRACT_INT && knownLanes.some((lane) => lane >= 2 ** 31) ? T.U32 : T.concrete(type.scalar);
}
