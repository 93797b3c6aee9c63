/** Many random programs: `npm run test:random -- --count 100000 --seed 0`. One seed with a count of 1 replays a failure. */
import { Command } from 'commander';
import { setup as findKhronosTools } from '../../scripts/khronos-tools.ts';
import { setup as findSpirvCross } from '../../scripts/spirv-cross.ts';
import { natural } from '../support/arguments.ts';
import { randomProgram } from './program.ts';
import { check, explain, treatmentsFor } from './properties.ts';
import { translated } from './translated.ts';

/** The translators cost as much as all the checks of some twenty programs. Odd, so that both pipelines get turns. */
const TRANSLATED_EVERY = 49;

const { count, seed, failures } = new Command('test:random')
  .option('--count <n>', 'how many programs to try', natural, 10_000)
  .option('--seed <n>', 'the seed of the first; the others follow it', natural, 0)
  .option('--failures <n>', 'stop after this many', natural, 10)
  .parse()
  .opts<{ count: number; seed: number; failures: number }>();

findKhronosTools();
findSpirvCross();
let tried = 0;
let failed = 0;
for (; tried < count && failed < failures; tried++) {
  if (tried % 1000 === 0 && tried > 0) console.error(`${tried} of ${count} tried, ${failed} failed`);
  const program = randomProgram(seed + tried);
  const trials = treatmentsFor(seed + tried).map((treatment) => ({ treatment, program }));
  if ((seed + tried) % TRANSLATED_EVERY === 0) {
    const treatment = translated((seed + tried) % 2 === 0 ? '-O' : '-Os', ['naga', 'msl', 'glsl', 'hlsl']);
    trials.push({ treatment, program: randomProgram(seed + tried, true) });
  }
  for (const trial of trials) {
    const failure = check(seed + tried, trial.treatment, trial.program);
    if (failure === undefined) continue;
    console.log(`${explain(failure)}\n`);
    failed++;
    break;
  }
}
const { user, system } = process.cpuUsage();
console.log(
  `${tried} programs from seed ${seed}: ${failed} failed, in ${Math.round((user + system) / 1e6)} s of CPU time`,
);
process.exitCode = failed === 0 ? 0 : 1;
