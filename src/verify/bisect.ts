import { cloneModule } from '../ir/clone.ts';
import type { Module } from '../ir/module.ts';
import type { Settings } from '../passes/pass.ts';
import type { PassStep, Pipeline } from '../pipelines/pipeline.ts';
import { runPipeline } from '../pipelines/runner.ts';
import { compareModules } from './compare.ts';
import type { CompareOptions } from './search.ts';
import type { Differs } from './verdict.ts';

/** The run of a pass that first made a module differ from its input. */
export interface Culprit {
  readonly pass: string;
  /** The module as the pass found it, and as it left it. */
  readonly before: Module;
  readonly after: Module;
  readonly verdict: Differs;
}

/**
 * Runs the pipeline on a copy of `input`, and compares after every pass that changes something.
 * Halving would be quicker, but a later pass can hide what an earlier one broke. Undefined means
 * that no pass is to blame, which leaves the writer.
 */
export function bisect(
  input: Module,
  pipeline: Pipeline,
  settings: Settings,
  options: Omit<CompareOptions, 'floatMode'> = {},
): Culprit | undefined {
  const module = cloneModule(input);
  let before = cloneModule(input);
  let culprit: Culprit | undefined;
  const around = ({ pass }: PassStep, run: () => boolean): boolean => {
    if (culprit !== undefined || !run()) return false;
    const verdict = compareModules(input, module, { ...options, floatMode: settings.floatMode });
    if (verdict.kind === 'differs') culprit = { pass: pass.name, before, after: module, verdict };
    else before = cloneModule(module);
    return true;
  };
  runPipeline(pipeline, { ...settings, module }, { around });
  return culprit;
}
