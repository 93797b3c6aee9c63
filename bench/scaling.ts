/** How time and memory grow from each file of one folder to the larger file of the same name in another. */
import { join, resolve } from 'node:path';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import { type Cost, fastest, PEER_SECONDS, prepare, runBurnish, runPeer, SMALL_SHADER } from './run.ts';
import { printTable, ratio, sum } from './table.ts';

program
  .argument('<small>', 'a folder of shaders of size N')
  .argument('<large>', 'the same shaders at 10×N')
  .option('--passes <list>', "Burnish's pipeline", '-O')
  .option('--target <name>', "a GPU's pipeline instead")
  .option('--runs <count>', "report the fastest of this many of Burnish's runs", '3')
  .option('--no-peer', 'leave out spirv-opt, which can take a minute and 3 GB for each file')
  .parse();
const flags = program.opts<{ passes: string; target?: string; runs: string; peer: boolean }>();
const [smallFolder, largeFolder] = program.args.map((folder) => resolve(process.env.INIT_CWD ?? '', folder));
const scratch = prepare();
const pipeline = flags.target === undefined ? ['--passes', flags.passes] : ['--target', flags.target];

const startUp = ours(SMALL_SHADER);
const shapes = shadersIn(smallFolder).map((name) => {
  console.error(name);
  const input = join(largeFolder, name);
  const peer = flags.peer ? runPeer(['-O'], [{ input, output: join(scratch, 'peer.spv') }], scratch) : undefined;
  return { name, small: ours(join(smallFolder, name)), large: ours(input), peer };
});

printTable(
  `Burnish; growth is above a start-up of ${startUp.seconds.toFixed(2)} s and ${Math.round(startUp.megabytes)} MB`,
  ['', 'N, s', '10×N, s', 'growth', 'CPU growth', 'N, MB', '10×N, MB', 'growth'],
  shapes.map(({ name, small, large }) => {
    if (!small.succeeded || !large.succeeded) return [name, 'failed'];
    const growth = (figure: 'seconds' | 'cpuSeconds' | 'megabytes'): string =>
      ratio(large[figure] - startUp[figure], small[figure] - startUp[figure], 1);
    const times = [small.seconds.toFixed(2), large.seconds.toFixed(2), growth('seconds'), growth('cpuSeconds')];
    return [name, ...times, Math.round(small.megabytes), Math.round(large.megabytes), growth('megabytes')];
  }),
);

const races = shapes.flatMap(({ name, large, peer }) => (peer && large.succeeded ? { name, large, peer } : []));
if (races.length > 0) {
  const logMean = sum(races, ({ large, peer }) => Math.log(peer.seconds / large.seconds)) / races.length;
  printTable(
    `spirv-opt -O at 10×N; * where it failed or reached its cap of ${PEER_SECONDS} s or 3 GB, and counts until then`,
    ['', 's', 'MB', "Burnish's speed-up"],
    [
      ...races.map(({ name, large, peer }) => [
        peer.succeeded ? name : `${name} *`,
        peer.seconds.toFixed(2),
        Math.round(peer.megabytes),
        ratio(peer.seconds, large.seconds, 1),
      ]),
      ['geometric mean', '', '', ratio(Math.exp(logMean), 1, 1)],
    ],
  );
}

function ours(input: string): Cost {
  const cost = fastest(Number(flags.runs), () => runBurnish([...pipeline, input, '-o', join(scratch, 'out')], scratch));
  if (!cost.succeeded) process.exitCode = 1;
  return cost;
}
