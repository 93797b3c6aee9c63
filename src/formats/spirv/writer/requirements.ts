/** Leaves out the capabilities and extensions that the written module is known not to need. Any other stays. */
import type { Module } from '../../../ir/module.ts';
import { floatType, intType } from '../../../ir/types.ts';
import { instructions } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Output } from './output.ts';
import type { TypeWriter } from './types.ts';

const SUBGROUPS = 'GroupNonUniform';
const REDUCTION = /^OpGroupNonUniform([IF](Add|Mul)|[SUF](Min|Max)|Bitwise|Logical)/;
const RAY_QUERY = /RayQuery|AccelerationStructure|^RayTraversalPrimitiveCulling/;

/** A capability or extension, and what needs it, among the names that `namesWritten` gives. */
const NEEDED_BY = new Map<string, RegExp>([
  ['ImageQuery', /^OpImageQuery/],
  ['DerivativeControl', /^Op(DPd.|Fwidth)(Fine|Coarse)$/],
  ['SparseResidency', /^OpImageSparse/],
  ['StorageImageReadWithoutFormat', /^OpImage(Sparse)?Read$/],
  ['StorageImageWriteWithoutFormat', /^OpImageWrite$/],
  ['DemoteToHelperInvocation', /^Op(DemoteTo|Is)HelperInvocation/],
  ['SPV_EXT_demote_to_helper_invocation', /^Op(DemoteTo|Is)HelperInvocation/],
  ['InterpolationFunction', /^OpExtInst 7[678]$/],
  ['ShaderClockKHR', /^OpReadClock/],
  ['SPV_KHR_shader_clock', /^OpReadClock/],
  ['RayQueryKHR', RAY_QUERY],
  ['SPV_KHR_ray_query', RAY_QUERY],
  ['GroupNonUniformVote', /^OpGroupNonUniform(All|Any)/],
  ['GroupNonUniformBallot', /^OpGroupNonUniform(Broadcast|.*Ballot)|^Subgroup..Mask/],
  ['GroupNonUniformShuffle', /^OpGroupNonUniformShuffle(Xor)?$/],
  ['GroupNonUniformShuffleRelative', /^OpGroupNonUniformShuffle(Up|Down)/],
  ['GroupNonUniformQuad', /^OpGroupNonUniformQuad/],
  ['GroupNonUniformArithmetic', REDUCTION],
  ['GroupNonUniformClustered', new RegExp(`${REDUCTION.source}|Rotate`)],
  ...[
    'StorageBuffer16BitAccess',
    'UniformAndStorageBuffer16BitAccess',
    'StoragePushConstant16',
    'StorageInputOutput16',
    'SPV_KHR_16bit_storage',
  ].map((name) => [name, /^OpType\w+ 16$/] as const),
  ...[
    'StorageBuffer8BitAccess',
    'UniformAndStorageBuffer8BitAccess',
    'StoragePushConstant8',
    'SPV_KHR_8bit_storage',
  ].map((name) => [name, /^OpType\w+ 8$/] as const),
  ['DrawParameters', /^(BaseVertex|BaseInstance|DrawIndex)$/],
  ['SPV_KHR_shader_draw_parameters', /^(BaseVertex|BaseInstance|DrawIndex)$/],
  ['SPV_KHR_non_semantic_info', /^NonSemantic\./],
  ['SPV_KHR_relaxed_extended_instruction', /^OpExtInstWithForwardRefs/],
  ['SPV_GOOGLE_hlsl_functionality1', /^(UserSemantic|CounterBuffer|UserTypeGOOGLE)$/],
  ['SPV_GOOGLE_user_type', /^UserTypeGOOGLE$/],
]);

/** The version of SPIR-V from which an extension is part of the core. */
const CORE_SINCE = new Map<string, number>([
  ...[
    'KHR_storage_buffer_storage_class',
    'KHR_16bit_storage',
    'KHR_multiview',
    'KHR_shader_draw_parameters',
    'KHR_variable_pointers',
    'KHR_device_group',
  ].map((name) => [`SPV_${name}`, 0x10300] as const),
  ...['KHR_float_controls', 'KHR_no_integer_wrap_decoration', 'GOOGLE_decorate_string'].map(
    (name) => [`SPV_${name}`, 0x10400] as const,
  ),
  ...['KHR_8bit_storage', 'EXT_descriptor_indexing', 'KHR_physical_storage_buffer', 'KHR_vulkan_memory_model'].map(
    (name) => [`SPV_${name}`, 0x10500] as const,
  ),
  ...[
    'KHR_non_semantic_info',
    'KHR_terminate_invocation',
    'EXT_demote_to_helper_invocation',
    'KHR_integer_dot_product',
  ].map((name) => [`SPV_${name}`, 0x10600] as const),
]);

export function requirements(
  module: Module,
  output: Output,
  types: TypeWriter,
): { capabilities: string[]; extensions: string[] } {
  let written: string[] | undefined;
  const isNeeded = (name: string): boolean => {
    const [, family, width] = /^(Int|Float)(8|16|64)$/.exec(name) ?? [];
    if (family === 'Float') return types.has(floatType(Number(width)));
    if (family === 'Int') return types.has(intType(Number(width))) || types.has(intType(Number(width), true));
    const pattern = NEEDED_BY.get(name);
    if (pattern === undefined) return true;
    written ??= namesWritten(output, module);
    return written.some((item) => pattern.test(item));
  };
  const capabilities = [...module.capabilities].filter(isNeeded);
  // A capability that has gone may have been the one that implied this.
  const dropped = [...module.capabilities].filter((name) => !capabilities.includes(name));
  if (dropped.length > 0 && !module.capabilities.has('Shader')) capabilities.unshift('Shader');
  if (dropped.some((name) => name.startsWith(SUBGROUPS)) && !module.capabilities.has(SUBGROUPS))
    capabilities.push(SUBGROUPS);
  const extensions = [...module.extensions].filter(
    (name) => module.version < (CORE_SINCE.get(name) ?? Infinity) && isNeeded(name),
  );
  return { capabilities, extensions };
}

/**
 * Of instructions, decorations, built-ins, instruction sets, and the capabilities that always stay. A number type has its
 * width after its name, and an extended instruction its number.
 */
function namesWritten(output: Output, { capabilities }: Module): string[] {
  const kinds = new Set<number>();
  for (const { contents } of [output.declarations, output.code]) {
    for (let at = 0; at < contents.length; at += contents[at] >>> 16) {
      const opcode = contents[at] & 0xffff;
      const isNumber = opcode === Spv.OpTypeInt || opcode === Spv.OpTypeFloat;
      kinds.add(opcode | ((isNumber ? contents[at + 2] : opcode === Spv.OpExtInst ? contents[at + 4] : 0) << 16));
    }
  }
  return [
    ...[...kinds].map((kind) => `${instructions().withValue(kind & 0xffff)?.name} ${kind >>> 16 || ''}`.trim()),
    ...output.mentioned,
    ...output.importIds.keys(),
    ...[...capabilities].filter((name) => !NEEDED_BY.has(name)),
  ];
}
