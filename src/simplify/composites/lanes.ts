/** Where each lane of a vector really comes from, behind the instructions that only move lanes. */

import { sameItems } from '../../analysis/value-table.ts';
import { type ConstantPool, isConstant } from '../../ir/constants.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { partAt, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import type { Plan } from '../draft.ts';

/** Longer vectors need an extension, and are left as they are. */
export const MAX_LANES = 4;

/** The `index` of a lane that is a scalar in its own right. */
export const WHOLE = -1;

export interface Lane<Source extends Plan = Value> {
  /** A scalar, a vector, or a composite that holds a vector at `path`. A constant is always a scalar. */
  readonly source: Source;
  readonly path: readonly number[];
  readonly index: number;
  /** An `extract` that was seen to hold this lane. It may have been deleted since. */
  readonly extract: Instruction | undefined;
}

/** A lane whose source may still have to be built. */
export type PlannedLane = Lane<Plan>;

export function scalarLane<Source extends Plan>(source: Source): Lane<Source> {
  return { source, path: NONE, index: WHOLE, extract: undefined };
}

export function vectorLane<Source extends Plan>(source: Source, index: number): Lane<Source> {
  return { source, path: NONE, index, extract: undefined };
}

export function isUndefined(lane: PlannedLane): boolean {
  return lane.source.op === Op.Undef;
}

export function isSameSource(a: PlannedLane, b: PlannedLane): boolean {
  return a.source === b.source && (a.path === b.path || sameItems(a.path, b.path));
}

export function isSameLane(a: PlannedLane, b: PlannedLane): boolean {
  return a.index === b.index && isSameSource(a, b);
}

export function areSameLanes(a: readonly Lane[], b: readonly Lane[]): boolean {
  return sameItems(a, b, isSameLane);
}

export function isOneLane(lanes: readonly PlannedLane[]): boolean {
  for (let i = 1; i < lanes.length; i++) if (!isSameLane(lanes[i], lanes[0])) return false;
  return true;
}

export function sourceType({ source, path }: PlannedLane): Type {
  return path.length === 0 ? source.type : (partAt(source.type, path) as Type).signless;
}

/** Whether an instruction may be rewritten and looked through. */
export function isTransparent(value: Value): boolean {
  return (value.flags & (Flag.Pinned | Flag.NonUniform)) === 0;
}

/** A vector made only by moving lanes. */
export type Gather = Instruction & { readonly type: { readonly kind: 'vector' } };

export function isGather(value: Value): value is Gather {
  const { op, type } = value;
  if (op !== Op.Shuffle && op !== Op.Construct && op !== Op.Insert) return false;
  return type.kind === 'vector' && type.lanes <= MAX_LANES && isTransparent(value);
}

/** Whether a value is the result of an op that can be done on any number of lanes, in any order. */
export function isLanewise(value: Value): boolean {
  const { op, type } = value;
  if (!(op.lanewise || op === Op.Bitcast) || !type.isScalarOrVector || type.lanes > MAX_LANES) return false;
  const { operands, decorations } = value as Instruction;
  if (!isTransparent(value) || decorations.length > 0) return false;
  if (op === Op.Bitcast) return operands[0].type.width === type.width;
  // The offset and the count of a bit field are shared by all lanes.
  return op !== Op.UBitfieldExtract && op !== Op.SBitfieldExtract && op !== Op.BitfieldInsert;
}

/** The lanes that a value names itself: for a gather those of its operands, and for an extract the one that it takes. */
export function immediateLanes(value: Value, constants: ConstantPool): Lane[] {
  const lanes = new Array<Lane>(value.type.lanes);
  for (let i = 0; i < lanes.length; i++)
    lanes[i] = isGather(value) ? laneBehind(value, i, constants) : laneOf(value, i, constants);
  return lanes;
}

/** The lane that a scalar was extracted from, or else the scalar. */
export function laneHeldBy(scalar: Value): Lane {
  if (scalar.op !== Op.Extract || !isTransparent(scalar)) return scalarLane(scalar);
  const extract = scalar as Instruction;
  const { operands, literals } = extract;
  const path = literals.length === 1 ? NONE : literals.slice(0, -1);
  if (isConstant(operands[0]) || partAt(operands[0].type, path)?.kind !== 'vector') return scalarLane(scalar);
  return { source: operands[0], path, index: literals[path.length], extract };
}

/** Lane `index` of a vector, looking through nothing. A scalar stands for any lane. */
export function laneOf(value: Value, index: number, constants: ConstantPool): Lane {
  if (value.type.kind !== 'vector') return laneHeldBy(value);
  return isConstant(value) ? scalarLane(constants.part(value, index)) : vectorLane(value, index);
}

/** One step back: the lane of an operand that a gather puts at `index`. */
export function laneBehind(
  { op, operands, literals, type }: Instruction,
  index: number,
  constants: ConstantPool,
): Lane {
  if (op === Op.Insert) return laneOf(operands[literals[0] === index ? 1 : 0], index, constants);
  let position = op === Op.Shuffle ? literals[index] : index;
  if (position === Op.UNDEFINED_LANE) return scalarLane(constants.undef(type.scalar));
  let operand = 0;
  while (position >= operands[operand].type.lanes) position -= operands[operand++].type.lanes;
  return laneOf(operands[operand], position, constants);
}

/** A longer chain of gathers is followed no further, so that a lane costs constant time. */
const MAX_TRACED = 32;

/** Follows a lane to its first source. */
export function traceLane(start: Lane, constants: ConstantPool): Lane {
  let lane = start;
  for (let steps = 0; steps < MAX_TRACED && isGather(lane.source); steps++) {
    lane = laneBehind(lane.source, lane.index, constants);
  }
  return lane;
}

export function tracedLanes(value: Value, constants: ConstantPool): Lane[] {
  const lanes = immediateLanes(value, constants);
  for (let i = 0; i < lanes.length; i++) lanes[i] = traceLane(lanes[i], constants);
  return lanes;
}
