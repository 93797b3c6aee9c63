/**
 * Holds each cost model against its real driver, on the half of a folder of SPIR-V that the models were not fitted to.
 * Fails unless every metric ranks shaders as the driver does, and `-O` moves instructions the way it does there.
 *
 *     npm run bench:accuracy -- DIR [--target NAME]... [--fitted] [--float-mode relaxed]
 */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import jstat from 'jstat';
import { filesOf } from '../src/cli/paths.ts';
import { figuresByKey, readRun } from '../src/stats/read-run.ts';
import { CLI, givenPath } from './run.ts';
import { printTable } from './table.ts';

const WANTED = { correlation: 0.9, right: 0.7, opposite: 0.15 };
const DRIVERS: Record<string, string> = { intel: 'intel', radv: 'radeon', v3d: 'v3d', a6xx: 'adreno', agx: 'apple' };

type Figures = Record<string, number>;

/** The driver's figure for each metric that it has under another name. */
const TRUTHS: Record<string, (real: Figures) => number> = {
  VGPRs: ({ regs }) => regs,
  'max-temps': ({ regs }) => regs,
  'Code Size': ({ bytes }) => bytes,
  'non-nops': ({ instructions, nops }) => instructions - nops,
  'inst-and-stalls': (real) => real.instructions + real['sfu-stalls'],
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: { type: 'string', multiple: true, default: Object.keys(DRIVERS) },
    fitted: { type: 'boolean', default: false },
    'float-mode': { type: 'string', default: 'default' },
  },
});
if (positionals.length !== 1) throw new Error('give one folder of SPIR-V');
const scratch = mkdtempSync(join(tmpdir(), 'burnish-accuracy-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const [inputs, outputs] = [join(scratch, 'inputs'), join(scratch, 'outputs')];
for (const { input, name } of filesOf(positionals.map(givenPath)))
  if (isHeldOut(input) !== flags.fitted) cpSync(input, join(inputs, name), { dereference: true });
burnish(['opt', '-O', '--float-mode', flags['float-mode'], inputs], outputs);

for (const target of flags.target) {
  const [real, realAfter] = measure('--driver', DRIVERS[target]);
  const [model, modelAfter] = measure('--target', target);
  const keys = [...real.keys()].filter((key) => realAfter.has(key) && model.has(key) && modelAfter.has(key));
  const series = (run: Map<string, Figures>, figure: (figures: Figures) => number): number[] =>
    keys.map((key) => figure(run.get(key) as Figures));
  const rows = Object.keys(model.get(keys[0]) ?? {}).flatMap((metric) => {
    const own = (figures: Figures): number => figures[metric];
    const [truths, truthsAfter] = [real, realAfter].map((run) => series(run, TRUTHS[metric] ?? own));
    if (!truths.every(Number.isFinite)) return [];
    const [estimates, estimatesAfter] = [model, modelAfter].map((run) => series(run, own));
    return [judged(metric, { before: truths, after: truthsAfter }, { before: estimates, after: estimatesAfter })];
  });
  const head = ['metric', 'rank correlation', 'median error', 'real changes', 'right', 'opposite', 'imagined'];
  printTable(`${target} against ${DRIVERS[target]}, on ${keys.length} shaders`, head, rows);
}

/** By the name of its folder, so that the versions of one sample in several languages stay together. */
function isHeldOut(path: string): boolean {
  const [firstByte] = createHash('sha256')
    .update(basename(dirname(path)))
    .digest();
  return firstByte % 2 === 1;
}

/** A shader that fails is left out. */
function burnish(words: readonly string[], output: string): void {
  const { stderr } = spawnSync(process.execPath, [CLI, ...words, '-o', output], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (!existsSync(output)) throw new Error(stderr);
}

function measure(flag: string, gpu: string): Map<string, Figures>[] {
  return [inputs, outputs].map((folder) => {
    const file = `${folder}${flag}-${gpu}.txt`;
    burnish(['stats', folder, flag, gpu], file);
    return figuresByKey(readRun(readFileSync(file), { file }));
  });
}

interface Series {
  readonly before: readonly number[];
  readonly after: readonly number[];
}

function judged(metric: string, real: Series, model: Series): (string | number)[] {
  const correlation = jstat.spearmancoeff([...real.before], [...model.before]);
  const errors = real.before.flatMap((truth, index) => (truth === 0 ? [] : Math.abs(model.before[index] / truth - 1)));
  const [moves, guesses] = [real, model].map(({ before, after }) =>
    before.map((old, index) => Math.sign(after[index] - old)),
  );
  const changes = moves.filter(Boolean).length;
  const shareWith = (sign: number): number =>
    moves.filter((move, index) => move * guesses[index] === sign).length / (changes || 1);
  const [right, opposite] = [shareWith(1), shareWith(-1)];
  const imagined = guesses.filter((guess, index) => guess !== 0 && moves[index] === 0).length;
  const misleads = metric === 'instructions' && (right < WANTED.right || opposite > WANTED.opposite);
  if (misleads || correlation < WANTED.correlation) process.exitCode = 1;
  return [
    metric,
    correlation.toFixed(3),
    percent(jstat.median(errors)),
    changes,
    percent(right),
    percent(opposite),
    imagined,
  ];
}

function percent(share: number): string {
  return `${(100 * share).toFixed(0)}%`;
}
