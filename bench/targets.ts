/**
 * Takes every shader under some paths through the targets, and checks that each pipeline settles,
 * leaves valid IR and no forbidden op, verifies against its source, and takes at most four times
 * the CPU time of `-O`.
 *
 *     npm run bench:targets -- [--target NAME[:OPTIONS[:KEY]]]... [--every N] [--no-verify] PATHS...
 */

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { filesOf } from '../src/cli/paths.ts';
import { compile, readShader } from '../src/compile/compile.ts';
import { messageOf } from '../src/compile/faults.ts';
import { FULL_KIT } from '../src/compile/kits/full.ts';
import type { OptimizeOptions } from '../src/compile/options.ts';
import { planFor } from '../src/compile/plan.ts';
import { checkOutput } from '../src/compile/self-check.ts';
import { validate } from '../src/ir/validate.ts';
import { passStepsOf } from '../src/pipelines/pipeline.ts';
import { TARGET_NAMES } from '../src/targets/index.ts';
import { printTable, ratio, sum } from './table.ts';

const MOST_TIMES_SLOWER = 4;
const LEAST_SHARE_SAME = 0.95;
const REFUSAL = / has no ([a-z ]+ shaders|ray queries)/;
/** Warnings of the pipeline's own: a loop that did not settle, or a forbidden op. */
const FAULTS = /was stopped after|not lowered for/;

type Outcome = 'same' | 'inconclusive' | 'unverified' | 'refused' | 'failed';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: { type: 'string', multiple: true, default: TARGET_NAMES },
    every: { type: 'string', default: '1' },
    'no-verify': { type: 'boolean', default: false },
  },
});

const named = filesOf(positionals)
  .map(({ input }) => input)
  .filter((_, index) => index % Number(flags.every) === 0);
const shaders = new Map(named.map((file) => [file, readFileSync(file)]));
const files = named.filter(isReadable);
/** Related targets often give the same output, and verifying takes nearly all the time. */
const verdicts = new Map<string, ReturnType<typeof checkOutput>>();
const rows = flags.target.map(measure);
printTable(
  `${files.length} readable files of ${named.length}; CPU seconds to read, run the pipeline and write, on the files that the target takes`,
  ['target', 'same', 'inconclusive', 'refused', 'failed', 'target s', '-O s', 'ratio'],
  rows,
);

function isReadable(file: string): boolean {
  try {
    readShader(FULL_KIT, shaders.get(file) as Uint8Array, { file });
    return true;
  } catch (error) {
    console.log(`left out: ${messageOf(error).split('\n')[0]}`);
    return false;
  }
}

function measure(label: string): (string | number)[] {
  const [target, targetOptions, key] = label.split(':');
  const outcomes = files.map((file) => check({ file, target, targetOptions, key }, label));
  const count = (outcome: Outcome): number => outcomes.filter((other) => other === outcome).length;
  const taken = files.filter((_, index) => outcomes[index] !== 'refused' && outcomes[index] !== 'failed');
  // The checks have warmed up the target's passes, so `-O` gets a run to warm up too.
  const [, base, seconds] = [{}, {}, { target, targetOptions, key }].map((options) => cpuSeconds(taken, options));
  const isUnsure = !flags['no-verify'] && count('same') < LEAST_SHARE_SAME * taken.length;
  if (count('failed') > 0 || isUnsure || seconds > MOST_TIMES_SLOWER * base) process.exitCode = 1;
  const counts = (['same', 'inconclusive', 'refused', 'failed'] as const).map(count);
  const row = [label, ...counts, seconds.toFixed(1), base.toFixed(1), ratio(seconds, base, 2)];
  console.error(row.join(' '));
  return row;
}

function check(options: OptimizeOptions & { file: string }, label: string): Outcome {
  const input = shaders.get(options.file) as Uint8Array;
  try {
    const plan = planFor(FULL_KIT, options, input);
    const { output, warnings } = compile(input, plan);
    const fault = warnings.find((warning) => FAULTS.test(warning));
    if (fault !== undefined) throw new Error(`${options.file}: ${fault}`);
    validate(readShader(FULL_KIT, output, { file: options.file }));
    if (flags['no-verify']) return 'unverified';
    const deviations = passStepsOf(plan.deviations).map((step) => [step.pass.name, step.options]);
    const key = createHash('sha256')
      .update(JSON.stringify([options.file, deviations, output]))
      .digest('hex');
    const verdict = verdicts.get(key) ?? checkOutput(input, output, plan);
    verdicts.set(key, verdict);
    if (verdict.kind === 'inconclusive') console.log(`${label}: ${options.file}: inconclusive: ${verdict.reason}`);
    return verdict.kind;
  } catch (error) {
    if (REFUSAL.test(messageOf(error))) return 'refused';
    console.log(`${label}: FAILED: ${messageOf(error).split('\n').slice(0, 4).join('\n')}`);
    return 'failed';
  }
}

function cpuSeconds(names: readonly string[], options: OptimizeOptions): number {
  return sum(names, (file) => {
    const input = shaders.get(file) as Uint8Array;
    const start = process.cpuUsage();
    // WGSL and SPIR-V are both timed as far as SPIR-V.
    compile(
      input,
      planFor(FULL_KIT, options.target === undefined ? { file, to: 'spirv' } : { file, ...options }, input),
    );
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  });
}
