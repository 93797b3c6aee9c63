/** What the page asks of the optimizer. */

import { compileGlslWith } from '../../src/api/glsl.ts';
import { compile, readShader } from '../../src/compile/compile.ts';
import { isIncomplete } from '../../src/compile/faults.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { type Plan, planFor } from '../../src/compile/plan.ts';
import { judgeOutput } from '../../src/compile/self-check.ts';
import { textOf } from '../../src/formats/detect.ts';
import { openMacroIn } from '../../src/formats/essl/open/index.ts';
import { type Glslang, wasmGlslang, wasmGlslangWithLines } from '../../src/formats/glsl/glslang.ts';
import { printModule } from '../../src/formats/text/index.ts';
import type { Shader, Verdict } from '../../src/index.ts';
import type { Scene } from '../picture/scene.ts';
import { isForWebGl, isGlsl, OUTPUT_FORMATS, type OutputFormat } from '../session/languages.ts';
import { type Job, settingsFor } from '../session/session.ts';
import { type Sizes, sizesOf } from './figures.ts';
import type { Run } from './run.ts';
import { sceneOf } from './scene.ts';
import { NO_MODULE, type Step, type Trace, trace } from './trace.ts';

export interface Result {
  readonly run: Run;
  readonly format: OutputFormat;
  readonly fileName: string;
  readonly sizes: Sizes;
  /** The output as text, which for SPIR-V is its IR. */
  readonly listing: string;
  readonly warnings: readonly string[];
  /** The input, and then each pass that changed it. */
  readonly steps: readonly Step[];
  /** Or why there is nothing to draw. */
  readonly scene: Scene | string;
}

export interface Judgement {
  readonly verdict: Verdict;
  /** The pass that made the difference. */
  readonly culprit?: string;
}

export async function optimizeJob(job: Job): Promise<Result> {
  const { source } = job;
  const { language, content } = source;
  const settings = settingsFor(job);
  const isVulkan = isGlsl(language) && !isForWebGl(source);
  const input = isVulkan ? await spirvOf(wasmGlslang, content, language) : content;
  const file = `shader.${isVulkan ? 'spv' : language}`;
  const plan = planOf(input, file, settings);
  const { output, warnings } = compile(input, plan);
  const run = { input, file, settings, output };
  const format = settings.target === '' ? settings.output : 'ir';
  const { to, extension } = OUTPUT_FORMATS[format];
  // Lines would end up in the output, so the steps come from a run of their own, on the text that the page shows.
  const shown = typeof content === 'string' ? content : listingOf(content);
  const located = isVulkan ? await spirvOf(wasmGlslangWithLines, content, language) : shown;
  return {
    run,
    format,
    fileName: `${source.name}.${extension}`,
    sizes: await sizesOf(to === 'spirv' ? input : content, output),
    listing: typeof output === 'string' ? output : listingOf(output),
    warnings,
    steps: stepsOf(located, { ...plan, to, keepsLines: true }),
    scene: sceneOf(run),
  };
}

export function judgeRun({ input, file, settings, output }: Run): Judgement {
  const { verdict, culprit } = judgeOutput(input, output, planOf(input, file, settings));
  return { verdict, culprit: culprit?.pass };
}

export function listingOf(spirv: Uint8Array): string {
  return printModule(readShader(FULL_KIT, spirv, {}, 'spirv'));
}

async function spirvOf(glslang: Glslang, glsl: Shader, stage: 'vert' | 'frag' | 'comp'): Promise<Uint8Array> {
  // Vulkan 1.1 has subgroups. There are no other files to include.
  return (await compileGlslWith(glslang, glsl, { stage, targetEnv: 'vulkan1.1', resolveInclude: () => undefined }))
    .output;
}

function planOf(input: Shader, file: string, { pipeline, passList, target, floatMode, output }: Run['settings']): Plan {
  if (target !== '') return planFor(FULL_KIT, { file, floatMode, target }, input);
  const passes = pipeline === 'list' ? passList : pipeline;
  const { to } = OUTPUT_FORMATS[output];
  return planFor(
    FULL_KIT,
    {
      file,
      floatMode,
      passes,
      to,
      minify: output.startsWith('minified'),
      final: to !== 'glsl' || isWhole(input, file),
    },
    input,
  );
}

/** Whether GLSL needs no text of an engine's, and asks after no macro of one. If so, a fault in it is certain. */
function isWhole(input: Shader, file: string): boolean {
  try {
    readShader(FULL_KIT, input, { file });
  } catch (error) {
    if (isIncomplete(error)) return false;
  }
  return openMacroIn(textOf(input)) === undefined;
}

/** WGSL may be read again for a gentler pipeline. The steps are those of the last try, or of the last run of open GLSL. */
function stepsOf(input: Shader, plan: Plan): Step[] {
  let last: Trace | undefined;
  compile(input, plan, (step, module, run) => {
    if (last?.module !== module) last = trace(module);
    return last.watcher(step, module, run);
  });
  if (last === undefined && plan.final === false) return [NO_MODULE];
  return (last ?? trace(readShader(FULL_KIT, input, plan))).steps;
}
