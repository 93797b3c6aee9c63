/** `opt --verify`: compares what was written with what was read, so that the writer is checked along with the passes. */

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { ReadOptions } from '../formats/codec.ts';
import type { Shader } from '../formats/detect.ts';
import { printModule } from '../formats/text/index.ts';
import { BurnishError } from '../ir/error.ts';
import { Module } from '../ir/module.ts';
import { ALL_PASSES } from '../passes/index.ts';
import { isRulePass } from '../passes/rule-pass.ts';
import { omitting, type PassStep, passStepsOf } from '../pipelines/pipeline.ts';
import { runPipeline } from '../pipelines/runner.ts';
import { WGSL_CODE } from '../pipelines/to-wgsl.ts';
import { describeVerdict } from '../verify/describe.ts';
import {
  bisect,
  type Culprit,
  compareModules,
  comparePipelines,
  heldToBar,
  type Inconclusive,
  type Same,
  type Verdict,
} from '../verify/index.ts';
import { matchInterface, readBack, readToCompare } from './comparing.ts';
import { applySpecialization, prepare } from './compile.ts';
import { guarded } from './faults.ts';
import { type Plan, type Task, taskFor } from './plan.ts';

/** A diff takes time quadratic in this. */
const MAX_CHANGED_LINES = 4000;

/** Throws at a difference, and says whose fault it is. */
export function checkOutput(input: Shader, output: Shader, plan: Plan): Same | Inconclusive {
  const { verdict, culprit } = judgeOutput(input, output, plan);
  if (verdict.kind !== 'differs') return verdict;
  const suspect = culprit === undefined ? 'the writer' : `pass ${culprit.pass}`;
  const evidence =
    culprit === undefined ? [describeVerdict(verdict)] : [describeVerdict(culprit.verdict), changeOf(culprit)];
  const reason = [`not written: ${suspect} changed what the shader does`, ...evidence].join('\n');
  throw new BurnishError(reason, undefined, plan.file);
}

/** A difference with no `culprit` is the writer's. */
export function judgeOutput(input: Shader, output: Shader, asked: Plan): { verdict: Verdict; culprit?: Culprit } {
  // Read as the optimizer read it: what the user asked to change is no difference.
  const { from, to, plan } = taskFor(input, asked);
  const original = readToCompare(input, plan, plan.final ?? from !== 'glsl');
  if (!(original instanceof Module)) return { verdict: original };
  return guarded('the verifier', plan.file, () => {
    applySpecialization(original, plan);
    const written = readBack(output, to, to === 'glsl' ? surroundingsOf(original, plan) : {});
    matchInterface(original, written, plan.file);
    runPipeline(plan.deviations, { ...plan.settings, module: original });
    const freedom = {
      floatMode: plan.settings.floatMode,
      approximates: plan.driver !== undefined || passStepsOf(plan.pipeline).some(roundsItsOwnWay),
    };
    const verdict = compareModules(original, written, freedom);
    if (verdict.kind !== 'differs') return { verdict: heldToBar(verdict, plan.minCoverage) };
    const applied = passStepsOf(plan.deviations);
    const others = omitting(plan.pipeline, (step) => applied.includes(step));
    // The original has the output's interface already, which leaves this much of the legalizing.
    const suspects = to === 'wgsl' ? [...others, ...WGSL_CODE] : others;
    return { verdict, culprit: bisect(original, suspects, plan.settings, freedom) };
  });
}

/** The same for linked stages, in pipeline order, and what was written for each. */
export function checkLinked(stages: readonly Task[], outputs: readonly Shader[]): Same | Inconclusive {
  const originals = stages.map((stage) => prepare(stage).module);
  const written = stages.map(({ to, plan }, index) =>
    readBack(outputs[index], to, to === 'glsl' ? surroundingsOf(originals[index], plan) : {}),
  );
  const { settings, minCoverage } = stages[0].plan;
  const verdict = guarded('the verifier', undefined, () =>
    heldToBar(comparePipelines(originals, written, { floatMode: settings.floatMode }), minCoverage),
  );
  if (verdict.kind !== 'differs') return verdict;
  throw new BurnishError(`not written: linking changed what the pipeline does\n${describeVerdict(verdict)}`);
}

/** GLSL that was written goes where its source went. */
function surroundingsOf({ entryPoints }: Module, { defines, undefines, prelude }: Plan): ReadOptions {
  return { stage: entryPoints[0].stage === 'Vertex' ? 'vert' : 'frag', defines, undefines, prelude };
}

/** Lowerings, a driver's rules and a user's own passes were asked for by name, and are held only to relaxed floats. */
function roundsItsOwnWay({ pass, options }: PassStep): boolean {
  if (!ALL_PASSES.includes(pass)) return true;
  return isRulePass(pass) && pass.tableFor(options).rules.some((rule) => rule.isDriversWay);
}

function changeOf({ pass, before, after }: Culprit): string {
  const [old, changed] = [before, after].map((module) => printModule(module, { locations: false }));
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`before ${pass}`, `after ${pass}`, old, changed, undefined, undefined, options);
  return (
    patch?.trimEnd() ?? `${pass} changed more than ${MAX_CHANGED_LINES} lines; --print-after ${pass} shows the result`
  );
}
