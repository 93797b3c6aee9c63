import { checkIsWhole, compile, finish, type Job, prepare, readShader, run } from '../compile/compile.ts';
import { guarded, isIncomplete, isUnmodelled } from '../compile/faults.ts';
import { FULL_KIT } from '../compile/kits/full.ts';
import { checkTypes, type OptimizeOptions } from '../compile/options.ts';
import { planFor, type Task, taskFor } from '../compile/plan.ts';
import { checkLinked } from '../compile/self-check.ts';
import { type Format, type Outputs, type Shader, textOf } from '../formats/detect.ts';
import { openMacroIn } from '../formats/essl/open/index.ts';
import { statesVersion } from '../formats/essl/open/tokens.ts';
import { vocabularyWithout } from '../formats/essl/writer/write.ts';
import { Scope } from '../formats/structured/scope.ts';
import { ESSL_DIALECT } from '../ir/dialect.ts';
import { BurnishError } from '../ir/error.ts';
import { checkPair, linkByName, locatingLike, renameVaryings } from '../link/by-name.ts';
import { linkStages } from '../link/link.ts';
import { inPipelineOrder, refuse, type Stage } from '../link/stages.ts';
import type { Inconclusive, Same } from '../verify/index.ts';

export interface LinkStage {
  readonly input: Shader;
  /** Its name, for messages. */
  readonly file?: string;
  /** The entry point to take from a WGSL shader. */
  readonly entry?: string;
}

export interface LinkOptions<To extends Format = Format>
  extends Omit<OptimizeOptions<To>, 'file' | 'entry' | 'stage' | 'target' | 'targetOptions' | 'key'> {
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
  const tasks = stages.map((stage, index) => taskOf(stage, index, options));
  const obstacle = tasks.map(obstacleIn).find((found) => found !== undefined);
  if (obstacle !== undefined) return apart(tasks, obstacle) as LinkResult<To>;
  const jobs = matched(tasks).map((task): Job & Stage => ({ ...prepare(task), file: task.plan.file as string }));
  for (const { module, file } of jobs) checkIsWhole(module, file);
  const pipeline = inPipelineOrder(jobs);
  const shared: string[] = [];
  const optimize = (job: Job & Stage): void => run(job, job.plan.pipeline);
  const warn = (message: string): unknown => shared.push(message);
  const staysGlsl = jobs[0].module.dialect === ESSL_DIALECT;
  guarded('the linker', undefined, () =>
    staysGlsl ? linkByName(pipeline[0], pipeline[1], optimize) : linkStages(pipeline, { optimize, warn }),
  );
  if (staysGlsl && options.mangleInterface) renameVaryings(pipeline, (taken) => new Scope(vocabularyWithout(taken)));
  const outputs = jobs.map((job) => finish(job).output);
  const own = jobs.flatMap(({ file, warnings }) => warnings.map((warning) => `${file}: ${warning}`));
  const result = { outputs: outputs as Outputs[To][], warnings: [...new Set([...own, ...shared])] };
  if (!options.verify) return result;
  const written = pipeline.map((job) => outputs[jobs.indexOf(job)]);
  return { ...result, verdict: checkLinked(pipeline, written) };
}

/** WebGL's stages match by name. Checks that they do, and gives their varyings the same locations in any translation. */
function matched(tasks: readonly Task[]): readonly Task[] {
  if (!tasks.some(({ from }) => from === 'glsl')) return tasks;
  const stages = inPipelineOrder(
    tasks.map(({ input, from, plan }) => ({
      file: plan.file as string,
      module: readShader(plan.kit, input, plan, from),
    })),
  );
  const stranger = stages.find(({ module }) => module.dialect !== ESSL_DIALECT);
  if (stranger !== undefined) refuse(stranger, "a WebGL shader links only with another of WebGL's");
  checkPair(stages[0], stages[1]);
  const afterReading = locatingLike(stages[0].module);
  return tasks.map((task) => (task.to === 'glsl' ? task : { ...task, afterReading }));
}

/** Why GLSL that is to stay GLSL cannot be linked: the stages that the browser gets may be others. */
function obstacleIn({ input, from, to, plan }: Task): string | undefined {
  if (from !== 'glsl' || to !== 'glsl') return undefined;
  if (plan.prelude !== undefined) return 'the prelude must stay out of the output';
  const open = plan.final ? undefined : openMacroIn(textOf(input), plan);
  if (open !== undefined) return `${plan.file} does not settle '${open}'`;
  if (!plan.final && !statesVersion(textOf(input)))
    return `${plan.file} has no #version and is not final (--final), so an engine may choose its version and precisions`;
  try {
    readShader(plan.kit, input, { ...plan, assumesDevice: false }, from);
  } catch (error) {
    if (isUnmodelled(error) || (!plan.final && isIncomplete(error))) return `${plan.file}: ${error.reason}`;
    throw error;
  }
  return undefined;
}

function apart(tasks: readonly Task[], obstacle: string): LinkResult {
  const results = tasks.map(({ input, plan }) => compile(input, plan));
  const own = results.flatMap(({ warnings }, index) =>
    warnings.map((warning) => `${tasks[index].plan.file}: ${warning}`),
  );
  return {
    outputs: results.map(({ output }) => output),
    warnings: [`not linked, but optimized apart: ${obstacle}`, ...own],
  };
}

function taskOf(stage: LinkStage, index: number, options: OptimizeOptions): Task {
  if (stage?.input === undefined) throw new BurnishError('a stage is an object such as { input, file }');
  const { input, ...names } = stage;
  checkTypes(names, { file: 'string', entry: 'string' });
  const { file = `stage ${index + 1}`, entry } = names;
  return taskFor(input, planFor(FULL_KIT, { ...options, file, entry }));
}
