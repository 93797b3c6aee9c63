/** Formats grow faster than builds update their tools, so a shader that Burnish cannot model goes through as it is. */

import { FORMATS, type Format, type Shader, textOf } from '../formats/detect.ts';
import { versionOf } from '../formats/spirv/binary.ts';
import { BurnishError } from '../ir/error.ts';
import type { OptimizeResult } from './compile.ts';
import type { Plan } from './options.ts';
import { checkVersion } from './target-env.ts';

/** The input as the result, with a warning. Throws if the plan asks for more than a better shader. */
export function unchanged(input: Shader, format: Format, plan: Plan, obstacle: BurnishError): OptimizeResult {
  const demand = demandOf(plan, format);
  if (demand !== undefined) {
    const error = new BurnishError(`cannot ${demand}: ${obstacle.reason}`, obstacle.place, plan.file);
    throw Object.assign(error, { cause: obstacle });
  }
  const warnings = [`written unchanged: ${obstacle.reason}`];
  if (typeof input === 'string' || format !== 'spirv') return { output: textOf(input), warnings };
  if (plan.targetEnv !== undefined) checkVersion(versionOf(input), plan.targetEnv, plan.file);
  return { output: new Uint8Array(input), warnings };
}

function demandOf(plan: Plan, format: Format): string | undefined {
  if (plan.driver !== undefined) return `lower for ${plan.driver.gpu}`;
  if (plan.to !== undefined && plan.to !== format) return `write ${FORMATS[plan.to].title}`;
  if (plan.namesPasses) return 'run the listed passes';
  if (plan.stripDebug) return 'strip debug information';
  if (plan.stripNonSemantic) return 'strip non-semantic information';
  if (plan.specDefaults?.size) return 'set specialization constants';
  if (plan.freezeSpecConstants) return 'freeze specialization constants';
  if (Object.keys(plan.overrides ?? {}).length > 0) return 'set overrides';
  if (plan.entry !== undefined) return 'choose an entry point';
  if (plan.mangleInterface) return 'rename the interface';
  return plan.minify ? 'minify' : undefined;
}
