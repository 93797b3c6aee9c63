/** How well the SPIR-V files under each folder compress as one archive after `--canonicalize-ids`. Needs xz, zstd and gzip. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { shadersIn } from '../src/cli/paths.ts';
import { givenPath, prepare, runBurnish, runPeer } from './run.ts';
import { printTable, ratio } from './table.ts';

const COMPRESSORS = ['xz -6', 'zstd -19', 'gzip -9'];
const FLAGS = ['--canonicalize-ids', '--strip-debug'];
const PEER_FLAGS = ['--target-env=spv1.6', '--skip-validation'];

const scratch = prepare();
for (const [index, folder] of program.argument('<folders...>').parse().args.map(givenPath).entries()) {
  const names = shadersIn(folder).filter((name) => name.endsWith('.spv'));
  const [dense, ours, theirIds, theirs] = ['dense', 'ours', 'ids', 'theirs'].map((name) => join(scratch, name + index));
  const routes = (from: string, to: string) =>
    names.map((name) => ({ input: join(from, name), output: join(to, name) }));
  const runs = [
    runBurnish(['-O', folder, '-o', dense], scratch),
    runBurnish(['-O', ...FLAGS, folder, '-o', ours], scratch),
    runPeer([...PEER_FLAGS, ...FLAGS], routes(dense, theirIds), scratch),
    runPeer([...PEER_FLAGS, '-O', ...FLAGS], routes(folder, theirs), scratch),
  ];
  if (runs.some(({ succeeded }) => !succeeded)) throw new Error(`a shader of ${folder} failed`);

  const rows = COMPRESSORS.map((command) => {
    const [tool, level] = command.split(' ');
    const [size, ...others] = [ours, theirIds, theirs].map((outputs) => {
      const input = Buffer.concat(names.map((name) => readFileSync(join(outputs, name))));
      return execFileSync(tool, [level, '-c'], { input, maxBuffer: 1 << 30 }).length;
    });
    return [command, size, ...others.map((other) => ratio(size, other))];
  });
  printTable(`${folder}: ${names.length} files`, ['', 'Bytes', "To spirv-opt's ids", 'To its -O and ids'], rows);
}
