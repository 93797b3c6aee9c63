/** Types as they are written, with the members of structs and blocks. */
import { decoration } from '../../../ir/decorations.ts';
import type { Precision } from '../../../ir/essl.ts';
import { excessOf } from '../../../ir/extent.ts';
import { type Member, member, structOf, type Type, VOID } from '../../../ir/types.ts';
import { fail, Lack } from '../../source/fault.ts';
import { baseOf, holds, holdsSampler, precisionClassOf, typeName } from '../types.ts';
import { DEPTH_RANGE } from './builtin-variables.ts';
import type { Context } from './context.ts';
import { parseArraySuffix } from './expressions.ts';
import type { Token } from './lexer.ts';
import { allowOnly, isRowMajor, parseQualifiers, type Qualifiers } from './qualifiers.ts';
import { precisionDecorations } from './tree.ts';

/** WebGL's own. */
const MAX_STRUCT_NESTING = 4;
const MAX_MEMBERS = 16383;

/** A type that has a name, or an array of one. */
export function parseNamedType(cx: Context): Type {
  const { token } = cx;
  const meaning = cx.lookUp(token.text);
  const type = meaning?.kind === 'type' ? meaning.type : token.text === DEPTH_RANGE.name ? DEPTH_RANGE : undefined;
  if (meaning === undefined && type === undefined && cx.isIdentifier(token))
    throw new Lack(token.at, `the type ${token} is not declared`);
  if (type === undefined) cx.unexpected('a type');
  cx.take();
  return parseArraySuffix(cx, type);
}

export function parseType(cx: Context): Type {
  const { at } = cx.token;
  const type = cx.accept('struct') ? parseArraySuffix(cx, parseStruct(cx, at)) : parseNamedType(cx);
  if (type.kind === 'array') cx.needs300(at, 'a size after the type');
  return type;
}

/** The one written, or else the default in scope. */
export function precisionFor(cx: Context, { at, precision }: Qualifiers, type: Type): Precision | undefined {
  const kind = precisionClassOf(type);
  if (kind === undefined) return precision && fail(at, `${typeName(type)} has no precision`);
  const found = precision ?? cx.scope.precisions.get(kind);
  if (found === undefined) throw new Lack(at, `${typeName(kind)} needs a precision, as there is no default`);
  return found;
}

function parseStruct(cx: Context, at: number): Type {
  const name = cx.sees('{') ? undefined : cx.newName();
  const type = checked(at, structOf(parseMembers(cx), name?.text));
  if (structsIn(type) > MAX_STRUCT_NESTING) fail(at, `structs nest deeper than WebGL's limit of ${MAX_STRUCT_NESTING}`);
  if (name !== undefined) cx.declare(name, { kind: 'type', type });
  return type;
}

/** Members can multiply at every level. */
export function checked(at: number, struct: Type): Type {
  const excess = excessOf(struct);
  return excess === undefined ? struct : fail(at, excess);
}

function structsIn(type: Type): number {
  const { kind, members } = baseOf(type);
  return kind === 'struct' ? 1 + members.reduce((most, field) => Math.max(most, structsIn(field.type)), 0) : 0;
}

/** Those of a block come with its qualifiers, and leave their names in `names`. */
export function parseMembers(cx: Context, block?: Qualifiers, names = new Map<string, Token>()): Member[] {
  const members: Member[] = [];
  cx.expect('{');
  do {
    const qualifiers = parseQualifiers(cx);
    allowOnly(qualifiers, 'a member', block && /^uniform$/, block && /major/);
    const base = parseNamedType(cx);
    const decorations = precisionDecorations(precisionFor(cx, qualifiers, base));
    if (block && isRowMajor(qualifiers, isRowMajor(block, cx.isRowMajor)) && holds(base, 'matrix'))
      decorations.push(decoration('RowMajor'));
    do {
      const name = cx.newName();
      const type = parseArraySuffix(cx, base);
      checkComplete(name, type);
      if (block && holdsSampler(type)) fail(name.at, 'a block cannot hold a sampler');
      if (names.has(name.text)) fail(name.at, `there is already a member ${name}`);
      names.set(name.text, name);
      if (members.push(member(type, name.text, decorations)) > MAX_MEMBERS)
        fail(name.at, `there are more members than the limit of ${MAX_MEMBERS}`);
    } while (cx.accept(','));
    cx.expect(';');
  } while (!cx.accept('}'));
  return members;
}

export function checkComplete(name: Token, type: Type): void {
  if (baseOf(type) === VOID) fail(name.at, `${name} cannot be void`);
  if (type.isRuntimeArray) fail(name.at, `the array ${name} needs a size`);
}
