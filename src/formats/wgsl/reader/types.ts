/** WGSL's types, which tell apart more than the IR's do. All but structs are interned. */

import { strideOf } from '../../../analysis/wgsl-layout.ts';
import { NONE } from '../../../ir/decorations.ts';
import * as Ir from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { ADDRESS_SPACES } from '../interface.ts';
import type { ScalarClass } from '../operators.ts';
import type { Declaration } from './syntax.ts';

export type Access = 'read' | 'write' | 'read_write';

type Kind =
  | 'void'
  | 'scalar'
  | 'vector'
  | 'matrix'
  | 'array'
  | 'struct'
  | 'atomic'
  | 'buffer'
  | 'binding_array'
  | 'pointer'
  | 'reference'
  | 'texture'
  | 'sampler';

export interface Field {
  readonly name: string;
  readonly type: Type;
  /** Undefined in the result of a built-in function. */
  readonly declaration: Declaration | undefined;
}

export class Type {
  readonly kind: Kind;
  /** As WGSL spells it. */
  readonly name: string;
  /** Abstract numbers are 64 bits wide. */
  readonly ir: Ir.Type;
  /** A lane, a column, an element, what an atomic holds or a pointer points to, or a texel's channel. */
  element: Type = this;
  /** The innermost element. */
  scalar: Type = this;
  /** Of a scalar, a vector or a matrix. */
  class: ScalarClass | undefined = undefined;
  fields: readonly Field[] = NONE;
  space = '';
  /** Of a pointer, a reference or a storage texture. */
  access: Access | undefined = undefined;
  isAbstract = false;
  isConstructible = false;
  isHostShareable = false;
  hasAtomics = false;
  /** What decides its size, if the text alone does not. */
  sizedBy: 'override' | 'buffer' | undefined = undefined;
  depth = 0;
  /** The pointers and references to it. */
  views: readonly Type[] = NONE;
  private derivatives: Map<string | number, Type> | undefined = undefined;

  constructor(kind: Kind, name: string, ir: Ir.Type, fields?: Partial<Type>) {
    this.kind = kind;
    this.name = name;
    this.ir = ir;
    if (fields !== undefined) Object.assign(this, fields);
  }

  get lanes(): number {
    return this.ir.lanes;
  }

  get isScalarOrVector(): boolean {
    return this.kind === 'scalar' || this.kind === 'vector';
  }

  get isInteger(): boolean {
    return this.kind === 'scalar' && this.ir.kind === 'int';
  }

  get isHandle(): boolean {
    return this.kind === 'texture' || this.kind === 'sampler';
  }

  /** Whether it may be an element or a member. */
  get isPlain(): boolean {
    return this.isConstructible || this.hasAtomics || (this.sizedBy !== undefined && this.kind !== 'buffer');
  }

  part(index: number): Type {
    return this.kind === 'struct' ? this.fields[index].type : this.element;
  }

  derived(key: string | number): Type | undefined {
    return this.derivatives?.get(key);
  }

  /** A type made of this one, with its traits unless `fields` says otherwise. */
  derive(key: string | number, kind: Kind, name: string, ir: Ir.Type, fields?: Partial<Type>): Type {
    const type = this.within(kind, name, ir);
    type.isAbstract = this.isAbstract;
    type.isConstructible = this.isConstructible;
    type.isHostShareable = this.isHostShareable;
    type.hasAtomics = this.hasAtomics;
    this.derivatives ??= new Map();
    this.derivatives.set(key, Object.assign(type, fields));
    return type;
  }

  /** A type whose element is this one, with no traits yet. */
  within(kind: Kind, name: string, ir: Ir.Type): Type {
    const type = new Type(kind, name, ir);
    type.element = this;
    type.scalar = this.scalar;
    type.depth = this.depth + 1;
    return type;
  }

  toString(): string {
    return this.name;
  }
}

function scalar(name: string, ir: Ir.Type, scalarClass: ScalarClass): Type {
  const isAbstract = ir.width === 64;
  const isHostShareable = !isAbstract && scalarClass !== 'b';
  return new Type('scalar', name, ir, { class: scalarClass, isAbstract, isConstructible: true, isHostShareable });
}

export const VOID = new Type('void', 'nothing', Ir.VOID);
export const BOOL = scalar('bool', Ir.BOOL, 'b');
export const I32 = scalar('i32', Ir.intType(32, true), 'i');
export const U32 = scalar('u32', Ir.I32, 'u');
export const F32 = scalar('f32', Ir.F32, 'f');
export const F16 = scalar('f16', Ir.F16, 'f');
export const ABSTRACT_INT = scalar('abstract-int', Ir.intType(64, true), 'i');
export const ABSTRACT_FLOAT = scalar('abstract-float', Ir.F64, 'f');
export const SAMPLER = new Type('sampler', 'sampler', Ir.SAMPLER);
export const COMPARISON_SAMPLER = new Type('sampler', 'sampler_comparison', Ir.SAMPLER);

export const SCALAR_OF_CLASS: Readonly<Record<ScalarClass, Type>> = { f: F32, i: I32, u: U32, b: BOOL };

const NOT_A_VALUE = { isAbstract: false, isConstructible: false, isHostShareable: false, hasAtomics: false };

/** One lane gives the scalar itself. */
export function vectorOf(lane: Type, lanes: number): Type {
  if (lanes === 1) return lane;
  return (
    lane.derived(lanes) ??
    lane.derive(lanes, 'vector', `vec${lanes}<${lane}>`, Ir.vectorOf(lane.ir, lanes), { class: lane.class })
  );
}

export function matrixOf(column: Type, columns: number): Type {
  return (
    column.derived(columns) ??
    column.derive(
      columns,
      'matrix',
      `mat${columns}x${column.lanes}<${column.scalar}>`,
      Ir.matrixOf(column.ir, columns),
      {
        class: 'f',
      },
    )
  );
}

/** `length` is 0 for a run-time array, or the value of an override-expression. */
export function arrayOf(element: Type, length: number | Value): Type {
  const isLiteral = typeof length === 'number';
  const key = isLiteral ? `[${length}]` : `[%${length.id}]`;
  const known = element.derived(key);
  if (known !== undefined) return known;
  const name = `array<${element}${length === 0 ? '' : `, ${isLiteral ? length : (length.name ?? '…')}`}>`;
  const sizedBy = length === 0 ? 'buffer' : isLiteral ? undefined : 'override';
  const isConstructible = element.isConstructible && sizedBy === undefined;
  const ir = Ir.arrayOf(element.ir, length, strideOf(element.ir));
  return element.derive(key, 'array', name, ir, { sizedBy, isConstructible });
}

const BYTE = new Type('scalar', 'byte', Ir.I8);

/** `size` is as the length of an array. */
export function bufferOf(size: number | Value): Type {
  const bytes = arrayOf(BYTE, size);
  const name = size === 0 ? 'buffer' : bytes.name.replace('array<byte, ', 'buffer<');
  const traits = { sizedBy: bytes.sizedBy, isHostShareable: true };
  return bytes.derived('buffer') ?? bytes.derive('buffer', 'buffer', name, bytes.ir, traits);
}

/** Its value in the IR is a pointer to the variable. */
export function bindingArrayOf(texture: Type, length: number): Type {
  const name = `binding_array<${texture}, ${length}>`;
  const ir = Ir.pointerTo('handle', Ir.arrayOf(texture.ir, length));
  return texture.derived(name) ?? texture.derive(name, 'binding_array', name, ir);
}

export function atomicOf(held: Type): Type {
  const traits = { isConstructible: false, hasAtomics: true };
  return held.derived('atomic') ?? held.derive('atomic', 'atomic', `atomic<${held}>`, held.ir, traits);
}

export function viewOf(kind: 'pointer' | 'reference', space: string, stored: Type, access: Access): Type {
  const { views } = stored;
  for (let i = 0; i < views.length; i++)
    if (views[i].kind === kind && views[i].space === space && views[i].access === access) return views[i];
  const name = `${kind === 'pointer' ? 'ptr' : 'ref'}<${space}, ${stored.name}, ${access}>`;
  const view = stored.within(kind, name, Ir.pointerTo(ADDRESS_SPACES.get(space) ?? 'handle', stored.ir));
  view.space = space;
  view.access = access;
  stored.views = [...views, view];
  return view;
}

export function textureOf(name: string, channel: Type, shape: Ir.ImageShape, access?: Access): Type {
  return (
    channel.derived(name) ??
    channel.derive(name, 'texture', name, Ir.imageOf(channel.ir, shape), { ...NOT_A_VALUE, access })
  );
}

/** What `frexp`, `modf` or `atomicCompareExchangeWeak` gives for an argument of type `first`. */
export function resultStruct(builtin: string, first: Type): Type {
  const known = first.derived(builtin);
  if (known !== undefined) return known;
  const exponent = vectorOf(first.isAbstract ? ABSTRACT_INT : I32, first.lanes);
  const types: Record<string, Type> =
    builtin === 'frexp'
      ? { fract: first, exp: exponent }
      : builtin === 'modf'
        ? { fract: first, whole: first }
        : { old_value: first, exchanged: BOOL };
  const fields = Object.entries(types).map(([name, type]) => ({ name, type, declaration: undefined }));
  const members = fields.map(({ name, type }) => Ir.member(type.ir, name));
  const name = `__${builtin}_result`;
  return first.derive(builtin, 'struct', name, Ir.structOf(members, name), { fields, isHostShareable: false });
}

/** The same shape around another scalar. */
export function withScalar(type: Type, lane: Type): Type {
  if (type.scalar === lane) return type;
  if (type.isScalarOrVector) return vectorOf(lane, type.lanes);
  const element = withScalar(type.element, lane);
  if (type.kind === 'struct') return resultStruct(type.fields[1].name === 'exp' ? 'frexp' : 'modf', element);
  return type.kind === 'matrix' ? matrixOf(element, type.ir.count) : arrayOf(element, type.ir.count);
}

/** Whether a value becomes the other type by itself. */
export function converts(from: Type, to: Type): boolean {
  if (from === to) return true;
  if (!from.isAbstract || to.scalar.kind !== 'scalar') return false;
  const isWider = to.scalar.class === 'f' || (from.scalar === ABSTRACT_INT && to.scalar !== BOOL);
  return isWider && withScalar(from, to.scalar) === to;
}

export function commonType(a: Type, b: Type): Type | undefined {
  return converts(a, b) ? b : converts(b, a) ? a : undefined;
}

export function concrete(type: Type): Type {
  return type.isAbstract ? withScalar(type, type.scalar === ABSTRACT_INT ? I32 : F32) : type;
}
