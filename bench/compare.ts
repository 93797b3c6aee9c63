/** Size, time and memory beside `spirv-opt -O`, for each subfolder of a folder of SPIR-V files. */
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import { formatOfName } from '../src/formats/detect.ts';
import { type Cost, fastest, prepare, runBurnish, runPeer } from './run.ts';
import { type Size, sizeOf } from './size.ts';
import { printTable, ratio, sum } from './table.ts';

interface Sizes {
  readonly name: string;
  readonly input: Size;
  readonly peer: Size;
  readonly ours: Size;
}

interface Group {
  readonly name: string;
  /** Of the files that both optimized. */
  readonly sizes: readonly Sizes[];
  readonly ours: Cost;
  readonly peer: Cost;
  /** The peer's processes, started only to print a version. */
  readonly peerStarts: Cost;
}

const WORST_SHOWN = 10;

program
  .argument('<folder>')
  .option('--passes <list>', "Burnish's pipeline", '-O')
  .option('--jobs <count>', "Burnish's threads", '1')
  .option('--runs <count>', 'report the fastest of this many runs', '1')
  .parse();
const flags = program.opts<{ passes: string; jobs: string; runs: string }>();
const root = resolve(process.env.INIT_CWD ?? '', program.args[0]);
const scratch = prepare();

const groups = [...bySubfolder(shadersIn(root).filter((name) => formatOfName(name) === 'spirv'))].map(measureGroup);
const rows = groups.length > 1 ? [...groups, total(groups)] : groups;
printSizes('Body instructions, calls expanded', 'instructions');
printSizes('Bytes, without debug information', 'bytes');
printCosts();
printWorst();

function bySubfolder(names: readonly string[]): Map<string, string[]> {
  const subfolders = new Map<string, string[]>();
  for (const name of names) {
    const subfolder = name.includes(sep) ? name.split(sep)[0] : '.';
    if (!subfolders.get(subfolder)?.push(name)) subfolders.set(subfolder, [name]);
  }
  return subfolders;
}

function measureGroup([name, files]: [string, string[]]): Group {
  console.error(`${name}: ${files.length} files`);
  const inputs = name === '.' ? files.map((file) => join(root, file)) : [join(root, name)];
  const args = ['--passes', flags.passes, '--jobs', flags.jobs, ...inputs, '-o', join(scratch, 'ours', name, sep)];
  const routes = files.map((file) => ({ input: join(root, file), output: join(scratch, 'peer', file) }));
  const runs = Number(flags.runs);
  return {
    name,
    ours: fastest(runs, () => runBurnish(args, scratch)),
    peer: fastest(runs, () => runPeer(['-O'], routes, scratch)),
    peerStarts: fastest(runs, () => runPeer(['--version'], routes, scratch)),
    sizes: files.flatMap(sizesOf),
  };
}

function sizesOf(name: string): Sizes[] {
  const paths = [join(root, name), join(scratch, 'peer', name), join(scratch, 'ours', name)];
  const [, hasPeer, hasOurs] = paths.map(existsSync);
  if (!hasOurs) process.exitCode = 1;
  if (!hasPeer || !hasOurs) {
    console.log(`left out of the sizes: ${name}, which ${hasOurs ? 'spirv-opt' : 'Burnish'} did not optimize`);
    return [];
  }
  const [input, peer, ours] = paths.map((path) => sizeOf(readFileSync(path)));
  return [{ name, input, peer, ours }];
}

function total(parts: readonly Group[]): Group {
  const cost = (who: 'ours' | 'peer' | 'peerStarts'): Cost => ({
    seconds: sum(parts, (part) => part[who].seconds),
    cpuSeconds: sum(parts, (part) => part[who].cpuSeconds),
    megabytes: Math.max(...parts.map((part) => part[who].megabytes)),
    succeeded: parts.every((part) => part[who].succeeded),
  });
  const sizes = parts.flatMap((part) => part.sizes);
  return { name: 'total', sizes, ours: cost('ours'), peer: cost('peer'), peerStarts: cost('peerStarts') };
}

function printSizes(title: string, metric: keyof Size): void {
  printTable(
    title,
    ['', 'files', 'input', 'spirv-opt', 'Burnish', 'ratio', 'smaller', 'larger'],
    rows.map(({ name, sizes }) => {
      const [input, peer, ours] = (['input', 'peer', 'ours'] as const).map((who) =>
        sum(sizes, (size) => size[who][metric]),
      );
      const count = (sign: number): number =>
        sum(sizes, (size) => Number(Math.sign(size.ours[metric] - size.peer[metric]) === sign));
      return [name, sizes.length, input, peer, ours, ratio(ours, peer), count(-1), count(1)];
    }),
  );
}

function printCosts(): void {
  printTable(
    'Seconds, and peak memory',
    ['', 'spirv-opt', 'Burnish', 'ratio', "less peer's starts", 'CPU ratio', 'spirv-opt MB', 'Burnish MB'],
    rows.map(({ name, ours, peer, peerStarts }) => [
      name,
      peer.seconds.toFixed(2),
      ours.seconds.toFixed(2),
      ratio(ours.seconds, peer.seconds),
      ratio(ours.seconds, peer.seconds - peerStarts.seconds),
      ratio(ours.cpuSeconds, peer.cpuSeconds),
      Math.round(peer.megabytes),
      Math.round(ours.megabytes),
    ]),
  );
}

function printWorst(): void {
  const excess = ({ ours, peer }: Sizes): number => ours.instructions / peer.instructions;
  const larger = groups.flatMap((group) => group.sizes).filter((sizes) => excess(sizes) > 1);
  if (larger.length === 0) return;
  printTable(
    'Where Burnish trails the most, in instructions',
    ['', 'spirv-opt', 'Burnish'],
    larger
      .sort((a, b) => excess(b) - excess(a))
      .slice(0, WORST_SHOWN)
      .map(({ name, peer, ours }) => [name, peer.instructions, ours.instructions]),
  );
}
