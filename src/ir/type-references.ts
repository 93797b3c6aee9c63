/** What a type names directly. Structs can reach themselves through pointers, so a walk needs a visited set. */
import { Type } from './types.ts';
import { Value } from './value.ts';

export function typesNamedBy(type: Type): Type[] {
  if (type.opaque !== undefined) return type.opaque.args.filter((arg) => arg instanceof Type);
  return type.element === type ? type.members.map((field) => field.type) : [type.element];
}

/** Constants and globals: an array's length, an opaque type's operands, and arguments of decorations. */
export function valuesNamedBy(type: Type): Value[] {
  if (type.kind !== 'struct' && type.kind !== 'opaque') return type.specLength === undefined ? [] : [type.specLength];
  const values = type.opaque?.args.filter((arg) => arg instanceof Value) ?? [];
  for (const { decorations } of [type, ...type.members])
    for (const { args } of decorations) for (const arg of args) if (arg instanceof Value) values.push(arg);
  return values;
}
