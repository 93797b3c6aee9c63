/** Small rewrites of loads, stores and copies that several passes make. */

import type { Builder } from '../ir/builder.ts';
import { type Decoration, NONE } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { allLanes, rootOf, stepsOf } from '../ir/pointers.ts';
import type { Type } from '../ir/types.ts';
import { Flag, type Value } from '../ir/value.ts';

/** Turns a copy into a load and a store. */
export function expandCopy(builder: Builder, copy: Instruction): void {
  const [destination, source] = copy.operands;
  const load = builder.replacing(copy).load(source);
  load.decorations = memoryOperandsFor(copy, source, 'MakePointerAvailable');
  builder.store(destination, load).decorations = memoryOperandsFor(copy, destination, 'MakePointerVisible');
  copy.remove();
}

function memoryOperandsFor(copy: Instruction, { type }: Value, otherSide: string): readonly Decoration[] {
  if (copy.decorations.length === 0 || type.mode === 'function' || type.mode === 'private') return NONE;
  return copy.decorations.filter(({ kind }) => kind !== otherSide);
}

/** Replaces a load with the value that it is known to read. */
export function forwardLoad(load: Instruction, value: Value): void {
  const leadsToResource = value.type.isHandle || value.type.kind === 'pointer';
  if (leadsToResource && !value.op.isConstant) value.flags |= load.flags & Flag.NonUniform;
  load.replaceWith(value);
}

/** `kept`, with the lanes in `mask` taken from `written`. */
export function blend(builder: Builder, kept: Value, written: Value, mask: number): Value {
  const { lanes } = kept.type;
  if (mask === allLanes(kept.type)) return written;
  const sources = Array.from({ length: lanes }, (_, lane) => (mask & (1 << lane) ? lanes + lane : lane));
  return builder.emit(Op.Shuffle, [kept, written], sources);
}

/** The part at `indices`, taken straight from its operand if `whole` was built of one operand a part. */
export function partOf(builder: Builder, whole: Value, indices: readonly number[]): Value {
  let value = whole;
  let depth = 0;
  while (depth < indices.length && value.op === Op.Construct && !value.has(Flag.Pinned)) {
    const { operands } = value as Instruction;
    if (operands.length !== value.type.count) break;
    value = operands[indices[depth++]];
  }
  return builder.extract(value, depth === 0 ? indices : indices.slice(depth));
}

export function setWriteMask(store: Instruction, mask: number): void {
  store.literals = mask === allLanes(store.operands[1].type) ? NONE : [mask];
}

/** The pointer that the first `length` steps of a path lead to, followed by `further` ones. */
export function pathAlong(builder: Builder, pointer: Value, length: number, further: readonly Value[] = NONE): Value {
  const path = builder.access(rootOf(pointer), [...stepsOf(pointer).slice(0, length), ...further]);
  if (path.op !== Op.Access) return path;
  for (let link = pointer; link.op === Op.Access; link = (link as Instruction).operands[0]) {
    path.flags |= link.flags & Flag.NonUniform;
  }
  return path;
}

/** Removes a load whose users are gone, and its path if that has no other. */
export function removeLoad(load: Instruction): void {
  const [pointer] = load.operands;
  load.remove();
  if (pointer.op === Op.Access && !pointer.hasUses()) (pointer as Instruction).remove();
}

/** An aggregate of more scalars than this is not worth loading for a part of it. */
export const SMALL_AGGREGATE = 128;

/** Infinite if an array's length is not known. */
export function scalarsIn(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, field) => sum + scalarsIn(field.type), 0);
  return type.isComposite ? (type.count || Infinity) * scalarsIn(type.element) : 1;
}
