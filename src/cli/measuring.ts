/** `stats --driver`: workers make the SPIR-V, and then the drivers compile it. */
import type { Driver } from '../drivers/driver.ts';
import { asOnePipeline, type Member, measure, obstacleFor } from '../drivers/pipelines.ts';
import type { Executable } from '../drivers/protocol.ts';
import { STAGES } from '../formats/glsl/stages.ts';
import { describeError } from '../node/errors.ts';
import type { ShaderStatistics } from '../stats/metrics.ts';
import { escaped } from '../stats/write-run.ts';
import { type Ending, runBatch } from './batch.ts';
import { Exit } from './errors.ts';
import type { DriverInput } from './tasks/driver-input.ts';
import type { StatisticsJob } from './tasks/statistics.ts';
import { counted, log, printLine, withProgress } from './terminal.ts';

export interface MeasuringFlags {
  readonly together?: boolean;
  readonly asm?: boolean;
  readonly jobs?: number;
}

export interface Measured {
  /** One for each driver. */
  readonly runs: readonly (readonly ShaderStatistics[])[];
  readonly ending: Ending;
}

interface Shader extends Member {
  readonly job: StatisticsJob;
}

/** What one driver made of one entry point. */
interface Finding {
  readonly statistics?: ShaderStatistics;
  readonly assembly?: string;
  readonly message?: string;
  readonly hasFailed?: boolean;
}

/** The stage in a file's name, and the extensions after it. */
const STAGE_IN_NAME = new RegExp(`[._](${STAGES.join('|')}|vs|fs|ps|gs|hs|ds)(\\.[a-z]+)*$`, 'i');

export async function measureWith(
  drivers: readonly Driver[],
  jobs: readonly StatisticsJob[],
  flags: MeasuringFlags,
): Promise<Measured> {
  const inputs = new Map<StatisticsJob, DriverInput>();
  const ending = await runBatch({
    task: 'driverInput',
    jobs,
    maxThreads: flags.jobs,
    finish: (job, input) => inputs.set(job, input),
  });
  if (ending.isInterrupted) return { runs: [], ending };
  const files = jobs.flatMap((job) => {
    const input = inputs.get(job);
    return input === undefined ? [] : [input.entries.map((entry): Shader => ({ job, entry, code: input.code }))];
  });
  const pipelines = flags.together ? pipelinesAmong(files.flat()) : new Map<Shader, Shader[]>();
  const ask = (shader: Shader): Promise<Finding[]> =>
    Promise.all(drivers.map((driver) => examine(driver, shader, pipelines.get(shader), flags.asm)));

  const runs = drivers.map((): ShaderStatistics[] => []);
  const undone = new Set(ending.undone);
  await withProgress(
    files.map((shaders) => Promise.all(shaders.map(ask))),
    (findings, file) => {
      for (const [index, { statistics, assembly, message, hasFailed }] of findings.flatMap((all) => [
        ...all.entries(),
      ])) {
        if (statistics !== undefined) runs[index].push(statistics);
        if (assembly !== undefined) printLine(assembly);
        if (message !== undefined) log(message);
        if (hasFailed) undone.add(files[file][0].job.source.name);
      }
    },
  );
  for (const driver of drivers) warnOfObstacles(driver, files.flat());
  if (runs.flat().length === 0) for (const { source } of jobs) undone.add(source.name);
  if (undone.size > 0) process.exitCode = Exit.Failed;
  return { runs, ending: { undone: [...undone], isInterrupted: false } };
}

/** Stages belong together if they are in one file, or in files whose names differ only from the stage on. */
function pipelinesAmong(shaders: readonly Shader[]): Map<Shader, Shader[]> {
  const families = new Map<string, Shader[]>();
  for (const shader of shaders) {
    const stem = shader.job.name.replace(STAGE_IN_NAME, '');
    families.set(stem, [...(families.get(stem) ?? []), shader]);
  }
  const pipelines = [...families.values()].map((family) => {
    const pipeline = asOnePipeline(family);
    if (pipeline === undefined)
      log(`${family[0].job.source.name}: warning: compiled alone: it and its namesakes are not one pipeline's stages`);
    return pipeline ?? [];
  });
  return new Map(pipelines.flatMap((pipeline) => pipeline.map((shader) => [shader, pipeline])));
}

function warnOfObstacles(driver: Driver, shaders: readonly Shader[]): void {
  const obstacles = shaders.flatMap(({ entry }) => obstacleFor(driver, entry) ?? []);
  if (obstacles.length === 0) return;
  const kinds = [...new Set(obstacles)].sort().join(', ');
  log(
    `burnish: warning: left out ${counted(obstacles.length, 'shader')}: driver ${driver.name} has no figures for ${kinds}`,
  );
}

async function examine(driver: Driver, shader: Shader, together: Shader[] | undefined, asm = false): Promise<Finding> {
  const { job, entry } = shader;
  if (obstacleFor(driver, entry) !== undefined) return {};
  const pipeline = together?.every((member) => obstacleFor(driver, member.entry) === undefined) ? together : undefined;
  try {
    const { metrics, executables } = await measure(driver, shader, pipeline, asm);
    if (metrics === undefined) return {};
    const compiledBy = `${driver.name}: ${driver.identity.description}`;
    const statistics = { file: job.name, stage: entry.label, compiledBy, metrics };
    if (!asm) return { statistics };
    const assembly = assemblyOf(`${job.name} - ${entry.label} on ${driver.name}`, executables);
    if (assembly !== '') return { statistics, assembly };
    return { statistics, message: `${job.source.name}: warning: driver ${driver.name} gives no assembly` };
  } catch (error) {
    return { message: describeError(error, job.source.name), hasFailed: true };
  }
}

function assemblyOf(title: string, executables: readonly Executable[]): string {
  return executables
    .flatMap(({ name, listings = [] }) =>
      listings.map((listing) => `==== ${escaped(`${title}: ${name}: ${listing.name}`)}\n${listing.text.trimEnd()}\n`),
    )
    .join('\n');
}
