/**
 * The way of a shader, from a plan to a result:
 *
 *     read ─▶ legalize for the IR ─▶ pipeline ─▶ legalize for the format ─▶ write
 *     └────────── prepare ───────┘     run       └──────────── finish ─────────┘
 */

import { provenFeatures } from '../analysis/features-in-use.ts';
import type { ReadOptions, Source } from '../formats/codec.ts';
import { bytesOf, FORMATS, type Format, identify, type Outputs, type Shader, textOf } from '../formats/detect.ts';
import { cloneModule } from '../ir/clone.ts';
import { BurnishError } from '../ir/error.ts';
import { isLibrary } from '../ir/linkage.ts';
import type { Module } from '../ir/module.ts';
import { specialize } from '../passes/module/specialize.ts';
import { DEFAULT_SETTINGS, type Settings } from '../passes/pass.ts';
import { GENTLE } from '../pipelines/gentle.ts';
import type { PassStep, Pipeline } from '../pipelines/pipeline.ts';
import { MAX_ROUNDS, runPipeline } from '../pipelines/runner.ts';
import { checkAbilities } from '../targets/abilities.ts';
import type { ConstantFile } from '../targets/target.ts';
import type { Inconclusive, Same } from '../verify/index.ts';
import { customPassesOf } from './custom-passes.ts';
import { faultIn, guarded, isIncomplete, isInexpressible, isUnmodelled } from './faults.ts';
import { codecFor, type Kit } from './kits/kit.ts';
import { type Plan, type Task, taskFor, type Watcher } from './plan.ts';
import { checkVersion } from './target-env.ts';
import { staysAsIs, unchanged } from './unchanged.ts';
import { rewriteWebGl, type Steps } from './webgl.ts';

export interface OptimizeResult<To extends Format = Format> {
  /** Bytes for SPIR-V, a string for a text format. */
  readonly output: Outputs[To];
  readonly warnings: readonly string[];
  /** For a target that has one. */
  readonly constantFile?: ConstantFile;
  /** With `verify`. */
  readonly verdict?: Same | Inconclusive;
}

/** A task on its way. */
export interface Job extends Task {
  readonly module: Module;
  readonly warnings: string[];
}

/** Legalizing takes none of the freedom that the user gave the optimizer. */
export const LEGALIZING: Settings = { ...DEFAULT_SETTINGS, floatMode: 'exact' };

export function compile(input: Shader, plan: Plan, watcher?: Watcher): OptimizeResult {
  const task = taskFor(input, plan, watcher);
  const { source, optimizeOpen } = codecFor(plan.kit, task.from, plan.file);
  if (optimizeOpen !== undefined && task.to === task.from) {
    const steps = { prepare, carryOut: carryOut as Steps['carryOut'], optimizeOpen };
    return rewriteWebGl(task, steps);
  }
  try {
    if (staysAsIs(task)) return asIs(task);
    return source !== undefined && task.to === task.from ? rewrite(task, source) : carryOut(task, plan.pipeline);
  } catch (error) {
    if (isUnmodelled(error)) return unchanged(task, error);
    throw error;
  }
}

/** It is read all the same, so that an error in it stays an error. */
function asIs(task: Task): OptimizeResult {
  prepare(task);
  return { output: new Uint8Array(bytesOf(task.input)), warnings: [] };
}

/**
 * Source that stays in its language has more ways to come out than one. An optimized shader may be beyond what a
 * browser can prove uniform, or may nest too deeply: then it is optimized less, and at last not at all.
 */
function rewrite(asked: Task, source: Source): OptimizeResult {
  const plan = keepingHostNames(asked.plan);
  const task = { ...asked, plan };
  const text = textOf(task.input);
  if (source.isPiece(text, plan.file)) return { warnings: checkPiece(task), output: source.copy(text, plan) };
  const notes: string[] = [];
  const noted = ({ output, warnings }: OptimizeResult) => ({ output, warnings: [...warnings, ...notes] });
  for (const pipeline of [plan.pipeline, GENTLE]) {
    try {
      return noted(carryOut(task, pipeline));
    } catch (error) {
      if (plan.final === false && isIncomplete(error) && !plan.isSpecialized)
        return {
          warnings: [
            `not optimized, since other text must supply what it lacks: ${new BurnishError(error.reason, error.place).message}`,
          ],
          output: source.copy(text, plan),
        };
      // No other pipeline does what a user's own pass does.
      if (!isInexpressible(error) || customPassesOf(plan.pipeline).length > 0) throw error;
      notes[0] ??= `not fully optimized: ${error.reason}`;
    }
  }
  return noted(plan.isSpecialized ? carryOut(task, []) : { output: source.copy(text, plan), warnings: [] });
}

/** A host that reflects on the text finds a resource or a vertex input whether the shader uses it or not. */
function keepingHostNames(plan: Plan): Plan {
  if (plan.minify && plan.mangleInterface) return plan;
  return { ...plan, settings: { ...plan.settings, preserveBindings: true, preserveAttributes: true } };
}

/**
 * Gives the warnings. No pass runs on a piece: other text may call any function, write any variable, and even declare
 * its own `min`, and the IR has no place for abstract constants or aliases.
 */
function checkPiece({ input, from, plan }: Task): string[] {
  if (plan.isSpecialized) {
    const reason = 'there is no entry point: join the pieces before you choose one or set overrides';
    throw new BurnishError(reason, undefined, plan.file);
  }
  const warnings = plan.namesPasses ? ['no pass was run: there is no entry point'] : [];
  try {
    readShader(plan.kit, input, { ...plan, warn: (message) => warnings.push(message) }, from);
  } catch (error) {
    if (!isIncomplete(error)) throw error;
    warnings.push(`${error.reason}: with no entry point here, that is left to the text that this is joined to`);
  }
  return warnings;
}

function carryOut(task: Task, pipeline: Pipeline): OptimizeResult {
  const { plan } = task;
  const job = plan.specialization === undefined ? prepare(task) : variantOf(prepareUnspecialized(task), plan);
  run(job, pipeline);
  return finish(job);
}

/** The part of the way that is the same for all values of the specialization constants. */
export function prepareUnspecialized(task: Task): Job {
  const job = prepare({ ...task, plan: { ...task.plan, specialization: undefined } });
  run(job, task.plan.headStart);
  return job;
}

/** A copy of a job that goes on by another plan. */
export function variantOf(shared: Job, plan: Plan): Job {
  const job = { ...shared, plan, module: cloneModule(shared.module), warnings: [...shared.warnings] };
  applySpecialization(job.module, plan, job.warnings);
  return job;
}

export function applySpecialization(module: Module, { specialization, file }: Plan, warnings: string[] = []): void {
  if (specialization === undefined) return;
  guarded('specializing', file, () => specialize(module, specialization, (message) => warnings.push(message)));
}

/** Reads the shader, legalizes it for the IR, and settles what the passes may bring in. */
export function prepare(task: Task): Job {
  const { input, from, to, plan, watcher, afterReading } = task;
  const { kit, driver, file } = plan;
  const warnings: string[] = [];
  const destination = driver === undefined && (to === 'spirv' || to === 'ir') ? to : 'elsewhere';
  const module = readShader(kit, input, { warn: (message) => warnings.push(message), ...plan, destination }, from);
  if (destination === 'elsewhere') checkIsWhole(module, file);
  applySpecialization(module, plan, warnings);
  afterReading?.(module);
  // The task may be an earlier job, whose module is not the original any more.
  const job = { input, from, to, plan, watcher, afterReading, module, warnings };
  const output = codecFor(kit, to, file);
  if (driver !== undefined) guarded('the target', file, () => checkAbilities(module, driver.gpu, driver.abilities));
  if (driver !== undefined || !output.dialects.includes(module.dialect)) run(job, kit.legalizeForIr ?? [], LEGALIZING);
  // A target's output goes to no translator.
  if (driver === undefined) module.features &= output.features | provenFeatures(module);
  if (plan.targetEnv !== undefined) checkVersion(module.version, plan.targetEnv, file);
  return job;
}

/** Only SPIR-V can leave something to a linker. */
export function checkIsWhole(module: Module, file: string | undefined): void {
  if (isLibrary(module))
    throw new BurnishError('the module is a library: link it first, as with spirv-link', undefined, file);
}

export function readShader(
  kit: Kit,
  input: Shader,
  options: ReadOptions = {},
  from = identify(input, options.file, options.stage !== undefined),
): Module {
  const codec = codecFor(kit, from, options.file);
  return guarded(`the ${FORMATS[from].title} reader`, options.file, () => codec.read(input, options));
}

/** Every pass of a job runs here, so its watcher sees them all, and a fault names the one that was running. */
export function run(job: Job, pipeline: Pipeline, settings = job.plan.settings): void {
  if (pipeline.length === 0) return;
  const { module, plan, warnings, watcher } = job;
  let running: string | undefined;
  const starting = (step: PassStep): void => {
    running = step.pass.name;
  };
  const around = watcher && ((step: PassStep, runPass: () => boolean) => watcher(step, module, runPass));
  const warn = (message: string): unknown => warnings.push(message);
  const unsettled = (): unknown => warn(`a loop of passes was stopped after ${MAX_ROUNDS} rounds`);
  try {
    runPipeline(pipeline, { module, warn, ...settings }, { starting, around, unsettled });
  } catch (cause) {
    throw faultIn(running === undefined ? 'the pipeline' : `pass ${running}`, plan.file, cause);
  }
}

/** Legalizes the module for its format, and writes it. */
export function finish(job: Job): OptimizeResult {
  const { module, to, plan } = job;
  const codec = codecFor(plan.kit, to, plan.file);
  const constantFile = guarded('the target', plan.file, () => plan.driver?.constantFile?.(module));
  run(job, codec.legalize, LEGALIZING);
  const output = guarded(`the ${FORMATS[to].title} writer`, plan.file, () => codec.write(module, plan));
  const warnings = [...job.warnings, ...leftoverWarnings(module, plan)];
  return { output, warnings, ...(constantFile && { constantFile }) };
}

export function leftoverWarnings(module: Module, { kit, driver, pipeline, settings }: Plan): string[] {
  if (driver === undefined) return [];
  const left = kit.leftovers?.(pipeline, { ...settings, module }) ?? [];
  return left.length === 0 ? [] : [`not lowered for ${driver.gpu}: ${left.join(', ')}`];
}
