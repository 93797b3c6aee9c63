/** Size, time and memory beside `spirv-opt -O` and perhaps another build, for each subfolder of a folder of SPIR-V files. */
import { existsSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import { formatOfName } from '../src/formats/detect.ts';
import { type Cost, fastest, givenPath, otherBuildFlag, prepare, runBurnish, runPeer } from './run.ts';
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
  readonly other: Cost | undefined;
}

const WORST_SHOWN = 10;

program
  .argument('<folder>')
  .option('--passes <list>', "Burnish's pipeline", '-O')
  .option('--jobs <count>', "Burnish's threads", '1')
  .option('--runs <count>', 'report the fastest of this many runs', '1')
  .option('--together <subfolders>', 'give these to Burnish in one command', (list) => list.split(','), [])
  .addOption(otherBuildFlag())
  .parse();
const flags = program.opts<{ passes: string; jobs: string; runs: string; together: string[]; other?: string }>();
const root = givenPath(program.args[0]);
const scratch = prepare();

const groups = [...byGroup(shadersIn(root).filter((name) => formatOfName(name) === 'spirv'))].map(measureGroup);
const rows = groups.length > 1 ? [...groups, total(groups)] : groups;
printSizes('Body instructions, calls expanded', 'instructions');
printSizes('Bytes, without debug information', 'bytes');
printCosts();
if (flags.other !== undefined) printAgainst(flags.other);
printWorst();

function subfolderOf(file: string): string {
  return file.includes(sep) ? file.split(sep)[0] : '.';
}

function byGroup(files: readonly string[]): Map<string, string[]> {
  const named = new Map<string, string[]>();
  for (const file of files) {
    const name = flags.together.includes(subfolderOf(file)) ? flags.together.join('+') : subfolderOf(file);
    if (!named.get(name)?.push(file)) named.set(name, [file]);
  }
  return named;
}

function measureGroup([name, files]: [string, string[]]): Group {
  console.error(`${name}: ${files.length} files`);
  const runs = Number(flags.runs);
  const inputs = name === '.' ? files : [...new Set(files.map(subfolderOf))];
  // Of several inputs, each goes into the output by its own name. One folder's contents go straight there.
  const under = name === '.' || inputs.length > 1 ? '' : inputs[0];
  const args = ['--passes', flags.passes, '--jobs', flags.jobs, ...inputs.map((input) => join(root, input))];
  const burnish = (who: string, build?: string): Cost =>
    fastest(runs, () => runBurnish([...args, '-o', join(scratch, who, under, sep)], scratch, build));
  const routes = files.map((file) => ({ input: join(root, file), output: join(scratch, 'peer', file) }));
  return {
    name,
    ours: burnish('ours'),
    other: flags.other === undefined ? undefined : burnish('other', flags.other),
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
  const cost = (who: 'ours' | 'other' | 'peer' | 'peerStarts'): Cost => {
    const costs = parts.flatMap((part) => part[who] ?? []);
    return {
      seconds: sum(costs, ({ seconds }) => seconds),
      cpuSeconds: sum(costs, ({ cpuSeconds }) => cpuSeconds),
      megabytes: Math.max(...costs.map(({ megabytes }) => megabytes)),
      succeeded: costs.every(({ succeeded }) => succeeded),
    };
  };
  return {
    name: 'total',
    sizes: parts.flatMap((part) => part.sizes),
    ours: cost('ours'),
    other: flags.other === undefined ? undefined : cost('other'),
    peer: cost('peer'),
    peerStarts: cost('peerStarts'),
  };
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

function printAgainst(build: string): void {
  printTable(
    `Seconds, and peak memory, beside the build in ${build}`,
    ['', 'other', 'this', 'ratio', 'CPU ratio', 'other MB', 'this MB'],
    rows.map(({ name, ours, other }) => {
      if (!other?.succeeded || !ours.succeeded) return [name, 'failed'];
      const ratios = [ratio(ours.seconds, other.seconds), ratio(ours.cpuSeconds, other.cpuSeconds)];
      const seconds = [other, ours].map((cost) => cost.seconds.toFixed(2));
      return [name, ...seconds, ...ratios, Math.round(other.megabytes), Math.round(ours.megabytes)];
    }),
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
