/** Fetches what the build needs if it is missing, as when `npm pack` runs in a fresh clone. */
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// The outer npm hands its own flags down, and its standard output is its result.
const INSTALL = 'npm ci --ignore-scripts --include=dev --no-global --no-dry-run --no-json';

if (!existsSync('node_modules/tsdown')) execSync(INSTALL, { stdio: ['ignore', process.stderr, process.stderr] });
