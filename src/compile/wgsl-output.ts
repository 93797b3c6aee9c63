/** From WGSL to WGSL, more than one pipeline may be tried, or none. */

import type { Shader } from '../formats/detect.ts';
import { BurnishError, Inexpressible } from '../ir/error.ts';
import type { Pipeline } from '../pipelines/pipeline.ts';
import { OPTIMIZE_SIZE } from '../pipelines/portable.ts';
import { GENTLE, SHORT_TEXT } from '../pipelines/text.ts';
import type { OptimizeResult } from './compile.ts';
import { customPassesOf } from './custom-passes.ts';
import { isIncomplete } from './faults.ts';
import type { Plan } from './options.ts';
import { readShader } from './shaders.ts';

/**
 * Fewer instructions are not always less text, so `-Os --minify` takes the shortest of several results. And an
 * optimized shader may be beyond what a browser can prove uniform, or may nest: then it is optimized less.
 */
export function bestWgsl(input: Shader, asked: Plan, attempt: (plan: Plan) => OptimizeResult): OptimizeResult {
  const plan = keepingHostNames(asked);
  const source = plan.kit.wgslSource;
  if (source === undefined) return attempt(plan);
  if (!plan.stripDebug && source.isPiece(input, plan.file))
    return { warnings: checkPiece(input, plan), output: source.copy(input, plan) };
  // No other pipeline does what a user's own pass does.
  if (customPassesOf(plan.pipeline).length > 0) return attempt(plan);
  let refusal = '';
  const resultOf = (pipeline: Pipeline): OptimizeResult[] => {
    try {
      return [attempt({ ...plan, pipeline })];
    } catch (error) {
      if (!(error instanceof BurnishError && (error.cause ?? error) instanceof Inexpressible)) throw error;
      refusal ||= error.reason;
      return [];
    }
  };
  const rivals = plan.minify && plan.pipeline === OPTIMIZE_SIZE ? SHORT_TEXT : [];
  const [best] = [plan.pipeline, ...rivals].flatMap(resultOf).sort((a, b) => a.output.length - b.output.length);
  if (best !== undefined) return best;
  const lastResort = (): OptimizeResult =>
    isSpecialized(plan) ? attempt({ ...plan, pipeline: [] }) : { output: source.copy(input, plan), warnings: [] };
  const [{ output, warnings } = lastResort()] = resultOf(GENTLE);
  return { output, warnings: [...warnings, `not fully optimized: ${refusal}`] };
}

/**
 * Gives the warnings. No pass runs on a piece: other text may call any function, write any variable, and even declare
 * its own `min`, and the IR has no place for abstract constants or aliases.
 */
function checkPiece(input: Shader, plan: Plan): string[] {
  if (isSpecialized(plan))
    throw new BurnishError(
      'there is no entry point: join the pieces before you choose one or set overrides',
      undefined,
      plan.file,
    );
  const warnings = plan.namesPasses ? ['no pass was run: there is no entry point'] : [];
  try {
    readShader(plan.kit, input, { ...plan, warn: (message) => warnings.push(message) });
  } catch (error) {
    if (!isIncomplete(error)) throw error;
    warnings.push(`${error.reason}: with no entry point here, that is left to the text that this is joined to`);
  }
  return warnings;
}

function isSpecialized({ entry, overrides = {} }: Plan): boolean {
  return entry !== undefined || Object.keys(overrides).length > 0;
}

/** A host that reflects on the text finds a resource or a vertex input whether the shader uses it or not. */
function keepingHostNames(plan: Plan): Plan {
  if (plan.minify && plan.mangleInterface) return plan;
  return { ...plan, settings: { ...plan.settings, preserveBindings: true, preserveAttributes: true } };
}
