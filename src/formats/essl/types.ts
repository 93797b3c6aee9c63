/** The types of GLSL ES are the IR's own, with their signs. */
import type { EsslVersion } from '../../ir/essl.ts';
import {
  BOOL,
  F32,
  I32,
  imageOf,
  intType,
  matrixOf,
  sampledImageOf,
  type Type,
  VOID,
  vectorOf,
} from '../../ir/types.ts';

export const INT = intType(32, true);
export const UINT = I32;

const IN_300 = new Map([['void', VOID]]);

for (const [name, prefix, scalar] of [
  ['float', '', F32],
  ['int', 'i', INT],
  ['uint', 'u', UINT],
  ['bool', 'b', BOOL],
] as const) {
  IN_300.set(name, scalar);
  for (const lanes of [2, 3, 4]) IN_300.set(`${prefix}vec${lanes}`, vectorOf(scalar, lanes));
  if (scalar === BOOL) continue;
  for (const shape of ['2D', '3D', 'Cube', '2DArray']) {
    const image = { dim: shape.replace('Array', ''), arrayed: shape === '2DArray', multisampled: false, sampled: 1 };
    const sampler = (depth: number): Type => sampledImageOf(imageOf(scalar, { ...image, depth, format: 'Unknown' }));
    IN_300.set(`${prefix}sampler${shape}`, sampler(0));
    if (scalar === F32 && shape !== '3D') IN_300.set(`sampler${shape}Shadow`, sampler(1));
  }
}
for (const columns of [2, 3, 4]) {
  IN_300.set(`mat${columns}`, matrixOf(vectorOf(F32, columns), columns));
  for (const rows of [2, 3, 4]) IN_300.set(`mat${columns}x${rows}`, matrixOf(vectorOf(F32, rows), columns));
}

const IN_100 = new Map(
  [...IN_300].filter(([name]) => /^(void|float|int|bool|[ib]?vec.|mat.|sampler(2D|Cube))$/.test(name)),
);
/** The first name of each. */
const NAMES = new Map([...IN_300].reverse().map(([name, type]) => [type, name]));

export function typesOf(version: EsslVersion): ReadonlyMap<string, Type> {
  return version === 100 ? IN_100 : IN_300;
}

export function typeName(type: Type): string {
  if (type.kind === 'array') return `${typeName(type.element)}[${type.count || ''}]`;
  return NAMES.get(type) ?? type.name ?? 'struct';
}

/** An array's element. Any other type is its own. */
export function baseOf(type: Type): Type {
  return type.kind === 'array' ? type.element : type;
}

/** Whether it is of that kind, or has a part that is. */
export function holds(type: Type, kind: Type['kind']): boolean {
  if (type.kind === kind) return true;
  if (type.kind === 'struct') return type.members.some((member) => holds(member.type, kind));
  return type.isComposite && holds(type.element, kind);
}

export function holdsSampler(type: Type): boolean {
  return type.isAggregate ? holds(type, 'sampled_image') : type.isHandle;
}

/** The type whose default precision it takes. Undefined for one that has no precision. */
export function precisionClassOf(type: Type): Type | undefined {
  const { scalar } = baseOf(type);
  return scalar.kind === 'int' ? INT : scalar === F32 || scalar.isHandle ? scalar : undefined;
}
