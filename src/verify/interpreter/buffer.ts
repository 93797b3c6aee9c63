import { type Bits, type Data, wrap } from '../../ir/bits.ts';
import { I8, type Type } from '../../ir/types.ts';
import type { Describe, Inputs, Source } from '../inputs/inputs.ts';
import { byteSize, DESCRIPTOR_STRIDE } from './layout.ts';
import { type ObservedMemory, Pointer } from './memory.ts';

export const describeByte: Describe = (address) =>
  address < DESCRIPTOR_STRIDE
    ? ` byte ${address}`
    : ` element ${Math.floor(address / DESCRIPTOR_STRIDE)} byte ${address % DESCRIPTOR_STRIDE}`;

/** Memory addressed by the byte, which may be read as other types than it was written. Only what is touched is held. */
export class BufferMemory implements ObservedMemory {
  readonly isExternal = true;
  readonly written = new Map<number, Type>();
  readonly source: Source;
  private readonly inputs: Inputs;
  /** By the offset of their first byte. */
  private readonly words = new Map<number, number>();
  /** For a word, the mask of its bits that are undefined. */
  private readonly holes = new Map<number, number>();

  constructor(inputs: Inputs, source: Source) {
    this.inputs = inputs;
    this.source = source;
  }

  get key(): number {
    return this.source.key;
  }

  get describe(): Describe {
    return this.source.describe;
  }

  read(address: number, type: Type): Data {
    const size = byteSize(type);
    if (fitsInWord(address, size)) return this.readPiece(address, size, type);
    const step = address % 4 === 0 ? 4 : 1;
    let whole = 0n;
    for (let at = size - step; at >= 0; at -= step) {
      const piece = this.readPiece(address + at, step, step === 4 ? type : I8);
      if (piece === undefined) return undefined;
      whole = (whole << BigInt(8 * step)) | BigInt(piece);
    }
    return wrap(whole, 8 * size);
  }

  write(address: number, type: Type, value: Data): void {
    const bits = value instanceof Pointer ? BigInt(value.address || 0) : (value as Bits | undefined);
    const size = byteSize(type);
    this.written.set(address, type);
    const step = fitsInWord(address, size) ? size : address % 4 === 0 ? 4 : 1;
    for (let at = 0; at < size; at += step) {
      const piece = bits === undefined || step === size ? bits : wrap(BigInt(bits) >> BigInt(8 * at), 8 * step);
      this.writePiece(address + at, step, type, piece as number | undefined);
    }
  }

  untouched(): BufferMemory {
    return new BufferMemory(this.inputs, this.source);
  }

  private readPiece(address: number, size: number, type: Type): number | undefined {
    const start = address - (address % 4);
    const mask = maskOf(address, size);
    if (this.holes.size > 0 && ((this.holes.get(start) ?? 0) & mask) !== 0) return undefined;
    return (this.wordAt(start, type) & mask) >>> (8 * (address - start));
  }

  private writePiece(address: number, size: number, type: Type, piece: number | undefined): void {
    const start = address - (address % 4);
    const mask = maskOf(address, size);
    const holes = this.holes.get(start) ?? 0;
    if (piece === undefined || holes !== 0) this.holes.set(start, piece === undefined ? holes | mask : holes & ~mask);
    const kept = size === 4 ? 0 : this.wordAt(start, type) & ~mask;
    this.words.set(start, kept | ((piece ?? 0) << (8 * (address - start))));
  }

  private wordAt(start: number, type: Type): number {
    return this.words.get(start) ?? this.inputs.word(this.source, start, type);
  }
}

function fitsInWord(address: number, size: number): boolean {
  return (address % 4) + size <= 4;
}

function maskOf(address: number, size: number): number {
  return (-1 >>> (32 - 8 * size)) << (8 * (address % 4));
}
