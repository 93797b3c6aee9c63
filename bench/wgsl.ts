/** The size of the WGSL files in a folder, as they are and as Burnish writes them. Or, with `--against`, the time. */

import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import { formatOfName } from '../src/formats/detect.ts';
import { BurnishError, type OptimizeOptions, optimize } from '../src/index.ts';
import type * as Entry from '../src/wgsl.ts';
import { printTable, ratio, sum } from './table.ts';

const WAYS: Readonly<Record<string, OptimizeOptions>> = {
  '-O': {},
  '-O --minify': { minify: true },
  '-Os --minify': { passes: '-Os', minify: true },
  '-Os --minify --mangle-interface': { passes: '-Os', minify: true, mangleInterface: true },
};

program
  .argument('<folder>', 'WGSL files, at any depth')
  .option('--against <checkout>', 'time `burnish/wgsl` as it is built here, and as it is in this built checkout')
  .option('--rounds <count>', 'how often to time all the files', '5')
  .parse();
const [folder] = program.args;
const { against, rounds } = program.opts<{ against?: string; rounds: string }>();
const names = shadersIn(folder).filter((name) => formatOfName(name) === 'wgsl');
const shaders = names.map((file) => ({ file, input: readFileSync(join(folder, file), 'utf8') }));

if (against === undefined) printSizes();
else await printTimes(against);

function printSizes(): void {
  const results = shaders.flatMap(({ file, input }) => {
    try {
      const outputs = Object.values(WAYS).map((options) => optimize(input, { ...options, file, to: 'wgsl' }).output);
      return [[input, ...outputs]];
    } catch (error) {
      if (!(error instanceof BurnishError)) throw error;
      console.error(`left out: ${error.message}`);
      return [];
    }
  });

  const bytes = (column: number): number => sum(results, (texts) => Buffer.byteLength(texts[column]));
  const gzipped = (column: number): number => sum(results, (texts) => gzipSync(texts[column], { level: 9 }).length);
  printTable(
    `${results.length} files, gzipped one by one`,
    ['', 'Bytes', 'Of the input', 'Gzipped', 'Of the input'],
    ['Input', ...Object.keys(WAYS)].map((way, column) => [
      way,
      bytes(column),
      ratio(bytes(column), bytes(0)),
      gzipped(column),
      ratio(gzipped(column), gzipped(0)),
    ]),
  );
}

/** The builds take turns. The very first round includes V8's warming up, as a single use does. */
async function printTimes(checkout: string): Promise<void> {
  const here = new URL('../dist/lib/wgsl.js', import.meta.url);
  const there = pathToFileURL(resolve(checkout, 'dist/lib/wgsl.js'));
  const builds: (typeof Entry)[] = [await import(here.href), await import(there.href)];
  const rows = (['-O', '-Os'] as const).flatMap((passes) => {
    const times = Array.from({ length: Number(rounds) }, () => builds.map((build) => timeOf(build, passes)));
    const best = builds.map((_, index) => Math.min(...times.map((round) => round[index])));
    return Object.entries({ first: times[0], best }).map(([round, [own, other]]) => [
      `${passes}, ${round} round`,
      Math.round(own),
      Math.round(other),
      ratio(own, other, 2),
    ]);
  });
  printTable(`${shaders.length} files, in milliseconds`, ['', 'This build', checkout, 'Ratio'], rows);
}

function timeOf(build: typeof Entry, passes: '-O' | '-Os'): number {
  const start = performance.now();
  for (const { file, input } of shaders) build.optimize(input, { file, passes });
  return performance.now() - start;
}
