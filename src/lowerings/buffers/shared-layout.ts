/** Gives shared variables their places in the workgroup's memory. */
import { isSharedBlock } from '../../analysis/alias.ts';
import { alignmentOf, alignTo, roundUp, sizeOf } from '../../analysis/byte-sizes.ts';
import { isLowered, SHARED_OFFSET } from '../../analysis/driver-state.ts';
import type { Builder } from '../../ir/builder.ts';
import { decoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { markLowered } from '../access/marks.ts';
import { Offset } from '../access/offset.ts';
import { isSplittable } from '../access/places.ts';
import { isAtomic, isSpecialized, specializedSize } from './byte-place.ts';

/**
 * A variable that keeps a pointer would be two memories, so it is left out. Arrays of specialized
 * length come last, the most aligned first, at offsets that are computed among the globals.
 */
export function layOutShared(builder: Builder): Map<Value, Offset> {
  const { module } = builder;
  const offsets = new Map<Value, Offset>();
  const all = module.variables().filter(({ type }) => type.mode === 'shared');
  const used = all.filter((variable) => variable.hasUses());
  const chosen = used.filter((variable) => hasSize(variable.type.element) && isOnlyAccessed(variable));
  if (all.some(isLowered) || (used.some(isSharedBlock) && chosen.length < used.length)) return offsets;

  const place = (variable: Instruction, offset: Offset): void => {
    offsets.set(variable, offset);
    markLowered(variable, decoration(SHARED_OFFSET, offset.dynamic ? offset.value(builder) : offset.constant));
  };
  builder.atEnd(module.globals);
  let end = 0;
  for (const variable of chosen.filter(({ type }) => !isSpecialized(type.element))) {
    const start = isSharedBlock(variable) ? 0 : alignTo(end, variable.type.element);
    place(variable, new Offset(I32, start));
    end = Math.max(end, start + sizeOf(variable.type.element));
  }
  const specialized = chosen.filter(({ type }) => isSpecialized(type.element));
  specialized.sort((a, b) => alignmentOf(b.type.element) - alignmentOf(a.type.element));
  let next = new Offset(I32, roundUp(end, 8));
  for (const [index, variable] of specialized.entries()) {
    if (index > 0) next = next.plusScaled(builder, specializedSize(builder, specialized[index - 1].type.element), 1);
    place(variable, next);
  }
  return offsets;
}

function hasSize(type: Type): boolean {
  return type.kind === 'array' ? !type.isRuntimeArray && hasSize(type.element) : isSplittable(type);
}

function isOnlyAccessed(pointer: Value): boolean {
  for (let use = pointer.firstUse; use !== undefined; use = use.next) {
    const { op } = use.user;
    const isMove = op === Op.Load || op === Op.Copy || (op === Op.Store && use.index === 0);
    const isFine =
      op === Op.Access ? isOnlyAccessed(use.user) : isMove ? isSplittable(pointer.type.element) : isAtomic(op);
    if (!isFine) return false;
  }
  return true;
}
