import { type Decoration, NONE } from './decorations.ts';
import type { StorageClass } from './names.generated.ts';
import type { Value } from './value.ts';

export type TypeKind =
  | 'void'
  | 'bool'
  | 'int'
  | 'float'
  | 'vector'
  | 'matrix'
  | 'array'
  | 'struct'
  | 'pointer'
  | 'image'
  | 'sampler'
  | 'sampled_image'
  | 'opaque';

/**
 * The class of memory that a pointer reaches. `global` is a device address, `handle` holds images
 * and samplers, and `texel` is one texel of a storage image. Any other class keeps its SPIR-V
 * name, such as `RayPayloadKHR`. Only lowered ops reach `uniform`, a driver's constant file, and `stack`.
 * A type that is no pointer has the empty mode.
 */
export type Mode =
  | 'function'
  | 'private'
  | 'shared'
  | 'in'
  | 'out'
  | 'ubo'
  | 'ssbo'
  | 'push'
  | 'global'
  | 'handle'
  | 'texel'
  | 'uniform'
  | 'stack'
  | ''
  | Exclude<StorageClass, RenamedClass>;

type RenamedClass =
  | 'Function'
  | 'Private'
  | 'Workgroup'
  | 'Input'
  | 'Output'
  | 'Uniform'
  | 'StorageBuffer'
  | 'PushConstant'
  | 'PhysicalStorageBuffer'
  | 'UniformConstant'
  | 'Image';

export function isStageIo(mode: Mode): boolean {
  return mode === 'in' || mode === 'out';
}

export interface Member {
  readonly type: Type;
  readonly name: string | undefined;
  readonly decorations: readonly Decoration[];
}

/** The operands of `OpTypeImage`, with enumerants by name: `2D`, `Cube`, `Unknown`, `Rgba8`. */
export interface ImageShape {
  readonly dim: string;
  /** 0: not a depth image, 1: a depth image, 2: not stated. */
  readonly depth: number;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  /** 1: read through a sampler, 2: a storage image. */
  readonly sampled: number;
  readonly format: string;
}

/** A type that Burnish does not model: its SPIR-V opcode name, and the operands after its id. */
export interface OpaqueShape {
  readonly name: string;
  readonly args: readonly (number | Type | Value)[];
}

/** How large a type is when it is spelled out. */
export interface Extent {
  readonly depth: number;
  /** Of all the structs in it, each as often as it is a member. */
  readonly members: number;
  /** A pointer, a handle and an empty struct count as one. */
  readonly scalars: number;
}

/** The opaque types whose values are plain data, which a phi may merge. */
const OPAQUE_DATA = /^OpType(Float|Vector|CooperativeMatrix|Tensor(Layout|View))/;

/**
 * Structs and opaque types are nominal. All others are interned, layout included, so types are
 * compared with `===`. One class serves every kind, to keep property access monomorphic.
 *
 * Integer *values* have no sign. Signed scalars and vectors appear only inside other types
 * (pointers, arrays, structs, images), and `signless` gives the type of a value taken from there.
 */
export class Type {
  readonly kind: TypeKind;
  readonly isScalar: boolean;
  readonly isScalarOrVector: boolean;
  readonly isAggregate: boolean;
  readonly isComposite: boolean;
  /** An image, a sampler, or an opaque object such as an acceleration structure. */
  isHandle: boolean;
  /** A vector's lane, a matrix's column, an array's element, a pointee, a texel's component, or the image sampled. */
  readonly element: Type;
  /** The lane of a vector or matrix. Any other type is its own. */
  scalar: Type = this;
  signless: Type = this;
  /** Bits in `scalar`: 1 for a boolean, 0 for what is not a number. */
  width = 0;
  signed = false;
  /** 1 for a scalar. */
  lanes = 1;
  /** Lanes, columns, members or elements. 0 for a scalar, and for an array whose length is not a literal. */
  count = 0;
  /** The specialization constant that gives an array its length. */
  specLength: Value | undefined = undefined;
  /** Bytes between an array's elements, or between those a pointer steps over. 0 if there is no layout. */
  stride = 0;
  mode: Mode = '';
  members: readonly Member[] = NONE;
  name: string | undefined = undefined;
  decorations: readonly Decoration[] = NONE;
  image: ImageShape | undefined = undefined;
  opaque: OpaqueShape | undefined = undefined;
  /** Kept here by `extent.ts`, once it has been asked for. */
  extent: Extent | undefined = undefined;
  /** The interned types made from this one. They live as long as it does. */
  private derivatives: Map<number | string, Type> | undefined = undefined;

  constructor(kind: TypeKind, element?: Type) {
    this.kind = kind;
    this.element = element ?? this;
    this.isScalar = kind === 'float' || kind === 'int' || kind === 'bool';
    this.isScalarOrVector = kind === 'vector' || this.isScalar;
    this.isAggregate = kind === 'struct' || kind === 'array';
    this.isComposite = kind === 'vector' || kind === 'matrix' || this.isAggregate;
    this.isHandle = kind === 'image' || kind === 'sampler' || kind === 'sampled_image';
  }

  get isRuntimeArray(): boolean {
    return this.kind === 'array' && this.count === 0 && this.specLength === undefined;
  }

  /** The declared type of a composite's part. */
  part(index: number): Type {
    return this.kind === 'struct' ? this.members[index].type : this.element;
  }

  derived(key: number | string): Type | undefined {
    return this.derivatives?.get(key);
  }

  derive(key: number | string, kind: TypeKind, fields: Partial<Type>): Type {
    const type = Object.assign(new Type(kind, this), fields);
    this.derivatives ??= new Map();
    this.derivatives.set(key, type);
    return type;
  }
}

function scalarType(kind: TypeKind, width: number): Type {
  return Object.assign(new Type(kind), { width });
}

export const VOID = new Type('void');
export const SAMPLER = new Type('sampler');
export const BOOL = scalarType('bool', 1);
export const I8 = scalarType('int', 8);
export const I16 = scalarType('int', 16);
export const I32 = scalarType('int', 32);
export const I64 = scalarType('int', 64);
export const F16 = scalarType('float', 16);
export const F32 = scalarType('float', 32);
export const F64 = scalarType('float', 64);

const UNSIGNED = [I8, I16, I32, I64];
const SIGNED = UNSIGNED.map((signless) => Object.assign(scalarType('int', signless.width), { signed: true, signless }));

/** `width` is 8, 16, 32 or 64. */
export function intType(width: number, signed = false): Type {
  return (signed ? SIGNED : UNSIGNED)[28 - Math.clz32(width)];
}

/** `width` is 16, 32 or 64. */
export function floatType(width: number): Type {
  return width === 32 ? F32 : width === 16 ? F16 : F64;
}

/** One lane gives the scalar itself. */
export function vectorOf(scalar: Type, lanes: number): Type {
  if (lanes === 1) return scalar;
  const known = scalar.derived(lanes);
  if (known !== undefined) return known;
  const { width, signed } = scalar;
  const type = scalar.derive(lanes, 'vector', { scalar, width, signed, lanes, count: lanes });
  if (signed) type.signless = vectorOf(scalar.signless, lanes);
  return type;
}

export function matrixOf(column: Type, columns: number): Type {
  const { scalar, width } = column;
  return column.derived(-columns) ?? column.derive(-columns, 'matrix', { scalar, width, count: columns });
}

/** These types are kept with their length. Kept with their element, they would hold its whole module for ever. */
const arraysBySpecLength = new WeakMap<Value, Type[]>();

/** `length` is a literal, a specialization constant, or 0 for a run-time array. */
export function arrayOf(element: Type, length: number | Value, stride = 0): Type {
  if (typeof length === 'number') {
    const key = `[${length}]${stride}`;
    return element.derived(key) ?? element.derive(key, 'array', { count: length, stride });
  }
  const arrays = arraysBySpecLength.get(length) ?? [];
  const known = arrays.find((array) => array.element === element && array.stride === stride);
  if (known !== undefined) return known;
  const type = Object.assign(new Type('array', element), { specLength: length, stride });
  arraysBySpecLength.set(length, [...arrays, type]);
  return type;
}

export function pointerTo(mode: Mode, pointee: Type, stride = 0): Type {
  const key = stride === 0 ? mode : `${mode}+${stride}`;
  return pointee.derived(key) ?? pointee.derive(key, 'pointer', { mode, stride });
}

export function imageOf(component: Type, image: ImageShape): Type {
  const key = ['image', image.dim, image.depth, image.arrayed, image.multisampled, image.sampled, image.format].join();
  return component.derived(key) ?? component.derive(key, 'image', { image });
}

export function sampledImageOf(image: Type): Type {
  return image.derived('+sampler') ?? image.derive('+sampler', 'sampled_image', { image: image.image });
}

export function structOf(members: readonly Member[], name?: string, decorations: readonly Decoration[] = NONE): Type {
  return setMembers(Object.assign(new Type('struct'), { name, decorations }), members);
}

/** Completes a struct that was created empty so that its members could point to it. */
export function setMembers(struct: Type, members: readonly Member[]): Type {
  struct.members = members;
  struct.count = members.length;
  return struct;
}

export function member(type: Type, name?: string, decorations: readonly Decoration[] = NONE): Member {
  return { type, name, decorations };
}

export function opaqueType(opaque: OpaqueShape, decorations: readonly Decoration[] = NONE): Type {
  return Object.assign(new Type('opaque'), { opaque, decorations, isHandle: !OPAQUE_DATA.test(opaque.name) });
}

/** A scalar or vector with the lanes of `shape`. */
export function withScalar(shape: Type, scalar: Type): Type {
  return vectorOf(scalar, shape.lanes);
}

/** The declared type found by following literal indices, or undefined if one is out of range. */
export function partAt(type: Type, indices: readonly number[]): Type | undefined {
  let part = type;
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (!part.isComposite || (index >= part.count && part.specLength === undefined)) return undefined;
    part = part.part(index);
  }
  return part;
}

/** Whether control flow may choose between values of this type, as a result or a select. Logical pointers and handles may not. */
export function isMergeable(type: Type): boolean {
  if (type.kind === 'pointer') return type.mode === 'global';
  if (type.kind === 'array') return isMergeable(type.element);
  if (type.kind === 'struct') return type.members.every((field) => isMergeable(field.type));
  return !type.isHandle;
}

/** Whether it is WGSL's `buffer`, which is an array of bytes. WGSL has no other. */
export function isRawBuffer({ kind, element }: Type): boolean {
  return kind === 'array' && element === I8;
}

export function holdsOpaqueType(type: Type): boolean {
  return type.kind === 'array'
    ? holdsOpaqueType(type.element)
    : type.kind === 'opaque' || type.members.some((field) => holdsOpaqueType(field.type));
}
