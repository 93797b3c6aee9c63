/** Runs the built CLI and its peer, `spirv-opt`, as processes, and measures them. Needs Linux. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InvalidArgumentError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { install, versionOf } from '../scripts/install.ts';
import { setup } from '../scripts/khronos-tools.ts';
import type { Route } from '../src/cli/paths.ts';

export interface Cost {
  readonly seconds: number;
  /** User and system time of all threads. */
  readonly cpuSeconds: number;
  /** The peak resident size of the largest process. */
  readonly megabytes: number;
  readonly succeeded: boolean;
}

export const PEER_SECONDS = 60;
export const MAX_KILOBYTES = 3_000_000;
export const THIS_BUILD = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(THIS_BUILD, manifest.bin.burnish);
/** What it takes to optimize this is start-up. */
export const SMALL_SHADER = fileURLToPath(new URL('../examples/lighting.frag.spv', import.meta.url));

/** A path on the command line is relative to where npm was started. */
export function givenPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? '', path);
}

export function otherBuildFlag(): Option {
  return new Option('--other <folder>', 'another checkout of Burnish, built, to measure in the same run').argParser(
    (path) => {
      const folder = givenPath(path);
      if (!existsSync(join(folder, manifest.bin.burnish)))
        throw new InvalidArgumentError(`It has no ${manifest.bin.burnish}.`);
      return folder;
    },
  );
}

/** Fetches the tools that are lacking. Returns a scratch folder that lasts as long as the process. */
export function prepare(): string {
  setup();
  if (versionOf('time', /GNU [Tt]ime\D*(\d*)/) === undefined) {
    install({ name: 'time', programs: ['time'], condaPackages: ['time'], debianPackages: ['time'] });
  }
  const scratch = mkdtempSync(join(tmpdir(), 'burnish-bench-'));
  process.on('exit', () => rmSync(scratch, { recursive: true }));
  return scratch;
}

export function runBurnish(args: readonly string[], scratch: string, build = THIS_BUILD): Cost {
  // Not `--max-old-space-size`: under any flag of V8's, Node compiles its own modules anew.
  const script = `ulimit -d ${MAX_KILOBYTES}; exec "$@"`;
  return measure(
    ['sh', '-c', script, 'sh', process.execPath, join(build, manifest.bin.burnish), 'opt', ...args],
    scratch,
  );
}

/** One process for each file in turn, as a build runs it. */
export function runPeer(flags: readonly string[], routes: readonly Route[], scratch: string): Cost {
  for (const { output } of routes) mkdirSync(dirname(output), { recursive: true });
  // The shell sets the caps, since `timeout` would charge the peer a second process for each file.
  const script = `ulimit -c 0; ulimit -t ${PEER_SECONDS}; ulimit -v ${MAX_KILOBYTES}; status=0
    while IFS= read -r input && IFS= read -r output; do
      spirv-opt "$@" "$input" -o "$output" >/dev/null 2>&1 || status=1
    done; exit $status`;
  const paths = routes.map(({ input, output }) => `${input}\n${output}\n`).join('');
  return measure(['sh', '-c', script, 'sh', ...flags], scratch, paths);
}

/** The least disturbed of several runs. One that fails is not repeated. */
export function fastest(runs: number, run: () => Cost): Cost {
  let best = run();
  for (let index = 1; index < runs && best.succeeded; index++) {
    const cost = run();
    if (cost.seconds < best.seconds) best = cost;
  }
  return best;
}

export function measure(command: readonly string[], scratch: string, input = ''): Cost {
  const report = join(scratch, 'time.txt');
  const start = performance.now();
  const { status, stderr, error } = spawnSync('time', ['-q', '-f', '%U %S %M', '-o', report, ...command], { input });
  const seconds = (performance.now() - start) / 1000;
  if (error !== undefined) throw new Error(`cannot run GNU time: ${error.message}`);
  if (status !== 0) process.stderr.write(stderr);
  const [user, system, kilobytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, succeeded: status === 0 };
}
