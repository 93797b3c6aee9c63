/** The stages and features that some GPUs lack. Vertex, fragment and compute shaders run on nearly all. */
import { BurnishError } from '../ir/error.ts';
import type { Module } from '../ir/module.ts';
import type { ShaderStage } from '../ir/stages.ts';
import { someInstruction } from '../ir/walk.ts';

const STAGES = {
  'vertex shaders': ['Vertex'],
  'fragment shaders': ['Fragment'],
  'compute shaders': ['GLCompute'],
  'geometry shaders': ['Geometry'],
  'tessellation shaders': ['TessellationControl', 'TessellationEvaluation'],
  'task and mesh shaders': ['TaskEXT', 'MeshEXT', 'TaskNV', 'MeshNV'],
  'ray tracing shaders': [
    'RayGenerationKHR',
    'IntersectionKHR',
    'AnyHitKHR',
    'ClosestHitKHR',
    'MissKHR',
    'CallableKHR',
  ],
} satisfies Record<string, ShaderStage[]>;

type Stage = keyof typeof STAGES;
export type Ability = Stage | 'ray queries';

export const BASIC_STAGES: readonly Ability[] = ['vertex shaders', 'fragment shaders', 'compute shaders'];
export const OPENGL_STAGES: readonly Ability[] = [...BASIC_STAGES, 'geometry shaders', 'tessellation shaders'];
export const EVERYTHING: readonly Ability[] = [...(Object.keys(STAGES) as Stage[]), 'ray queries'];

/** Throws if the module needs something that is not among `abilities`. */
export function checkAbilities(module: Module, gpu: string, abilities: readonly Ability[]): void {
  for (const { stage, name } of module.entryPoints) {
    const needed = (Object.keys(STAGES) as Stage[]).find((kind) => STAGES[kind].some((member) => member === stage));
    if (needed !== undefined && abilities.includes(needed)) continue;
    throw new BurnishError(`${gpu} has no ${needed ?? `${stage} shaders`}: entry point '${name}' is ${stage}`);
  }
  if (!abilities.includes('ray queries') && usesRayQueries(module)) throw new BurnishError(`${gpu} has no ray queries`);
}

/** Compilers declare the capability for shaders that never use it. */
function usesRayQueries({ functions }: Module): boolean {
  return functions.some(({ body }) =>
    someInstruction(body, (inst) => inst.op.isOpaque && inst.opaque.name.startsWith('OpRayQuery')),
  );
}
