/** The ways to give types to a search pattern, found by trial against the ops table. */
import * as Op from '../../../src/ir/ops/index.ts';
import { BOOL, F16, F32, F64, I8, I16, I32, I64, matrixOf, type Type, vectorOf } from '../../../src/ir/types.ts';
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

/** Each is small enough to search, and has two widths of each kind for conversions. */
const PALETTES = [
  palette(2, I8, F16, I32, F32),
  palette(3, I32, F32, I16, F16),
  palette(2, I64, F64, I32, F32),
  palette(4, I16, F32, I64, F64),
];
const MOST_PER_PALETTE = 400;

export function typingsOf(search: Expression): Typed[] {
  return PALETTES.flatMap((types) => {
    const found = [];
    for (const [typed] of typings(search, types, new Map())) if (found.push(typed) === MOST_PER_PALETTE) break;
    return found;
  });
}

function* typings(pattern: Pattern, types: Type[], scope: Scope): Generator<[Typed, Scope]> {
  if (pattern.kind === 'expression') {
    for (const [operands, inner] of operandTypings(pattern.operands, types, scope)) {
      for (const type of resultTypes(pattern, operands, types)) yield [{ pattern, type, operands }, inner];
    }
  } else if (pattern.kind === 'variable' && scope.has(pattern)) {
    yield [{ pattern, type: scope.get(pattern), operands: [] }, scope];
  } else {
    for (const type of types) {
      yield [{ pattern, type, operands: [] }, pattern.kind === 'variable' ? new Map(scope).set(pattern, type) : scope];
    }
  }
}

function* operandTypings(patterns: readonly Pattern[], types: Type[], scope: Scope): Generator<[Typed[], Scope]> {
  if (patterns.length === 0) return yield [[], scope];
  for (const [rest, inner] of operandTypings(patterns.slice(1), types, scope)) {
    for (const [first, last] of typings(patterns[0], types, inner)) yield [[first, ...rest], last];
  }
}

function resultTypes({ op, literals }: Expression, operands, types: Type[]): Type[] {
  if (op === Op.Construct) return types.filter((type) => type.kind === 'vector' && type.scalar === operands[0].type);
  const inferred = op.signature.infer(operands, literals);
  return (inferred ? [inferred] : types).filter((type) => op.signature.accepts({ type, operands, literals }));
}

export function nodesOf(typed: Typed): Typed[] {
  return [typed, ...typed.operands.flatMap(nodesOf)];
}
