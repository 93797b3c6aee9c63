import { type Command, Option } from 'commander';
import { known } from '../../compile/names.ts';
import { planFor } from '../../compile/plan.ts';
import { formatOfName } from '../../formats/detect.ts';
import { Sweeper } from '../../node/temporary.ts';
import { passStepsOf } from '../../pipelines/pipeline.ts';
import { describeVerdict } from '../../verify/describe.ts';
import type { Verdict } from '../../verify/index.ts';
import { runBatch, summary, VERIFY_EFFORT } from '../batch.ts';
import { checkBinaries } from '../binaries.ts';
import { checkDepfile, depfileText } from '../depfile.ts';
import { checkUsage, UsageError } from '../errors.ts';
import { openSource, STANDARD_STREAM, updateOutput, writeOutput } from '../files.ts';
import {
  addDriverFlags,
  addNames,
  addTargetFlags,
  cacheFlag,
  type DriverFlags,
  depfileFlag,
  jobsFlag,
  minCoverageFlag,
  pathToWrite,
} from '../flags.ts';
import { fullKit, kitFor } from '../kit.ts';
import { addOptimizingFlags, type OptimizingFlags, optionsFor } from '../optimizing-flags.ts';
import { addTime, describeTimes, type PassTimes } from '../pass-times.ts';
import { isBatch, routesFor } from '../paths.ts';
import { tally } from '../tally.ts';
import type { Probes } from '../tasks/job.ts';
import { counted, grouped, log } from '../terminal.ts';

interface Flags extends OptimizingFlags, Probes, DriverFlags {
  readonly tune?: string[];
  readonly output?: string;
  readonly cache?: string;
  readonly depfile?: string;
  readonly jobs?: number;
}

export function addOpt(program: Command): void {
  const command = program
    .command('opt')
    .description('optimize shaders')
    .usage('[-O | -Os] [options] <inputs...> -o <path>')
    .argument('<inputs...>', 'files, folders, or - for the standard input')
    .option(
      '-o, --output <path>',
      'a file, a folder to mirror the inputs in, or - for the standard output',
      pathToWrite,
    )
    .option('--to <format>', "spirv, wgsl, glsl or ir (default: by the output's extension, or as the input)")
    .option('--verify', 'run each shader before and after, and write it only if no difference shows')
    .addOption(minCoverageFlag())
    .addOption(cacheFlag())
    .addOption(depfileFlag())
    .addOption(jobsFlag());
  addOptimizingFlags(command).optionsGroup('For a GPU:');
  addTargetFlags(command)
    .option('--print-constant-file', "print what the driver must put in Adreno's constant file")
    .option(
      '--tune <drivers>',
      "keep the variant that these real drivers compile best ('burnish drivers' lists them)",
      addNames,
    )
    .addOption(
      new Option('--tweaks <names>', 'make the variant that --tune named').argParser(addNames).conflicts('tune'),
    );
  addDriverFlags(command)
    .optionsGroup('Looking inside:')
    .option('--print-after <passes>', 'print the IR after these passes, or after all', addNames)
    .option('--time-passes', 'print the time that each pass took')
    .option('--validate-after-all', 'check the IR after each pass')
    .action(opt);
}

/** `spirv-opt` runs only the passes that it is given, reads the standard input if no file is named, and writes SPIR-V. */
export function actAsSpirvOpt(program: Command): void {
  const command = program.commands.find((candidate) => candidate.name() === 'opt') as Command;
  command.setOptionValue('passes', '').setOptionValue('to', 'spirv');
  command.registeredArguments[0].argOptional().default([STANDARD_STREAM]);
}

async function opt(inputs: string[], flags: Flags): Promise<void> {
  const options = optionsFor(flags);
  const kit = await kitFor(options);
  const { to, driver } = checkUsage(() => planFor(kit, options));
  if (flags.printAfter !== undefined) await checkPassNames(flags.printAfter);
  if (flags.printConstantFile && driver?.constantFile === undefined)
    throw new UsageError('--print-constant-file needs a target that has one, such as a6xx');
  const output = flags.output ?? (inputs[0] === STANDARD_STREAM ? STANDARD_STREAM : undefined);
  if (!output) throw new UsageError('say where to write with -o: a file, a folder, or - for the standard output');
  const { printConstantFile, printAfter, timePasses, validateAfterAll, verify, depfile } = flags;
  const routes = routesFor(inputs, output, to);
  if (depfile !== undefined) checkDepfile(depfile, routes);
  const sharesOptions = isBatch(inputs);
  const jobs = await Promise.all(
    routes.map(async (route) => ({
      source: await openSource(route.input, { ...flags, to: to ?? formatOfName(route.output) }, route.output),
      options: { ...options, to: options.to ?? formatOfName(route.output) },
      probes: { printConstantFile, printAfter, timePasses, validateAfterAll, verify },
      sharesOptions,
    })),
  );

  // An output's extension can ask for a format that the target does not write.
  if (driver !== undefined && jobs.length > 0) checkUsage(() => planFor(kit, jobs[0].options));

  if (flags.cache === '') throw new UsageError('--cache needs the name of a folder');
  const sources = await checkBinaries(routes, flags);
  const tuned = flags.tune === undefined ? jobs : await (await import('../tuning.ts')).tune(jobs, flags.tune, flags);
  if (tuned === undefined) return;
  // A look at the passes needs them to run.
  const cache = timePasses || printAfter !== undefined ? undefined : flags.cache;
  const times: PassTimes = new Map();
  const bytes = { before: 0, after: 0 };
  const verdicts: Verdict[] = [];
  const includes = new Map<string, readonly string[]>();
  const sweeper = new Sweeper();
  const ending = await runBatch({
    task: 'optimize',
    jobs: tuned,
    maxThreads: flags.jobs,
    effort: verify ? VERIFY_EFFORT : 1,
    memory: cache === undefined ? undefined : new (await import('../cache/index.ts')).Cache(cache),
    finish(job, result) {
      updateOutput(job.source.destination, result.output, sweeper);
      includes.set(job.source.destination, result.includes);
      bytes.before += job.source.size;
      bytes.after += result.output.length;
      if (result.verdict !== undefined) verdicts.push(result.verdict);
      for (const [name, time] of result.times) addTime(times, name, time);
    },
  });
  if (timePasses) log(describeTimes(times));
  if (isBatch(inputs)) {
    const totals = [
      `optimized ${counted(includes.size, 'file')} in ${process.uptime().toFixed(1)} s: ${describeBytes(bytes)}`,
    ];
    if (verify) totals.push(tally(verdicts, ['same', 'inconclusive']));
    log(summary(totals.join('; '), ending));
  } else if (verdicts[0]?.kind === 'same') {
    log(`${jobs[0].source.name}: ${describeVerdict(verdicts[0])}`);
  }
  // After a failure the old depfile stays: it says why the output that was not replaced is out of date.
  if (depfile === undefined || ending.undone.length > 0) return;
  const rules = routes.map(({ input, output }) => ({
    output,
    inputs: [input],
    includes: sources.get(input) ?? includes.get(output) ?? [],
  }));
  writeOutput(depfile, depfileText(depfile, rules));
}

async function checkPassNames(names: readonly string[]): Promise<void> {
  const { passes, codecs } = await fullKit();
  const legalizing = Object.values(codecs).flatMap(({ legalize }) => passStepsOf(legalize));
  const valid = [...new Set(['all', ...[...passes, ...legalizing.map(({ pass }) => pass)].map(({ name }) => name)])];
  for (const name of names) checkUsage(() => known('pass', name, valid));
}

function describeBytes({ before, after }: { before: number; after: number }): string {
  const change = before === 0 ? '' : ` (${after > before ? '+' : ''}${(100 * (after / before - 1)).toFixed(1)}%)`;
  return `${grouped(before)} -> ${grouped(after)} bytes${change}`;
}
