/**
 * Drops the lanes and the trailing elements of an array of vectors that are never read, or never
 * written.
 *
 *     %t = var function array<f32x4, 8>     %t = var function array<f32x2, 8>     if only .xy is read
 *
 * A level that a run-time index goes into keeps its length. A variable that is copied, or moved an
 * array at a time, stays as it is, as its partner would have to shrink alike.
 */

import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, allLanes, laneOf, lanesWritten, stepsOf } from '../../ir/pointers.ts';
import { arrayOf, type Type, vectorOf } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { setWriteMask } from '../../simplify/memory-rewrites.ts';
import { modulePass } from '../pass.ts';
import { declareLike, ownModes, removeWithPaths, variablesOf } from './variables.ts';

export const shrinkVecArrayVars = modulePass(
  {
    name: 'shrink-vec-array-vars',
    summary: 'Drops the lanes and trailing elements of an array of vectors that are never read, or never written.',
    defaults: { modes: ['function', 'private'] as readonly string[] },
  },
  ({ module }, { modes }) => {
    const builder = new Builder(module);
    let progress = false;
    for (const variable of variablesOf(module, ownModes(modes))) if (shrink(builder, variable)) progress = true;
    return progress;
  },
);

/** What is left of a variable. */
interface Shape {
  /** Outermost first. */
  readonly lengths: readonly number[];
  /** The lanes of `vector` that are kept. */
  readonly lanes: readonly number[];
  readonly vector: Type;
}

function shrink(builder: Builder, variable: Instruction): boolean {
  const declared: number[] = [];
  let vector = variable.type.element;
  for (; vector.kind === 'array' && vector.count > 0; vector = vector.element) declared.push(vector.count);
  if (declared.length === 0 || !vector.isScalarOrVector || variable.operands.length > 0) return false;
  const accesses = accessesOf(variable)?.filter(({ op }) => op !== Op.Access);
  if (accesses === undefined || !accesses.every((access) => isOfOneElement(access, vector))) return false;

  const loads = accesses.filter(({ op }) => op === Op.Load);
  const stores = accesses.filter(({ op }) => op === Op.Store);
  const kept = union(loads, lanesRead) & union(stores, lanesWritten);
  const lengths = declared.map((length, level) => {
    const reached = [loads, stores].map((group) => lengthReached(group, level));
    return reached.includes(Infinity) ? length : Math.max(Math.min(length, ...reached), 1);
  });
  if (kept === 0 || (kept === allLanes(vector) && lengths.every((length, level) => length === declared[level])))
    return false;

  const lanes = Array.from({ length: vector.lanes }, (_, lane) => lane).filter((lane) => kept & (1 << lane));
  const type = lengths.reduceRight(
    (element, length) => arrayOf(element, length),
    vectorOf(vector.scalar, lanes.length),
  );
  const smaller = declareLike(builder.before(variable), variable, variable.type.mode, type);
  for (const access of accesses) redirect(builder.replacing(access), access, smaller, { lengths, lanes, vector });
  removeWithPaths(variable);
  return true;
}

function isOfOneElement({ op, operands: [pointer] }: Instruction, vector: Type): boolean {
  return op !== Op.Copy && (pointer.type.element === vector || laneOf(pointer) !== undefined);
}

function union(accesses: readonly Instruction[], lanesOf: (access: Instruction) => number): number {
  return accesses.reduce((mask, access) => mask | lanesOf(access), 0);
}

function lanesRead(load: Instruction): number {
  if (load.type.kind !== 'vector') return 1 << (laneOf(load.operands[0]) ?? 0);
  let mask = 0;
  for (let use = load.firstUse; use !== undefined; use = use.next) {
    const { op, operands, literals, flags } = use.user;
    if ((op !== Op.Extract && op !== Op.Shuffle) || flags & Flag.Pinned) return allLanes(load.type);
    const offset = use.index === 0 ? 0 : operands[0].type.lanes;
    for (const index of literals)
      if (index >= offset && index - offset < load.type.lanes) mask |= 1 << (index - offset);
  }
  return mask;
}

function lengthReached(accesses: readonly Instruction[], level: number): number {
  const indexOf = (access: Instruction): number => constantIndex(stepsOf(access.operands[0])[level]) ?? Infinity;
  return accesses.reduce((length, access) => Math.max(length, indexOf(access) + 1), 0);
}

/** Repeats an access on the smaller variable. What falls outside that is undefined to read and pointless to write. */
function redirect(
  builder: Builder,
  access: Instruction,
  smaller: Instruction,
  { lengths, lanes, vector }: Shape,
): void {
  const [pointer, value] = access.operands;
  const steps = stepsOf(pointer).slice(0, lengths.length);
  const lane = laneOf(pointer);
  const touched = access.op === Op.Store ? lanesWritten(access) : lane === undefined ? allLanes(vector) : 1 << lane;
  const mask = lanes.reduce((bits, old, index) => bits | (((touched >> old) & 1) << index), 0);
  if (mask === 0 || steps.some((step, level) => (constantIndex(step) ?? 0) >= lengths[level])) {
    if (access.op === Op.Load) access.replaceUsesWith(builder.constants.undef(access.type));
    access.remove();
    return;
  }
  if (lane !== undefined && lanes.length > 1) steps.push(builder.constants.i32(lanes.indexOf(lane)));
  const path = builder.access(smaller, steps);
  if (lane !== undefined || lanes.length === vector.lanes) access.setOperand(0, path);
  else if (access.op === Op.Load) access.replaceWith(spread(builder, builder.load(path), lanes, vector));
  else {
    const packed = lanes.length === 1 ? builder.extract(value, lanes) : builder.emit(Op.Shuffle, [value, value], lanes);
    access.setOperands([path, packed]);
    setWriteMask(access, mask);
  }
}

/** A vector of the old size, with the kept lanes back in their places. */
function spread(builder: Builder, packed: Value, lanes: readonly number[], vector: Type): Value {
  if (lanes.length === 1) return builder.emit(Op.Insert, [builder.constants.undef(vector), packed], lanes);
  const sources = Array.from({ length: vector.lanes }, (_, lane) =>
    lanes.includes(lane) ? lanes.indexOf(lane) : Op.UNDEFINED_LANE,
  );
  return builder.emit(Op.Shuffle, [packed, packed], sources);
}
