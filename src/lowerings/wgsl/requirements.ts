/** Declares the capabilities that the module's types, ops and decorations need, and refuses what none gives. */
import { builtInOf, hasDecoration } from '../../ir/decorations.ts';
import { Inexpressible } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { typesNamedBy } from '../../ir/type-references.ts';
import { F16, type ImageShape, isRawBuffer, type Mode, type Type } from '../../ir/types.ts';
import { Flag } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { Wgsl } from '../../ir/wgsl.ts';

/** Each capability, with the names of the ops and built-ins that need it. */
const NEEDED_BY: Readonly<Record<string, RegExp>> = {
  ImageQuery: /^image_(size|levels|samples)/,
  DerivativeControl: /_(fine|coarse)$/,
  DemoteToHelperInvocation: /^demote/,
  ClipDistance: /^ClipDistance$/,
  CullDistance: /^CullDistance$/,
  DrawParameters: /^(DrawIndex|BaseVertex|BaseInstance)$/,
  MultiView: /^ViewIndex$/,
  InterpolationFunction: /^interpolate_at/,
  SampleRateShading: /^Sample(Id|Position)?$/,
  Geometry: /^PrimitiveId$/,
  GroupNonUniform: /^subgroup_|Subgroup/,
  GroupNonUniformVote: /^subgroup_(all|any)/,
  GroupNonUniformBallot: /^subgroup_(ballot|broadcast)/,
  GroupNonUniformArithmetic: /^subgroup_[fisu](add|mul|min|max|and|or|xor)$/,
  GroupNonUniformShuffle: /^subgroup_shuffle(_xor)?$/,
  GroupNonUniformShuffleRelative: /^subgroup_shuffle_(up|down)$/,
  GroupNonUniformQuad: /^subgroup_quad/,
};

const PICKING_TEXTURES = [
  'ShaderNonUniform',
  'SampledImageArrayDynamicIndexing',
  'SampledImageArrayNonUniformIndexing',
];

const HALVES_IN: Readonly<Partial<Record<Mode, string>>> = {
  ssbo: 'StorageBuffer16BitAccess',
  ubo: 'UniformAndStorageBuffer16BitAccess',
  push: 'StoragePushConstant16',
  in: 'StorageInputOutput16',
  out: 'StorageInputOutput16',
};

const BASIC_FORMATS = /^(Rgba8(Snorm|i|ui)?|Rgba16(f|i|ui)|R(gba)?32(f|i|ui)|Unknown)$/;

export function refuseUntranslatable(module: Module): void {
  const refuse = (what: string): never => {
    throw new Inexpressible(`Burnish cannot translate ${what} to SPIR-V`);
  };
  if (module.entryPoints.some((entry) => hasDecoration(entry, Wgsl.SubgroupSize)))
    refuse('@subgroup_size, which Vulkan takes from the pipeline,');
  walkModule(module, ({ op, type: { element } }) => {
    if (op === Op.AtomicStoreMin || op === Op.AtomicStoreMax) refuse('atomic<vec2u>');
    if (op === Op.Variable && isRawBuffer(element.members[0]?.type ?? element))
      refuse('the type buffer, of buffer_view,');
  });
}

export function declareCapabilities(module: Module): void {
  const ops = new Set<OpInfo>();
  const types = new Set<Type>();
  let picksTextures = false;
  walkModule(module, (inst) => {
    const { op, type, operands } = inst;
    picksTextures ||= inst.has(Flag.NonUniform);
    ops.add(op);
    types.add(type);
    for (const operand of operands) types.add(operand.type);
  });
  for (const func of module.functions) types.add(func.returnType);
  const variables = module.variables();
  const names = [
    ...[...ops].map(({ name }) => name),
    ...variables.map((variable) => builtInOf(variable) ?? (hasDecoration(variable, 'Sample') ? 'Sample' : '')),
  ];
  const needed = [
    holdsHalves(types) && 'Float16',
    ...(picksTextures ? PICKING_TEXTURES : []),
    ...Object.keys(NEEDED_BY).filter((capability) => names.some((name) => NEEDED_BY[capability].test(name))),
    ...variables.flatMap(capabilitiesOf),
  ];
  for (const capability of needed) if (capability) module.capabilities.add(capability);
  if (picksTextures) module.extensions.add('SPV_EXT_descriptor_indexing');
  if (module.capabilities.has('DemoteToHelperInvocation')) module.extensions.add('SPV_EXT_demote_to_helper_invocation');
}

function holdsHalves(roots: Iterable<Type>): boolean {
  const types = new Set(roots);
  for (const type of types) for (const part of typesNamedBy(type)) types.add(part);
  return types.has(F16);
}

function capabilitiesOf(variable: Instruction): (string | false | undefined)[] {
  const { mode, element: held } = variable.type;
  const element = held.kind === 'array' ? held.element : held;
  if (element.kind !== 'image') return [holdsHalves([element]) && HALVES_IN[mode]];
  const { dim, arrayed, sampled, format } = element.image as ImageShape;
  const lacksFormat = sampled === 2 && format === 'Unknown';
  return [
    dim === '1D' && (sampled === 2 ? 'Image1D' : 'Sampled1D'),
    dim === 'Buffer' && 'ImageBuffer',
    dim === 'Cube' && arrayed && 'SampledCubeArray',
    !BASIC_FORMATS.test(format) && 'StorageImageExtendedFormats',
    lacksFormat && !hasDecoration(variable, 'NonReadable') && 'StorageImageReadWithoutFormat',
    lacksFormat && !hasDecoration(variable, 'NonWritable') && 'StorageImageWriteWithoutFormat',
  ];
}
