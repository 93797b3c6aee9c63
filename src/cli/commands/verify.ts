import { join } from 'node:path';
import type { Command } from 'commander';
import type { GlslFlags } from '../../node/glsl.ts';
import type { FloatMode } from '../../passes/pass.ts';
import { describeVerdict } from '../../verify/describe.ts';
import type { Verdict } from '../../verify/index.ts';
import { runBatch, summary, VERIFY_EFFORT } from '../batch.ts';
import { Exit, UsageError } from '../errors.ts';
import { isFolder, openSource, STANDARD_STREAM } from '../files.ts';
import { addGlslFlags, floatModeFlag, jobsFlag, minCoverageFlag, wholeNumber } from '../flags.ts';
import { counterpartIn, shadersIn } from '../paths.ts';
import { tally } from '../tally.ts';
import { counted, printLine } from '../terminal.ts';

interface Flags extends GlslFlags {
  readonly floatMode?: FloatMode;
  readonly minCoverage?: number;
  readonly seed?: number;
  readonly jobs?: number;
  readonly verbose?: boolean;
}

export function addVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('run two shaders on the same inputs, and compare what they do')
    .argument('<before>', 'a file or a folder')
    .argument('<after>', 'the same, after any optimizer')
    .addOption(floatModeFlag('the freedom with floats that the optimizer had'))
    .addOption(minCoverageFlag())
    .option('--seed <number>', 'choose other inputs', wholeNumber(0))
    .option('--verbose', 'in a folder, also list the shaders that are the same')
    .addOption(jobsFlag());
  addGlslFlags(command).action(verify);
}

async function verify(before: string, after: string, flags: Flags): Promise<void> {
  const { floatMode, minCoverage, seed, jobs: maxThreads, verbose } = flags;
  const inFolders = isFolder(before);
  if (inFolders !== isFolder(after))
    throw new UsageError(`${inFolders ? after : before} is no folder: give two files or two folders`);
  if (before === STANDARD_STREAM && after === STANDARD_STREAM)
    throw new UsageError('only one shader can be the standard input');
  const pairs = inFolders
    ? shadersIn(before, after).map((name) => [join(before, name), counterpartIn(after, name)])
    : [[before, after]];
  const jobs = await Promise.all(
    pairs.map(async ([original, changed]) => ({
      source: await openSource(original, flags),
      after: await openSource(changed, flags),
      options: { floatMode, minCoverage, seed },
    })),
  );

  const verdicts: Verdict[] = [];
  const ending = await runBatch({
    task: 'verify',
    jobs,
    maxThreads,
    effort: VERIFY_EFFORT,
    finish: (_, verdict) => verdicts.push(verdict),
    report(job, verdict) {
      const isNews = verdict.kind !== 'same' || verbose || !inFolders;
      return isNews ? `${job.source.name}: ${describeVerdict(verdict)}` : undefined;
    },
  });
  if (inFolders) {
    const counts = tally(verdicts, ['same', 'differs', 'inconclusive']);
    printLine(summary(`compared ${counted(verdicts.length, 'pair')}: ${counts}`, ending));
  }
  if (verdicts.some(({ kind }) => kind === 'differs')) process.exitCode ??= Exit.Failed;
  if (verdicts.some(({ kind }) => kind === 'inconclusive')) process.exitCode ??= Exit.Inconclusive;
}
