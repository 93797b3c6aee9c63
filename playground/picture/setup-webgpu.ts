/** The pipeline and the resources that a fragment shader in WGSL needs, read from its IR. */
import { TEXEL_FORMATS } from '../../src/formats/wgsl/textures.ts';
import { type Decorated, decorationNumber, findDecoration, hasDecoration } from '../../src/ir/decorations.ts';
import type { Instruction } from '../../src/ir/instruction.ts';
import type { EntryPoint, Module } from '../../src/ir/module.ts';
import type { ImageShape, Type } from '../../src/ir/types.ts';
import { Wgsl } from '../../src/ir/wgsl.ts';
import { varyingOf } from './made-up.ts';
import type { Binding, Field, Scalar, WebGpuSetup } from './scene.ts';

const RUNTIME_ARRAY_LENGTH = 64;
const MAX_BUFFER_BYTES = 2 ** 20;
/** Buffers are whole multiples of this, which covers the padding at a struct's end. */
const BUFFER_GRAIN = 256;

type Described = Pick<Binding, 'resource'> & Omit<Binding['layout'], 'binding'>;

export function webGpuSetupOf(module: Module, entry: EntryPoint): WebGpuSetup {
  const located = (mode: string): Instruction[] =>
    entry.interface
      .filter((variable) => variable.type.mode === mode && hasDecoration(variable, 'Location'))
      .sort((a, b) => locationOf(a) - locationOf(b));
  const [output] = located('out');
  if (output === undefined) throw new Error('it writes no colour');
  const resources = entry.interface.filter((variable) => hasDecoration(variable, 'Binding'));
  // WebGPU filters depth only by comparison.
  const mayFilter = !resources.some(({ type }) => type.element.image?.depth === 1);
  return {
    api: 'WebGPU',
    vertex: vertexShaderFor(located('in')),
    entryPoint: entry.name,
    constants: Object.fromEntries(requiredOverrides(module).map((key) => [key, 1])),
    bindings: resources.map((variable) => bindingOf(variable, mayFilter)),
    target: targetFor(output),
  };
}

function locationOf(variable: Instruction): number {
  return decorationNumber(variable, 'Location') as number;
}

function scalarOf({ scalar: { kind, width, signed } }: Type): Scalar {
  return `${kind === 'float' ? 'f' : signed ? 'i' : 'u'}${width}` as Scalar;
}

function encodingOf(type: Type): 'unorm' | 'sint' | 'uint' {
  return type.scalar.kind === 'float' ? 'unorm' : type.signed ? 'sint' : 'uint';
}

/** One triangle that covers the picture. */
function vertexShaderFor(varyings: readonly Instruction[]): string {
  const members = varyings.map((varying, index) => {
    const { element: type } = varying.type;
    const spelling = type.lanes === 1 ? scalarOf(type) : `vec${type.lanes}<${scalarOf(type)}>`;
    const isFloat = type.scalar.kind === 'float';
    const lanes = isFloat ? varyingOf(varying.name ?? '', type.lanes, 'uv.x', 'uv.y') : ['1'];
    return {
      declaration: `@location(${locationOf(varying)}) @interpolate(${interpolationOf(varying)}) v${index}: ${spelling}`,
      value: `${spelling}(${lanes.map((lane) => `${scalarOf(type)}(${lane})`).join(', ')})`,
    };
  });
  return `${varyings.some(({ type }) => scalarOf(type.element) === 'f16') ? 'enable f16;' : ''}
    struct Corner { @builtin(position) position: vec4f, ${members.map(({ declaration }) => declaration).join(', ')} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Corner {
      let uv = 2 * vec2f(vec2(index / 2, index % 2));
      return Corner(vec4(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), ${members.map(({ value }) => value).join(', ')});
    }`;
}

function interpolationOf(varying: Instruction): string {
  if (hasDecoration(varying, 'Flat')) return hasDecoration(varying, Wgsl.Either) ? 'flat, either' : 'flat';
  const sampling = (['Centroid', 'Sample'] as const).find((kind) => hasDecoration(varying, kind)) ?? 'center';
  return `${hasDecoration(varying, 'NoPerspective') ? 'linear' : 'perspective'}, ${sampling.toLowerCase()}`;
}

/** A format may have no channel that the output lacks, and none has three. */
function targetFor(output: Instruction): WebGpuSetup['target'] {
  const { element: type } = output.type;
  const channels = type.lanes === 3 ? 2 : type.lanes;
  const format = `${'rgba'.slice(0, channels)}8${encodingOf(type)}` as GPUTextureFormat;
  return { location: locationOf(output), format, channels };
}

function requiredOverrides({ globals }: Module): string[] {
  return globals
    .instructions()
    .filter((global) => hasDecoration(global, Wgsl.Required))
    .map((global) => findDecoration(global, hasDecoration(global, Wgsl.Numbered) ? 'SpecId' : Wgsl.Override))
    .map((key) => String(key?.args[0]));
}

function bindingOf(variable: Instruction, mayFilter: boolean): Binding {
  const { kind, image } = variable.type.element;
  const { resource, ...layout } =
    kind === 'sampler' ? sampler(variable, mayFilter) : image ? texture(variable, image) : buffer(variable);
  const [group, binding] = (['DescriptorSet', 'Binding'] as const).map((key) => decorationNumber(variable, key) ?? 0);
  return { name: variable.name ?? '', group, layout: { binding, ...layout }, resource };
}

function sampler(variable: Instruction, mayFilter: boolean): Described {
  if (hasDecoration(variable, Wgsl.Comparison))
    return { sampler: { type: 'comparison' }, resource: { kind: 'sampler', descriptor: { compare: 'less' } } };
  const filter = mayFilter ? 'linear' : 'nearest';
  const descriptor = { magFilter: filter, minFilter: filter, addressModeU: 'repeat', addressModeV: 'repeat' } as const;
  return { sampler: { type: mayFilter ? 'filtering' : 'non-filtering' }, resource: { kind: 'sampler', descriptor } };
}

function texture(variable: Instruction, image: ImageShape): Described {
  const { multisampled } = image;
  const view = `${image.dim.toLowerCase()}${image.arrayed ? '-array' : ''}` as GPUTextureViewDimension;
  if (image.sampled === 2) {
    const format = [...TEXEL_FORMATS].find(([, texel]) => texel.format === image.format)?.[0] as GPUTextureFormat;
    const [mayRead, mayWrite] = (['NonReadable', 'NonWritable'] as const).map((kind) => !hasDecoration(variable, kind));
    const access = mayRead && mayWrite ? 'read-write' : mayRead ? 'read-only' : 'write-only';
    return { storageTexture: { access, format, viewDimension: view }, resource: { kind: 'texture', format, view } };
  }
  const encoding = encodingOf(variable.type.element.element);
  const format: GPUTextureFormat = image.depth ? 'depth16unorm' : `rgba8${encoding}`;
  const resource = { kind: 'texture', format, view } as const;
  if (hasDecoration(variable, Wgsl.External)) return { externalTexture: {}, resource };
  const float = multisampled ? 'unfilterable-float' : 'float';
  const sampleType = image.depth ? 'depth' : encoding === 'unorm' ? float : encoding;
  return { texture: { sampleType, viewDimension: view, multisampled }, resource };
}

function buffer(variable: Instruction): Described {
  const { mode, element: contents } = variable.type;
  if (mode === 'handle') throw new Error(`${variable.name} is an array of bindings`);
  const fields: Field[] = [];
  let end = 1;
  for (const field of fieldsOf(variable.name ?? '', contents, 0, variable)) {
    fields.push(field);
    end = field.offset + (field.columns - 1) * field.columnStride + field.rows * field.rowStride;
    if (end > MAX_BUFFER_BYTES) throw new Error(`the buffer ${variable.name} is larger than a megabyte`);
  }
  const type = mode === 'ubo' ? 'uniform' : hasDecoration(variable, 'NonWritable') ? 'read-only-storage' : 'storage';
  return { buffer: { type }, resource: { kind: 'buffer', size: BUFFER_GRAIN * Math.ceil(end / BUFFER_GRAIN), fields } };
}

/** `holder` is the member that the value is in, which has a matrix's stride. */
function* fieldsOf(name: string, type: Type, offset: number, holder: Decorated): Generator<Field> {
  if (type.kind === 'struct') {
    for (const member of type.members)
      yield* fieldsOf(
        `${name}.${member.name}`,
        member.type,
        offset + (decorationNumber(member, 'Offset') ?? 0),
        member,
      );
  } else if (type.kind === 'array') {
    for (let index = 0; index < (type.count || RUNTIME_ARRAY_LENGTH); index++)
      yield* fieldsOf(`${name}[${index}]`, type.element, offset + index * type.stride, holder);
  } else {
    const [rows, columns] = type.kind === 'matrix' ? [type.element.lanes, type.count] : [type.lanes, 1];
    const columnStride = decorationNumber(holder, 'MatrixStride') ?? 0;
    yield { name, scalar: scalarOf(type), rows, columns, offset, rowStride: type.width / 8, columnStride };
  }
}
