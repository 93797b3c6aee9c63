/** A killed process cannot remove its temporary files. So their names say whose they are, and a later one does. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BurnishError } from '../ir/error.ts';
import { describeError } from './errors.ts';

/** Process ids are used again, so what is this old is abandoned whatever its name says. */
const LONGEST_USE_MS = 24 * 60 * 60 * 1000;

const FILE_NAME = /^\.burnish-(\d+)-[\da-z]+\.tmp$/;
const FOLDER_NAME = /^burnish-(\d+)@(.*)-\w{6}$/;

export function temporaryFileIn(folder: string): string {
  return join(folder, `.burnish-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}

/**
 * Clears each folder once of the files that `temporaryFileIn` named for a process that is gone. Containers number
 * their processes alike and see only their own. So this process's id is some other's, and a writer must expect a loss.
 */
export class Sweeper {
  private readonly swept = new Set<string>();

  sweep(folder: string): void {
    if (this.swept.has(folder)) return;
    this.swept.add(folder);
    removeAbandoned(folder, FILE_NAME, ([, pid]) => Number(pid) === process.pid || !isRunning(Number(pid)));
  }
}

/** Makes a folder in `parent`, and removes those that dead processes of this `host` left there. */
export function makeTemporaryFolder(parent: string, host: string): string {
  const machine = host.replace(/\W/g, '_');
  removeAbandoned(parent, FOLDER_NAME, ([, pid, owner]) => owner === machine && !isRunning(Number(pid)));
  try {
    return mkdtempSync(join(parent, `burnish-${process.pid}@${machine}-`));
  } catch (error) {
    throw new BurnishError(`cannot make a temporary folder in ${parent}: ${describeError(error)}`);
  }
}

function removeAbandoned(folder: string, pattern: RegExp, isOrphan: (name: RegExpExecArray) => boolean): void {
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    const match = pattern.exec(name);
    if (match === null) continue;
    const path = join(folder, name);
    attempt(() => {
      if (isOrphan(match) || Date.now() - statSync(path).mtimeMs > LONGEST_USE_MS) rmSync(path, { recursive: true });
    });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Dead, but not yet waited for, which in a container with no init it never is. Only Linux tells. */
function isZombie(pid: number): boolean {
  return /^State:\s*Z/m.test(attempt(() => readFileSync(`/proc/${pid}/status`, 'latin1')) ?? '');
}

/** A folder may not exist yet, and what is in it may be another user's. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
