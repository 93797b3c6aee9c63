/** Formats grow faster than builds update their tools, so a shader that Burnish cannot model goes through as it is. */

import { FORMATS, type Shader, textOf } from '../formats/detect.ts';
import { versionOf } from '../formats/spirv/binary.ts';
import { BurnishError } from '../ir/error.ts';
import { codecFor } from './kits/kit.ts';
import type { Task } from './plan.ts';
import { checkVersion } from './target-env.ts';

/** The input as the result, with a warning. Throws if the plan asks for more than a better shader. */
export function unchanged(task: Task, obstacle: BurnishError): { output: Shader; warnings: string[] } {
  const { input, from, plan } = task;
  const refuse = (demand: string): never => {
    const error = new BurnishError(`cannot ${demand}: ${obstacle.reason}`, obstacle.place, plan.file);
    throw Object.assign(error, { cause: obstacle });
  };
  const demand = demandOf(task);
  if (demand !== undefined) refuse(demand);
  const { source, stripDebug } = codecFor(plan.kit, from);
  if (plan.minify && source !== undefined) {
    const warning = `written unchanged: ${obstacle.reason} (only comments and spaces were taken out)`;
    return { output: source.strip(textOf(input), plan.file), warnings: [warning] };
  }
  const warnings = [`written unchanged: ${obstacle.reason}`];
  if (typeof input === 'string' || from !== 'spirv') return { output: textOf(input), warnings };
  if (plan.targetEnv !== undefined) checkVersion(versionOf(input), plan.targetEnv, plan.file);
  if (!plan.stripDebug) return { output: new Uint8Array(input), warnings };
  const output = stripDebug?.(input) ?? refuse('strip debug information');
  return { output, warnings: [`${warnings[0]} (only debug information was taken out)`] };
}

/** Whether the plan wants SPIR-V left as it is, and asks nothing that stands in the way. */
export function staysAsIs(task: Task): boolean {
  const { isAsIs, stripDebug, canonicalizeIds } = task.plan;
  return isAsIs && task.from === 'spirv' && !stripDebug && !canonicalizeIds && demandOf(task) === undefined;
}

function demandOf({ from, to, plan }: Task): string | undefined {
  if (plan.driver !== undefined) return `lower for ${plan.driver.gpu}`;
  if (to !== from) return `write ${FORMATS[to].title}`;
  if (plan.namesPasses) return 'run the listed passes';
  if (plan.stripNonSemantic) return 'strip non-semantic information';
  if (plan.specialization !== undefined) return 'specialize';
  if (plan.specDefaults?.size) return 'set specialization constants';
  if (plan.freezeSpecConstants) return 'freeze specialization constants';
  if (Object.keys(plan.overrides ?? {}).length > 0) return 'set overrides';
  if (plan.entry !== undefined) return 'choose an entry point';
  return plan.mangleInterface ? 'rename the interface' : undefined;
}
