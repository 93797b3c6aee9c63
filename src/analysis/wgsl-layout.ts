/** WGSL's rules for alignment and size, on the IR's types. */
import { decorationNumber } from '../ir/decorations.ts';
import type { Member, Type } from '../ir/types.ts';
import { Wgsl } from '../ir/wgsl.ts';
import { roundUp } from './byte-sizes.ts';

export interface StructLayout {
  readonly align: number;
  readonly size: number;
  readonly offsets: readonly number[];
}

export function alignOf(type: Type): number {
  if (type.kind === 'struct') return layoutOf(type.members).align;
  if (type.kind === 'array' || type.kind === 'matrix') return alignOf(type.element);
  return scalarSize(type) * (type.lanes === 3 ? 4 : type.lanes);
}

/** An array whose length is not a literal counts as one element. */
export function sizeOf(type: Type): number {
  if (type.kind === 'struct') return layoutOf(type.members).size;
  if (type.kind === 'array' || type.kind === 'matrix') return strideOf(type.element) * Math.max(type.count, 1);
  return scalarSize(type) * type.lanes;
}

/** Between the elements of an array, or the columns of a matrix. */
export function strideOf(element: Type): number {
  return roundUp(sizeOf(element), alignOf(element));
}

const layouts = new WeakMap<readonly Member[], StructLayout>();

/** Where WGSL puts these members, given their `@align` and `@size` and whatever their `Offset`. */
export function layoutOf(members: readonly Member[]): StructLayout {
  let layout = layouts.get(members);
  if (layout === undefined) {
    let align = 1;
    let end = 0;
    const offsets = members.map((field) => {
      const own = decorationNumber(field, Wgsl.Align) ?? alignOf(field.type);
      const offset = roundUp(end, own);
      align = Math.max(align, own);
      end = offset + (decorationNumber(field, Wgsl.Size) ?? sizeOf(field.type));
      return offset;
    });
    layout = { align, size: roundUp(end, align), offsets };
    layouts.set(members, layout);
  }
  return layout;
}

function scalarSize({ width }: Type): number {
  return width === 1 ? 4 : width / 8;
}
