import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatOfName } from '../../api/formats.ts';
import { known } from '../../api/names.ts';
import { type OptimizeOptions, planFor } from '../../api/options.ts';
import { describeVerdict } from '../../api/verdicts.ts';
import { CALLABLE_PASSES } from '../../lowerings/index.ts';
import type { Verdict } from '../../verify/index.ts';
import { runBatch } from '../batch.ts';
import { checkUsage, UsageError } from '../errors.ts';
import { openSource, STANDARD_STREAM, writeOutput } from '../files.ts';
import { addTargetFlags, floatModeFlag, jobsFlag, passesFlag } from '../flags.ts';
import { addTime, describeTimes, type PassTimes } from '../pass-times.ts';
import { isBatch, routesFor } from '../paths.ts';
import { VERIFY_EFFORT } from '../pool.ts';
import { tally } from '../tally.ts';
import type { Probes } from '../tasks/optimize.ts';
import { counted, grouped, log } from '../terminal.ts';

/** Those that are not spelled as the library's options are spelled as `spirv-opt`'s. */
interface Flags extends OptimizeOptions, Probes {
  readonly output?: string;
  readonly jobs?: number;
  readonly stripNonsemantic?: boolean;
  readonly setSpecConstDefaultValue?: Record<string, string>;
  readonly freezeSpecConst?: boolean;
  readonly override?: Record<string, string>;
}

/** `spirv-opt` hands these to its validator. They relax rules that Burnish does not enforce. */
const VALIDATOR_FLAGS = [
  '--relax-block-layout',
  '--uniform-buffer-standard-layout',
  '--scalar-block-layout',
  '--workgroup-scalar-block-layout',
  '--skip-block-layout',
  '--relax-struct-store',
  '--relax-logical-pointer',
  '--skip-validation',
];

export function addOpt(program: Command): void {
  const command = program
    .command('opt')
    .description('optimize shaders')
    .usage('[-O | -Os] [options] <inputs...> -o <path>')
    .argument('<inputs...>', 'files, folders, or - for the standard input')
    .option('-o, --output <path>', 'a file, a folder to mirror the inputs in, or - for the standard output')
    .option('--to <format>', "spirv, wgsl or ir (default: by the output's extension, or as the input)")
    .option('--verify', 'run each shader before and after, and write it only if no difference shows')
    .addOption(jobsFlag())
    .optionsGroup('Optimizing:')
    .addOption(passesFlag('-O (least work on the GPU, the default), -Os (fewest bytes), or a,b(limit=8),loop(c,d)'))
    .addOption(floatModeFlag('how far float arithmetic may be rewritten'))
    .optionsGroup('For a GPU:');
  addTargetFlags(command)
    .optionsGroup('For WGSL:')
    .option('--override <name=value>', 'fix an override, by its name or id (repeatable)', addOverride)
    .option('--entry <name>', 'keep only this entry point')
    .optionsGroup('As in spirv-opt:')
    .option('--strip-debug', 'drop names, source text and lines')
    .option('--strip-nonsemantic', 'drop reflection and other non-semantic information')
    .option('--target-env <env>', 'refuse SPIR-V that is too new for it: vulkan1.3, spv1.5, ...')
    .option('--preserve-bindings', 'keep unused resources')
    .option('--preserve-interface', 'keep unused inputs and outputs')
    .option('--preserve-spec-constants', 'keep unused specialization constants (always so)')
    .option('--set-spec-const-default-value <pairs>', 'new defaults by id, as "1:3 2:4.5"', addSpecDefaults)
    .option('--freeze-spec-const', 'make specialization constants ordinary ones')
    .optionsGroup('Looking inside:')
    .option('--print-after <passes>', 'print the IR after these passes, or after all', addPassNames)
    .option('--time-passes', 'print the time that each pass took')
    .option('--validate-after-all', 'check the IR after each pass')
    .action(opt);
  for (const flag of VALIDATOR_FLAGS) command.addOption(new Option(flag).hideHelp());
}

async function opt(inputs: string[], flags: Flags): Promise<void> {
  const options = optionsFor(flags);
  const { to } = checkUsage(() => planFor(options));
  const output = flags.output ?? (inputs[0] === STANDARD_STREAM ? STANDARD_STREAM : undefined);
  if (!output) throw new UsageError('say where to write with -o: a file, a folder, or - for the standard output');
  const { printAfter, timePasses, validateAfterAll, verify } = flags;
  const jobs = await Promise.all(
    routesFor(inputs, output, to).map(async (route) => ({
      source: await openSource(route.input),
      destination: route.output,
      options: { ...options, to: options.to ?? formatOfName(route.output) },
      probes: { printAfter, timePasses, validateAfterAll, verify },
    })),
  );

  const times: PassTimes = new Map();
  const bytes = { before: 0, after: 0 };
  const verdicts: Verdict[] = [];
  const undone = await runBatch({
    task: 'optimize',
    jobs,
    maxThreads: flags.jobs,
    effort: verify ? VERIFY_EFFORT : 1,
    finish(job, result) {
      writeOutput(job.destination, result.output);
      bytes.before += job.source.size;
      bytes.after += result.output.length;
      if (result.verdict !== undefined) verdicts.push(result.verdict);
      for (const [name, time] of result.times) addTime(times, name, time);
    },
  });
  if (timePasses) log(describeTimes(times));
  if (isBatch(inputs)) {
    const totals = [
      `optimized ${counted(jobs.length - undone, 'file')} in ${process.uptime().toFixed(1)} s: ${describeBytes(bytes)}`,
    ];
    if (verify) totals.push(tally(verdicts, ['same', 'inconclusive']));
    if (undone > 0) totals.push(`${grouped(undone)} not done`);
    log(totals.join('; '));
  } else if (verdicts[0]?.kind === 'same') {
    log(`${jobs[0].source.name}: ${describeVerdict(verdicts[0])}`);
  }
}

function optionsFor(flags: Flags): OptimizeOptions {
  return {
    to: flags.to,
    passes: flags.passes,
    target: flags.target,
    targetOptions: flags.targetOptions,
    skipPasses: flags.skipPasses,
    floatMode: flags.floatMode,
    preserveBindings: flags.preserveBindings,
    preserveInterface: flags.preserveInterface,
    stripDebug: flags.stripDebug,
    stripNonSemantic: flags.stripNonsemantic,
    targetEnv: flags.targetEnv,
    specDefaults: flags.setSpecConstDefaultValue,
    freezeSpecConstants: flags.freezeSpecConst,
    overrides: flags.override,
    entry: flags.entry,
  };
}

function addSpecDefaults(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const pairs = (text.match(/\S+/g) ?? []).map((pair) => {
    const match = pair.match(/^(\d+|0x[\da-f]+):([^:]+)$/i);
    if (match === null) throw new InvalidArgumentError(`Expected ID:VALUE, found '${pair}'.`);
    return [Number(match[1]), match[2]];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function addOverride(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const match = text.match(/^([^=]+)=(.+)$/);
  if (match === null) throw new InvalidArgumentError('Expected NAME=VALUE.');
  return { ...earlier, [match[1].trim()]: match[2] };
}

function addPassNames(text: string, earlier: string[] = []): string[] {
  const valid = ['all', ...CALLABLE_PASSES.map((pass) => pass.name)];
  return [...earlier, ...text.split(',').map((name) => checkUsage(() => known('pass', name.trim(), valid)))];
}

function describeBytes({ before, after }: { before: number; after: number }): string {
  const change = before === 0 ? '' : ` (${after > before ? '+' : ''}${(100 * (after / before - 1)).toFixed(1)}%)`;
  return `${grouped(before)} -> ${grouped(after)} bytes${change}`;
}
