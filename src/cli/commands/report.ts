import { extname } from 'node:path';
import type { Command } from 'commander';
import type { ReportFormat, ReportOptions } from '../../api/report.ts';
import { BurnishError } from '../../ir/error.ts';
import { MAX_RUN_BYTES } from '../../ir/limits.ts';
import { readBytes } from '../../node/files.ts';
import { checkUsage, Exit, UsageError } from '../errors.ts';
import { isSameFile, openSource, STANDARD_STREAM, writeOutput } from '../files.ts';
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

export function addReport(program: Command): void {
  program
    .command('report')
    .description("compare two run files, as Mesa's shader-db does")
    .argument('<before>', 'a run file of stats or of shader-db, or - for the standard input')
    .argument('<after>', 'the run to compare with it')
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
  if (isSameFile(beforePath, output) || isSameFile(afterPath, output))
    throw new UsageError(`the report would be written over a run, ${output}`);
  const { knownMetric, readRuns, reportOn } = await import('../../api/report.ts');
  const before = await openSource(beforePath, {}, output, MAX_RUN_BYTES);
  const after = await openSource(afterPath, {}, output, MAX_RUN_BYTES);
  const [old, current] = [before, after].map((run) => readBytes(run, MAX_RUN_BYTES));
  const runs = readRuns(old, current, { beforeFile: before.name, afterFile: after.name });
  const format = flags.format ?? FORMAT_OF_EXTENSION[extname(output).toLowerCase()];
  const result = checkUsage(() => reportOn(runs, { ...rest, format, metrics: measurements, stages: stage }));
  const gates = checkUsage(() => failOnHurt.map((name) => knownMetric(name, Object.keys(result.hurt))));
  writeOutput(output, result.output);
  if (gates.length > 0 && result.shared === 0)
    throw new BurnishError('the runs share no shader, so nothing was checked');
  for (const metric of gates.filter((gate) => result.hurt[gate] > 0)) {
    log(`burnish: ${counted(result.hurt[metric], 'shader')} HURT in ${metric}`);
    process.exitCode = Exit.Failed;
  }
}
