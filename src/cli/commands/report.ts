import { readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Command } from 'commander';
import type { Counts, ReportFormat, ReportOptions } from '../../api/report.ts';
import { BurnishError } from '../../ir/error.ts';
import { MAX_RUN_BYTES } from '../../ir/limits.ts';
import { readBytes } from '../../node/files.ts';
import type { Run } from '../../stats/read-run.ts';
import { checkUsage, Exit, UsageError } from '../errors.ts';
import { isFolder, isSameFile, openSource, STANDARD_STREAM, writeOutput } from '../files.ts';
import { addNames, pathToWrite } from '../flags.ts';
import { counted, log } from '../terminal.ts';

/** Those that shader-db's `report.py` has are spelled as there. */
interface Flags extends Pick<ReportOptions, 'format' | 'summaryOnly' | 'changesOnly' | 'ignoreLoops'> {
  readonly output: string;
  readonly measurements?: string[];
  readonly stage?: string[];
  readonly failOnHurt?: string[];
}

const FORMAT_OF_EXTENSION: Readonly<Record<string, ReportFormat>> = {
  '.html': 'html',
  '.md': 'markdown',
  '.json': 'json',
};

const RUN_FILE = /\.txt$/i;

export function addReport(program: Command): void {
  program
    .command('report')
    .description("compare two run files, as Mesa's shader-db does")
    .argument(
      '<before>',
      'a run file of stats or of shader-db, a folder with one for each GPU, or - for the standard input',
    )
    .argument('<after>', 'the run or the folder to compare with it')
    .option('-o, --output <file>', 'where to write', pathToWrite, STANDARD_STREAM)
    .option(
      '--format <format>',
      "shader-db, radeonsi, markdown, json or html (default: by the output's extension, or shader-db)",
    )
    .option('-s, --summary-only', 'leave out the lists of shaders')
    .option('-c, --changes-only', 'leave out the metrics that did not change')
    .option('-m, --measurements <metrics>', 'show only these metrics', addNames)
    .option('-S, --stage <stages>', 'compare only these stages', addNames)
    .option('--ignore-loops', 'compare a shader even if its loop count changed')
    .option('--fail-on-hurt <metrics>', 'exit with 1 if any shader is hurt in one of these', addNames)
    .action(report);
}

async function report(beforePath: string, afterPath: string, flags: Flags): Promise<void> {
  const { output, measurements, stage, failOnHurt = [], ...rest } = flags;
  if (beforePath === STANDARD_STREAM && afterPath === STANDARD_STREAM)
    throw new UsageError('only one run can come from the standard input');
  const { knownMetric, reportOn, reportOnSeveral } = await import('../../api/report.ts');
  const format = flags.format ?? FORMAT_OF_EXTENSION[extname(output).toLowerCase()];
  const options = { ...rest, format, metrics: measurements, stages: stage };
  let result: { output: string | Uint8Array; counts: ReadonlyMap<string, Counts> };
  if (isFolder(beforePath) || isFolder(afterPath)) {
    const gpus = new Map<string, [Run, Run]>();
    for (const name of runsIn(beforePath, afterPath))
      gpus.set(name.replace(RUN_FILE, ''), await openRuns(join(beforePath, name), join(afterPath, name), output));
    result = checkUsage(() => reportOnSeveral(gpus, options));
  } else {
    const runs = await openRuns(beforePath, afterPath, output);
    const one = checkUsage(() => reportOn(runs, options));
    result = { output: one.output, counts: new Map([['', one]]) };
  }
  const metrics = [...new Set([...result.counts.values()].flatMap(({ hurt }) => Object.keys(hurt)))];
  const gates = checkUsage(() => failOnHurt.map((name) => knownMetric(name, metrics)));
  writeOutput(output, result.output);
  for (const [gpu, counts] of result.counts) checkGates(gates, counts, gpu && ` on ${gpu}`);
}

async function openRuns(beforePath: string, afterPath: string, output: string): Promise<[Run, Run]> {
  if (isSameFile(beforePath, output) || isSameFile(afterPath, output))
    throw new UsageError(`the report would be written over a run, ${output}`);
  const { readRuns } = await import('../../api/report.ts');
  const before = await openSource(beforePath, {}, output, MAX_RUN_BYTES);
  const after = await openSource(afterPath, {}, output, MAX_RUN_BYTES);
  const [old, current] = [before, after].map((run) => readBytes(run, MAX_RUN_BYTES));
  return readRuns(old, current, { beforeFile: before.name, afterFile: after.name });
}

/** The run files of either folder. One that the other lacks is then an error, as it would pass any gate. */
function runsIn(...folders: string[]): string[] {
  if (!folders.every(isFolder)) throw new UsageError('give two run files, or two folders of them');
  const names = folders
    .flatMap((folder) => readdirSync(folder))
    .filter((name) => RUN_FILE.test(name) && name[0] !== '.');
  if (names.length === 0) throw new BurnishError('no run file (.txt) in this folder', undefined, folders[0]);
  return [...new Set(names)].sort();
}

function checkGates(gates: readonly string[], { shared, hurt }: Counts, where: string): void {
  if (gates.length > 0 && shared === 0)
    throw new BurnishError(`the runs share no shader${where}, so nothing was checked`);
  for (const metric of gates.filter((gate) => hurt[gate] > 0)) {
    log(`burnish: ${counted(hurt[metric], 'shader')} HURT in ${metric}${where}`);
    process.exitCode = Exit.Failed;
  }
}
