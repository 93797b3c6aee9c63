/** Opens the drivers that a command line names. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Driver, type Store } from '../drivers/driver.ts';
import { choiceOf, launchOf, type Places } from '../drivers/locate.ts';
import { describeError } from '../node/errors.ts';
import { decodeEntry, encodeEntry } from './cache/entry.ts';
import { checkUsage, UsageError } from './errors.ts';
import { writeOutput } from './files.ts';
import type { DriverFlags } from './flags.ts';
import { log } from './terminal.ts';

export async function placesHere(): Promise<Places> {
  const { default: pathsOf } = await import('env-paths');
  return { cache: pathsOf('burnish', { suffix: '' }).cache, host: besideProgram('driver-host.cjs') };
}

export function besideProgram(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** Throws unless all of them start. */
export async function withDrivers<Result>(
  names: readonly string[],
  flags: DriverFlags,
  work: (drivers: readonly Driver[]) => Promise<Result>,
): Promise<Result> {
  const choices = checkUsage(() => names.map(choiceOf));
  const twin = choices.find(({ name }, index) => choices.findIndex((other) => other.name === name) !== index);
  if (twin !== undefined) throw new UsageError(`two drivers are called ${twin.name}`);
  const places = await placesHere();
  const launches = choices.map((choice) => launchOf(choice, places));
  const options = {
    limits: { seconds: flags.driverSeconds, megabytes: flags.driverMegabytes },
    store: flags.driverCache ? storeIn(join(places.cache, 'figures')) : undefined,
    schedule: (await import('p-limit')).default(flags.jobs ?? availableParallelism()),
  };
  const openings = await Promise.allSettled(choices.map(({ name }, at) => Driver.open(name, launches[at], options)));
  const drivers = openings.flatMap((opening) => (opening.status === 'fulfilled' ? opening.value : []));
  try {
    for (const opening of openings) if (opening.status === 'rejected') throw opening.reason;
    return await work(drivers);
  } finally {
    for (const driver of drivers) driver.close();
  }
}

/** In the form of `--cache`, which has a version and survives damage. */
function storeIn(folder: string): Store {
  const pathOf = (key: string): string => join(folder, key.slice(0, 2), key.slice(2));
  let hasWarned = false;
  return {
    read(key) {
      try {
        const entry = decodeEntry(key, readFileSync(pathOf(key)));
        return entry && JSON.parse(Buffer.from(entry.output).toString());
      } catch {
        return undefined;
      }
    },
    write(key, executables) {
      try {
        const output = Buffer.from(JSON.stringify(executables));
        writeOutput(pathOf(key), encodeEntry(key, { output, remarks: [], includes: [] }));
      } catch (error) {
        if (!hasWarned) log(`burnish: warning: the drivers' figures are not being cached: ${describeError(error)}`);
        hasWarned = true;
      }
    },
  };
}
