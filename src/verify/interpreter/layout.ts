/** Where the scalars of a type lie in memory. */

import { type Decorated, decorationNumber, hasDecoration, NONE } from '../../ir/decorations.ts';
import type { Mode, Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { StageSlots } from './slots.ts';

export interface Layout {
  readonly type: Type;
  /** Of parts. 0 for a scalar, a pointer or a handle. */
  readonly count: number;
  readonly size: number;
  /** Between the parts of what is not a struct. */
  readonly stride: number;
  /** A struct's members, or the one layout of all parts. */
  readonly parts: readonly Layout[];
  /** Of a struct's members. */
  readonly offsets: readonly number[];
  /** Of a run-time array: `count` is its real length. */
  readonly isBounded?: boolean;
}

/** The buffers of a descriptor array lie this far apart in one memory. */
export const DESCRIPTOR_STRIDE = 2 ** 36;
/** Drivers count offsets in 32 bits, and indices are signed. */
const MAX_ARRAY_BYTES = 2 ** 31;
const MAX_DESCRIPTORS = 2 ** 16;
const COMPONENTS_PER_LOCATION = 4;

export function hasExplicitLayout(mode: Mode): boolean {
  return mode === 'ubo' || mode === 'ssbo' || mode === 'push' || mode === 'global' || mode === 'ShaderRecordBufferKHR';
}

export function byteSize(type: Type): number {
  return type.kind === 'pointer' ? 8 : type.width < 8 ? 4 : type.width / 8;
}

export function partLayout(layout: Layout, index: number): Layout {
  return layout.parts[layout.offsets === NONE ? 0 : index];
}

export function partOffset(layout: Layout, index: number): number {
  return layout.offsets === NONE ? index * layout.stride : layout.offsets[index];
}

function leaf(type: Type, size: number): Layout {
  return { type: type.signless, count: 0, size, stride: 0, parts: NONE, offsets: NONE };
}

export function repeated(type: Type, part: Layout, count: number, stride: number, size = count * stride): Layout {
  return { type, count, size, stride, parts: [part], offsets: NONE };
}

/** `place` gives a member's offset, if it does not simply follow the one before. */
function struct(type: Type, parts: readonly Layout[], place?: (field: Decorated) => number | undefined): Layout {
  let size = 0;
  const offsets = parts.map((part, index) => {
    const offset = place?.(type.members[index]) ?? size;
    size = offset + part.size;
    return offset;
  });
  return { type, count: parts.length, size, stride: 0, parts, offsets };
}

/** The layouts of one module's types. Those of arrays can depend on specialization constants. */
export class Layouts {
  private readonly packedLayouts = new Map<Type, Layout>();
  private readonly explicitLayouts = new Map<Type, Layout>();
  private lengthOf: (length: Value) => number = () => 0;
  private isSpecialized = false;
  private readonly stageSlots: StageSlots;

  constructor(stageSlots: StageSlots) {
    this.stageSlots = stageSlots;
  }

  /** Starts a run, which gives the specialization constants new values. */
  specialize(lengthOf: (length: Value) => number): void {
    this.lengthOf = lengthOf;
    if (!this.isSpecialized) return;
    this.packedLayouts.clear();
    this.explicitLayouts.clear();
  }

  /** One address for each scalar. */
  packed(type: Type): Layout {
    let layout = this.packedLayouts.get(type);
    if (layout === undefined) {
      layout = this.pack(type);
      this.packedLayouts.set(type, layout);
    }
    return layout;
  }

  /** In bytes, as declared. What is not declared is tightly packed. */
  explicit(type: Type): Layout {
    let layout = this.explicitLayouts.get(type);
    if (layout === undefined) {
      layout = this.inBytes(type, { decorations: NONE });
      this.explicitLayouts.set(type, layout);
    }
    return layout;
  }

  /** Of a buffer variable, which may be an array of descriptors. */
  buffer(type: Type): Layout {
    if (type.kind !== 'array' || type.stride !== 0 || !type.element.isAggregate) return this.explicit(type);
    const part = this.buffer(type.element);
    return repeated(type, part, this.countOf(type, MAX_DESCRIPTORS), Math.max(part.size, DESCRIPTOR_STRIDE));
  }

  /** In components of locations, for a value at `base`. */
  inLocations(type: Type, base: number): Layout {
    if (type.kind === 'struct') {
      const parts = type.members.map((field) =>
        hasDecoration(field, 'BuiltIn') ? this.packed(field.type) : this.inLocations(field.type, base),
      );
      return struct(type, parts, (field) => {
        const address = this.stageSlots.addressOf(field);
        return address === undefined ? undefined : address - base;
      });
    }
    if (type.kind === 'array' || type.kind === 'matrix') {
      const part = this.inLocations(type.element, base);
      return repeated(type, part, this.countOf(type), part.size);
    }
    const stride = type.width === 64 ? 2 : 1;
    const size = Math.ceil((type.lanes * stride) / COMPONENTS_PER_LOCATION) * COMPONENTS_PER_LOCATION;
    return type.kind === 'vector'
      ? repeated(type, leaf(type.scalar, stride), type.lanes, stride, size)
      : leaf(type, size);
  }

  countOf(type: Type, unbounded = MAX_DESCRIPTORS): number {
    if (type.specLength === undefined) return type.isRuntimeArray ? unbounded : type.count;
    this.isSpecialized = true;
    return this.lengthOf(type.specLength);
  }

  private pack(type: Type): Layout {
    if (!type.isComposite) return leaf(type, 1);
    if (type.kind === 'struct') {
      return struct(
        type,
        type.members.map((field) => this.packed(field.type)),
      );
    }
    const part = this.packed(type.element);
    return repeated(type, part, this.countOf(type), part.size);
  }

  /** `field` is the struct member that holds the value, and says how its matrices lie. */
  private inBytes(type: Type, field: Decorated): Layout {
    if (!type.isComposite) return leaf(type, byteSize(type));
    if (type.kind === 'struct') {
      const parts = type.members.map((inner) => this.inBytes(inner.type, inner));
      return struct(type, parts, (inner) => decorationNumber(inner, 'Offset'));
    }
    if (type.kind === 'matrix') return matrixInBytes(type, field);
    const part = this.inBytes(type.element, field);
    const stride = type.stride || part.size;
    return repeated(type, part, this.countOf(type, Math.floor(MAX_ARRAY_BYTES / stride)), stride);
  }
}

function matrixInBytes(type: Type, field: Decorated): Layout {
  const lane = leaf(type.scalar, byteSize(type));
  const rows = type.element.lanes;
  const isRowMajor = hasDecoration(field, 'RowMajor');
  const stride = decorationNumber(field, 'MatrixStride') ?? lane.size * (isRowMajor ? type.count : rows);
  const column = repeated(type.element, lane, rows, isRowMajor ? stride : lane.size);
  return repeated(type, column, type.count, isRowMajor ? lane.size : stride, stride * (isRowMajor ? rows : type.count));
}
