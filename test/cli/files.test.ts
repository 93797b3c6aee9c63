import { chmodSync, lstatSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

const OPTIMIZED = Buffer.from(optimize(EXAMPLE).output);

test('one file is optimized without a word, into folders that are made as needed', () => {
  const { burnish, read } = sandbox({ 'a.spv': EXAMPLE });
  expect(burnish('opt a.spv -o new/folder/b.spv')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(read('new/folder/b.spv')).toEqual(OPTIMIZED);
});

test('- is the standard input and the standard output', () => {
  const { burnish } = sandbox({ 'a.spv': EXAMPLE });
  expect(burnish('opt -', EXAMPLE).bytes).toEqual(OPTIMIZED);
  expect(burnish('opt a.spv -o -').bytes).toEqual(OPTIMIZED);
});

test('a folder is mirrored, whatever the letter case of its extensions, and ends with totals', () => {
  const { burnish, list } = sandbox({
    'in/a.spv': EXAMPLE,
    'in/[x] é/B.SPV': EXAMPLE,
    'in/a.txt': '',
    'in/._a.spv': 'x',
  });
  const { status, stderr } = burnish('opt in -o out');
  const sizes = [EXAMPLE, OPTIMIZED].map((bytes) => (2 * bytes.length).toLocaleString('en')).join(' -> ');
  expect(status).toBe(0);
  expect(stderr).toMatch(new RegExp(`^optimized 2 files in [\\d.]+ s: ${sizes} bytes \\(-[\\d.]+%\\)\n$`));
  expect(list('out')).toEqual(['[x] é/B.SPV', 'a.spv']);
});

test('of several inputs, each keeps its own name', () => {
  const { burnish, list } = sandbox({ 'glsl/a.spv': EXAMPLE, 'hlsl/a.spv': EXAMPLE, 'more/a.spv': EXAMPLE });
  expect(burnish('opt glsl hlsl/ more/a.spv ./more/a.spv -o out --to ir').status).toBe(0);
  expect(list('out')).toEqual(['a.bir', 'glsl/a.bir', 'hlsl/a.bir']);
});

test('several inputs do not go into a file', () => {
  expect(
    sandbox({ 'a.spv': EXAMPLE, 'b.spv': EXAMPLE, 'c.spv': EXAMPLE }).burnish('opt a.spv b.spv -o c.spv'),
  ).toMatchObject({
    status: 2,
    stderr: 'burnish: several files need -o with a folder, and c.spv is a file\n',
  });
});

test('an output folder inside the input is not taken up by the next run', () => {
  const { burnish, list } = sandbox({ 'a.spv': EXAMPLE, 'out/a.spv': 'stale' });
  expect(burnish('opt . -o out').status).toBe(0);
  expect(list()).toEqual(['a.spv', 'out/a.spv']);
});

test.each([
  ['opt x/a.spv y/a.spv -o out', 'x/a.spv and y/a.spv would both be written to out/a.spv'],
  ['opt y x/y/a.spv -o x', 'y/a.spv would be written over another input, x/y/a.spv'],
  ['opt x -o -', 'several files need -o with a folder'],
  ['opt x/a.spv', 'say where to write with -o: a file, a folder, or - for the standard output'],
])('%s is refused before anything is written', (args, message) => {
  const { burnish, list } = sandbox({ 'x/a.spv': EXAMPLE, 'x/y/a.spv': EXAMPLE, 'y/a.spv': EXAMPLE });
  expect(burnish(args)).toMatchObject({ status: 2, stderr: `burnish: ${message}\n` });
  expect(list()).toEqual(['x/a.spv', 'x/y/a.spv', 'y/a.spv']);
});

test('bad files are named with their place, and the others are still written', () => {
  const { burnish, list } = sandbox({
    'cut.spv': EXAMPLE.subarray(0, 102),
    'empty.spv': '',
    'good.spv': EXAMPLE,
    'text.spv': '#version 450\nvoid main() {}\n\n\n\n\n',
  });
  const { status, stderr } = burnish('opt cut.spv empty.spv good.spv missing.spv text.spv -o out');
  expect(status).toBe(1);
  expect(stderr.split('\n')).toEqual([
    expect.stringMatching(/^cut\.spv: word \d+: /),
    expect.stringMatching(/^empty\.spv: word 0: /),
    'missing.spv: cannot read: no such file or directory',
    expect.stringMatching(/^text\.spv: word 0: /),
    expect.stringMatching(/^optimized 1 file .*; 4 not done:$/),
    ...['cut', 'empty', 'missing', 'text'].map((name) => `  ${name}.spv`),
    '',
  ]);
  expect(list('out')).toEqual(['good.spv']);
});

test('a folder without shaders is an error', () => {
  const { burnish } = sandbox({ 'in/a.txt': '' });
  expect(burnish('opt in -o out')).toMatchObject({
    status: 1,
    stderr: 'in: no shader in this folder (.spv, .wgsl, .bir, .vert, .frag, ...)\n',
  });
});

test('overwriting the input keeps its mode and a link to it', () => {
  const { burnish, path, read } = sandbox({ 'a.spv': EXAMPLE });
  chmodSync(path('a.spv'), 0o640);
  symlinkSync('a.spv', path('link.spv'));
  expect(burnish('opt link.spv -o link.spv').status).toBe(0);
  expect(read('a.spv')).toEqual(OPTIMIZED);
  expect(statSync(path('a.spv')).mode & 0o777).toBe(0o640);
  expect(lstatSync(path('link.spv')).isSymbolicLink()).toBe(true);
});

test('an output that is right already gets a new time, and one of its size that is wrong is replaced', () => {
  const { burnish, path, read } = sandbox({
    'in/a.spv': EXAMPLE,
    'in/b.spv': EXAMPLE,
    'out/a.spv': OPTIMIZED,
    'out/b.spv': Buffer.alloc(OPTIMIZED.length),
  });
  utimesSync(path('out/a.spv'), 1, 1);
  const { ino } = statSync(path('out/a.spv'));
  expect(burnish('opt in -o out').status).toBe(0);
  expect(statSync(path('out/a.spv')).ino).toBe(ino);
  expect(statSync(path('out/a.spv')).mtimeMs).toBeGreaterThanOrEqual(statSync(path('in/a.spv')).mtimeMs);
  expect(read('out/b.spv')).toEqual(OPTIMIZED);
});

test('a write that is cut short leaves the input as it was, and nothing else', () => {
  const { shell, read, list } = sandbox({ 'a.spv': EXAMPLE });
  const result = shell('ulimit -f 1; burnish opt --passes= a.spv -o a.spv');
  expect(result).toMatchObject({ status: 1, stderr: 'a.spv: cannot write: file too large\n' });
  expect(read('a.spv')).toEqual(EXAMPLE);
  expect(list()).toEqual(['a.spv']);
});

test('a pipe is written to, not replaced', () => {
  const { shell, path } = sandbox({ 'a.spv': EXAMPLE });
  expect(shell('mkfifo pipe; timeout 60 cat pipe & burnish opt a.spv -o pipe; wait').bytes).toEqual(OPTIMIZED);
  expect(statSync(path('pipe')).isFIFO()).toBe(true);
});

test('a reader that has gone away is no error', () => {
  const { shell } = sandbox({ 'a.spv': EXAMPLE });
  expect(shell('exec 3> >(true); wait $!; burnish dis a.spv >&3')).toMatchObject({ status: 0, stderr: '' });
});
