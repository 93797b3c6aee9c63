/** What the lowerings of memory share: following paths, and splitting whole values into what one op can move. */

import type { Builder } from '../../ir/builder.ts';
import { SplitBudget } from '../../ir/extent.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { allLanes, writeMask } from '../../ir/pointers.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

/** For each op that interpolates an input, the op that gives its weights. */
export const BARYCENTRICS: ReadonlyMap<OpInfo, OpInfo> = new Map([
  [Op.InterpolateAtCentroid, Op.BarycentricAtCentroid],
  [Op.InterpolateAtSample, Op.BarycentricAtSample],
  [Op.InterpolateAtOffset, Op.BarycentricAtOffset],
]);

/** The access being lowered. */
export type Origin = Pick<Instruction, 'op' | 'flags' | 'operands' | 'decorations'>;

/** Where a pointer leads, in lowered terms. Its methods emit at the builder's cursor. */
export interface Place {
  readonly type: Type;
  /** Whether one op can load or store all of it. */
  readonly isLeaf: boolean;
  part(index: Value): Place;
  load(origin: Origin): Value;
  /** To one lane of a leaf, `value` may be several, which fill it and those after it. */
  store(value: Value, origin: Origin): void;
}

/** Whether the number of its leaves is known. */
export function isSplittable(type: Type): boolean {
  if (type.kind === 'array') return type.count > 0 && isSplittable(type.element);
  if (type.kind === 'struct') return type.members.every((field) => isSplittable(field.type));
  return type.width > 0 || type.mode === 'global';
}

export function loadWhole(builder: Builder, place: Place, origin: Origin): Value {
  if (place.isLeaf) return place.load(origin);
  const parts: Value[] = [];
  for (let i = 0; i < place.type.count; i++)
    parts.push(loadWhole(builder, place.part(builder.constants.i32(i)), origin));
  return builder.construct(place.type.signless, parts);
}

export function storeWhole(builder: Builder, place: Place, value: Value, origin: Origin): void {
  if (place.isLeaf) place.store(value, origin);
  else {
    for (let i = 0; i < place.type.count; i++)
      storeWhole(builder, place.part(builder.constants.i32(i)), builder.extract(value, [i]), origin);
  }
}

/** A masked store becomes one store for each run of lanes. */
function storeLanes(builder: Builder, place: Place, value: Value, store: Instruction): void {
  const mask = writeMask(store);
  for (let first = 0, end = 1; first < value.type.lanes; first = end++) {
    if (((mask >> first) & 1) === 0) continue;
    while (place.isLeaf && (mask >> end) & 1) end++;
    place.part(builder.constants.i32(first)).store(lanesOf(builder, value, first, end - first), store);
  }
}

/** `count` adjacent lanes of a scalar or vector. */
export function lanesOf(builder: Builder, value: Value, first: number, count: number): Value {
  if (count === value.type.lanes) return value;
  if (count === 1) return builder.extract(value, [first]);
  const lanes = Array.from({ length: count }, (_, lane) => first + lane);
  return builder.emit(Op.Shuffle, [value, value], lanes);
}

/** Rewrites the accesses through pointers whose roots have a place. */
export abstract class AccessLowering<Where extends Place> {
  protected readonly builder: Builder;
  private readonly places = new Map<Instruction, Where>();
  private readonly budget = new SplitBudget();

  constructor(builder: Builder) {
    this.builder = builder;
  }

  /** Whether what the pointer leads to is to be lowered. */
  protected abstract covers(pointer: Value): boolean;

  /** The place of a covered pointer that is not a path. */
  protected abstract placeOfRoot(root: Value): Where;

  /** Lowers a load, store, copy or interpolation, and says whether it did. */
  lowerAccess(inst: Instruction): boolean {
    const { op, operands } = inst;
    const isRead = op === Op.Load || BARYCENTRICS.has(op);
    if (!isRead && op !== Op.Store && op !== Op.Copy) return false;
    const isCovered = this.covers(operands[0]) || (op === Op.Copy && this.covers(operands[1]));
    if (!isCovered || !isSplittable(operands[0].type.element)) return false;
    this.budget.split(operands[0].type.element);
    if (isRead) inst.replaceUsesWith(this.read(operands[0], inst));
    else this.write(operands[0], op === Op.Copy ? this.read(operands[1], inst) : operands[1], inst);
    inst.remove();
    return true;
  }

  /** Deletes the paths that lowering has left unused. */
  removePaths(): void {
    for (const path of [...this.places.keys()].reverse()) if (!path.hasUses() && !path.isRemoved) path.remove();
  }

  /** Leaves the cursor before `user`. The arithmetic of a path stands where the path did, so that its users share it. */
  protected placeOf(pointer: Value, user: Instruction): Where {
    if (pointer.op !== Op.Access && pointer.op !== Op.PtrAccess) {
      this.builder.replacing(user);
      return this.placeOfRoot(pointer);
    }
    const path = pointer as Instruction;
    const place = this.places.get(path) ?? this.placeOfPath(path);
    this.places.set(path, place);
    this.builder.replacing(user);
    return place;
  }

  protected placeOfPath(path: Instruction): Where {
    return this.follow(this.placeOf(path.operands[0], path), path, 1);
  }

  protected follow(start: Where, { operands }: Instruction, firstStep: number): Where {
    let place = start;
    for (let i = firstStep; i < operands.length; i++) place = place.part(operands[i]) as Where;
    return place;
  }

  protected read(pointer: Value, origin: Instruction): Value {
    const { builder } = this;
    if (this.covers(pointer)) return loadWhole(builder, this.placeOf(pointer, origin), origin);
    return likeOrigin(builder.replacing(origin).load(pointer), origin);
  }

  private write(pointer: Value, value: Value, origin: Instruction): void {
    const { builder } = this;
    if (!this.covers(pointer)) likeOrigin(builder.replacing(origin).store(pointer, value), origin);
    else if (writeMask(origin) === allLanes(value.type))
      storeWhole(builder, this.placeOf(pointer, origin), value, origin);
    else storeLanes(builder, this.placeOf(pointer, origin), value, origin);
  }
}

/** Gives an access the flags and memory operands of the one that it is part of. */
export function likeOrigin(access: Instruction, origin: Origin): Instruction {
  access.flags = origin.flags;
  access.decorations = origin.decorations;
  return access;
}
