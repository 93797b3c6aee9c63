/**
 * Many random programs: `npm run test:random -- --count 100000 --seed 0`. One seed with a count of 1 replays a failure.
 *
 * A program is valid, ends, and does nothing undefined on any input. It depends only on its seed, the generator and the
 * list of passes, so ranges of seeds can run side by side. Six in eight are for Vulkan, one for WebGPU and one for
 * WebGL. None has an opaque instruction, or a stage other than vertex, fragment and compute.
 *
 * With `--driver`, compute programs run on lavapipe, as WGSL in Dawn, and must fill their buffers as the interpreter
 * does. That shows a fault which the readers and the interpreter share.
 */
import { spawnSync } from 'node:child_process';
import { Command } from 'commander';
import { setup as findKhronosTools } from '../../scripts/khronos-tools.ts';
import { setup as findLavapipe } from '../../scripts/lavapipe.ts';
import { setup as findSpirvCross } from '../../scripts/spirv-cross.ts';
import { natural } from '../support/arguments.ts';
import { closeDawn } from '../support/dawn.ts';
import { disagreementWithDriver } from './driver.ts';
import { check, explain } from './properties.ts';
import { trialsFor } from './trials.ts';

const { count, seed, failures, driver } = new Command('test:random')
  .option('--count <n>', 'how many programs to try', natural, 10_000)
  .option('--seed <n>', 'the seed of the first; the others follow it', natural, 0)
  .option('--failures <n>', 'stop after this many', natural, 10)
  .option('--driver', 'run the programs on a real driver, against the interpreter')
  .parse()
  .opts<{ count: number; seed: number; failures: number; driver?: true }>();

function failureOf(programSeed: number): string | undefined {
  for (const { program, treatment } of trialsFor(programSeed)) {
    const failure = check(programSeed, treatment, program);
    if (failure !== undefined) return explain(failure);
  }
  return undefined;
}

const libraryPath = process.env.LD_LIBRARY_PATH;
for (const find of driver ? [findLavapipe] : [findKhronosTools, findSpirvCross]) find();
// A process reads that path only as it starts.
if (process.env.LD_LIBRARY_PATH !== libraryPath)
  process.exit(spawnSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' }).status ?? 1);

let tried = 0;
let failed = 0;
for (; tried < count && failed < failures; tried++) {
  if (tried % 1000 === 0 && tried > 0) console.error(`${tried} of ${count} tried, ${failed} failed`);
  const failure = driver ? await disagreementWithDriver(seed + tried) : failureOf(seed + tried);
  if (failure === undefined) continue;
  console.log(`${failure}\n`);
  failed++;
}
await closeDawn();
const { user, system } = process.cpuUsage();
console.log(
  `${tried} programs from seed ${seed}: ${failed} failed, in ${Math.round((user + system) / 1e6)} s of CPU time`,
);
process.exitCode = failed === 0 ? 0 : 1;
