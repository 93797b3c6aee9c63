/** The families of stages. A stage is what SPIR-V calls an execution model. */
import type { ShaderStage } from './names.generated.ts';

export type { ShaderStage };

export function isTaskStage(stage: ShaderStage | undefined): boolean {
  return stage === 'TaskEXT' || stage === 'TaskNV';
}

export function isMeshStage(stage: ShaderStage | undefined): boolean {
  return stage === 'MeshEXT' || stage === 'MeshNV';
}

export function hasWorkgroups(stage: ShaderStage | undefined): boolean {
  return stage === 'GLCompute' || isTaskStage(stage) || isMeshStage(stage);
}

/** Whether one invocation can see the outputs that another writes. */
export function sharesOutputs(stage: ShaderStage | undefined): boolean {
  return stage === 'TessellationControl' || isMeshStage(stage);
}
