/** The name of a texture function spells out what it takes. */
import * as Op from '../../../ir/ops/index.ts';
import { F32, type ImageShape, type Type, vectorOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { INT, typesOf } from '../types.ts';
import type { Availability, Overload } from './overloads.ts';
import type { Build } from './tree.ts';

const LEVELS = ['', 'Lod', 'Grad'];

export const TEXTURE_FUNCTIONS: readonly string[] = [
  ...['2D', '2DProj', 'Cube'].flatMap((shape) =>
    ['', 'Lod', 'LodEXT', 'GradEXT'].map((end) => `texture${shape}${end}`),
  ),
  ...['', 'Proj'].flatMap((proj) =>
    LEVELS.flatMap((level) => [`texture${proj}${level}`, `texture${proj}${level}Offset`]),
  ),
  'texelFetch',
  'texelFetchOffset',
  'textureSize',
];

/** By whether they project, whether they compare, and whether their level is stated. */
const SAMPLING = [
  [
    [Op.Sample, Op.SampleLod],
    [Op.SampleDref, Op.SampleDrefLod],
  ],
  [
    [Op.SampleProj, Op.SampleProjLod],
    [Op.SampleProjDref, Op.SampleProjDrefLod],
  ],
];

const { Bias, Lod, Grad, ConstOffset } = Op.ImageOperand;

export function textureOverloads(name: string): Overload[] {
  const [shape] = /2D|Cube/.exec(name) ?? [];
  return [...typesOf(shape ? 100 : 300)]
    .filter(([word, { isHandle }]) => isHandle && word.endsWith(shape ?? ''))
    .flatMap(([, sampler]) => (/Size|Fetch/.test(name) ? texelAccesses(name, sampler) : lookups(name, sampler)));
}

function overload(types: readonly Type[], result: Type, build: Build, traits: Partial<Overload>): Overload {
  const params = types.map((type) => ({ type, passing: 'in' as const }));
  return { params, result, build, precision: 'first', isRunTime: true, ...traits };
}

function texelAccesses(name: string, sampler: Type): Overload[] {
  const { dim, arrayed, depth } = sampler.image as ImageShape;
  const axes = dim === '3D' ? 3 : 2;
  const position = vectorOf(INT, axes + Number(arrayed));
  if (name === 'textureSize') {
    const size: Build = (emit, [image, level]) =>
      emit.opAs(position, Op.ImageSizeLod, [emit.op(Op.ImageOf, [image]), level]);
    return [overload([sampler, INT], position, size, { version: 300, precision: 'highp' })];
  }
  if (dim === 'Cube' || depth) return [];
  const offsets = name.endsWith('Offset') ? [vectorOf(INT, axes)] : [];
  const fetch: Build = (emit, [image, ...rest]) =>
    emit.op(Op.Fetch, [emit.op(Op.ImageOf, [image]), ...rest], [offsets.length > 0 ? Lod | ConstOffset : Lod]);
  const traits = { version: 300, offset: offsets.length > 0 ? 3 : undefined } as const;
  return [overload([sampler, position, INT, ...offsets], vectorOf(sampler.element.element, 4), fetch, traits)];
}

function lookups(name: string, sampler: Type): Overload[] {
  const { dim, arrayed, depth } = sampler.image as ImageShape;
  const [projects, hasLod, hasGrad, hasOffset] = ['Proj', 'Lod', 'Grad', 'Offset'].map((part) => name.includes(part));
  const isCube = dim === 'Cube';
  const isFull = depth === 1 && arrayed;
  if ((projects && (isCube || arrayed)) || (hasOffset && (isCube || (isFull && !hasGrad)))) return [];
  if (hasLod && depth === 1 && (isCube || arrayed)) return [];

  const axes = dim === '2D' ? 2 : 3;
  const lanes = axes + Number(arrayed);
  const levels = hasLod ? [F32] : hasGrad ? [vectorOf(F32, axes), vectorOf(F32, axes)] : [];
  const offsets = hasOffset ? [vectorOf(INT, axes)] : [];
  const result = depth ? F32 : vectorOf(sampler.element.element, 4);
  const isOld = /2D|Cube/.test(name);
  const extension = name.endsWith('EXT') ? 'GL_EXT_shader_texture_lod' : undefined;

  /** The IR takes the coordinate with its divisor, the depth to compare, the level, and the offset. */
  const build =
    (level: number): Build =>
    (emit, [image, packed, ...rest]) => {
      const last = packed.type.lanes - 1;
      const wanted = [...[0, 1, 2].slice(0, lanes), ...(projects ? [last] : [])];
      const operands: Value[] = [image, wanted.length > last ? packed : emit.swizzle(packed, wanted)];
      if (depth) operands.push(emit.part(packed, lanes));
      if (level === Bias) rest.reverse();
      else if (level === Lod && !hasLod) operands.push(emit.constants.zero(F32));
      const mask = level | (hasOffset ? ConstOffset : 0);
      const op = SAMPLING[Number(projects)][depth][Number(level === Lod || level === Grad)];
      return emit.op(op, [...operands, ...rest], mask === 0 ? [] : [mask]);
    };

  const sizes = !projects ? [lanes + depth] : lanes + depth === 2 ? [3, 4] : [4];
  return sizes.flatMap((size) => {
    const types = [sampler, vectorOf(F32, size), ...levels, ...offsets];
    const traits = { version: isOld ? 100 : 300, extension, offset: hasOffset ? types.length - 1 : undefined } as const;
    const form = (level: number, stage?: Availability['stage'], ...more: Type[]): Overload =>
      overload([...types, ...more], result, build(level), { ...traits, stage });
    if (hasGrad) return [form(Grad)];
    if (hasLod) return [form(Lod, !isOld ? undefined : extension ? 'Fragment' : 'Vertex')];
    // A vertex has no derivatives, and reads the first level.
    return [form(0, 'Fragment'), form(Lod, 'Vertex'), ...(isFull ? [] : [form(Bias, 'Fragment', F32)])];
  });
}
