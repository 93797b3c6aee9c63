/** From WGSL to WGSL, more than one pipeline may be tried. */
import { BurnishError, Inexpressible } from '../ir/error.ts';
import type { Pipeline } from '../pipelines/pipeline.ts';
import { OPTIMIZE_SIZE } from '../pipelines/portable.ts';
import { GENTLE, SHORT_TEXT } from '../pipelines/text.ts';
import type { OptimizeResult } from './carry-out.ts';
import { customPassesOf } from './custom/registry.ts';
import type { Plan } from './options.ts';

/**
 * Fewer instructions are not always less text, so `-Os --minify` takes the shortest of several results. And an
 * optimized shader may be beyond what a browser can prove uniform, or may nest: then it is optimized less.
 */
export function bestWgsl(asked: Plan, attempt: (plan: Plan) => OptimizeResult): OptimizeResult {
  const plan = keepingHostNames(asked);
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
  const [{ output, warnings } = attempt({ ...plan, pipeline: [], asGiven: true })] = resultOf(GENTLE);
  return { output, warnings: [...warnings, `not fully optimized: ${refusal}`] };
}

/** A host that reflects on the text finds a resource or a vertex input whether the shader uses it or not. */
function keepingHostNames(plan: Plan): Plan {
  if (plan.minify && plan.mangleInterface) return plan;
  return { ...plan, settings: { ...plan.settings, preserveBindings: true, preserveAttributes: true } };
}
