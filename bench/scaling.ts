/** How time and memory grow from each file of one folder to the larger file of the same name in another. */
import { join } from 'node:path';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import {
  type Cost,
  fastest,
  givenPath,
  otherBuildFlag,
  PEER_SECONDS,
  prepare,
  runBurnish,
  runPeer,
  SMALL_SHADER,
} from './run.ts';
import { printTable, ratio, sum } from './table.ts';

program
  .argument('<small>', 'a folder of shaders of size N')
  .argument('<large>', 'the same shaders at 10×N')
  .option('--passes <list>', "Burnish's pipeline", '-O')
  .option('--target <name>', "a GPU's pipeline instead")
  .option('--runs <count>', "report the fastest of this many of Burnish's runs", '3')
  .option('--no-peer', 'leave out spirv-opt, which can take a minute and 3 GB for each file')
  .addOption(otherBuildFlag())
  .parse();
const flags = program.opts<{ passes: string; target?: string; runs: string; peer: boolean; other?: string }>();
const [smallFolder, largeFolder] = program.args.map(givenPath);
const scratch = prepare();
const pipeline = flags.target === undefined ? ['--passes', flags.passes] : ['--target', flags.target];

const startUp = ours(SMALL_SHADER);
const shapes = shadersIn(smallFolder).map((name) => {
  console.error(name);
  const input = join(largeFolder, name);
  const peer = flags.peer ? runPeer(['-O'], [{ input, output: join(scratch, 'peer.spv') }], scratch) : undefined;
  const other = flags.other === undefined ? undefined : burnish(input, flags.other);
  return { name, small: ours(join(smallFolder, name)), large: ours(input), peer, other };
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

printRace(
  `spirv-opt -O at 10×N; * where it failed or reached its cap of ${PEER_SECONDS} s or 3 GB, and counts until then`,
  'peer',
);
printRace(`The build in ${flags.other} at 10×N; * where it failed`, 'other');

function printRace(title: string, who: 'peer' | 'other'): void {
  const races = shapes.flatMap(({ name, large, [who]: rival }) =>
    rival && large.succeeded ? { name, large, rival } : [],
  );
  if (races.length === 0) return;
  const logMean = sum(races, ({ large, rival }) => Math.log(rival.seconds / large.seconds)) / races.length;
  printTable(
    title,
    ['', 's', 'MB', "this build's speed-up"],
    [
      ...races.map(({ name, large, rival }) => [
        rival.succeeded ? name : `${name} *`,
        rival.seconds.toFixed(2),
        Math.round(rival.megabytes),
        ratio(rival.seconds, large.seconds, 2),
      ]),
      ['geometric mean', '', '', ratio(Math.exp(logMean), 1, 2)],
    ],
  );
}

function ours(input: string): Cost {
  const cost = burnish(input);
  if (!cost.succeeded) process.exitCode = 1;
  return cost;
}

function burnish(input: string, build?: string): Cost {
  return fastest(Number(flags.runs), () =>
    runBurnish([...pipeline, input, '-o', join(scratch, 'out')], scratch, build),
  );
}
