/** The size of the WGSL files in a folder, as they are and as Burnish writes them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import { formatOfName } from '../src/formats/detect.ts';
import { BurnishError, type OptimizeOptions, optimize } from '../src/index.ts';
import { printTable, ratio, sum } from './table.ts';

const WAYS: Readonly<Record<string, OptimizeOptions>> = {
  '-O': {},
  '-O --minify': { minify: true },
  '-Os --minify': { passes: '-Os', minify: true },
  '-Os --minify --mangle-interface': { passes: '-Os', minify: true, mangleInterface: true },
};

const [folder] = program.argument('<folder>', 'WGSL files, at any depth').parse().args;
const names = shadersIn(folder).filter((name) => formatOfName(name) === 'wgsl');
const results = names.flatMap((file) => {
  const input = readFileSync(join(folder, file), 'utf8');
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
