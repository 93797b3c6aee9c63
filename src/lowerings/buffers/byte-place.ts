/** Places in memory that is addressed by the byte. */

import { alignmentOf, memberOffset, strideOf } from '../../analysis/byte-sizes.ts';
import type { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import {
  type Decorated,
  type Decoration,
  decoration,
  decorationNumber,
  hasDecoration,
  NONE,
} from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { I32, I64, type Type, VOID, withScalar } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { lowestBit, Offset } from '../access/offset.ts';
import type { Origin, Place } from '../access/places.ts';

/** Drivers bind buffers at no less than this. */
export const BUFFER_ALIGNMENT = 16;

const DEVICE_SCOPE = 1;
const WORKGROUP_SCOPE = 2;
const NO_FIELD: Decorated = { decorations: NONE };

export class BytePlace implements Place {
  type: Type;
  offset: Offset;
  /** Of the buffer. It is the first address operand, unless the offset is a whole address. */
  block: Value | undefined = undefined;
  /** For each access here. */
  flags = 0;
  decorations: readonly Decoration[] = NONE;
  /** What the run-time part of the offset is known to be a multiple of. */
  alignment = 1;
  /** The struct member that holds it, which says how its matrices lie. */
  private field = NO_FIELD;
  /** Between the lanes of a column of a row-major matrix. */
  private laneStride: number | undefined = undefined;
  private readonly builder: Builder;
  private readonly addressing: Op.Addressing;

  constructor(builder: Builder, addressing: Op.Addressing, type: Type, offset: Offset) {
    this.builder = builder;
    this.addressing = addressing;
    this.type = type;
    this.offset = offset;
  }

  get isLeaf(): boolean {
    return this.type.kind === 'vector' ? this.laneStride === undefined : !this.type.isComposite;
  }

  part(index: Value): BytePlace {
    const { type, field } = this;
    if (type.kind === 'struct') {
      const position = constantIndex(index) as number;
      const part = this.moved(type.part(position), this.offset.plus(memberOffset(type, position)));
      part.field = type.members[position];
      return part.qualifiedBy(part.field);
    }
    if (type.kind === 'array') return this.stepped(type.element, index, this.elementStride());
    const lane = alignmentOf(type);
    if (type.kind === 'vector') return this.stepped(type.element, index, this.laneStride ?? lane);
    const isRowMajor = hasDecoration(field, 'RowMajor');
    const stride = decorationNumber(field, 'MatrixStride') ?? lane * (isRowMajor ? type.count : type.element.lanes);
    const column = this.stepped(type.element, index, isRowMajor ? lane : stride);
    if (isRowMajor) column.laneStride = stride;
    return column;
  }

  /** `index` strides further on, as a `type`. */
  stepped(type: Type, index: Value, stride: number | Value): BytePlace {
    const part = this.moved(type, this.offset.plusScaled(this.builder, index, stride));
    if (part.offset.dynamic !== this.offset.dynamic)
      part.alignment = Math.min(this.alignment, typeof stride === 'number' ? lowestBit(stride) : 1);
    return part;
  }

  /** Takes on what a variable or member says of its accesses. */
  qualifiedBy(holder: Decorated): this {
    if (hasDecoration(holder, 'Volatile')) this.flags |= Flag.Volatile;
    if (hasDecoration(holder, 'Coherent')) this.decorations = [...this.decorations, decoration('Coherent')];
    return this;
  }

  /** A boolean is held as a word, and a pointer as its address. */
  load(origin: Origin): Value {
    const { builder, type } = this;
    const { load } = this.addressing;
    if (type.kind === 'pointer') return builder.emitAs(type, Op.IntToPointer, [this.emit(load, I64, NONE, origin)]);
    if (type.scalar.kind !== 'bool') return this.emit(load, type, NONE, origin);
    const words = this.emit(load, withScalar(type, I32), NONE, origin);
    return builder.emit(Op.INe, [words, builder.constants.zero(words.type)]);
  }

  store(value: Value, origin: Origin): void {
    const { builder } = this;
    let held = value;
    if (value.type.kind === 'pointer') held = addressIn(builder, value);
    else if (value.type.scalar.kind === 'bool') {
      const words = withScalar(value.type, I32);
      held = builder.emit(Op.Select, [value, builder.constants.of(words, 1), builder.constants.zero(words)]);
    }
    this.emit(this.addressing.store ?? readOnly(), VOID, [held], origin);
  }

  atomic(origin: Instruction): Value {
    if (origin.op === Op.AtomicCompareExchangeWeak) return this.strongExchange(origin);
    return this.emit(
      this.addressing.atomics.get(origin.op) ?? readOnly(),
      origin.type,
      origin.operands.slice(1),
      origin,
    );
  }

  /** A weak exchange may fail for no reason, but need not. */
  private strongExchange(weak: Instruction): Value {
    const { builder, addressing } = this;
    const [, comparator, value] = weak.operands;
    const [scope, relaxed] = [addressing === Op.SHARED ? WORKGROUP_SCOPE : DEVICE_SCOPE, 0].map((it) =>
      builder.constants.i32(it),
    );
    const op = addressing.atomics.get(Op.AtomicCompareExchange) ?? readOnly();
    const old = this.emit(op, value.type, [scope, relaxed, relaxed, value, comparator], weak);
    return builder.construct(weak.type, [old, builder.emit(Op.IEq, [old, comparator])]);
  }

  private moved(type: Type, offset: Offset): BytePlace {
    return Object.assign(new BytePlace(this.builder, this.addressing, type, offset), this, { type, offset });
  }

  private elementStride(): number | Value {
    const { type, builder } = this;
    return type.stride === 0 && isSpecialized(type.element) ? specializedSize(builder, type.element) : strideOf(type);
  }

  private emit(op: OpInfo, type: Type, rest: readonly Value[], origin: Origin): Instruction {
    const { builder, offset } = this;
    const address = offset.value(builder);
    const isAddress = offset.type === I64;
    const operands = this.block === undefined || isAddress ? [address, ...rest] : [this.block, address, ...rest];
    const access = builder.emitAs(type, op, operands);
    access.flags |=
      this.flags | (origin.flags & Flag.Volatile) | ((origin.operands.at(0)?.flags ?? 0) & Flag.NonUniform);
    const kept = origin.decorations.length === 0 ? NONE : origin.decorations.filter(({ kind }) => kind !== 'Aligned');
    const added = isAddress ? [...kept, decoration('Aligned', this.alignmentFor(origin))] : kept;
    access.decorations = added.length === 0 ? this.decorations : [...this.decorations, ...added];
    return access;
  }

  /** What the origin states holds only for an access of all that it reaches. */
  private alignmentFor(origin: Origin): number {
    const isWhole = origin.op !== Op.Copy && origin.operands[0].type.element === this.type;
    const stated = (isWhole ? decorationNumber(origin, 'Aligned') : undefined) ?? 1;
    return Math.max(stated, alignmentOf(this.type), Math.min(this.alignment, lowestBit(this.offset.constant)));
  }
}

export function isAtomic(op: OpInfo): boolean {
  return Op.ATOMICS.has(op) || op === Op.AtomicCompareExchangeWeak;
}

export function addressIn(builder: Builder, pointer: Value): Value {
  const source = pointer.op === Op.IntToPointer ? (pointer as Instruction).operands[0] : undefined;
  return source?.type === I64 ? source : builder.emitAs(I64, Op.PointerToInt, [pointer]);
}

/** Whether it is an array whose size depends on a specialization constant. */
export function isSpecialized(type: Type): boolean {
  return type.kind === 'array' && (type.specLength !== undefined || isSpecialized(type.element));
}

export function specializedSize(builder: Builder, array: Type): Value {
  const stride = isSpecialized(array.element) ? specializedSize(builder, array.element) : strideOf(array);
  return new Offset(I32)
    .plusScaled(builder, array.specLength ?? builder.constants.i32(array.count), stride)
    .value(builder);
}

function readOnly(): never {
  throw new BurnishError('the shader writes, or uses an atomic on, a uniform buffer or a push constant');
}
