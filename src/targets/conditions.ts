/** The `[condition] pass` of a driver's pipeline. */

import type { ShaderStage } from '../ir/stages.ts';
import type { Condition, Item, Pipeline } from '../pipelines/pipeline.ts';
import { sequence } from '../pipelines/pipeline.ts';

export const FIRST_ROUND: Condition = { label: 'in the first round', holds: (_, round) => round === 0 };

/** Of a module with several entry points, any one counts. */
export function stageIs(...stages: ShaderStage[]): Condition {
  return {
    label: `the stage is ${stages.join(' or ')}`,
    holds: ({ module }) => module.entryPoints.some(({ stage }) => stages.includes(stage)),
  };
}

export function not(condition: Condition): Condition {
  return { label: `not (${condition.label})`, holds: (context, round) => !condition.holds(context, round) };
}

/** For what is known when the pipeline is built. */
export function only(wanted: boolean, ...items: Item[]): Pipeline {
  return wanted ? sequence(...items) : [];
}
