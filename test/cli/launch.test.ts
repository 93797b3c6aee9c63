import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EXAMPLE, ROOT } from './sandbox.ts';

test('the first run leaves its bytecode, the next takes it, and one that is no use is made again', () => {
  const folder = mkdtempSync(join(tmpdir(), 'burnish-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // Apart from its packages, this copy also shows that the usual job loads none.
  cpSync(join(ROOT, 'dist/cli'), folder, { recursive: true, filter: (path) => !path.includes('.v8') });
  const run = () => spawnSync(process.execPath, [join(folder, 'burnish.cjs'), 'opt', '-'], { input: EXAMPLE });
  const caches = () => readdirSync(folder).filter((name) => name.includes('.v8'));

  const first = run();
  expect(first.status).toBe(0);
  expect(caches()).toHaveLength(1);
  const cache = join(folder, caches()[0]);
  const { ino } = statSync(cache);
  expect(run().stdout).toEqual(first.stdout);
  expect(statSync(cache).ino).toBe(ino);

  for (const damaged of [Buffer.from('nonsense'), readFileSync(cache).subarray(0, 5000)]) {
    writeFileSync(cache, damaged);
    expect(run().stdout).toEqual(first.stdout);
    expect(statSync(cache).size).toBeGreaterThan(5000);
  }
});
