/** The stages of a graphics pipeline, and the orders in which they can stand. */
import { BurnishError } from '../ir/error.ts';
import type { Module } from '../ir/module.ts';
import type { ShaderStage } from '../ir/stages.ts';

export interface Stage {
  /** For messages. */
  readonly file: string;
  readonly module: Module;
}

/** The stages in pipeline order, each with those that may come directly after it. */
const SUCCESSORS: ReadonlyMap<ShaderStage, readonly ShaderStage[]> = new Map([
  ['Vertex', ['TessellationControl', 'Geometry', 'Fragment']],
  ['TessellationControl', ['TessellationEvaluation']],
  ['TessellationEvaluation', ['Geometry', 'Fragment']],
  ['Geometry', ['Fragment']],
  ['TaskNV', ['MeshNV']],
  ['TaskEXT', ['MeshEXT']],
  ['MeshNV', ['Fragment']],
  ['MeshEXT', ['Fragment']],
  ['Fragment', []],
]);
const ORDER = [...SUCCESSORS.keys()];

export function kindOf({ module }: Stage): ShaderStage {
  return module.entryPoints[0].stage;
}

export function canFollow(before: ShaderStage, next: ShaderStage): boolean {
  return SUCCESSORS.get(before)?.includes(next) === true;
}

/** Throws unless the stages are consecutive ones of a pipeline. */
export function inPipelineOrder<S extends Stage>(stages: readonly S[]): S[] {
  for (const stage of stages) {
    const count = stage.module.entryPoints.length;
    if (count !== 1) refuse(stage, `a stage to link has one entry point, and this has ${count}`);
    if (!SUCCESSORS.has(kindOf(stage))) refuse(stage, `a ${kindOf(stage)} shader is no stage of a graphics pipeline`);
  }
  const sorted = stages.toSorted((a, b) => ORDER.indexOf(kindOf(a)) - ORDER.indexOf(kindOf(b)));
  for (let index = 1; index < sorted.length; index++) {
    const [previous, stage] = [sorted[index - 1], sorted[index]];
    const [before, kind] = [kindOf(previous), kindOf(stage)];
    if (kind === before) refuse(stage, `a pipeline has one ${kind} stage, and ${previous.file} is one too`);
    if (!canFollow(before, kind))
      refuse(stage, `a ${kind} stage cannot directly follow the ${before} stage ${previous.file}`);
  }
  return sorted;
}

export function refuse({ file }: Stage, reason: string): never {
  throw new BurnishError(reason, undefined, file);
}
