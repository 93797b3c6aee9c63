import { SIGNED, type Sign } from '../../../analysis/signs.ts';
import type { ConstantPool } from '../../../ir/constants.ts';
import { type Decoration, type DecorationKind, hasDecoration } from '../../../ir/decorations.ts';
import { BurnishError } from '../../../ir/error.ts';
import { type ImageShape, intType, type Member, type OpaqueShape, Type, VOID, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { instructions, storageClassOf } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import { encodeArguments, enumerant, type Output } from './output.ts';

/** What is written about a type or a member, apart from its declaration. */
interface Annotation {
  readonly name: string | undefined;
  readonly decorations: readonly { readonly kind: DecorationKind; readonly words: readonly number[] }[];
}

/** Declares each type when it is first needed. Types that would be written alike, names included, share an id. */
export class TypeWriter {
  private readonly output: Output;
  private readonly constants: ConstantPool;
  private readonly idOfGlobal: (value: Value) => number;
  private readonly ids = new Map<Type, number>();
  private readonly idsByText = new Map<string, number>();
  /** A length could be had with either sign, but `OpCopyLogical` wants both arrays to name the same constant. */
  private readonly lengthIds = new Map<Value, number>();
  /** Pointers that have been declared forward, and still need their real declaration. */
  private readonly forwardPointers = new Set<Type>();
  private readonly openStructs = new Set<Type>();

  constructor(output: Output, constants: ConstantPool, idOfGlobal: (value: Value) => number) {
    this.output = output;
    this.constants = constants;
    this.idOfGlobal = idOfGlobal;
  }

  has(type: Type): boolean {
    return this.ids.has(type);
  }

  id(type: Type): number {
    let id = this.ids.get(type);
    if (id === undefined) {
      id = this.declare(type);
      this.ids.set(type, id);
      if (this.forwardPointers.size > 0) this.completeForwardPointers();
    }
    return id;
  }

  /** The id of a value's type, with the given sign if it is an integer. */
  withSign(type: Type, sign: Sign): number {
    return this.id(sign === SIGNED && type.scalar.kind === 'int' ? withScalar(type, intType(type.width, true)) : type);
  }

  functionType(returnTypeId: number, paramTypeIds: readonly number[]): number {
    return this.unique(Spv.OpTypeFunction, [returnTypeId, ...paramTypeIds]);
  }

  private declare(type: Type): number {
    switch (type.kind) {
      case 'void':
        return this.plain(Spv.OpTypeVoid, []);
      case 'bool':
        return this.plain(Spv.OpTypeBool, []);
      case 'sampler':
        return this.plain(Spv.OpTypeSampler, []);
      case 'int':
        return this.plain(Spv.OpTypeInt, [type.width, Number(type.signed)]);
      case 'float':
        return this.plain(Spv.OpTypeFloat, [type.width]);
      case 'vector':
      case 'matrix':
        return this.plain(type.kind === 'vector' ? Spv.OpTypeVector : Spv.OpTypeMatrix, [
          this.id(type.element),
          type.count,
        ]);
      case 'image':
        return this.plain(Spv.OpTypeImage, [this.id(type.element), ...imageOperands(type.image as ImageShape)]);
      case 'sampled_image':
        return this.plain(Spv.OpTypeSampledImage, [this.id(type.element)]);
      case 'array':
        return this.array(type);
      case 'pointer':
        return this.pointer(type);
      case 'struct':
        return this.struct(type);
      case 'opaque':
        return this.opaque(type);
    }
  }

  private array(type: Type): number {
    const element = this.id(type.element);
    if (type.isRuntimeArray) return this.strided(type, Spv.OpTypeRuntimeArray, [element]);
    const length = type.specLength ?? this.constants.i32(type.count);
    const lengthId = this.lengthIds.get(length) ?? this.idOfGlobal(length);
    this.lengthIds.set(length, lengthId);
    return this.strided(type, Spv.OpTypeArray, [element, lengthId]);
  }

  private pointer(type: Type): number {
    const storageClass = enumerant('StorageClass', storageClassOf(type.mode)).value;
    if (type.element.kind === 'struct' && (this.isKeptAddress(type) || this.needsOpenStruct(type.element))) {
      // Tools that patch a module look for the first plain type to find where its decorations end.
      this.id(VOID);
      const id = this.output.newId();
      this.output.declarations.add(Spv.OpTypeForwardPointer, [id, storageClass]);
      this.forwardPointers.add(type);
      return id;
    }
    return this.strided(type, Spv.OpTypePointer, [storageClass, this.id(type.element)]);
  }

  /**
   * A device address that memory may hold. glslang declares each forward, recursive or not, and both `spirv-val`
   * and SPIRV-Reflect rely on that to tell the pointee from the memory that holds the address.
   */
  private isKeptAddress({ mode, element }: Type): boolean {
    return mode === 'global' && (this.openStructs.size > 0 || hasDecoration(element, 'Block'));
  }

  /** Whether a type holds, by value, a struct whose members are being declared. */
  private needsOpenStruct(type: Type): boolean {
    if (this.openStructs.size === 0 || this.ids.has(type)) return false;
    if (type.kind === 'array') return this.needsOpenStruct(type.element);
    return this.openStructs.has(type) || type.members.some((field) => this.needsOpenStruct(field.type));
  }

  /** As early as can be: Mesa refuses a block that is declared while a pointer in it is still incomplete. */
  private completeForwardPointers(): void {
    for (const type of this.forwardPointers) {
      if (this.needsOpenStruct(type.element)) continue;
      this.forwardPointers.delete(type);
      const id = this.id(type);
      this.output.declarations.add(Spv.OpTypePointer, [
        id,
        enumerant('StorageClass', storageClassOf(type.mode)).value,
        this.id(type.element),
      ]);
      if (type.stride !== 0) this.output.decorate(id, 'ArrayStride', [type.stride]);
    }
  }

  /** Declaring the parts of a recursive type can declare the type itself. */
  private strided(type: Type, opcode: number, operands: readonly number[]): number {
    const declared = this.ids.get(type);
    if (declared !== undefined) return declared;
    return this.unique(opcode, operands, type.stride, (id) => {
      if (type.stride !== 0) this.output.decorate(id, 'ArrayStride', [type.stride]);
    });
  }

  private struct(type: Type): number {
    this.openStructs.add(type);
    const memberIds = type.members.map((field) => this.id(field.type));
    this.openStructs.delete(type);
    const own = this.annotationOf(type);
    const members = type.members.map(this.annotationOf, this);
    return this.unique(Spv.OpTypeStruct, memberIds, JSON.stringify([own, members]), (id) => {
      this.annotate(id, own);
      for (let member = 0; member < members.length; member++) this.annotate(id, members[member], member);
    });
  }

  private opaque(type: Type): number {
    const { name, args } = type.opaque as OpaqueShape;
    const operands = args.map((arg) =>
      typeof arg === 'number' ? arg : arg instanceof Type ? this.id(arg) : this.idOfGlobal(arg),
    );
    const annotation = this.annotationOf(type);
    return this.unique(opcodeNamed(name), operands, JSON.stringify(annotation), (id) => this.annotate(id, annotation));
  }

  private annotationOf({ name, decorations }: Type | Member): Annotation {
    return { name: this.output.keepsDebugInfo ? name : undefined, decorations: decorations.map(this.encoded, this) };
  }

  private encoded(decoration: Decoration): Annotation['decorations'][number] {
    return { kind: decoration.kind, words: encodeArguments('Decoration', decoration, this.idOfGlobal) };
  }

  private annotate(id: number, { name, decorations }: Annotation, member?: number): void {
    this.output.name(id, name, member);
    for (let i = 0; i < decorations.length; i++)
      this.output.decorate(id, decorations[i].kind, decorations[i].words, member);
  }

  private unique(
    opcode: number,
    operands: readonly number[],
    annotations: string | number = '',
    annotate?: (id: number) => void,
  ): number {
    let text = `${annotations} ${opcode}`;
    for (let i = 0; i < operands.length; i++) text += `,${operands[i]}`;
    let id = this.idsByText.get(text);
    if (id === undefined) {
      id = this.plain(opcode, operands);
      this.idsByText.set(text, id);
      annotate?.(id);
    }
    return id;
  }

  private plain(opcode: number, operands: readonly number[]): number {
    const id = this.output.newId();
    this.output.declarations.begin(opcode).word(id).all(operands).end();
    return id;
  }
}

function imageOperands({ dim, depth, arrayed, multisampled, sampled, format }: ImageShape): number[] {
  return [
    enumerant('Dim', dim).value,
    depth,
    Number(arrayed),
    Number(multisampled),
    sampled,
    enumerant('ImageFormat', format).value,
  ];
}

export function opcodeNamed(name: string): number {
  const row = instructions().named(name);
  if (row === undefined) throw new BurnishError(`SPIR-V has no instruction called ${name}`);
  return row.value;
}
