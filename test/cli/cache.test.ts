import { appendFileSync, copyFileSync, cpSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeEntry, encodeEntry } from '../../src/cli/cache/entry.ts';
import { optimize } from '../../src/index.ts';
import { withFutureCapability } from '../support/spirv.ts';
import { CLI, EXAMPLE, ROOT, sandbox } from './sandbox.ts';

const OPTIMIZED = Buffer.from(optimize(EXAMPLE).output);
const fragment = (head) => `#version 450\n${head}\nlayout(location = 0) out int result;\nvoid main() { result = N; }\n`;
/** An entry that is computed again is a new file. */
const entriesOf = ({ list, path }) => list('c').map((name) => `${name} ${statSync(path(`c/${name}`)).ino}`);

test('an entry of version 1 is read, and only whole and under its own key', () => {
  const stored = Buffer.from(
    'burnish-cache 1 4d78c4b6ba82a7d1227c0edbbfc100695c6615ce417961260d619383988b1a79\n{"remarks":[": warning: é"],"includes":["a.h"]}\nout\nput',
  );
  const entry = { output: Buffer.from('out\nput'), remarks: [': warning: é'], includes: ['a.h'] };
  expect(encodeEntry('key', entry)).toEqual(stored);
  expect(decodeEntry('key', stored)).toEqual(entry);
  expect(decodeEntry('other', stored)).toBeUndefined();
  for (let at = 0; at < stored.length; at++) {
    expect(decodeEntry('key', stored.subarray(0, at))).toBeUndefined();
    expect(decodeEntry('key', Buffer.from(stored).fill(stored[at] ^ 1, at, at + 1))).toBeUndefined();
  }
});

test('a second run starts no worker, wherever the files have moved, and a damaged entry is replaced', () => {
  const noWorkers = "process.on('worker', () => process.exit(9));";
  const box = sandbox({ 'in/a.spv': EXAMPLE, 'in/b.bir': 'burnish-ir 1\n', 'no-workers.cjs': noWorkers });
  const { burnish, shell, path, read, list } = box;
  expect(burnish('opt in -o first --cache c').status).toBe(0);
  const entries = entriesOf(box);
  expect(entries).toHaveLength(2);
  const again = 'NODE_OPTIONS="--require ./no-workers.cjs" burnish opt moved -o moved --cache c';
  expect(shell(`cp -r in moved; ${again}`).status).toBe(0);
  expect([read('moved/a.spv'), read('moved/b.bir')]).toEqual([OPTIMIZED, read('first/b.bir')]);
  expect(entriesOf(box)).toEqual(entries);

  const whole = list('c').map((name) => read(`c/${name}`));
  for (const name of list('c')) appendFileSync(path(`c/${name}`), 'x');
  expect(burnish('opt in -o in --cache c').status).toBe(0);
  expect(read('in/a.spv')).toEqual(OPTIMIZED);
  expect(list('c').map((name) => read(`c/${name}`))).toEqual(whole);
});

test("messages and verdicts are given again, under the file's present name", () => {
  const box = sandbox({ 'a.spv': EXAMPLE, 'other.spv': EXAMPLE });
  const run = (name) => box.burnish(`opt ${name} --target a6xx --print-constant-file --verify -o - --cache c`);
  const first = run('a.spv');
  const entries = entriesOf(box);
  expect(first.stderr).toMatch(/^a\.spv: constant file\n.*\na\.spv: (same|warning)/s);
  expect(run('other.spv')).toEqual({ ...first, stderr: first.stderr.replaceAll('a.spv', 'other.spv') });
  expect(entriesOf(box)).toEqual(entries);
});

test('other options, another format and another build each have their own entry', () => {
  const { burnish, shell, list, path } = sandbox({ 'a.spv': EXAMPLE });
  const variants = ['-o b.spv', '-o b.bir', '-o b.spv --strip-debug', '-o b.spv --verify'];
  for (const args of variants) burnish(`opt a.spv --cache c ${args}`);
  expect(list('c')).toHaveLength(4);
  cpSync(dirname(CLI), path('build'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), path('node_modules'));
  const runCopy = () => shell(`"$0" build/${basename(CLI)} opt a.spv --cache c -o b.spv`).status;
  expect([runCopy(), list('c').length]).toEqual([0, 4]);
  appendFileSync(path('build/program.cjs'), '\n');
  expect([runCopy(), list('c').length]).toEqual([0, 5]);
});

test('GLSL is keyed by its macros, and by what its includes find now', () => {
  const box = sandbox({ 'a.frag': fragment('#include "a.h"'), 'inc/a.h': '#include <n.h>', 'inc/n.h': '#define N M' });
  const { burnish, path, read } = box;
  const resultWith = (macro) => {
    burnish(`opt a.frag -I inc -D M=${macro} -o a.bir --cache c --depfile a.d`);
    return /store %result, (\d+)/.exec(read('a.bir').toString())?.[1];
  };
  expect([resultWith(1), resultWith(2)]).toEqual(['1', '2']);
  writeFileSync(path('inc/n.h'), '#define N 3');
  expect(resultWith(1)).toBe('3');
  writeFileSync(path('a.h'), '#define N 4');
  expect(resultWith(1)).toBe('4');
  rmSync(path('a.h'));
  const entries = entriesOf(box);
  expect(resultWith(1)).toBe('3');
  expect(read('a.d').toString()).toContain('inc/n.h');
  expect(entriesOf(box)).toEqual(entries);
});

test('a hit is not written over a source, nor taken for another stage', () => {
  const { burnish, read, path } = sandbox({ 'a.frag': fragment('#include "n.h"'), 'n.h': '#define N 1' });
  expect(burnish('opt a.frag -o out --cache c').status).toBe(0);
  expect(burnish('opt a.frag -o n.h --cache c').status).toBe(1);
  expect(read('n.h').toString()).toBe('#define N 1');
  copyFileSync(path('a.frag'), path('a.vert'));
  expect(burnish('opt a.vert -o - --cache c').bytes).not.toEqual(read('out'));
});

test('a file that is edited while it is optimized is not kept', () => {
  const editing = "process.on('worker', () => require('node:fs').writeFileSync('in/a.bir', 'burnish-ir 1\\n\\n'));";
  const { shell, list } = sandbox({ 'in/a.bir': 'burnish-ir 1\n', 'in/b.spv': EXAMPLE, 'edit.cjs': editing });
  expect(shell('NODE_OPTIONS="--require ./edit.cjs" burnish opt in -o out --cache c').status).toBe(0);
  expect(list('c')).toHaveLength(1);
});

test('concurrent runs share a folder, and a pipe is read once', () => {
  const { shell, read, list } = sandbox({ 'a.spv': EXAMPLE });
  const runs = ['a.spv', 'a.spv', '- < a.spv', '<(cat a.spv)'].map(
    (input, index) => `burnish opt ${input} -o ${index}.spv --cache c &`,
  );
  expect(shell(`${runs.join(' ')} wait`).stderr).toBe('');
  expect(runs.map((_, index) => read(`${index}.spv`))).toEqual(runs.map(() => OPTIMIZED));
  // The standard input has no name to give it a format.
  expect(list('c')).toHaveLength(2);
});

test('a folder that cannot be written costs one warning', () => {
  const { burnish, list } = sandbox({ 'in/a.spv': EXAMPLE, 'in/b.spv': EXAMPLE, c: '' });
  const { status, stderr } = burnish('opt in -o out --cache c');
  expect(status).toBe(0);
  expect(stderr).toMatch(/^burnish: warning: results are not being cached: .*\noptimized 2 files/);
  expect(list('out')).toHaveLength(2);
});

test('a module that is too new is copied with a warning each time, unless a flag needs it read', () => {
  const future = Buffer.from(withFutureCapability(EXAMPLE));
  const { burnish, read, list } = sandbox({ 'in/a.spv': EXAMPLE, 'in/new.spv': future });
  for (const output of ['first', 'again']) {
    const { status, stderr } = burnish(`opt in -o ${output} --cache c --verify`);
    expect([status, read(`${output}/a.spv`), read(`${output}/new.spv`)]).toEqual([0, OPTIMIZED, future]);
    expect(stderr).toContain('new.spv: warning: written unchanged: unknown Capability 60000');
  }
  const { status, stderr } = burnish('opt in -o stripped --cache c --strip-nonsemantic');
  expect([status, list('stripped')]).toEqual([1, ['a.spv']]);
  expect(stderr).toContain('new.spv: word 5: cannot strip non-semantic information: unknown Capability 60000');
});
