/** Times `burnish report` on two runs of 100,000 shaders. It may take 30 bare starts of Node, and 500 MB. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { writeRun } from '../src/stats/write-run.ts';
import { CLI, fastest, measure, prepare } from './run.ts';
import { printTable, ratio } from './table.ts';

const SHADERS = 100_000;
const MOST_STARTS = 30;
const MOST_MEGABYTES = 500;

program.option('--runs <count>', 'report the fastest of this many runs', '5').parse();
const runs = Number(program.opts().runs);
const scratch = prepare();
// Loading certificates would slow every start of Node, and so loosen the limit.
delete process.env.NODE_EXTRA_CA_CERTS;
const before = runFile('before', 0);
const [some, all] = [runFile('some', 10), runFile('all', 1)];

const cases: [name: string, args: string[]][] = [
  ['a tenth changed', [some]],
  ['a tenth changed, HTML', [some, '--format', 'html']],
  ['all changed', [all]],
  ['all changed, HTML', [all, '--format', 'html']],
  ['all changed, summary only', [all, '--summary-only']],
];
const start = fastest(4 * runs, () => measure([process.execPath, '-e', '0'], scratch));
printTable(
  `Two runs of ${SHADERS.toLocaleString('en')} shaders with 10 metrics; Node starts in ${start.seconds.toFixed(3)} s`,
  ['', 's', 'starts', 'CPU s', 'MB'],
  cases.map(([name, args]) => {
    const command = [process.execPath, CLI, 'report', before, ...args, '-o', join(scratch, 'report')];
    const { seconds, cpuSeconds, megabytes, succeeded } = fastest(runs, () => measure(command, scratch));
    if (!succeeded || seconds > MOST_STARTS * start.seconds || megabytes > MOST_MEGABYTES) process.exitCode = 1;
    if (!succeeded) return [name, 'failed'];
    return [name, seconds.toFixed(2), ratio(seconds, start.seconds, 1), cpuSeconds.toFixed(2), Math.round(megabytes)];
  }),
);

/** With v3d's metrics, of which four change in one shader out of `period`. */
function runFile(name: string, period: number): string {
  const shaders = Array.from({ length: SHADERS }, (_, index) => {
    const size = 20 + ((index * 7919) % 1500);
    const change = index % period === 0 ? [-9, -4, -2, -1, 1, 3, -6][index % 7] : 0;
    const metrics = {
      instructions: size + change,
      threads: size > 1000 ? 2 : 4,
      loops: index % 3,
      uniforms: size >> 2,
      'max-temps': 10 + (size >> 5) + Math.sign(change),
      spills: 0,
      fills: 0,
      'sfu-stalls': index % 5,
      'inst-and-stalls': size + change + (index % 5),
      nops: 10 + (size >> 4) + change,
    };
    return { file: `shaders/game-${index % 97}/${index >> 1}.shader_test`, stage: index % 2 ? 'FS' : 'VS', metrics };
  });
  const path = join(scratch, `${name}.txt`);
  writeFileSync(path, writeRun(shaders));
  return path;
}
