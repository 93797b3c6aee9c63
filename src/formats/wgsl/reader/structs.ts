import { alignOf, layoutOf, sizeOf, strideOf } from '../../../analysis/wgsl-layout.ts';
import { type Decoration, decoration } from '../../../ir/decorations.ts';
import { MAX_WGSL_MEMBERS } from '../../../ir/limits.ts';
import * as Ir from '../../../ir/types.ts';
import { Wgsl } from '../../../ir/wgsl.ts';
import { fail } from '../../source/fault.ts';
import type { Context } from './context.ts';
import { allowAttributes, findAttribute } from './parse-attributes.ts';
import { checkMemberSlots, IO_ATTRIBUTES, slotOf } from './slots.ts';
import type { Declaration, Name, Struct } from './syntax.ts';
import { resolveType, withinLimits } from './type-names.ts';
import { Type } from './types.ts';

const MEMBER_ATTRIBUTES = ['align', 'size', ...IO_ATTRIBUTES];

export function declareStruct(cx: Context, { at, name, members }: Struct): Type {
  if (members.length > MAX_WGSL_MEMBERS) fail(at, `'${name}' has more members than the limit of ${MAX_WGSL_MEMBERS}`);
  const names = new Set<string>();
  const fields = members.map((declaration, index) => {
    allowAttributes(declaration.attributes, MEMBER_ATTRIBUTES, 'a member');
    if (names.has(declaration.name)) fail(declaration.at, `'${declaration.name}' is declared twice`);
    names.add(declaration.name);
    const type = resolveType(cx, declaration.type as Name);
    const isOpenEnd = type.ir.isRuntimeArray && index === members.length - 1;
    if (!type.isPlain || (type.sizedBy !== undefined && !isOpenEnd))
      fail(declaration.at, `${type} cannot be a member${type.ir.isRuntimeArray ? ' but the last' : ''}`);
    return { name: declaration.name, type, declaration };
  });
  checkMemberSlots(
    fields.map(({ declaration, type }) => slotOf(cx, declaration, type)).filter((slot) => slot !== undefined),
  );
  const types = fields.map(({ type }) => type);
  const ir = laidOut(
    fields.map((field) => ({
      type: field.type.ir,
      name: field.name,
      decorations: memberDecorations(cx, field.declaration, field.type),
    })),
    name,
  );
  const struct = new Type('struct', name, ir, {
    fields,
    isConstructible: types.every((type) => type.isConstructible),
    isHostShareable: types.every((type) => type.isHostShareable),
    hasAtomics: types.some((type) => type.hasAtomics),
    sizedBy: types.at(-1)?.sizedBy,
    depth: Math.max(...types.map((type) => type.depth)) + 1,
  });
  return withinLimits(struct, at);
}

/** SPIR-V's buffers are structs. */
export function wrapperOf(type: Type, name: string): Ir.Type {
  return laidOut([{ type: type.ir, name, decorations: atomicDecorations(type) }], undefined, [
    decoration(Wgsl.Wrapper),
  ]);
}

export function atomicDecorations(type: Type): Decoration[] {
  return innermost(type).kind === 'atomic' ? [decoration(Wgsl.Atomic)] : [];
}

function innermost<Nested extends Type | Ir.Type>(type: Nested): Nested {
  return type.kind === 'array' ? innermost(type.element as Nested) : type;
}

function memberDecorations(cx: Context, { attributes }: Declaration, type: Type): Decoration[] {
  const decorations = atomicDecorations(type);
  if (attributes.length === 0) return decorations;
  const align = findAttribute(attributes, 'align')?.args[0];
  if (align !== undefined) {
    const bytes = cx.evaluateInteger(align);
    if (!Number.isInteger(Math.log2(bytes)) || bytes < alignOf(type.ir))
      fail(align.at, `the alignment of ${type} is a power of two, at least ${alignOf(type.ir)}`);
    if (bytes !== alignOf(type.ir)) decorations.push(decoration(Wgsl.Align, bytes));
  }
  const size = findAttribute(attributes, 'size')?.args[0];
  if (size !== undefined) {
    const bytes = cx.evaluateInteger(size);
    if (type.sizedBy !== undefined) fail(size.at, `@size does not apply to ${type}`);
    if (bytes < sizeOf(type.ir)) fail(size.at, `the size of ${type} is at least ${sizeOf(type.ir)}`);
    if (bytes !== sizeOf(type.ir)) decorations.push(decoration(Wgsl.Size, bytes));
  }
  return decorations;
}

/** A member whose offset is still to be noted. */
interface Unplaced extends Ir.Member {
  readonly decorations: Decoration[];
}

function laidOut(members: readonly Unplaced[], name: string | undefined, decorations?: Decoration[]): Ir.Type {
  const { offsets } = layoutOf(members);
  for (let index = 0; index < members.length; index++) {
    const { type, decorations: own } = members[index];
    const { kind, element } = innermost(type);
    if (kind === 'matrix') own.unshift(decoration('ColMajor'), decoration('MatrixStride', strideOf(element)));
    own.unshift(decoration('Offset', offsets[index]));
  }
  return Ir.structOf(members, name, decorations);
}
