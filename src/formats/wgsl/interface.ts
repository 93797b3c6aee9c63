/** Stages, address spaces, built-in values and interpolation, in SPIR-V's terms. */
import type { BuiltIn, DecorationKind } from '../../ir/decorations.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Mode } from '../../ir/types.ts';
import { Wgsl } from '../../ir/wgsl.ts';

/** Each attribute, with its execution model. */
export const STAGES: ReadonlyMap<string, ShaderStage> = new Map([
  ['vertex', 'Vertex'],
  ['fragment', 'Fragment'],
  ['compute', 'GLCompute'],
]);

export const ADDRESS_SPACES: ReadonlyMap<string, Mode> = new Map([
  ['function', 'function'],
  ['private', 'private'],
  ['workgroup', 'shared'],
  ['uniform', 'ubo'],
  ['storage', 'ssbo'],
  ['immediate', 'push'],
]);

export interface BuiltinValue {
  readonly name: string;
  /** The argument of `BuiltIn`. */
  readonly builtIn: BuiltIn;
  /** As WGSL spells it. The variable of `sample_mask` is an array of one. */
  readonly type: string;
  /** Where it may stand, as `vertex in` or `fragment out`. */
  readonly places: readonly string[];
  readonly extension: string | undefined;
}

function value(name: string, builtIn: BuiltIn, type: string, places: string, extension?: string): BuiltinValue {
  return { name, builtIn, type, places: places.split(', '), extension };
}

export const BUILTIN_VALUES: readonly BuiltinValue[] = [
  value('vertex_index', 'VertexIndex', 'u32', 'vertex in'),
  value('instance_index', 'InstanceIndex', 'u32', 'vertex in'),
  value('position', 'Position', 'vec4<f32>', 'vertex out'),
  value('clip_distances', 'ClipDistance', 'array<f32, N>', 'vertex out', 'clip_distances'),
  value('position', 'FragCoord', 'vec4<f32>', 'fragment in'),
  value('front_facing', 'FrontFacing', 'bool', 'fragment in'),
  value('primitive_index', 'PrimitiveId', 'u32', 'fragment in', 'primitive_index'),
  value('sample_index', 'SampleId', 'u32', 'fragment in'),
  value('sample_mask', 'SampleMask', 'u32', 'fragment in, fragment out'),
  value('frag_depth', 'FragDepth', 'f32', 'fragment out'),
  value('local_invocation_id', 'LocalInvocationId', 'vec3<u32>', 'compute in'),
  value('local_invocation_index', 'LocalInvocationIndex', 'u32', 'compute in'),
  value('global_invocation_id', 'GlobalInvocationId', 'vec3<u32>', 'compute in'),
  value('workgroup_id', 'WorkgroupId', 'vec3<u32>', 'compute in'),
  value('num_workgroups', 'NumWorkgroups', 'vec3<u32>', 'compute in'),
  value('subgroup_invocation_id', 'SubgroupLocalInvocationId', 'u32', 'compute in, fragment in', 'subgroups'),
  value('subgroup_size', 'SubgroupSize', 'u32', 'compute in, fragment in', 'subgroups'),
  value('subgroup_id', 'SubgroupId', 'u32', 'compute in', 'subgroups'),
  value('num_subgroups', 'NumSubgroups', 'u32', 'compute in', 'subgroups'),
];

/** The arguments of `@interpolate` that are not the default, with their decorations. */
export const INTERPOLATION: ReadonlyMap<string, DecorationKind> = new Map([
  ['flat', 'Flat'],
  ['linear', 'NoPerspective'],
  ['centroid', 'Centroid'],
  ['sample', 'Sample'],
  ['either', Wgsl.Either],
]);

/** The second argument of `@builtin(frag_depth)`, with its execution mode. */
export const DEPTH_MODES: ReadonlyMap<string, DecorationKind> = new Map([
  ['less', 'DepthLess'],
  ['greater', 'DepthGreater'],
]);
