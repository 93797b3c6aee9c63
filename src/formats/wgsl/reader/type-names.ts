/** Finds the type that a name and its template list stand for. */

import { sizeOf } from '../../../analysis/wgsl-layout.ts';
import { constantIndex } from '../../../ir/constants.ts';
import { excessOf } from '../../../ir/extent.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { MAX_WGSL_TYPE_BYTES, MAX_WGSL_TYPE_NESTING } from '../../../ir/limits.ts';
import type { Value } from '../../../ir/value.ts';
import { fail, undeclared } from '../../source/fault.ts';
import { ADDRESS_SPACES } from '../interface.ts';
import { TEXEL_FORMATS, TEXTURE_TYPES, type TexelFormat } from '../textures.ts';
import type { Context } from './context.ts';
import { Phase } from './operand.ts';
import type { Expression, Name } from './syntax.ts';
import * as T from './types.ts';
import { type Access, Type } from './types.ts';

const ACCESS_MODES = new Set(['read', 'write', 'read_write']);
const WRITABLE_SPACES = new Set(['function', 'private', 'workgroup']);
const SIZES = [2, 3, 4];

/** The predeclared types that take no template list. */
export const PLAIN_TYPES = new Map<string, Type>(
  [T.BOOL, T.I32, T.U32, T.F32, T.F16, T.SAMPLER, T.COMPARISON_SAMPLER].map((type) => [type.name, type]),
);
/** Those that take a scalar, each as it is with `f32`. */
export const SHAPES = new Map<string, Type>();

for (const rows of SIZES) {
  const column = T.vectorOf(T.F32, rows);
  SHAPES.set(`vec${rows}`, column);
  for (const columns of SIZES) SHAPES.set(`mat${columns}x${rows}`, T.matrixOf(column, columns));
}
for (const [name, shape] of SHAPES) {
  const scalars = { f: T.F32, h: T.F16, ...(shape.kind === 'vector' && { i: T.I32, u: T.U32 }) };
  for (const [suffix, scalar] of Object.entries(scalars)) PLAIN_TYPES.set(name + suffix, T.withScalar(shape, scalar));
}

export function resolveType(cx: Context, node: Expression): Type {
  if (node.kind !== 'name') fail(node.at, 'expected a type');
  const meaning = cx.lookUp(node) ?? predeclaredType(cx, node) ?? undeclared(node.at, node.name);
  return meaning instanceof Type ? meaning : fail(node.at, `'${node.name}' is not a type`);
}

export function predeclaredType(cx: Context, node: Name): Type | undefined {
  const { name, at } = node;
  const plain = PLAIN_TYPES.get(name);
  if (plain !== undefined) {
    templateOf(node, 0);
    if (plain.scalar === T.F16) cx.needExtension('f16', at, name);
    return plain;
  }
  const shape = SHAPES.get(name);
  if (shape !== undefined)
    return T.withScalar(shape, scalarArgument(cx, node, shape.kind === 'matrix' ? /^f/ : undefined));
  if (name === 'atomic') return atomic(cx, node);
  if (name === 'buffer') return buffer(cx, node);
  if (name === 'binding_array') return bindingArray(cx, node);
  if (name === 'array') return array(cx, node);
  return name === 'ptr' ? pointer(cx, node) : texture(cx, node);
}

export function templateOf({ at, name, template }: Name, least: number, most = least): readonly Expression[] {
  if (template.length >= least && template.length <= most) return template;
  const count = least === most ? least || 'no' : `${least} or ${most}`;
  fail(at, `'${name}' takes ${count} template argument${most === 1 ? '' : 's'}`);
}

function scalarArgument(cx: Context, node: Name, allowed?: RegExp): Type {
  const argument = templateOf(node, 1)[0];
  const type = resolveType(cx, argument);
  return type.kind === 'scalar' && allowed?.test(type.name) !== false
    ? type
    : fail(argument.at, `${node.name} cannot hold ${type}`);
}

function atomic(cx: Context, node: Name): Type {
  const held = resolveType(cx, templateOf(node, 1)[0]);
  if (held !== T.vectorOf(T.U32, 2)) return T.atomicOf(scalarArgument(cx, node, /^[iu]/));
  cx.needExtension('atomic_vec2u_min_max', node.at, `atomic<${held}>`);
  return T.atomicOf(held);
}

function buffer(cx: Context, node: Name): Type {
  const [given] = templateOf(node, 0, 1);
  if (given === undefined) return T.bufferOf(0);
  const size = lengthOf(cx, given, 'the size of a buffer');
  const unit = cx.extensions.has('f16') ? 2 : 4;
  if (typeof size === 'number' && size % unit !== 0) fail(given.at, `the size of a buffer is a multiple of ${unit}`);
  return T.bufferOf(size);
}

function bindingArray(cx: Context, node: Name): Type {
  const [first, second] = templateOf(node, 2);
  const element = resolveType(cx, first);
  if (!/^texture_(\dd|cube)/.test(element.name) || element.kind !== 'texture')
    fail(first.at, `a binding_array cannot hold ${element}`);
  const length = lengthOf(cx, second, 'the length of a binding_array');
  if (typeof length !== 'number') fail(second.at, 'the length of a binding_array is a const-expression');
  return T.bindingArrayOf(element, length);
}

function array(cx: Context, node: Name): Type {
  const [first, second] = templateOf(node, 1, 2);
  const element = resolveType(cx, first);
  if (!element.isPlain || element.sizedBy !== undefined) fail(first.at, `an array cannot hold ${element}`);
  const length = second === undefined ? 0 : lengthOf(cx, second, 'the length of an array');
  return withinLimits(T.arrayOf(element, length), node.at);
}

function lengthOf(cx: Context, node: Expression, what: string): number | Value {
  const length = cx.evaluate(node);
  if (!length.type.isInteger || length.phase === Phase.Runtime)
    fail(node.at, `${what} is an integer const-expression or override-expression`);
  const count = constantIndex(length.value);
  if (count === undefined && (length.value as Instruction).region !== cx.module.globals)
    fail(node.at, 'only a workgroup variable can have a length that depends on an override');
  if (count !== undefined && !(count > 0 && count < 2 ** (length.type === T.I32 ? 31 : 32)))
    fail(node.at, `${what} is from 1 to 4294967295`);
  return count ?? length.value;
}

export function withinLimits(type: Type, at: number): Type {
  if (type.depth > MAX_WGSL_TYPE_NESTING) fail(at, `types nest deeper than the limit of ${MAX_WGSL_TYPE_NESTING}`);
  if (sizeOf(type.ir) > MAX_WGSL_TYPE_BYTES)
    fail(at, `this type is larger than the limit of ${MAX_WGSL_TYPE_BYTES} bytes`);
  const excess = excessOf(type.ir);
  return excess === undefined ? type : fail(at, excess);
}

function pointer(cx: Context, node: Name): Type {
  const [first, second, third] = templateOf(node, 2, 3);
  const stored = resolveType(cx, second);
  const [space, access] = memoryOf(cx, first, third);
  // A view of a buffer may have any size, in any space that holds buffers.
  const mayBeView = stored.sizedBy === 'buffer' && !stored.hasAtomics && /^(uniform|workgroup)$/.test(space);
  checkStorable(stored, mayBeView ? 'storage' : space, access, second.at);
  return T.viewOf('pointer', space, stored, access);
}

/** The address space and the access mode of a variable or a pointer. */
export function memoryOf(cx: Context, spaceName: Expression, accessName?: Expression): [space: string, Access] {
  const space = enumerant(cx, spaceName, ADDRESS_SPACES, 'an address space');
  if (accessName === undefined) return [space, WRITABLE_SPACES.has(space) ? 'read_write' : 'read'];
  const access = enumerant(cx, accessName, ACCESS_MODES, 'an access mode') as Access;
  if (space !== 'storage') fail(accessName.at, 'only the storage address space takes an access mode');
  if (access === 'write') fail(accessName.at, 'storage is read or read_write');
  return [space, access];
}

export function checkStorable(type: Type, space: string, access: Access, at: number): void {
  let isStorable = type.isConstructible;
  if (space === 'workgroup') isStorable = (type.isPlain || type.kind === 'buffer') && type.sizedBy !== 'buffer';
  else if (space === 'uniform' && type.kind === 'buffer') isStorable = type.sizedBy === undefined;
  else if (space === 'storage') isStorable = type.isHostShareable && type.sizedBy !== 'override';
  else if (access === 'read') isStorable &&= type.isHostShareable;
  if (!isStorable) fail(at, `the ${space} address space cannot hold ${type}`);
  if (type.hasAtomics && access === 'read') fail(at, 'atomics in storage need read_write');
}

function texture(cx: Context, node: Name): Type | undefined {
  const { name } = node;
  const shape = TEXTURE_TYPES.get(name);
  if (shape === undefined) return undefined;
  if (shape.sampled === 2) {
    const [first, second] = templateOf(node, 2);
    const texel = enumerant(cx, first, TEXEL_FORMATS, 'a texel format');
    const access = enumerant(cx, second, ACCESS_MODES, 'an access mode') as Access;
    if (shape.dim === 'Buffer' && access === 'write') fail(second.at, 'a texel buffer is read or read_write');
    const { format, channel } = TEXEL_FORMATS.get(texel) as TexelFormat;
    return T.textureOf(`${name}<${texel}, ${access}>`, T.SCALAR_OF_CLASS[channel], { ...shape, format }, access);
  }
  if (shape.depth === 1 || name === 'texture_external') {
    templateOf(node, 0);
    return T.textureOf(name, T.F32, shape);
  }
  const channel = scalarArgument(cx, node, /32/);
  return T.textureOf(`${name}<${channel}>`, channel, shape);
}

function enumerant(cx: Context, node: Expression, known: { has(name: string): boolean }, what: string): string {
  const isKnown = node.kind === 'name' && known.has(node.name) && node.template.length === 0;
  return isKnown && cx.lookUp(node) === undefined ? node.name : fail(node.at, `expected ${what}`);
}
