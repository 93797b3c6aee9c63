import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, EXAMPLE, ROOT, sandbox } from './sandbox.ts';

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
  // The name holds the tag of V8's flags, which have been set.
  const untuned = spawnSync(process.execPath, ['-p', 'v8.cachedDataVersionTag()'], { encoding: 'utf8' }).stdout;
  expect(caches()[0].split('-')[1]).not.toBe(untuned.trim());
  const cache = join(folder, caches()[0]);
  const { ino } = statSync(cache);
  expect(run().stdout).toEqual(first.stdout);
  expect(statSync(cache).ino).toBe(ino);

  const whole = readFileSync(cache);
  const withZeroedPage = Buffer.from(whole).fill(0, 40_960, 45_056);
  for (const damaged of [Buffer.alloc(0), Buffer.alloc(4), whole.subarray(0, 5000), withZeroedPage]) {
    writeFileSync(cache, damaged);
    expect(run().stdout).toEqual(first.stdout);
    expect(readFileSync(cache).equals(damaged)).toBe(false);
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

test("V8's flags are set by the launcher alone", () => {
  const setting = readdirSync(join(ROOT, 'dist/cli'))
    .filter((name) => name.endsWith('.cjs'))
    .filter((name) => readFileSync(join(ROOT, 'dist/cli', name), 'utf8').includes('setFlagsFromString'));
  expect(setting).toEqual(['burnish.cjs']);
});

test("V8's flags stay as they are once other code has run, which V8 may be compiling", () => {
  const { path } = sandbox({
    'watch.cjs': `const { cachedDataVersionTag: tag } = require('node:v8');
      const before = tag();
      process.on('exit', () => console.log(tag() === before ? 'kept' : 'changed'));`,
    'wrapper.cjs': `require('./watch.cjs'); require(${JSON.stringify(CLI)});`,
  });
  const printed = (args, env = {}) => String(spawnSync(process.execPath, [...args, '--version'], { env }).stdout);
  expect(printed(['-r', path('watch.cjs'), CLI])).toMatch(/^[\d.]+\nkept\n$/);
  expect(printed([CLI], { NODE_OPTIONS: `--require=${path('watch.cjs')}` })).toMatch(/^[\d.]+\nkept\n$/);
  expect(printed([path('wrapper.cjs')])).toMatch(/^[\d.]+\nkept\n$/);
});
