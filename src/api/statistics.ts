import { checkIsWhole, compile, leftoverWarnings, prepare, readShader, run } from '../compile/compile.ts';
import { guarded } from '../compile/faults.ts';
import { FULL_KIT } from '../compile/kits/full.ts';
import { checkTypes, type OptimizeOptions } from '../compile/options.ts';
import { type Plan, planFor, taskFor } from '../compile/plan.ts';
import { WEBGL_OPTION_TYPES, type WebGlOptions } from '../compile/webgl-options.ts';
import { bytesOf, formatOf, type Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import type { Module } from '../ir/module.ts';
import type { ShaderStatistics } from '../stats/metrics.ts';
import { spirvMetrics } from '../stats/spirv-metrics.ts';
import { stageLabels } from '../stats/stages.ts';
import type { Metrics } from '../targets/target.ts';

export interface StatisticsOptions
  extends Pick<OptimizeOptions, 'file' | 'floatMode' | 'targetOptions' | 'key' | 'skipPasses'>,
    WebGlOptions {
  /** What runs first: by default `-O`, or with a target nothing but its own pipeline. */
  readonly passes?: string;
  /** `false` measures the shader as it is. */
  readonly optimize?: boolean;
  /** A GPU whose model estimates the metrics, after its driver's pipeline. */
  readonly target?: string;
}

const OPTION_TYPES: Record<keyof StatisticsOptions, string> = {
  file: 'string',
  passes: 'string',
  optimize: 'boolean',
  floatMode: 'string',
  target: 'string',
  targetOptions: 'object or string',
  key: 'object or string',
  skipPasses: 'object',
  ...WEBGL_OPTION_TYPES,
};

export interface StatisticsResult {
  /** One for each entry point. */
  readonly shaders: readonly ShaderStatistics[];
  readonly warnings: readonly string[];
}

/** Optimizes a shader and measures each of its entry points. */
export function statistics(input: Shader, options: StatisticsOptions = {}): StatisticsResult {
  const { file, target } = options;
  const { portable, lowering } = plansFor(options, input);
  const { output, warnings } = portable === undefined ? { output: input, warnings: [] } : compile(input, portable);
  const lowered = lowering && lower(output, lowering);
  const module = lowered?.module ?? readShader(FULL_KIT, output, { file });
  checkIsWhole(module, file);
  const metrics = guarded('the statistics', file, () => metricsOf(module, output, lowering));
  const shaders = stageLabels(module.entryPoints).map((stage, index) => ({
    file: file ?? 'shader',
    stage,
    ...(target !== undefined && { estimatedFor: target }),
    metrics: metrics[index],
  }));
  return { shaders, warnings: [...warnings, ...(lowered?.warnings ?? [])] };
}

/** A target's model measures the module, so it is not written. */
function lower(input: Shader, plan: Plan): { module: Module; warnings: string[] } {
  const job = prepare(taskFor(input, plan));
  run(job, plan.pipeline);
  return { module: job.module, warnings: [...job.warnings, ...leftoverWarnings(job.module, plan)] };
}

function metricsOf(module: Module, shader: Shader, lowering: Plan | undefined): Metrics[] {
  const estimate = lowering?.driver?.estimate;
  if (estimate === undefined) return spirvMetrics(bytesOf(shader), module);
  return module.entryPoints.map((entry) => estimate(module, entry));
}

/** First to portable SPIR-V, unless the input is taken as it is, and then to the target, if there is one. */
export function plansFor(options: StatisticsOptions, input?: Shader): { portable?: Plan; lowering?: Plan } {
  checkTypes(options, OPTION_TYPES);
  const { optimize = true, passes, ...rest } = options;
  const { file, floatMode, target, stage, defines, undefines, prelude } = rest;
  const around = { stage, defines, undefines, prelude };
  if (!optimize && passes !== undefined) throw new BurnishError('passes cannot run when optimizing is off');
  if (target === undefined) {
    const portable = planFor(FULL_KIT, { ...rest, passes: optimize ? passes : '', to: 'spirv' });
    return optimize || input === undefined || formatOf(input, file) !== 'spirv' ? { portable } : {};
  }
  // A driver compiles with the specialization constants known.
  const freezeSpecConstants = input !== undefined && formatOf(input, file) === 'spirv';
  // After the portable passes the shader is SPIR-V.
  const spent = passes !== undefined && {
    stage: undefined,
    defines: undefined,
    undefines: undefined,
    prelude: undefined,
  };
  const lowering = planFor(FULL_KIT, { ...rest, ...spent, freezeSpecConstants }, input);
  return {
    portable: passes === undefined ? undefined : planFor(FULL_KIT, { ...around, file, floatMode, passes, to: 'spirv' }),
    lowering,
  };
}
