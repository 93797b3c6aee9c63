/** Plays the driver for a lowered shader: it finds the memory behind block indices, addresses and the constant file. */

import { blockAt, type ConstantRange } from '../../analysis/driver-state.ts';
import { type Bits, type Data, wrap } from '../../ir/bits.ts';
import { isDescriptorArray } from '../../ir/pointers.ts';
import type { Mode, Type } from '../../ir/types.ts';
import { hashText, mixWide } from '../inputs/hash.ts';
import type { DriverSetup } from './driver-setup.ts';
import { byteSize } from './layout.ts';
import { LocalMemory, type Pointer } from './memory.ts';
import type { Thread } from './thread.ts';

/** Bytes that only the shader sees, and that may be read as other types than they were written. */
export class ScratchMemory extends LocalMemory {
  private readonly initial: number | undefined;

  constructor(initial?: number) {
    super();
    this.initial = initial;
  }

  override read(address: number, type: Type): Data {
    const size = byteSize(type);
    const halves = [0, 0];
    for (let at = 0; at < size; at++) {
      const byte = (super.read(address + at, type) as number | undefined) ?? this.initial;
      if (byte === undefined) return undefined;
      halves[at >> 2] += byte * 256 ** (at & 3);
    }
    return size === 8 ? (BigInt(halves[1]) << 32n) | BigInt(halves[0]) : halves[0];
  }

  override write(address: number, type: Type, value: Data): void {
    const bits = value as Bits | undefined;
    for (let at = 0; at < byteSize(type); at++) {
      const rest = typeof bits === 'bigint' ? bits >> BigInt(8 * at) : bits && bits >>> (8 * at);
      super.write(address + at, type, rest === undefined ? undefined : wrap(rest, 8));
    }
  }
}

const UNBOUND = hashText('unbound');

/** The state of one run. */
export class Driver {
  readonly shared: ScratchMemory;
  private readonly setup: DriverSetup;
  private readonly stacks = new Map<Thread, ScratchMemory>();
  /** By the high word of their address, which is arbitrary so that no generated address falls in one. */
  private readonly mappedBuffers = new Map<number, Pointer | undefined>();

  constructor(setup: DriverSetup) {
    this.setup = setup;
    this.shared = new ScratchMemory(setup.zeroesShared ? 0 : undefined);
  }

  /** The buffer or image with a block index, if there is one. */
  descriptor({ registers, run }: Thread, mode: Mode, index: number): Pointer | undefined {
    const block = blockAt(this.setup.blocks.get(mode) ?? [], index);
    if (block === undefined) return undefined;
    const whole = run.program.valueIn(registers, block.variable) as unknown as Pointer;
    return isDescriptorArray(block.variable) ? whole.part(index - block.first) : whole;
  }

  /** Undefined stands for a buffer that is not bound. */
  addressOf(buffer: Pointer | undefined): bigint {
    const bound = buffer?.isValid ? buffer : undefined;
    const high = bound === undefined ? UNBOUND : mixWide(bound.memory.key, bound.address);
    this.mappedBuffers.set(high, bound);
    return BigInt(high) << 32n;
  }

  /** Whether an address is within reach of one that `addressOf` gave. */
  isMapped(address: bigint): boolean {
    return this.mappedBuffers.has(Number(address >> 32n));
  }

  bufferAt(address: bigint): Pointer | undefined {
    return this.mappedBuffers.get(Number(address >> 32n));
  }

  /** The range that fills these bytes of the constant file. */
  rangeAt(offset: number, size: number): ConstantRange | undefined {
    return this.setup.ranges.find(
      ({ start, end, fileOffset }) => offset >= fileOffset && offset + size <= fileOffset + end - start,
    );
  }

  stackOf(invocation: Thread): ScratchMemory {
    const stack = this.stacks.get(invocation) ?? new ScratchMemory();
    this.stacks.set(invocation, stack);
    return stack;
  }
}
