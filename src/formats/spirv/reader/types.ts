import { constantIndex } from '../../../ir/constants.ts';
import { decorationNumber } from '../../../ir/decorations.ts';
import { excessOf, scalarsOf } from '../../../ir/extent.ts';
import { typesNamedBy } from '../../../ir/type-references.ts';
import {
  arrayOf,
  BOOL,
  floatType,
  imageOf,
  intType,
  type Member,
  matrixOf,
  member,
  type OpaqueShape,
  opaqueType,
  pointerTo,
  SAMPLER,
  sampledImageOf,
  setMembers,
  structOf,
  Type,
  VOID,
  vectorOf,
} from '../../../ir/types.ts';
import { hasVariablePointers } from '../../../ir/validate-instruction.ts';
import { isBufferBlock } from '../binary.ts';
import { modeOf } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import { readOperands } from './opaque.ts';
import type { Source } from './source.ts';

export class TypeReader {
  /** In any array or struct so far. */
  mostScalars = 0;
  private readonly source: Source;
  /** Structs that a forward pointer needed before their own declaration. */
  private readonly earlyStructs = new Map<number, Type>();
  private readonly forwardPointers = new Set<number>();
  private declarationOffsets: Map<number, number> | undefined;

  constructor(source: Source) {
    this.source = source;
  }

  /** Reads the current instruction, an `OpType…`. */
  read(): void {
    const { source } = this;
    const { cursor } = source;
    const id = cursor.word();
    if (cursor.opcode === Spv.OpTypeForwardPointer) this.readForwardPointer(id);
    else if (cursor.opcode !== Spv.OpTypeFunction && !this.forwardPointers.delete(id)) {
      const type = this.modelled(id) ?? this.opaque(id);
      this.measure(type);
      source.define(id, type);
    }
  }

  finish(): void {
    for (const id of this.earlyStructs.keys())
      this.source.cursor.fail(`a forward pointer's target, id ${id}, is not a struct`);
  }

  private modelled(id: number): Type | undefined {
    const { source } = this;
    const { cursor } = source;
    switch (cursor.opcode) {
      case Spv.OpTypeVoid:
        return VOID;
      case Spv.OpTypeBool:
        return BOOL;
      case Spv.OpTypeSampler:
        return SAMPLER;
      case Spv.OpTypeInt:
        return this.numeric('Int', intType(this.width([8, 16, 32, 64]), cursor.word() !== 0));
      case Spv.OpTypeFloat:
        // A second operand names another encoding than IEEE's.
        return cursor.remaining > 1 ? undefined : this.numeric('Float', floatType(this.width([16, 32, 64])));
      case Spv.OpTypeVector: {
        const lane = this.operand('a scalar', (type) => type.isScalar || type.kind === 'opaque');
        const hasOneLane = cursor.words[cursor.at + 3] === 1 && source.module.capabilities.has('LongVectorEXT');
        return lane.isScalar && !hasOneLane ? vectorOf(lane, this.size(1024)) : undefined;
      }
      case Spv.OpTypeMatrix:
        return matrixOf(
          this.operand('a float vector', (type) => type.kind === 'vector' && type.scalar.kind === 'float'),
          this.size(4),
        );
      case Spv.OpTypeImage:
        return imageOf(
          this.operand('a scalar', (type) => type.isScalar),
          {
            dim: cursor.enumerant('Dim').name,
            depth: cursor.word(),
            arrayed: cursor.word() !== 0,
            multisampled: cursor.word() !== 0,
            sampled: cursor.word(),
            format: cursor.enumerant('ImageFormat').name,
          },
        );
      case Spv.OpTypeSampledImage:
        return sampledImageOf(this.operand('an image', (type) => type.kind === 'image'));
      case Spv.OpTypeArray:
      case Spv.OpTypeRuntimeArray:
        return this.array(id);
      case Spv.OpTypeStruct:
        return this.struct(id);
      case Spv.OpTypePointer:
        return this.pointer(id, (pointee) => source.type(pointee));
      default:
        return undefined;
    }
  }

  private array(id: number): Type | undefined {
    const { cursor, annotations } = this.source;
    const annotation = annotations.of(id);
    if (annotation.decorations.some(({ kind }) => kind === 'ArrayStrideIdEXT')) return undefined;
    const element = this.operand('a type with values', (type) => type !== VOID);
    const stride = decorationNumber(annotation, 'ArrayStride') ?? 0;
    if (cursor.opcode === Spv.OpTypeRuntimeArray) return arrayOf(element, 0, stride);
    const length = this.source.value(cursor.word());
    const count = constantIndex(length);
    const isValid = count === undefined ? length.type.kind === 'int' && !length.op.isConstant : count > 0;
    if (!isValid) cursor.fail('OpTypeArray: the length is not a positive integer');
    if (count !== undefined && count >= 2 ** 32) cursor.giveUp('OpTypeArray: the length does not fit 32 bits');
    return arrayOf(element, count ?? length, stride);
  }

  private struct(id: number): Type {
    const { cursor, annotations } = this.source;
    const members: Member[] = [];
    while (cursor.hasMore) {
      const { name, decorations } = annotations.ofMember(id, members.length);
      members.push(
        member(
          this.operand('a type with values', (type) => type !== VOID),
          name,
          decorations,
        ),
      );
    }
    const struct = this.earlyStructs.get(id) ?? this.emptyStruct(id);
    this.earlyStructs.delete(id);
    return setMembers(struct, members);
  }

  private emptyStruct(id: number): Type {
    const { name, decorations } = this.source.annotations.of(id);
    return structOf([], name, decorations);
  }

  private pointer(id: number, pointeeWithId: (id: number) => Type): Type {
    const { cursor, annotations, module } = this.source;
    const mode = modeOf(cursor.enumerant('StorageClass').name);
    // Some compilers give every pointer a stride, though only pointer arithmetic reads it.
    const canStep = mode === 'global' || (hasVariablePointers(module) && (mode === 'ssbo' || mode === 'shared'));
    const stride = canStep ? decorationNumber(annotations.of(id), 'ArrayStride') : 0;
    const pointee = pointeeWithId(cursor.word());
    return pointerTo(mode === 'ubo' && isBufferBlock(pointee) ? 'ssbo' : mode, pointee, stride);
  }

  /** Reads the pointer's real declaration now, out of order. */
  private readForwardPointer(id: number): void {
    const { source } = this;
    const { cursor } = source;
    if (source.entity(id) !== undefined) return;
    const { at } = cursor;
    this.declarationOffsets ??= this.findPointers();
    cursor.seek(this.declarationOffsets.get(id) ?? cursor.failAt(at, `the forward pointer ${id} is never declared`));
    cursor.word();
    const pointer = this.pointer(id, (pointee) => {
      if (source.entity(pointee) !== undefined) return source.type(pointee);
      if (!this.earlyStructs.has(pointee)) this.earlyStructs.set(pointee, this.emptyStruct(pointee));
      return this.earlyStructs.get(pointee) as Type;
    });
    source.define(id, pointer);
    this.forwardPointers.add(id);
    cursor.seek(at);
  }

  private findPointers(): Map<number, number> {
    const { cursor } = this.source;
    const offsets = new Map<number, number>();
    while (cursor.advance() && cursor.opcode !== Spv.OpFunction) {
      if (cursor.opcode === Spv.OpTypePointer) offsets.set(cursor.word(), cursor.at);
    }
    return offsets;
  }

  private opaque(id: number): Type {
    const { source } = this;
    const { cursor } = source;
    const { name, operands } = cursor.row;
    const args: OpaqueShape['args'][number][] = [];
    cursor.seek(cursor.at);
    cursor.word();
    readOperands(cursor, operands.slice(1), {
      literal: (word) => args.push(word),
      id: (operand) => args.push(source.entity(operand) instanceof Type ? source.type(operand) : source.value(operand)),
    });
    cursor.expectEnd();
    source.hasOpaqueTypes = true;
    return opaqueType({ name, args }, source.annotations.of(id).decorations);
  }

  /** Refuses a type that is too large, and notes which hold storage-only numbers. */
  private measure(type: Type): void {
    const { storageOnly, cursor } = this.source;
    const excess = excessOf(type);
    if (excess !== undefined) cursor.fail(excess);
    if (storageOnly !== undefined && type.isComposite && typesNamedBy(type).some((part) => storageOnly.has(part)))
      this.keepToStorage(type);
    if (type.isAggregate) this.mostScalars = Math.max(this.mostScalars, scalarsOf(type));
  }

  private numeric(family: string, type: Type): Type {
    if (type.width < 32 && !this.source.module.capabilities.has(family + type.width)) this.keepToStorage(type);
    return type;
  }

  private keepToStorage(type: Type): void {
    this.source.storageOnly ??= new Set();
    this.source.storageOnly.add(type).add(type.signless);
  }

  private width(allowed: readonly number[]): number {
    const { cursor } = this.source;
    const width = cursor.word();
    return allowed.includes(width) ? width : cursor.fail(`${cursor.row.name}: there is no ${width}-bit type`);
  }

  private size(most: number): number {
    const { cursor } = this.source;
    const size = cursor.word();
    return size >= 2 && size <= most
      ? size
      : cursor.fail(`${cursor.row.name}: the size ${size} is not from 2 to ${most}`);
  }

  private operand(wanted: string, isValid: (type: Type) => boolean): Type {
    const { cursor } = this.source;
    const id = cursor.word();
    const type = this.source.type(id);
    return isValid(type) ? type : cursor.fail(`${cursor.row.name}: id ${id} is not ${wanted}`);
  }
}
