import { compile } from '../../compile/compile.ts';
import { optionsSuiting } from '../../compile/format-options.ts';
import type { OptimizeOptions } from '../../compile/options.ts';
import { type Plan, planFor } from '../../compile/plan.ts';
import { bytesOf } from '../../formats/detect.ts';
import type { Glslang } from '../../formats/glsl/glslang.ts';
import type { Verdict } from '../../verify/index.ts';
import { markAsCompiled } from '../binaries.ts';
import { describeConstantFile } from '../constant-file.ts';
import { type Loaded, locating, readSource } from '../files.ts';
import { kitFor } from '../kit.ts';
import type { PassTimes } from '../pass-times.ts';
import type { Job, Probes } from './job.ts';

export interface OptimizeJob extends Job {
  readonly options: OptimizeOptions;
  readonly probes: Probes;
  /** In a batch, an option that does not suit this file's format may be meant for the others. */
  readonly sharesOptions?: boolean;
}

export interface Optimized {
  readonly output: Uint8Array;
  readonly includes: readonly string[];
  readonly times: PassTimes;
  readonly verdict: Verdict | undefined;
}

export async function optimizeFile(
  job: OptimizeJob,
  log: (message: string) => void,
  glslang?: Glslang,
): Promise<Optimized> {
  const { source, probes } = job;
  const loaded = await readSource(source, glslang);
  const { input, includes, isCompiled } = loaded;
  const times: PassTimes = new Map();
  const plan = await planOf(job, loaded);
  const isWatched = probes.timePasses || probes.printAfter !== undefined || probes.validateAfterAll;
  const watcher = isWatched ? (await import('./watcher.ts')).watcherFor(job, probes, times, log) : undefined;
  const { output, warnings, constantFile } = locating([loaded], () => compile(input, plan, watcher));
  for (const warning of warnings) log(`${source.name}: warning: ${warning}`);
  if (probes.printConstantFile && constantFile)
    log(`${source.name}: constant file\n${describeConstantFile(constantFile)}`);
  const verdict = probes.verify
    ? (await import('../../compile/self-check.ts')).checkOutput(input, output, plan)
    : undefined;
  if (verdict?.kind === 'inconclusive') log(`${source.name}: warning: not verified: ${verdict.reason}`);
  if (isCompiled && typeof output !== 'string') markAsCompiled(output);
  return { output: bytesOf(output), includes, times, verdict };
}

export async function planOf({ source, options, sharesOptions }: OptimizeJob, loaded: Loaded): Promise<Plan> {
  const { input } = loaded;
  const given = { file: source.name, ...options, ...loaded.options };
  const named = sharesOptions ? optionsSuiting(input, given) : given;
  return planFor(await kitFor(named, input), named, input);
}
