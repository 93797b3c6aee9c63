/**
 * The long run: `npm run test:fuzz -- --count 200000 --seed 0`. The mutants run in a worker, which may hang or die.
 *
 * Anything but a result or Burnish's own refusal is a failure. A mutant depends only on its reader, its seed and the
 * fixtures, and the first to fail at each place is saved in `.tools/failures`. `--wide` also gives each shader to
 * another format, a target or the verifier.
 */
import { mkdirSync, writeFileSync } from 'node:fs';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { Command, Option } from 'commander';
import { setup as findKhronosTools } from '../../scripts/khronos-tools.ts';
import { natural } from '../support/arguments.ts';
import { type Fixtures, loadFixtures } from './fixtures.ts';
import { mutantOf, type Outcome, READERS, type Reader, tryMutant } from './trial.ts';

interface Range {
  readonly reader: Reader;
  readonly first: number;
  readonly end: number;
  readonly fixtures: Fixtures;
  readonly isWide: boolean;
}

/** Of CPU time, so that a busy machine makes no difference. */
const HANG_SECONDS = 20;
const HEAP_MEGABYTES = 500;
const FOLDER = '.tools/failures';

if (isMainThread) void main();
else {
  const { reader, first, end, fixtures, isWide }: Range = workerData;
  for (let seed = first; seed < end; seed++) parentPort?.postMessage(tryMutant(reader, seed, fixtures, isWide));
}

async function main(): Promise<void> {
  const names = Object.keys(READERS);
  const { readers, count, seed, wide } = new Command('test:fuzz')
    .addOption(new Option('--readers <names...>', 'which to try').choices(names).default(names))
    .option('--count <n>', 'how many mutants for each', natural, 200_000)
    .option('--seed <n>', 'the seed of the first; the others follow it', natural, 0)
    .option('--wide', 'also give each shader to another format, a target or the verifier', false)
    .parse()
    .opts<{ readers: Reader[]; count: number; seed: number; wide: boolean }>();
  findKhronosTools();
  const fixtures = loadFixtures();
  for (const reader of readers) await fuzz({ reader, first: seed, end: seed + count, fixtures, isWide: wide });
}

async function fuzz(range: Range): Promise<void> {
  const { reader, first, end, fixtures } = range;
  const start = cpuSeconds();
  const tally = { accepted: 0, refused: 0, failed: 0 };
  const places = new Set<string>();
  let seed = first;
  const record = (outcome: Outcome): void => {
    tally[typeof outcome === 'string' ? outcome : 'failed']++;
    if (typeof outcome !== 'string') {
      const [message, ...frames] = outcome.failure.split('\n').slice(0, 5);
      const place = frames.join() || `${seed}`;
      if (!places.has(place)) {
        const file = `${FOLDER}/${seed}-${READERS[reader]}`;
        mkdirSync(FOLDER, { recursive: true });
        writeFileSync(file, mutantOf(reader, seed, fixtures).mutant);
        console.log([`${file}: ${message}`, ...frames].join('\n'));
      }
      places.add(place);
      process.exitCode = 1;
    }
    seed++;
  };
  while (seed < end) {
    const failure = await runWorker({ ...range, first: seed }, record);
    if (failure !== undefined) record({ failure });
  }
  const counts = Object.entries(tally).map(([outcome, count]) => `${count} ${outcome}`);
  console.log(
    `${reader}, seeds ${first} to ${end - 1}: ${counts.join(', ')}, in ${Math.round(cpuSeconds() - start)} s of CPU time`,
  );
}

/** Gives the reason if the worker stops early. */
function runWorker(range: Range, record: (outcome: Outcome) => void): Promise<string | undefined> {
  const worker = new Worker(new URL(import.meta.url), {
    workerData: range,
    // The stack is that of Node's main thread.
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, stackSizeMb: 1 },
  });
  let failure: string | undefined;
  let heardAt = cpuSeconds();
  const watch = setInterval(() => {
    if (cpuSeconds() - heardAt < HANG_SECONDS) return;
    failure = `no answer in ${HANG_SECONDS} s`;
    void worker.terminate();
  }, 1000);
  worker.on('message', (outcome) => {
    heardAt = cpuSeconds();
    record(outcome);
  });
  worker.on('error', ({ message }) => {
    failure = message;
  });
  return new Promise((resolve) =>
    worker.on('exit', () => {
      clearInterval(watch);
      resolve(failure);
    }),
  );
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
