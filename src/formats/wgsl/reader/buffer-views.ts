/** Raw buffers: their views, and the conversions of pointers to them. */
import { alignOf, layoutOf, sizeOf } from '../../../analysis/wgsl-layout.ts';
import * as Op from '../../../ir/ops/index.ts';
import { pointerTo } from '../../../ir/types.ts';
import { fail } from '../../source/fault.ts';
import { describeArguments } from './constructors.ts';
import type { Context } from './context.ts';
import { Operand, Phase } from './operand.ts';
import { wrapperOf } from './structs.ts';
import { type Access, type Type, viewOf } from './types.ts';

/** `bufferView` or `bufferArrayView`, which also takes a size. */
export function viewBuffer(cx: Context, name: string, viewed: Type, args: readonly Operand[], at: number): Operand {
  const { emitter } = cx;
  const [source, ...given] = args;
  const hasSize = name === 'bufferArrayView';
  if (given.length !== (hasSize ? 2 : 1) || !pointsToBuffer(source.type) || !given.every(({ type }) => type.isInteger))
    fail(at, `${name} does not take (${describeArguments(args)})`);
  const isViewable = viewed.isHostShareable && viewed.isPlain && !viewed.hasAtomics && viewed.sizedBy !== 'override';
  if (!isViewable || (hasSize && viewed.sizedBy === undefined)) fail(at, `${name} cannot give ${viewed}`);

  const numbers = given.map((arg) => emitter.concretize(arg, at));
  const [offset, size] = numbers.map(({ phase, knownLanes }) => (phase === Phase.Const ? knownLanes[0] : undefined));
  const fault = faultInRange(viewed, source.type.element.ir.count, offset, size);
  if (fault !== undefined) fail(at, fault);

  const { builder, constants } = emitter;
  const { space, access, ir } = source.type;
  const struct = viewed.kind === 'struct' ? viewed.ir : wrapperOf(viewed, 'value');
  const operands = [source, ...numbers].map(({ value }) => value);
  const fixed = (offset === undefined ? 0 : 1 << 1) | (size === undefined ? 0 : 1 << 2);
  const view = builder.emitAs(pointerTo(ir.mode, struct), Op.BufferView, operands, [fixed]);
  const type = viewOf('pointer', space, viewed, access as Access);
  return new Operand(type, struct === viewed.ir ? view : builder.access(view, [constants.i32(0)]));
}

/** An argument as its param's type. A buffer may be passed for a shorter one, or for one of any size. */
export function passedAs({ emitter }: Context, arg: Operand, param: Type, at: number): Operand {
  const { type, value } = arg;
  const isAlike =
    pointsToBuffer(type) && pointsToBuffer(param) && type.space === param.space && type.access === param.access;
  const [own, wanted] = [type.element.ir, param.element.ir];
  if (!isAlike || type === param || !(wanted.isRuntimeArray || (wanted.count > 0 && wanted.count < own.count)))
    return emitter.convert(arg, param, at);
  return new Operand(param, emitter.builder.emitAs(param.ir, Op.BufferCast, [value]));
}

function pointsToBuffer({ kind, element }: Type): boolean {
  return kind === 'pointer' && element.kind === 'buffer';
}

/** `available` is 0, and the other numbers are undefined, where no const-expression gives them. */
function faultInRange({ ir }: Type, available: number, offset = 0, size?: number): string | undefined {
  if (offset < 0 || offset % alignOf(ir) !== 0)
    return `the offset of this view is 0 or a positive multiple of ${alignOf(ir)}`;
  const last = ir.members.at(-1)?.type ?? ir;
  const start = layoutOf(ir.members).offsets.at(-1) ?? 0;
  const least = last.isRuntimeArray ? start + last.stride : sizeOf(ir);
  if (size !== undefined && (size < least || (size - start) % last.stride !== 0))
    return `the size of this view is ${least}, or more by a multiple of ${last.stride}`;
  return available > 0 && offset + (size ?? least) > available ? 'this view ends past its buffer' : undefined;
}
