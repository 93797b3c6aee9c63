import type { EntryPoint } from '../ir/module.ts';

/** As Mesa abbreviates them. The others keep SPIR-V's name, without its vendor. */
const ABBREVIATIONS: Readonly<Record<string, string>> = {
  Vertex: 'VS',
  TessellationControl: 'TCS',
  TessellationEvaluation: 'TES',
  Geometry: 'GS',
  Fragment: 'FS',
  GLCompute: 'CS',
};

/** A label for each entry point that no other in the module has. */
export function stageLabels(entries: readonly EntryPoint[]): string[] {
  const stages = entries.map(({ stage }) => ABBREVIATIONS[stage] ?? stage.replace(/(KHR|EXT|NV)$/, ''));
  return stages.map((stage, index) =>
    stages.indexOf(stage) === stages.lastIndexOf(stage) ? stage : `${stage}:${entries[index].name}`,
  );
}
