/** The ways to give types to a search pattern, found by trial against the ops table. */
import * as Op from '../../../src/ir/ops/index.ts';
import {
  BOOL,
  F16,
  F32,
  F64,
  I8,
  I16,
  I32,
  I64,
  matrixOf,
  member,
  structOf,
  type Type,
  vectorOf,
} from '../../../src/ir/types.ts';
import type { Expression, Pattern, Variable } from '../../../src/rules/pattern.ts';

export interface Typed {
  readonly pattern: Pattern;
  readonly type: Type;
  readonly operands: readonly Typed[];
}

type Scope = ReadonlyMap<Variable, Type>;

function palette(lanes: number, ...scalars: Type[]): Type[] {
  const all = [...scalars, BOOL];
  return [...all, ...all.map((scalar) => vectorOf(scalar, lanes)), matrixOf(vectorOf(scalars[1], lanes), lanes)];
}

export const USUAL_TYPES = palette(3, I32, F32, I16, F16);
/** Each is small enough to search, and has two widths of each kind for conversions. */
const PALETTES = [
  palette(2, I8, F16, I32, F32),
  USUAL_TYPES,
  palette(2, I64, F64, I32, F32),
  palette(4, I16, F32, I64, F64),
];
const MOST_PER_PALETTE = 400;

export function typingsOf(search: Expression, palettes = PALETTES, most = MOST_PER_PALETTE): Typed[] {
  return palettes.flatMap((types) => {
    const found = [];
    for (const [typed] of typings(search, types, new Map())) if (found.push(typed) === most) break;
    return found;
  });
}

/** `leafTypes` narrows the choice for a variable or a literal. */
function* typings(pattern: Pattern, types: Type[], scope: Scope, leafTypes = types): Generator<[Typed, Scope]> {
  if (pattern.kind === 'expression') {
    for (const [operands, inner] of operandTypings(pattern, pattern.operands.length, types, scope)) {
      for (const type of resultTypes(pattern, operands, types)) yield [{ pattern, type, operands }, inner];
    }
  } else if (pattern.kind === 'variable' && scope.has(pattern)) {
    yield [{ pattern, type: scope.get(pattern), operands: [] }, scope];
  } else {
    for (const type of leafTypes) {
      yield [{ pattern, type, operands: [] }, pattern.kind === 'variable' ? new Map(scope).set(pattern, type) : scope];
    }
  }
}

/** Of the first `count` operands. */
function* operandTypings(parent: Expression, count: number, types: Type[], scope: Scope): Generator<[Typed[], Scope]> {
  if (count === 0) return yield [[], scope];
  const role = parent.roles[count - 1];
  for (const [earlier, inner] of operandTypings(parent, count - 1, types, scope)) {
    const twin = role === 'result' || role === 'peer' ? earlier[parent.roles.indexOf(role)] : undefined;
    for (const [last, final] of typings(parent.operands[count - 1], types, inner, twin && [twin.type])) {
      yield [[...earlier, last], final];
    }
  }
}

function resultTypes({ op, literals }: Expression, operands, types: Type[]): Type[] {
  if (op === Op.Construct) return types.filter((type) => type.kind === 'vector' && type.scalar === operands[0].type);
  const inferred = op.signature.infer(operands, literals);
  const pair = structOf([member(operands[0].type), member(operands[0].type)]);
  return (inferred ? [inferred] : [...types, pair]).filter((type) =>
    op.signature.accepts({ type, operands, literals }),
  );
}

export function nodesOf(typed: Typed): Typed[] {
  return [typed, ...typed.operands.flatMap(nodesOf)];
}
