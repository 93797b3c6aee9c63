/** The gain of `link` over `-O` on each stage alone, for the NAME.vert.spv and NAME.frag.spv pairs under a folder. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { writeOutput } from '../src/cli/files.ts';
import { shadersIn } from '../src/cli/paths.ts';
import { BurnishError, link, optimize } from '../src/index.ts';
import { sizeOf } from './size.ts';
import { printTable, ratio, sum } from './table.ts';
import { scanVaryings } from './varyings.ts';

interface Pair {
  readonly separate: Buffer[];
  readonly linked: Buffer[];
}

program
  .argument('<folder>')
  .option('--verify', 'verify each pipeline')
  .option('--keep <folder>', 'write the linked stages there')
  .parse();
const [folder] = program.args;
const { verify, keep } = program.opts<{ verify?: boolean; keep?: string }>();

const pairs: Pair[] = [];
const counts = new Map<string, number>();

function count(what: string): void {
  counts.set(what, (counts.get(what) ?? 0) + 1);
}

function fail(what: string, detail: string): void {
  count(what);
  console.error(`${what}: ${detail}`);
  process.exitCode = 1;
}

function measure(files: readonly string[]): void {
  const stages = files.map((file) => ({ file, input: readFileSync(join(folder, file)) }));
  const { outputs, verdict } = link(stages, { to: 'spirv', verify });
  const linked = outputs.map((output) => Buffer.from(output));
  pairs.push({ linked, separate: stages.map(({ input }) => Buffer.from(optimize(input, { to: 'spirv' }).output)) });
  count('linked');
  if (verdict !== undefined) count(verdict.kind);
  for (const [index, input] of linked.entries()) {
    const flags = ['--target-env', 'vulkan1.3', '--scalar-block-layout', '-'];
    const { status, stderr, error } = spawnSync('spirv-val', flags, { input, timeout: 60_000 });
    if (status !== 0) fail('invalid', `${files[index]}: ${error ?? stderr}`);
    if (keep !== undefined) writeOutput(join(keep, files[index]), input);
  }
  const { faults } = scanVaryings(linked[0], linked[1]);
  if (faults.length > 0) fail('unread or unmatched', `${files[0]}: ${faults.join(', ')}`);
}

for (const vertex of shadersIn(folder).filter((name) => name.endsWith('.vert.spv'))) {
  const sibling = (stage: string): string => vertex.replace(/vert\.spv$/, `${stage}.spv`);
  if (!existsSync(join(folder, sibling('frag')))) continue;
  try {
    measure([vertex, sibling('frag')]);
  } catch (error) {
    if (!(error instanceof BurnishError)) throw error;
    if (error.file === undefined || error.cause !== undefined) fail('failed', `${vertex}: ${error.message}`);
    else {
      count('refused');
      console.error(`refused: ${error.message}`);
    }
  }
}

const FIGURES: Record<string, (stages: Buffer[]) => number> = {
  'Varying components': ([vertex, fragment]) => scanVaryings(vertex, fragment).components,
  'Unread components': ([vertex, fragment]) => scanVaryings(vertex, fragment).unread,
  'Vertex instructions': ([vertex]) => sizeOf(vertex).instructions,
  'Fragment instructions': ([, fragment]) => sizeOf(fragment).instructions,
  Bytes: (stages) => sum(stages, (stage) => sizeOf(stage).bytes),
};

printTable('Pairs', ['', 'count'], [...counts]);
printTable(
  'Totals',
  ['', '-O alone', 'linked', 'ratio', 'pairs with less', 'with more'],
  Object.entries(FIGURES).map(([name, figure]) => {
    const figures = pairs.map(({ separate, linked }) => [figure(separate), figure(linked)]);
    const [alone, together] = [0, 1].map((column) => sum(figures, (both) => both[column]));
    const [less, more] = [-1, 1].map((sign) => figures.filter(([a, b]) => Math.sign(b - a) === sign).length);
    return [name, alone, together, ratio(together, alone), less, more];
  }),
);
