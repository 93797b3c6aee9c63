/** Finds the browser that pages are tested in, and installs Debian's if there is none. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Sets `CHROMIUM` to its path, unless the caller has. */
export function setup(): void {
  const path = process.env.CHROMIUM ?? onPath() ?? installed();
  if (path !== undefined) process.env.CHROMIUM = path;
}

function onPath(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.map((folder) => join(folder, 'chromium')).find(existsSync);
}

/** Needs root: a browser has too many libraries to be unpacked into `.tools`. */
function installed(): string | undefined {
  for (const args of [['update'], ['install', '-y', '--no-install-recommends', 'chromium', 'fonts-dejavu-core']]) {
    spawnSync('apt-get', ['-qq', ...args], { stdio: ['ignore', 'inherit', 'inherit'] });
  }
  return onPath();
}
