import * as Op from '../../../ir/ops/index.ts';
import { arrayOf, BOOL, F32, type Type, VOID, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import { holdsSampler, INT, typeName } from '../types.ts';
import type { Context } from './context.ts';
import type { Emitter } from './emitter.ts';
import { typeList } from './operators.ts';
import { checkSize } from './sizes.ts';
import { type Build, type Expression, highestPrecision, node } from './tree.ts';

export function construction(cx: Context, at: number, written: Type, args: readonly Expression[]): Expression {
  const type = written.isRuntimeArray ? arrayOf(written.element, args.length) : written;
  if (args.length === 0 || !(type.isAggregate ? hasParts(type, args) : hasNumbers(type, args)))
    fail(at, `${typeName(type)} cannot be made of ${typeList(args)}`);
  checkSize(at, type, 'function');
  const build: Build = (emit, values) =>
    type.isAggregate ? emit.construct(type, values) : fromNumbers(emit, type, args, values);
  const precision = type.kind === 'struct' ? undefined : highestPrecision(args);
  return cx.fold(type, precision, args, build) ?? node('apply', { build }, type, precision, args);
}

function hasParts(type: Type, args: readonly Expression[]): boolean {
  const fits = (arg: Expression, index: number): boolean => arg.type === type.part(index) && arg.type !== VOID;
  return args.length === type.count && args.every(fits) && !holdsSampler(type);
}

function numbersIn(type: Type): number {
  return type.kind === 'matrix' ? type.count * type.element.lanes : type.lanes;
}

/** The last argument may have more than are needed. */
function hasNumbers(type: Type, args: readonly Expression[]): boolean {
  if (type.width === 0) return false;
  let given = 0;
  for (const arg of args) {
    if (arg.type.width === 0 || given >= numbersIn(type)) return false;
    if (type.kind === 'matrix' && arg.type.kind === 'matrix') return args.length === 1;
    given += numbersIn(arg.type);
  }
  return given === 1 || given >= numbersIn(type);
}

function fromNumbers(emit: Emitter, type: Type, args: readonly Expression[], values: readonly Value[]): Value {
  const { scalar } = type;
  const [first] = values;
  if (first.type.kind === 'matrix' && type.kind === 'matrix') return resized(emit, type, first);
  if (values.length === 1 && first.type.isScalar) {
    const number = converted(emit, first, args[0].type.scalar, scalar);
    if (type.kind !== 'matrix') return emit.splat(number, type.lanes);
    return emit.tabulate(type, (column) => diagonal(emit, type.element, column, number));
  }
  // Scalars and vectors, with just enough lanes in all.
  const pieces: Value[] = [];
  let lacking = numbersIn(type);
  for (const [index, value] of values.entries()) {
    const isMatrix = value.type.kind === 'matrix';
    for (let column = 0; column < (isMatrix ? value.type.count : 1) && lacking > 0; column++) {
      const whole = isMatrix ? emit.part(value, column) : value;
      const piece = emit.leading(whole, Math.min(whole.type.lanes, lacking));
      pieces.push(converted(emit, piece, args[index].type.scalar, scalar));
      lacking -= piece.type.lanes;
    }
  }
  if (type.kind !== 'matrix') return pieces.length === 1 ? pieces[0] : emit.construct(type, pieces);
  if (pieces.every((piece) => piece.type === type.element)) return emit.construct(type, pieces);
  const numbers = pieces.flatMap((piece) =>
    piece.type.isScalar ? piece : Array.from({ length: piece.type.lanes }, (_, lane) => emit.part(piece, lane)),
  );
  return emit.tabulate(type, () => emit.construct(type.element, numbers.splice(0, type.element.lanes)));
}

function diagonal(emit: Emitter, column: Type, index: number, number: Value): Value {
  return emit.tabulate(column, (row) => (row === index ? number : emit.constants.zero(F32)));
}

/** What the source lacks comes from the identity. */
function resized(emit: Emitter, type: Type, source: Value): Value {
  if (type === source.type) return source;
  const { constants } = emit;
  const rows = type.element.lanes;
  const had = source.type.element.lanes;
  return emit.tabulate(type, (index) => {
    if (index >= source.type.count) return diagonal(emit, type.element, index, constants.of(F32, 1));
    const column = emit.part(source, index);
    if (rows <= had) return emit.leading(column, rows);
    const rest = Array.from({ length: rows - had }, (_, row) => constants.of(F32, Number(had + row === index)));
    return emit.construct(type.element, [column, ...rest]);
  });
}

function converted(emit: Emitter, value: Value, from: Type, to: Type): Value {
  if (from.kind === to.kind) return value;
  const { constants } = emit;
  const type = withScalar(value.type, to);
  if (to === BOOL) return emit.op(from === F32 ? Op.FNeU : Op.INe, [value, constants.zero(value.type)]);
  if (from === BOOL) return emit.op(Op.Select, [value, constants.of(type, 1), constants.zero(type)]);
  return emit.opAs(type, from === F32 ? (to === INT ? Op.F2S : Op.F2U) : from === INT ? Op.S2F : Op.U2F, [value]);
}
