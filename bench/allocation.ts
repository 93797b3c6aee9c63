/** The bytes that the built library's `optimize` allocates for each input instruction, collected objects included. */
import { readFileSync } from 'node:fs';
import { type HeapProfiler, Session } from 'node:inspector/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { program } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { shadersIn } from '../src/cli/paths.ts';
import { formatOfName } from '../src/formats/detect.ts';
import { givenPath, otherBuildFlag, THIS_BUILD } from './run.ts';
import { sizeOf } from './size.ts';
import { printTable, ratio, sum } from './table.ts';

/** Bytes, by the function that allocated them. */
type Allocations = Map<string, number>;

const SAMPLING = {
  samplingInterval: 16384,
  includeObjectsCollectedByMajorGC: true,
  includeObjectsCollectedByMinorGC: true,
};
const MOST_SHOWN = 20;

program
  .argument('<folder>', 'of SPIR-V files')
  .option('--passes <list>', "Burnish's pipeline", '-O')
  .addOption(otherBuildFlag())
  .parse();
const flags = program.opts<{ passes: string; other?: string }>();
const root = givenPath(program.args[0]);
const inputs = shadersIn(root).flatMap((name) =>
  formatOfName(name) === 'spirv' ? [readFileSync(join(root, name))] : [],
);
const instructions = sum(inputs, (input) => sizeOf(input).instructions);

const ours = await allocationsOf(THIS_BUILD);
const builds = new Map([['this build', totalOf(ours)]]);
if (flags.other !== undefined) builds.set(flags.other, totalOf(await allocationsOf(flags.other)));

printTable(
  'The functions that allocate the most, with the built-in ones that they call',
  ['', 'bytes for each instruction'],
  [...ours]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_SHOWN)
    .map(([name, bytes]) => [name, Math.round(bytes / instructions)]),
);
printTable(
  `Allocated for ${instructions.toLocaleString('en')} body instructions, calls expanded`,
  ['', 'MB', 'bytes for each instruction', "this build's ratio"],
  [...builds].map(([name, bytes]) => [
    name,
    Math.round(bytes / 2 ** 20),
    Math.round(bytes / instructions),
    ratio(totalOf(ours), bytes),
  ]),
);

async function allocationsOf(build: string): Promise<Allocations> {
  const library = pathToFileURL(join(build, manifest.exports['.'].default));
  const { optimize }: typeof import('../src/index.ts') = await import(library.href);
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.startSampling', SAMPLING);
  for (const input of inputs) optimize(input, { passes: flags.passes });
  const { profile } = await session.post('HeapProfiler.stopSampling');
  session.disconnect();
  const allocations: Allocations = new Map();
  tally(profile.head, '(engine)', allocations);
  return allocations;
}

function tally(
  { callFrame, selfSize, children }: HeapProfiler.SamplingHeapProfileNode,
  caller: string,
  into: Allocations,
): void {
  const { functionName, url, lineNumber } = callFrame;
  const name = url === '' ? caller : `${functionName} ${url.split('/').at(-1)}:${lineNumber + 1}`;
  into.set(name, (into.get(name) ?? 0) + selfSize);
  for (const child of children) tally(child, name, into);
}

function totalOf(allocations: Allocations): number {
  return sum([...allocations.values()], (bytes) => bytes);
}
