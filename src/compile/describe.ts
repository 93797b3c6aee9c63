/** Passes and pipelines as text, for `burnish passes`, diagnostics and the manual. */
import type { PassOption, PassOptions } from '../passes/pass.ts';
import type { PassStep, Pipeline, Step } from '../pipelines/pipeline.ts';

/** Each as `name=value`, the way a pass list takes it. */
export function describeOptions(options: PassOptions): string[] {
  return Object.entries(options).map(([name, value]) => `${name}=${describeValue(value)}`);
}

/** The pass's name, with the options that are not at their defaults. */
export function describePassStep({ pass, options }: PassStep): string {
  const defaults = describeOptions(pass.defaults);
  const changed = describeOptions(options).filter((option) => !defaults.includes(option));
  return changed.length === 0 ? pass.name : `${pass.name}(${changed.join(',')})`;
}

/** A line for each step, indented under what controls it. */
export function describePipeline(pipeline: Pipeline): string[] {
  return pipeline.flatMap(describeStep);
}

function describeStep(step: Step): string[] {
  if (step.kind === 'pass') return [describePassStep(step)];
  const body = describePipeline(step.body).map((line) => `  ${line}`);
  switch (step.kind) {
    case 'loop':
      return ['until nothing changes:', ...body];
    case 'quiet':
      return ['not counted as a change:', ...body];
    case 'ifProgress':
      return [...describeStep(step.step), 'if that changed something:', ...body];
    case 'when':
      return [`when ${step.condition.label}:`, ...body];
  }
}

function describeValue(value: PassOption): string {
  return typeof value === 'object' ? `[${value.join(',')}]` : String(value);
}
