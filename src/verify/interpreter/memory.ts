/** Memories hold scalars at addresses. A pointer adds the layout that turns them into values. */
import type { Bits, Data } from '../../ir/bits.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import type { Type } from '../../ir/types.ts';
import type { Describe } from '../inputs/inputs.ts';
import { type Layout, partLayout, partOffset } from './layout.ts';

export interface Memory {
  /** Whether it outlives the draw or dispatch, so that helper invocations do not write it. */
  readonly isExternal: boolean;
  /** Tells apart the memories that invocations share, and external ones alike in every module. 0 for any other. */
  readonly key: number;
  read(address: number, type: Type): Data;
  write(address: number, type: Type, value: Data): void;
  /** Of a memory that may start undefined: whether nothing has been written there. */
  isUnset?(address: number): boolean;
}

/** A memory whose final contents are part of what the shader did. */
export interface ObservedMemory extends Memory {
  /** The type last written at each address. */
  readonly written: ReadonlyMap<number, Type>;
  readonly describe: Describe;
  /** The memory as a run that never used it would leave it. */
  untouched(): Memory;
}

/** A variable that only the shader sees. It starts undefined, unless it has `initial` contents. */
export class LocalMemory implements Memory {
  readonly isExternal = false;
  readonly key: number;
  private cells: Data[] = [];
  private generated: Initial | undefined;

  constructor(key = 0, initial?: Initial) {
    this.key = key;
    this.generated = initial;
  }

  read(address: number, type: Type): Data {
    return this.generated === undefined || address in this.cells ? this.cells[address] : this.generated(address, type);
  }

  write(address: number, _: Type, value: Data): void {
    this.cells[address] = value;
  }

  isUnset(address: number): boolean {
    return !(address in this.cells);
  }

  forget(): void {
    this.cells = [];
    this.generated = undefined;
  }
}

export type Initial = (address: number, type: Type) => Bits | undefined;

export const describeCell: Describe = (address) => `[${address}]`;

/** One scalar at each address, and `initial`'s where none was written. */
export class CellMemory implements ObservedMemory {
  readonly isExternal: boolean;
  readonly key: number;
  readonly written = new Map<number, Type>();
  readonly describe: Describe;
  private readonly cells = new Map<number, Data>();
  private initial: Initial | undefined;

  constructor(describe: Describe, initial?: Initial, externalKey?: number) {
    this.isExternal = externalKey !== undefined;
    this.key = externalKey ?? 0;
    this.describe = describe;
    this.initial = initial;
  }

  read(address: number, type: Type): Data {
    return this.cells.get(address) ?? (this.cells.has(address) ? undefined : this.initial?.(address, type));
  }

  write(address: number, type: Type, value: Data): void {
    this.written.set(address, type);
    this.cells.set(address, value);
  }

  isUnset(address: number): boolean {
    return !this.cells.has(address);
  }

  untouched(): Memory {
    return new CellMemory(this.describe, this.initial);
  }

  /** Drops what was written, and starts again from `initial`. */
  reset(initial?: Initial): void {
    this.written.clear();
    this.cells.clear();
    this.initial = initial;
  }
}

export function snapshotOf(memory: ObservedMemory): CellMemory {
  const copy = new CellMemory(memory.describe);
  for (const [address, type] of memory.written) copy.write(address, type, memory.read(address, type));
  return copy;
}

/** The address is NaN once an index has left its array. */
export class Pointer {
  readonly memory: Memory;
  readonly address: number;
  readonly layout: Layout;

  constructor(memory: Memory, address: number, layout: Layout) {
    this.memory = memory;
    this.address = address;
    this.layout = layout;
  }

  get isValid(): boolean {
    return !Number.isNaN(this.address);
  }

  /** Evaluators move pointers about as they do any data, without looking into them. */
  get asData(): Data {
    return this as unknown as Data;
  }

  load(): Data {
    return load(this.memory, this.address, this.layout);
  }

  store(value: Data): void {
    store(this.memory, this.address, this.layout, value);
  }

  part(index: number): Pointer {
    return new Pointer(this.memory, this.address + partOffset(this.layout, index), partLayout(this.layout, index));
  }
}

function load(memory: Memory, address: number, layout: Layout): Data {
  if (layout.count === 0) return memory.read(address, layout.type);
  const parts = new Array<Data>(layout.count);
  for (let i = 0; i < layout.count; i++)
    parts[i] = load(memory, address + partOffset(layout, i), partLayout(layout, i));
  return parts;
}

function store(memory: Memory, address: number, layout: Layout, value: Data): void {
  if (layout.count === 0) memory.write(address, layout.type, value === 0 && layout.type.width === 64 ? 0n : value);
  for (let i = 0; i < layout.count; i++) {
    store(memory, address + partOffset(layout, i), partLayout(layout, i), partOf(value, i));
  }
}

/** A value of the layout's type, from a function of each scalar's address. */
export function generate(layout: Layout, scalarAt: Initial): Data {
  return load(new CellMemory(describeCell, scalarAt), 0, layout);
}
