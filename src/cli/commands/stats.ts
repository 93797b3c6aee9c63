import { join, sep } from 'node:path';
import { type Command, Option } from 'commander';
import type { StatisticsOptions } from '../../api/statistics.ts';
import { isFile, realPath } from '../../node/files.ts';
import type { GlslFlags } from '../../node/glsl.ts';
import type { ShaderStatistics } from '../../stats/metrics.ts';
import { RUN_VERSION, writeRun } from '../../stats/write-run.ts';
import { type Ending, runBatch, summary } from '../batch.ts';
import { checkUsage, UsageError } from '../errors.ts';
import { isFolder, isSameFile, openSource, STANDARD_STREAM, writeOutputs } from '../files.ts';
import {
  addDriverFlags,
  addGlslFlags,
  addNames,
  addTargetFlags,
  type DriverFlags,
  floatModeFlag,
  jobsFlag,
  passesFlag,
  pathToWrite,
} from '../flags.ts';
import type { MeasuringFlags } from '../measuring.ts';
import { filesOf, isBatch } from '../paths.ts';
import type { StatisticsJob } from '../tasks/statistics.ts';
import { counted, log } from '../terminal.ts';

interface Flags extends Omit<StatisticsOptions, 'stage'>, GlslFlags, DriverFlags, MeasuringFlags {
  readonly driver?: string[];
  readonly output: string;
  readonly opt: boolean;
  readonly json?: boolean;
  readonly csv?: boolean;
}

export function addStats(program: Command): void {
  const command = program
    .command('stats')
    .description('measure shaders into a run file, for report')
    .argument('<inputs...>', 'files, folders, or - for the standard input')
    .option('-o, --output <file>', 'where to write', pathToWrite, STANDARD_STREAM)
    .addOption(passesFlag('-O (the default, unless a GPU is named), -Os, or a,b(limit=8),loop(c,d)'))
    .addOption(new Option('--no-opt', 'measure the files as they are').conflicts('passes'))
    .addOption(floatModeFlag('how far float arithmetic may be rewritten'))
    .addOption(new Option('--json', 'write JSON instead of a run file').conflicts('csv'))
    .option('--csv', 'write CSV instead of a run file')
    .addOption(jobsFlag())
    .action(stats);
  addTargetFlags(command)
    .optionsGroup('With a real driver:')
    .addOption(
      new Option('--driver <names>', "radeon, adreno, installed, an ICD file, ... ('burnish drivers' lists them)")
        .argParser(addNames)
        .conflicts(['target', 'targetOptions', 'key']),
    )
    .option('--together', 'compile the stages of one file, and x.vert with x.frag, as one pipeline')
    .option('--asm', "print the driver's assembly");
  addGlslFlags(addDriverFlags(command));
}

/** The shaders of each run, by the path that it is written to. */
type Runs = ReadonlyMap<string, readonly ShaderStatistics[]>;

async function stats(inputs: string[], flags: Flags): Promise<void> {
  const { passes, floatMode, target, targetOptions, key, skipPasses, driver } = flags;
  // A driver gets the shader as it is, unless the flags say how to optimize it.
  const optimize = flags.opt && (driver === undefined || (passes ?? floatMode ?? skipPasses) !== undefined);
  const options = { passes, floatMode, target, targetOptions, key, skipPasses, optimize };
  const { plansFor } = await import('../../api/statistics.ts');
  checkUsage(() => plansFor(options));
  checkDriverFlags(flags);
  const jobs = await Promise.all(
    [...pathsByName(inputs, flags.output)].map(async ([name, path]) => ({
      source: await openSource(path, { ...flags, to: 'ir' }, flags.output),
      name,
      options,
    })),
  );
  const [runs, ending] = driver === undefined ? await measure(jobs, flags) : await askDrivers(driver, jobs, flags);
  const files = new Set([...runs.values()].flatMap((shaders) => shaders.map(({ file }) => file)));
  const shaders = Math.max(0, ...Array.from(runs.values(), ({ length }) => length));
  const totals = `measured ${counted(shaders, 'shader')} of ${counted(files.size, 'file')} in ${process.uptime().toFixed(1)} s`;
  // Half a run would pass for a whole one that has lost shaders.
  const isKept = (shaders > 0 || ending.undone.length < jobs.length) && !ending.isInterrupted;
  if (isBatch(inputs)) log(summary(isKept ? totals : `${totals}, and wrote nothing`, ending));
  if (!isKept) return;
  const write = flags.csv ? asCsv : flags.json ? asJson : writeRun;
  writeOutputs(new Map(await Promise.all(Array.from(runs, async ([path, run]) => [path, await write(run)] as const))));
}

async function measure(jobs: readonly StatisticsJob[], flags: Flags): Promise<[Runs, Ending]> {
  const results = new Map<string, ShaderStatistics[]>();
  const ending = await runBatch({
    task: 'statistics',
    jobs,
    maxThreads: flags.jobs,
    finish: ({ name }, result) => results.set(name, result),
  });
  return [new Map([[flags.output, jobs.flatMap(({ name }) => results.get(name) ?? [])]]), ending];
}

async function askDrivers(names: string[], jobs: readonly StatisticsJob[], flags: Flags): Promise<[Runs, Ending]> {
  const [{ withDrivers }, { measureWith }] = await Promise.all([import('../drivers.ts'), import('../measuring.ts')]);
  const { output } = flags;
  const extension = flags.csv ? 'csv' : flags.json ? 'json' : 'txt';
  const pathFor = (name: string): string =>
    names.length > 1 || isFolder(output) ? join(output, `${name.replace(/[^\w.-]/g, '-')}.${extension}`) : output;
  return withDrivers(names, flags, async (drivers) => {
    const { runs, ending } = await measureWith(drivers, jobs, flags);
    return [new Map(runs.map((run, index) => [pathFor(drivers[index].name), run])), ending];
  });
}

function checkDriverFlags({ driver, together, asm, json, csv, output }: Flags): void {
  if (driver === undefined && (together || asm)) throw new UsageError(`${asm ? '--asm' : '--together'} needs --driver`);
  if (asm && (json || csv) && output === STANDARD_STREAM)
    throw new UsageError('the assembly goes to the standard output, so JSON or CSV needs -o');
  if (driver !== undefined && driver.length > 1 && (output === STANDARD_STREAM || isFile(output)))
    throw new UsageError('several drivers need -o with a folder, for a run file each');
}

/** Runs are paired by these names, so they are the same on every system, and no two files share one. */
function pathsByName(inputs: readonly string[], output: string): Map<string, string> {
  const paths = new Map<string, string>();
  for (const file of filesOf(inputs)) {
    const name = file.name.replaceAll(sep, '/');
    const rival = paths.get(name);
    if (rival !== undefined && realPath(rival) !== realPath(file.input))
      throw new UsageError(`${rival} and ${file.input} would both be called ${name}: give a folder that holds both`);
    if (isSameFile(file.input, output)) throw new UsageError(`the figures would be written over an input, ${output}`);
    paths.set(name, file.input);
  }
  return paths;
}

function asJson(shaders: readonly ShaderStatistics[]): string {
  return `${JSON.stringify({ version: RUN_VERSION, shaders }, undefined, 2)}\n`;
}

async function asCsv(shaders: readonly ShaderStatistics[]): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  const rows = shaders.map(({ file, stage, estimatedFor, compiledBy, metrics }) => ({
    file,
    stage,
    ...(estimatedFor && { 'estimated for': estimatedFor }),
    ...(compiledBy && { 'compiled by': compiledBy }),
    ...metrics,
  }));
  return stringify(rows, { header: true, escape_formulas: true });
}
