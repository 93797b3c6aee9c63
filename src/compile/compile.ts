/** Takes one shader through a plan: reading, passes and writing. */
import { provenFeatures } from '../analysis/features-in-use.ts';
import { checkShader, FORMATS, type Format, formatOf, type Outputs, type Shader } from '../formats/detect.ts';
import type { Module } from '../ir/module.ts';
import type { PassStep } from '../pipelines/pipeline.ts';
import { MAX_ROUNDS, runPipeline } from '../pipelines/runner.ts';
import { checkAbilities } from '../targets/abilities.ts';
import type { ConstantFile } from '../targets/target.ts';
import type { Inconclusive, Same } from '../verify/index.ts';
import { faultIn, guarded, isUnmodelled } from './faults.ts';
import type { Plan } from './options.ts';
import { readShader, writeShader } from './shaders.ts';
import { checkVersion } from './target-env.ts';
import { unchanged } from './unchanged.ts';
import { bestWgsl } from './wgsl-output.ts';

export interface OptimizeResult<To extends Format = Format> {
  /** Bytes for SPIR-V, a string for a text format. */
  readonly output: Outputs[To];
  readonly warnings: readonly string[];
  /** For a target that has one. */
  readonly constantFile?: ConstantFile;
  /** With `verify`. */
  readonly verdict?: Same | Inconclusive;
}

/** Wraps each run of a pass. Calls `run` once and returns its result. */
export type Watcher = (step: PassStep, module: Module, run: () => boolean) => boolean;

export function carryOut(input: Shader, plan: Plan, watcher?: Watcher): OptimizeResult {
  checkShader(input, plan.file);
  const from = formatOf(input, plan.file);
  const to = plan.to ?? from;
  const attempt = (variant: Plan): OptimizeResult => resultOf(transform(input, variant, watcher), to, variant);
  try {
    return from === 'wgsl' && to === 'wgsl' ? bestWgsl(input, plan, attempt) : attempt(plan);
  } catch (error) {
    if (isUnmodelled(error)) return unchanged(input, from, plan, error);
    throw error;
  }
}

export interface Transformed {
  readonly module: Module;
  readonly warnings: string[];
}

/** All but the writing. */
export function transform(input: Shader, plan: Plan, watcher?: Watcher): Transformed {
  const warnings: string[] = [];
  const module = readForPlan(input, plan, warnings);
  runPlan(module, plan, warnings, watcher);
  return { module, warnings: [...warnings, ...leftoverWarnings(module, plan)] };
}

export function leftoverWarnings(module: Module, { kit, driver, pipeline, settings }: Plan): string[] {
  if (driver === undefined) return [];
  const left = kit.leftovers?.(pipeline, { ...settings, module }) ?? [];
  return left.length === 0 ? [] : [`not lowered for ${driver.gpu}: ${left.join(', ')}`];
}

export function resultOf<To extends Format>({ module, warnings }: Transformed, to: To, plan: Plan): OptimizeResult<To> {
  const constantFile = guarded('the target', plan.file, () => plan.driver?.constantFile?.(module));
  return { output: writeShader(plan.kit, module, to, plan), warnings, ...(constantFile && { constantFile }) };
}

/** The module, checked against the plan and ready for its passes. */
export function readForPlan(input: Shader, plan: Plan, warnings: string[]): Module {
  const { kit, driver } = plan;
  const module = readShader(kit, input, { ...plan, warn: (message) => warnings.push(message) });
  if (driver !== undefined)
    guarded('the target', plan.file, () => checkAbilities(module, driver.gpu, driver.abilities));
  const to = plan.to ?? formatOf(input, plan.file);
  if (driver !== undefined || to === 'spirv') warnings.push(...(kit.lowerForSpirv?.(module, plan.file) ?? []));
  // A target's output goes to no translator.
  if (driver === undefined) module.features = FORMATS[to].features | provenFeatures(module);
  if (plan.targetEnv !== undefined) checkVersion(module.version, plan.targetEnv, plan.file);
  return module;
}

export function runPlan(module: Module, plan: Plan, warnings: string[], watcher?: Watcher): void {
  let running: string | undefined;
  const around = (step: PassStep, run: () => boolean): boolean => {
    running = step.pass.name;
    return watcher === undefined ? run() : watcher(step, module, run);
  };
  const unsettled = (): unknown => warnings.push(`a loop of passes was stopped after ${MAX_ROUNDS} rounds`);
  try {
    runPipeline(plan.pipeline, { ...plan.settings, module }, { around, unsettled });
  } catch (cause) {
    throw faultIn(running === undefined ? 'the pipeline' : `pass ${running}`, plan.file, cause);
  }
}
