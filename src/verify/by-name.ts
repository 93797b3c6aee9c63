import { cloneModule } from '../ir/clone.ts';
import { ESSL_DIALECT } from '../ir/dialect.ts';
import type { Module } from '../ir/module.ts';
import { placingInterface } from '../lowerings/essl/index.ts';
import { Placement } from '../lowerings/essl/placement.ts';
import { DEFAULT_SETTINGS } from '../passes/pass.ts';
import { using } from '../pipelines/pipeline.ts';
import { runPipeline } from '../pipelines/runner.ts';

/** WebGL's interface goes by names, and the interpreter's by numbers. Gives copies that have each name at one place. */
export function placedAlike(modules: readonly Module[]): Module[] {
  const pipeline = [using(placingInterface(new Placement()), {})];
  return modules.map((original) => {
    if (original.dialect !== ESSL_DIALECT) return original;
    const module = cloneModule(original);
    runPipeline(pipeline, { ...DEFAULT_SETTINGS, module });
    return module;
  });
}
