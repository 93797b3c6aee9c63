/** Overload resolution for the built-in functions that are generic over a scalar. */
import type { BuiltinFunction } from '../functions.ts';
import { type Operand, Phase } from './operand.ts';
import { PLAIN_TYPES } from './type-names.ts';
import type { Type } from './types.ts';
import * as T from './types.ts';

export interface Overload {
  readonly params: readonly Type[];
  /** What `T`, `V` or `M` stands for. */
  readonly generic: Type;
}

/** Cheapest first, as the specification ranks the conversions of an abstract number. */
const SCALARS = [T.ABSTRACT_INT, T.I32, T.U32, T.ABSTRACT_FLOAT, T.F32, T.F16, T.BOOL];
const GENERIC = /^[TVStMQ]/;

export function resolveOverload(
  builtin: BuiltinFunction,
  args: readonly Operand[],
  phase: Phase,
): Overload | undefined {
  if (args.length !== builtin.params.length || args.some(({ type }) => type.class === undefined)) return undefined;
  const isGeneric = GENERIC.test(builtin.params[0] ?? '');
  const shape = isGeneric ? args[0].type : T.BOOL;
  // A concrete number converts to nothing else.
  const { scalar: given } = shape;
  for (const scalar of isGeneric && !given.isAbstract ? [given] : SCALARS) {
    if (!takesScalar(builtin, scalar) || (scalar.isAbstract && phase !== Phase.Const)) continue;
    if (shape.kind === 'matrix' && scalar.class !== 'f') continue;
    const generic = T.withScalar(shape, scalar);
    const params: Type[] = [];
    while (params.length < args.length) {
      const { type } = args[params.length];
      const param = typeOfParam(builtin.params[params.length], generic, type);
      if (param === undefined || !T.converts(type, param)) break;
      params.push(param);
    }
    if (params.length === args.length) return { params, generic };
  }
  return undefined;
}

function takesScalar({ scalars }: BuiltinFunction, scalar: Type): boolean {
  if (scalar === T.F32 && scalars === 'F') return true;
  return scalars.includes(scalar.class as string) && (!scalar.isAbstract || scalars.includes('a'));
}

/** `given` decides where a param allows two types. */
export function typeOfParam(param: string, generic: Type, given: Type): Type | undefined {
  const { kind, scalar, lanes } = generic;
  switch (param) {
    case 'T':
      return kind === 'matrix' ? undefined : generic;
    case 'V':
    case 'V3':
      return kind === 'vector' && (param === 'V' || lanes === 3) ? generic : undefined;
    case 'M':
    case 'Q':
      return kind === 'matrix' && (param === 'M' || generic.ir.count === generic.element.lanes) ? generic : undefined;
    case 'S':
      return scalar;
    case 't':
      return given.kind === 'scalar' ? scalar : generic;
    case 'B':
      return given.kind === 'scalar' ? T.BOOL : T.vectorOf(T.BOOL, lanes);
    case 'I':
      return T.vectorOf(scalar.isAbstract ? T.ABSTRACT_INT : T.I32, lanes);
    case 'K':
      return given === T.U32 ? T.U32 : T.I32;
    default:
      return PLAIN_TYPES.get(param);
  }
}
