/** From WebGL's GLSL to the same. A text that is final is one module; of any other, each run of known statements is. */
import type { Codec } from '../formats/codec.ts';
import { textOf } from '../formats/detect.ts';
import type { Optimizer } from '../formats/essl/open/index.ts';
import { BurnishError } from '../ir/error.ts';
import { GENTLE } from '../pipelines/gentle.ts';
import type { Pipeline } from '../pipelines/pipeline.ts';
import { customPassesOf } from './custom-passes.ts';
import { guarded, isInexpressible, isUnmodelled } from './faults.ts';
import type { Task } from './plan.ts';

interface Rewritten {
  readonly output: string;
  readonly warnings: readonly string[];
}

/** What `compile.ts` lends. */
export interface Steps {
  prepare(task: Task): unknown;
  carryOut(task: Task, pipeline: Pipeline): Rewritten;
  readonly optimizeOpen: NonNullable<Codec['optimizeOpen']>;
}

/** Unrolling and inlining may make a run longer, where its size is not the aim. */
const GROWTH_FOR_SPEED = 2;

export function rewriteWebGl(task: Task, steps: Steps): Rewritten {
  const { plan } = task;
  const notes: string[] = [];
  if (plan.final && plan.prelude === undefined) {
    try {
      return expressed({ ...task, plan: { ...plan, assumesDevice: false } }, steps);
    } catch (error) {
      if (!isUnmodelled(error) && !isInexpressible(error)) throw error;
      notes.push(`partly optimized: ${error.reason}`);
    }
  }
  if (plan.final) check(task, steps);
  const optimizer = optimizerFor(task, steps, notes);
  const { output, warnings } = guarded('the GLSL reader', plan.file, () =>
    steps.optimizeOpen(textOf(task.input), plan, optimizer),
  );
  return { output, warnings: [...new Set([...notes, ...warnings])] };
}

/** As a device with every extension would. */
function check(task: Task, { prepare }: Steps): void {
  try {
    prepare(task);
  } catch (error) {
    if (!isUnmodelled(error)) throw error;
  }
}

/** What the optimizer makes may be beyond WebGL 1's limits. Then it optimizes less. */
function expressed(task: Task, { carryOut }: Steps): Rewritten {
  const { pipeline } = task.plan;
  try {
    return carryOut(task, pipeline);
  } catch (error) {
    if (!isInexpressible(error) || customPassesOf(pipeline).length > 0) throw error;
    const { output, warnings } = carryOut(task, GENTLE);
    return { output, warnings: [...warnings, `not fully optimized: ${error.reason}`] };
  }
}

function optimizerFor(whole: Task, steps: Steps, notes: string[]): Optimizer {
  const spent = { prelude: undefined, defines: undefined, undefines: undefined };
  const plan = { ...whole.plan, ...spent, mangleInterface: false, keepsLines: false };
  return {
    growth: plan.minify || plan.isForSize ? 1 : GROWTH_FOR_SPEED,
    optimize({ text, stage, externals, defaults, isExact }) {
      const settings = isExact ? { ...plan.settings, floatMode: 'exact' as const } : plan.settings;
      const task = {
        ...whole,
        input: text,
        plan: { ...plan, stage, externals, settings, splice: { defaults, taken: new Set<string>() } },
      };
      try {
        return { text: expressed(task, steps).output };
      } catch (error) {
        if (!(error instanceof BurnishError)) throw error;
        const { place, reason } = error;
        if (isUnmodelled(error) || isInexpressible(error)) return 'beyond';
        if (place !== undefined) return 'invalid';
        if (customPassesOf(plan.pipeline).length > 0) throw error;
        // The run is right as it stands, so not even a fault of Burnish's own need stop a build.
        notes.push(`partly optimized: ${reason}`);
        return 'beyond';
      }
    },
  };
}
