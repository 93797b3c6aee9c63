import { sep } from 'node:path';
import { type Command, Option } from 'commander';
import type { StatisticsOptions } from '../../api/statistics.ts';
import { realPath } from '../../node/files.ts';
import type { GlslFlags } from '../../node/glsl.ts';
import type { ShaderStatistics } from '../../stats/metrics.ts';
import { RUN_VERSION, writeRun } from '../../stats/write-run.ts';
import { runBatch, summary } from '../batch.ts';
import { checkUsage, UsageError } from '../errors.ts';
import { isSameFile, openSource, STANDARD_STREAM, writeOutput } from '../files.ts';
import { addGlslFlags, addTargetFlags, floatModeFlag, jobsFlag, passesFlag, pathToWrite } from '../flags.ts';
import { filesOf, isBatch } from '../paths.ts';
import { counted, log } from '../terminal.ts';

interface Flags extends Omit<StatisticsOptions, 'stage'>, GlslFlags {
  readonly output: string;
  readonly opt: boolean;
  readonly json?: boolean;
  readonly csv?: boolean;
  readonly jobs?: number;
}

export function addStats(program: Command): void {
  const command = program
    .command('stats')
    .description('measure shaders into a run file, for report')
    .argument('<inputs...>', 'files, folders, or - for the standard input')
    .option('-o, --output <file>', 'where to write', pathToWrite, STANDARD_STREAM)
    .addOption(passesFlag('-O (the default), -Os, or a,b(limit=8),loop(c,d)'))
    .addOption(new Option('--no-opt', 'measure the files as they are').conflicts('passes'))
    .addOption(floatModeFlag('how far float arithmetic may be rewritten'))
    .addOption(new Option('--json', 'write JSON instead of a run file').conflicts('csv'))
    .option('--csv', 'write CSV instead of a run file')
    .addOption(jobsFlag())
    .action(stats);
  addGlslFlags(addTargetFlags(command));
}

async function stats(inputs: string[], flags: Flags): Promise<void> {
  const { passes, floatMode, target, targetOptions, key, skipPasses } = flags;
  const options = { passes, floatMode, target, targetOptions, key, skipPasses, optimize: flags.opt };
  const { plansFor } = await import('../../api/statistics.ts');
  checkUsage(() => plansFor(options));
  const jobs = await Promise.all(
    [...pathsByName(inputs, flags.output)].map(async ([name, path]) => ({
      source: await openSource(path, { ...flags, to: 'ir' }, flags.output),
      name,
      options,
    })),
  );
  const results = new Map<string, ShaderStatistics[]>();
  const ending = await runBatch({
    task: 'statistics',
    jobs,
    maxThreads: flags.jobs,
    finish: ({ name }, result) => results.set(name, result),
  });
  const shaders = jobs.flatMap(({ name }) => results.get(name) ?? []);
  const totals = `measured ${counted(shaders.length, 'shader')} of ${counted(results.size, 'file')} in ${process.uptime().toFixed(1)} s`;
  // Half a run would pass for a whole one that has lost shaders.
  const isKept = results.size > 0 && !ending.isInterrupted;
  if (isBatch(inputs)) log(summary(isKept ? totals : `${totals}, and wrote nothing`, ending));
  if (isKept)
    writeOutput(flags.output, flags.csv ? await asCsv(shaders) : flags.json ? asJson(shaders) : writeRun(shaders));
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
  const rows = shaders.map(({ file, stage, estimatedFor, metrics }) => ({
    file,
    stage,
    ...(estimatedFor && { 'estimated for': estimatedFor }),
    ...metrics,
  }));
  return stringify(rows, { header: true, escape_formulas: true });
}
