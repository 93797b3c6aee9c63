/** What is left when a command is cut short. Faults are injected by a script that Node loads into each thread. */
import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { CLI, EXAMPLE, sandbox } from './sandbox.ts';

const OPTIMIZED = Buffer.from(optimize(EXAMPLE).output);
const NAMES = ['in/a.spv', 'in/b.spv', 'in/c.spv'];
const SHADERS = Object.fromEntries(NAMES.map((name) => [name, EXAMPLE]));
/** Large enough for two threads, and refused at once. */
const BALLAST = { 'in/z.spv': Buffer.alloc(2_000_000) };
const GLSL = '#version 450\nvoid main() {}\n';

/** Runs `code` when `fs[call]` has been called on a path that ends in `suffix`. */
const afterCall = (call, suffix, code) => `
  const fs = require('node:fs'), real = fs.${call};
  fs.${call} = (path, ...rest) => {
    const result = real(path, ...rest);
    if (String(path).endsWith('${suffix}')) { ${code} }
    return result;
  };`;
const raise = (signal) => `process.kill(process.pid, '${signal}');`;

function withFault(fault, files) {
  const box = sandbox({ ...files, 'fault.cjs': fault });
  const run = (args) => box.shell(`"$0" --max-old-space-size=100 --require ./fault.cjs "${CLI}" ${args}; exit`);
  return { ...box, run };
}

const notDone = (text) => /not done:\n {2}(.*)\n$/s.exec(text)?.[1].split('\n  ');

describe.each([1, 2])('with --jobs %i', (jobs) => {
  test.each([
    ['exits', 'process.exit(7)', 'its worker died: exit status 7'],
    ['runs out of heap', 'for (const all = []; ; ) all.push(new Array(10_000).fill(0.5));', 'out of memory'],
  ])('a worker that %s costs one file', (_, death, message) => {
    const { run, read, list } = withFault(afterCall('openSync', 'b.spv', death), { ...SHADERS, ...BALLAST });
    const { status, stderr } = run(`opt in -o in --jobs ${jobs}`);
    expect(status).toBe(1);
    expect(stderr).toContain(`in/b.spv: ${message}`);
    expect(notDone(stderr)).toEqual(['in/b.spv', 'in/z.spv']);
    expect(NAMES.map(read)).toEqual([OPTIMIZED, EXAMPLE, OPTIMIZED]);
    expect(list('in')).toHaveLength(4);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('%s in the middle of a write leaves whole files, and names the rest', (signal, exitStatus) => {
    const many = Array.from({ length: 60 }, (_, index) => `in/${index}.spv`);
    const files = { ...Object.fromEntries(many.map((name) => [name, EXAMPLE])), 'in/y.spv': Buffer.alloc(2_000_000) };
    const stuck = afterCall('openSync', 'in/9.spv', 'for (;;);');
    const { run, read, list } = withFault(`{${afterCall('writeFileSync', '.tmp', raise(signal))}} {${stuck}}`, files);
    const { status, stderr } = run(`opt in -o in --jobs ${jobs}`);
    expect(status).toBe(exitStatus);
    expect(stderr).toMatch(/optimized [1-9]\d* files? .*; interrupted, with \d+ not done:/);
    expect(notDone(stderr)).toContain('in/9.spv');
    for (const name of many)
      expect(read(name).equals(notDone(stderr)?.includes(name) ? EXAMPLE : OPTIMIZED)).toBe(true);
    expect(list('in')).toHaveLength(61);
  });
});

test('workers that cannot start fail every file', () => {
  const { run } = withFault("if (!require('node:worker_threads').isMainThread) throw new Error('no');", SHADERS);
  const { status, stderr } = run('opt in -o out');
  expect(status).toBe(1);
  expect(stderr).toMatch(/^(in\/.\.spv: its worker died: no\n){3}optimized 0 files/);
});

test.each([
  ['stats in -o old', 'stderr'],
  ['verify in ./in/../in', 'stdout'],
])('Ctrl-C stops %s at once, with a summary', (args, stream) => {
  const { run, read } = withFault(afterCall('openSync', 'a.spv', `${raise('SIGINT')} for (;;);`), {
    ...SHADERS,
    old: 'old',
  });
  const result = run(args);
  expect(result.status).toBe(130);
  expect(notDone(result[stream])).toEqual(NAMES);
  expect(read('old').toString()).toBe('old');
});

test.each([
  ['opt a.vert -o out/a.spv', ['a.spv']],
  ['link a.vert a.frag -o out', ['a.frag.spv', 'a.vert.spv']],
])('a signal waits until %s has written', (args, outputs) => {
  const { run, list } = withFault(afterCall('writeFileSync', '.tmp', raise('SIGTERM')), {
    'a.vert': GLSL,
    'a.frag': GLSL,
  });
  expect(run(args).status).toBe(143);
  expect(list('out')).toEqual(outputs);
});

test.each(['a.vert', 'a.vert a.frag'])("a signal leaves none of a native glslang's files for %s", (inputs) => {
  const slow = '#!/bin/sh\nkill -TERM $PPID\nsleep 0.5\n';
  const { shell, path } = sandbox({ 'a.vert': GLSL, 'a.frag': GLSL, slow });
  chmodSync(path('slow'), 0o755);
  const script = `mkdir t; TMPDIR=$PWD/t burnish opt ${inputs} --glslang ./slow -o out/; echo $?; ls -A t`;
  expect(shell(script).stdout).toBe('143\n');
});

describe('what a killed run leaves', () => {
  test('beside an output is cleared by the next, which spares the files of a live one', () => {
    const live = `.burnish-${process.pid}-abc.tmp`;
    const files = { 'a.spv': EXAMPLE, [`out/${live}`]: '' };
    const { run, burnish, list } = withFault(afterCall('writeFileSync', '.tmp', raise('SIGKILL')), files);
    expect(run('opt a.spv -o out/').status).toBe(137);
    expect(list('out').filter((name) => name.endsWith('.tmp'))).toHaveLength(2);
    expect(burnish('opt a.spv -o out/').status).toBe(0);
    expect(list('out')).toEqual([live, 'a.spv']);
  });

  test.runIf(process.platform === 'linux')('is cleared even if nothing has waited for it', () => {
    const { shell, list } = sandbox({ 'a.spv': EXAMPLE });
    // `cat` takes the place of the parent, and waits for no child.
    const script = `mkdir out; mkfifo held
      sh -c 'sleep 100 & echo $! > pid; exec cat held' &
      until grep -qs cat /proc/$!/comm; do sleep 0.01; done
      kill -KILL $(cat pid); until grep -q zombie /proc/$(cat pid)/status; do sleep 0.01; done
      touch out/.burnish-$(cat pid)-abc.tmp; burnish opt a.spv -o out/; : > held`;
    expect(shell(script).status).toBe(0);
    expect(list('out')).toEqual(['a.spv']);
  });

  test("of a native glslang's is cleared by the next", () => {
    const { shell } = sandbox({ 'a.vert': GLSL, killer: '#!/bin/sh\nkill -KILL $PPID\n' });
    const run = (glslang) => shell(`TMPDIR=$PWD/t burnish opt a.vert --glslang ${glslang} -o out/; ls -A t`).stdout;
    shell('mkdir t; chmod +x killer');
    expect(run('./killer')).toMatch(/^burnish-/);
    expect(run('glslangValidator')).toBe('');
  });

  test('may be mistaken for a live file, which is then written again', () => {
    const sweepOnce =
      "if (String(path).includes('out/') && !globalThis.swept) { globalThis.swept = true; fs.rmSync(path); }";
    const { run, read, list } = withFault(afterCall('writeFileSync', '.tmp', sweepOnce), { 'a.spv': EXAMPLE });
    expect(run('opt a.spv -o out/').status).toBe(0);
    expect(list('out').map((name) => read(`out/${name}`))).toEqual([OPTIMIZED]);
  });
});

describe('on a full disk', () => {
  test('a batch in place keeps the files that do not fit', () => {
    const small = 'burnish-ir 1\n';
    const { shell, read, list } = sandbox({ ...SHADERS, 'in/small.bir': small });
    const { status, stderr } = shell('ulimit -f 1; burnish opt in -o in');
    expect(status).toBe(1);
    expect(stderr).toContain('in/a.spv: cannot write: file too large\n');
    expect(notDone(stderr)).toEqual(NAMES);
    expect(NAMES.map(read)).toEqual([EXAMPLE, EXAMPLE, EXAMPLE]);
    expect(list('in')).toHaveLength(4);
  });

  test.each(['stats a.vert -o old/a.vert.spv.txt', 'link a.vert a.frag -o old'])('%s replaces nothing', (args) => {
    const old = { 'old/a.vert.spv': 'old', 'old/a.vert.spv.txt': 'old' };
    const { shell, read, list } = sandbox({ 'a.vert': GLSL, 'a.frag': GLSL, ...old });
    expect(shell(`ulimit -f 0; burnish ${args}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/too large/),
    });
    expect(list('old').map((name) => read(`old/${name}`).toString())).toEqual(['old', 'old']);
  });

  test('a standard output that is cut short is an error', () => {
    const { shell } = sandbox(SHADERS);
    const result = shell('ulimit -f 1; burnish opt in/a.spv -o - > out');
    expect(result).toMatchObject({ status: 1, stderr: '<stdout>: file too large\n' });
  });
});

test.each(['opt in -o out', 'stats in -o run', 'verify in in/.'])('%s names a file that cannot be read', (args) => {
  const { burnish, path } = sandbox({ 'in/a.spv': EXAMPLE });
  symlinkSync('gone', path('in/b.spv'));
  const { status, stdout, stderr } = burnish(args);
  expect(status).toBe(1);
  expect(stderr).toContain('in/b.spv: cannot read: no such file or directory\n');
  expect(notDone(stderr + stdout)).toEqual(['in/b.spv']);
});
