import { finish, type Job, prepare, run } from '../compile/compile.ts';
import { guarded } from '../compile/faults.ts';
import { FULL_KIT } from '../compile/kits/full.ts';
import { checkTypes, type OptimizeOptions } from '../compile/options.ts';
import { planFor, taskFor } from '../compile/plan.ts';
import { checkLinked } from '../compile/self-check.ts';
import type { Format, Outputs, Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { linkStages } from '../link/link.ts';
import { inPipelineOrder, type Stage } from '../link/stages.ts';
import type { Inconclusive, Same } from '../verify/index.ts';

export interface LinkStage {
  readonly input: Shader;
  /** Its name, for messages. */
  readonly file?: string;
  /** The entry point to take from a WGSL shader. */
  readonly entry?: string;
}

export interface LinkOptions<To extends Format = Format>
  extends Omit<OptimizeOptions<To>, 'file' | 'entry' | 'target' | 'targetOptions' | 'key'> {
  /** Run the pipeline before and after, and throw if a difference shows. */
  readonly verify?: boolean;
}

export interface LinkResult<To extends Format = Format> {
  /** One for each stage, in the order in which they were given. */
  readonly outputs: readonly Outputs[To][];
  readonly warnings: readonly string[];
  /** With `verify`. */
  readonly verdict?: Same | Inconclusive;
}

/**
 * Optimizes the stages of one graphics pipeline together. They may come in any order, and the
 * outputs work only with each other. Throws a `BurnishError` for stages that do not match.
 */
export function link<To extends Format = Format>(
  stages: readonly LinkStage[],
  options: LinkOptions<To> = {},
): LinkResult<To> {
  for (const name of ['file', 'entry']) {
    if (name in options) throw new BurnishError(`option '${name}' belongs to each stage`);
  }
  if ((options as OptimizeOptions).target !== undefined)
    throw new BurnishError('linking takes no target: link first, then give each stage to the target');
  if (!Array.isArray(stages) || stages.length < 2) throw new BurnishError('linking needs at least two stages');
  const jobs = stages.map((stage, index) => jobFor(stage, index, options));
  const pipeline = inPipelineOrder(jobs);
  const shared: string[] = [];
  guarded('the linker', undefined, () =>
    linkStages(pipeline, {
      optimize: (job) => run(job, job.plan.pipeline),
      warn: (message) => shared.push(message),
    }),
  );
  const outputs = jobs.map((job) => finish(job).output);
  const own = jobs.flatMap(({ file, warnings }) => warnings.map((warning) => `${file}: ${warning}`));
  const result = { outputs: outputs as Outputs[To][], warnings: [...new Set([...own, ...shared])] };
  if (!options.verify) return result;
  const written = pipeline.map((job) => outputs[jobs.indexOf(job)]);
  return { ...result, verdict: checkLinked(pipeline, written) };
}

function jobFor(stage: LinkStage, index: number, options: OptimizeOptions): Job & Stage {
  if (stage?.input === undefined) throw new BurnishError('a stage is an object such as { input, file }');
  const { input, ...names } = stage;
  checkTypes(names, { file: 'string', entry: 'string' });
  const { file = `stage ${index + 1}`, entry } = names;
  return { ...prepare(taskFor(input, planFor(FULL_KIT, { ...options, file, entry }))), file };
}
