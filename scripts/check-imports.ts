/** Holds `src` to the table of layers. `npm run lint` runs it. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { faultsInImports } from './layers.ts';

const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
const sources = files
  .sort()
  .map((file) => [file.replaceAll(sep, '/'), readFileSync(join('src', file), 'utf8')] as const);
const faults = faultsInImports(new Map(sources));
for (const fault of faults) console.error(fault);
if (faults.length > 0) {
  console.error('Imports point one way: see scripts/layers.ts.');
  process.exitCode = 1;
}
