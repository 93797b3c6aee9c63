import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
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

  // A batch leaves its worker's, with the optimizer in it.
  const { size } = statSync(cache);
  rmSync(cache);
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const name of ['a.spv', 'b.spv']) writeFileSync(join(folder, name), EXAMPLE);
  const batch = spawnSync(process.execPath, ['burnish.cjs', 'opt', 'a.spv', 'b.spv', '-o', 'out'], { cwd: folder });
  expect(batch.status).toBe(0);
  const left = statSync(cache);
  expect(left.size).toBeGreaterThan(0.85 * size);
  expect(run().stdout).toEqual(first.stdout);
  expect(statSync(cache).ino).toBe(left.ino);
});
