/** `burnish drivers` and `burnish drivers install`. */
import { existsSync } from 'node:fs';
import { known } from '../compile/names.ts';
import { GPUS } from '../drivers/gpus.ts';
import { OWN_ARCHITECTURE, Tree } from '../drivers/install/folders.ts';
import { type InstallOptions, install } from '../drivers/install/install.ts';
import { ELSEWHERE, INSTALLED, koffiVersion } from '../drivers/locate.ts';
import { BurnishError } from '../ir/error.ts';
import { describeError } from '../node/errors.ts';
import { onStopSignal } from '../node/signals.ts';
import { besideProgram, placesHere, withDrivers } from './drivers.ts';
import { checkUsage } from './errors.ts';
import { DRIVER_DEFAULTS } from './flags.ts';
import { log, printLine } from './terminal.ts';

const APT = '/usr/bin/apt-get';
const READY = 'ready: ';

/** Starts each, since only that tells whether it can be used. Returns whether any can. */
export async function listDrivers(
  rows = [{ name: INSTALLED, title: "This machine's GPU" }, ...GPUS],
): Promise<boolean> {
  const states = await Promise.all(rows.map(({ name }) => stateOf(name)));
  const [nameWidth, titleWidth] = (['name', 'title'] as const).map((column) =>
    Math.max(...rows.map((row) => row[column].length)),
  );
  for (const [index, { name, title }] of rows.entries())
    printLine(`${name.padEnd(nameWidth)}  ${title.padEnd(titleWidth)}  ${states[index]}`);
  if (!canInstall()) printLine(`\n${ELSEWHERE}.`);
  return states.some((state) => state.startsWith(READY));
}

export async function installDrivers(names: string[], flags: Pick<InstallOptions, 'mirror' | 'update'>): Promise<void> {
  const valid = GPUS.map(({ name }) => name);
  for (const name of names) checkUsage(() => known('GPU', name, valid));
  const own = OWN_ARCHITECTURE;
  if (own === undefined || !canInstall()) throw new BurnishError(ELSEWHERE);
  const gpus = GPUS.filter(({ name, architecture = own }) =>
    names.length > 0 ? names.includes(name) : architecture === own,
  );
  const places = await placesHere();
  const koffi = koffiVersion(places);
  const stopper = new AbortController();
  const release = onStopSignal((_, status) => stopper.abort(status));
  const options = { ...flags, koffi, shims: besideProgram('shims'), signal: stopper.signal, log };
  try {
    for (const architecture of new Set(gpus.map(({ architecture = own }) => architecture))) {
      const tree = Tree.in(places.cache, architecture);
      const wanted = gpus.filter((gpu) => (gpu.architecture ?? own) === architecture);
      await install(tree, wanted, own, options);
      log(`The drivers are in ${tree.root}. Deleting that folder removes them.`);
    }
  } catch (error) {
    if (!stopper.signal.aborted) throw error;
    process.exitCode = stopper.signal.reason;
    return;
  } finally {
    release();
  }
  if (!(await listDrivers(gpus)))
    throw new BurnishError("none of the drivers starts: 'burnish drivers install --update' fetches them anew");
}

function canInstall(): boolean {
  return OWN_ARCHITECTURE !== undefined && existsSync(APT);
}

async function stateOf(name: string): Promise<string> {
  try {
    return await withDrivers([name], DRIVER_DEFAULTS, async ([{ identity }]) => READY + identity.description);
  } catch (error) {
    const [reason] = describeError(error).split('\n');
    return reason.replace(new RegExp(`^driver ${name}(:| is) `), '').replace(ELSEWHERE, 'not on this system');
  }
}
