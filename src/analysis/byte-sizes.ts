/** The bytes that a type takes: by its declared layout if it has one, and else with everything aligned to its scalars. */

import { decorationNumber, hasDecoration } from '../ir/decorations.ts';
import { partsOf } from '../ir/extent.ts';
import type { Member, Type } from '../ir/types.ts';

export function sizeOf(type: Type): number {
  if (type.kind === 'array') return partsOf(type) * strideOf(type);
  if (type.kind === 'matrix' || type.kind === 'vector') return type.count * sizeOf(type.element);
  return type.kind === 'struct' ? layoutOf(type).size : alignmentOf(type);
}

export function strideOf(array: Type): number {
  return array.stride || alignTo(sizeOf(array.element), array.element);
}

export function memberOffset(struct: Type, index: number): number {
  return layoutOf(struct).offsets[index];
}

export function alignmentOf(type: Type): number {
  if (type.kind === 'struct') return layoutOf(type).alignment;
  if (type.kind === 'array') return alignmentOf(type.element);
  return type.kind === 'pointer' ? 8 : type.width >= 8 ? type.width / 8 : 4;
}

export function alignTo(offset: number, type: Type): number {
  return roundUp(offset, alignmentOf(type));
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

interface StructLayout {
  readonly offsets: number[];
  size: number;
  alignment: number;
}

const layouts = new WeakMap<Type, StructLayout>();

function memberSize(field: Member): number {
  const { type } = field;
  const stride = type.kind === 'matrix' ? decorationNumber(field, 'MatrixStride') : undefined;
  return stride === undefined
    ? sizeOf(type)
    : stride * (hasDecoration(field, 'RowMajor') ? type.element.lanes : type.count);
}

function layoutOf(struct: Type): StructLayout {
  let layout = layouts.get(struct);
  if (layout !== undefined) return layout;
  layout = { offsets: [], size: 0, alignment: 1 };
  for (const field of struct.members) {
    const offset = decorationNumber(field, 'Offset') ?? alignTo(layout.size, field.type);
    layout.offsets.push(offset);
    layout.size = Math.max(layout.size, offset + memberSize(field));
    layout.alignment = Math.max(layout.alignment, alignmentOf(field.type));
  }
  layouts.set(struct, layout);
  return layout;
}
