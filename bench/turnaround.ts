/** What a build waits for besides optimizing: a cold start, more jobs, and a second run with a cache. */
import { join, resolve } from 'node:path';
import { program } from 'commander';
import { CLI, type Cost, fastest, measure, prepare, runBurnish, SMALL_SHADER } from './run.ts';
import { printTable, ratio } from './table.ts';

const STARTS = 25;

program.argument('<folders...>').option('--runs <count>', 'report the fastest of this many runs', '3').parse();
const runs = Number(program.opts<{ runs: string }>().runs);
const folders = program.args.map((folder) => resolve(process.env.INIT_CWD ?? '', folder));
const scratch = prepare();

// Node reads these certificates at every start, which would flatter the ratio.
delete process.env.NODE_EXTRA_CA_CERTS;
const start = (...args: string[]): Cost => fastest(STARTS, () => measure([process.execPath, ...args], scratch));
const batch = (count: number, ...flags: string[]): Cost =>
  fastest(count, () => runBurnish([...flags, ...folders, '-o', join(scratch, 'out')], scratch));

const oneJob = batch(runs, '--jobs', '1');
const cached = ['--jobs', '1', '--cache', join(scratch, 'cache')];
const races: [string, Cost, Cost][] = [
  [
    'one small shader, against node -e 0',
    start('-e', '0'),
    start(CLI, 'opt', SMALL_SHADER, '-o', join(scratch, 'a.spv')),
  ],
  ['two jobs, against one', oneJob, batch(runs, '--jobs', '2')],
  ['filling a cache, against none', oneJob, batch(1, ...cached)],
  ['from a full cache, against none', oneJob, batch(runs, ...cached)],
];
if (races.some(([, , cost]) => !cost.succeeded)) process.exitCode = 1;
printTable(
  'Seconds',
  ['', 'against', 'measured', 'ratio'],
  races.map(([name, base, cost]) => [
    name,
    base.seconds.toFixed(3),
    cost.seconds.toFixed(3),
    ratio(cost.seconds, base.seconds),
  ]),
);
