/** `opt --tune`: chooses each file's tweaks. The ordinary run then optimizes with them, so `--tweaks` repeats it exactly. */
import { planFor } from '../compile/plan.ts';
import { Tuner } from '../drivers/tuner.ts';
import { TWEAK_NAMES } from '../pipelines/tweaks.ts';
import { runBatch } from './batch.ts';
import { withDrivers } from './drivers.ts';
import { checkUsage, UsageError } from './errors.ts';
import type { DriverFlags } from './flags.ts';
import { fullKit } from './kit.ts';
import type { CandidatesJob, Made } from './tasks/candidates.ts';
import type { OptimizeJob } from './tasks/optimize.ts';
import { counted, grouped, log, withProgress } from './terminal.ts';

/** All the candidates of so many bytes of input are in memory at once. */
const BYTES_AT_ONCE = 16_000_000;

interface Search {
  readonly job: OptimizeJob;
  readonly tuner: Tuner;
}

/** The jobs with their tweaks, or undefined after a signal. */
export async function tune<Job extends OptimizeJob>(
  jobs: readonly Job[],
  names: readonly string[],
  flags: DriverFlags,
): Promise<Job[] | undefined> {
  await checkTunable(jobs);
  return withDrivers(names, flags, async (drivers) => {
    const searches = jobs.map((job) => ({ job, tuner: new Tuner(drivers) }));
    for (const group of groupsOf(searches)) {
      for (let open = group; open.length > 0; open = open.filter(({ tuner }) => tuner.recipes.length > 0))
        if (!(await playRound(open, flags.jobs))) return undefined;
      for (const search of group) tell(search, jobs.length === 1);
    }
    const tweaked = searches.filter(({ tuner }) => tuner.choice.length > 0).length;
    const judges = drivers.map(({ name, identity }) => `${name} (${identity.description})`).join(' and ');
    if (jobs.length > 1) log(`tweaked ${grouped(tweaked)} of ${counted(jobs.length, 'file')} for ${judges}`);
    return searches.map(({ job, tuner }) => ({ ...job, options: { ...job.options, tweaks: tuner.choice } }));
  });
}

async function checkTunable(jobs: readonly OptimizeJob[]): Promise<void> {
  const kit = await fullKit();
  for (const { options } of jobs.slice(0, 1)) checkUsage(() => planFor(kit, { ...options, tweaks: ['as-is'] }));
  if (jobs.every(({ options: { to = 'spirv' } }) => to !== 'spirv'))
    throw new UsageError('--tune asks Vulkan drivers, so it needs SPIR-V output');
}

function groupsOf(searches: readonly Search[]): Search[][] {
  const groups: Search[][] = [];
  let bytes = 0;
  for (const search of searches) {
    const index = Math.floor(bytes / BYTES_AT_ONCE);
    groups[index] ??= [];
    groups[index].push(search);
    bytes += search.job.source.size;
  }
  return groups.filter(Boolean);
}

/** Returns false after a signal. */
async function playRound(searches: readonly Search[], maxThreads: number | undefined): Promise<boolean> {
  const made = new Map<CandidatesJob, Made>();
  const jobs = searches.map(({ job, tuner }) => ({ ...job, recipes: tuner.recipes }));
  const finish = (job: CandidatesJob, result: Made): unknown => made.set(job, result);
  const ending = await runBatch({ task: 'candidates', jobs, maxThreads, effort: TWEAK_NAMES.length, finish });
  if (ending.isInterrupted) return false;
  const verdicts = searches.map(async ({ tuner }, index) => {
    const { candidates, obstacle } = made.get(jobs[index]) ?? {};
    return candidates === undefined ? tuner.giveUp(obstacle) : tuner.judge(candidates);
  });
  await withProgress(verdicts, () => {});
  return true;
}

function tell({ job, tuner: { warnings, hasJudges, choice, gains } }: Search, isAlone: boolean): void {
  const { name } = job.source;
  if (warnings.size > 0)
    log(`${name}: warning: not ${hasJudges ? 'fully ' : ''}tuned: ${[...warnings].sort().join('; ')}`);
  if (choice.length > 0) log([`${name}: --tweaks ${choice.join(',')}`, ...gains].join('; '));
  else if (isAlone && warnings.size === 0) log(`${name}: no tweak is better`);
}
