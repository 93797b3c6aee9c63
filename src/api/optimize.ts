import type { Module } from '../ir/module.ts';
import type { PassStep } from '../pipelines/pipeline.ts';
import { MAX_ROUNDS, runPipeline } from '../pipelines/runner.ts';
import { guarded } from './faults.ts';
import { type Format, formatOf, type Outputs, readShader, type Shader, writeShader } from './formats.ts';
import { lowerForSpirv } from './lowering.ts';
import { type OptimizeOptions, type Plan, planFor } from './options.ts';
import { checkVersion } from './target-env.ts';

export interface OptimizeResult<To extends Format = Format> {
  /** Bytes for SPIR-V, a string for a text format. */
  readonly output: Outputs[To];
  readonly warnings: readonly string[];
}

/** Wraps each run of a pass. Calls `run` once and returns its result. */
export type Watcher = (step: PassStep, module: Module, run: () => boolean) => boolean;

/** Optimizes one shader. Throws a `BurnishError` for input or options that it cannot take. */
export function optimize<To extends Format = Format>(
  input: Shader,
  options: OptimizeOptions<To> = {},
): OptimizeResult<To> {
  return carryOut(input, planFor(options)) as OptimizeResult<To>;
}

export function carryOut(input: Shader, plan: Plan, watcher?: Watcher): OptimizeResult {
  const warnings: string[] = [];
  const module = readShader(input, { ...plan, warn: (message) => warnings.push(message) });
  const to = plan.to ?? formatOf(input, plan.file);
  if (to === 'spirv') warnings.push(...lowerForSpirv(module, plan.file));
  if (plan.targetEnv !== undefined) checkVersion(module.version, plan.targetEnv, plan.file);
  runPipeline(
    plan.pipeline,
    { ...plan.settings, module },
    {
      around: (step, run) =>
        guarded(`pass ${step.pass.name}`, plan.file, watcher === undefined ? run : () => watcher(step, module, run)),
      unsettled: () => warnings.push(`a loop of passes was stopped after ${MAX_ROUNDS} rounds`),
    },
  );
  return { output: writeShader(module, to, plan), warnings };
}
