import { renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';
import { sandbox } from './sandbox.ts';

const fragment = (value, head = '') =>
  `#version 450\n${head}\nlayout(location = 0) out int result;\nvoid main() { result = ${value}; }\n`;
const INCLUDE = '#include "n.h"';
const resultOf = (spirv) => Number(disassemble(spirv).match(/OpStore \S+ %int_(\d+)/)[1]);
const age = (path, seconds) => utimesSync(path, new Date(), new Date(Date.now() - 1000 * seconds));

test.each(['', ' --cache cache'])('in place, each edit reaches what Burnish compiled%s', (flag) => {
  const { burnish, path, read } = sandbox({ 'd/a.frag': fragment('N + M', INCLUDE), 'd/n.h': '#define N 10' });
  const rebuilt = (define) => {
    const { status, stderr } = burnish(`opt d -o d --depfile deps -D ${define}${flag}`);
    expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(/^optimized 1 file/) });
    return resultOf(read('d/a.frag.spv'));
  };
  expect(rebuilt('M=1')).toBe(11);
  expect(rebuilt('M=2')).toBe(12);
  expect(rebuilt('M=1')).toBe(11);
  writeFileSync(path('d/n.h'), '#define N 20');
  expect(rebuilt('M=1')).toBe(21);
  writeFileSync(path('d/a.frag'), fragment('N * 2', INCLUDE));
  age(path('d/a.frag'), 100);
  expect(rebuilt('M=1')).toBe(40);
  expect(String(read('deps'))).toBe('d/a.frag.spv: \\\n  d/a.frag \\\n  d/n.h\nd/n.h:\n');
  expectValidSpirv(read('d/a.frag.spv'));

  const { mtimeMs } = statSync(path('d/a.frag.spv'));
  writeFileSync(path('d/a.frag'), fragment('nonsense'));
  expect(burnish(`opt d -o d${flag}`).status).toBe(1);
  expect(statSync(path('d/a.frag.spv')).mtimeMs).toBe(mtimeMs);
});

test("another compiler's binary is optimized, never compiled again, and stops the run once it is out of date", () => {
  const { burnish, path, read, list } = sandbox({
    'd/a.frag': fragment('N', '#include <n.h>'),
    'lib/n.h': '#ifndef N\n#define N 1\n#endif',
    'd/a.frag.spv': compileGlsl(fragment(7), 'frag'),
  });
  const run = (output) => burnish(`opt d -o ${output} -I lib --cache cache --depfile deps`);
  for (const _ of ['as given', 'as optimized']) {
    expect(run('d')).toMatchObject({ status: 0, stderr: expect.stringContaining('beside 1 GLSL file') });
    expect(resultOf(read('d/a.frag.spv'))).toBe(7);
  }
  expect(String(read('deps'))).toMatch(/^d\/a\.frag\.spv: \\\n {2}d\/a\.frag \\\n {2}lib\/n\.h\n/);

  for (const [edited, other, output] of [
    ['d/a.frag', 'lib/n.h', 'd'],
    ['lib/n.h', 'd/a.frag', 'out'],
  ]) {
    age(path(other), 200);
    age(path('d/a.frag.spv'), 100);
    age(path(edited), 0);
    const { mtimeMs } = statSync(path('d/a.frag.spv'));
    const stderr = expect.stringContaining(`d/a.frag.spv is older than ${edited}`);
    expect(run(output)).toMatchObject({ status: 1, stderr });
    expect(statSync(path('d/a.frag.spv')).mtimeMs).toBe(mtimeMs);
  }
  expect(list()).not.toContain('out/a.frag.spv');
});

test("with another output folder, even Burnish's own binary is taken with the flags that it had", () => {
  const { burnish, read } = sandbox({ 'd/a.frag': fragment('N') });
  burnish('opt d -o d -D N=5');
  expect(burnish('opt d -o out').status).toBe(0);
  expect(resultOf(read('out/a.frag.spv'))).toBe(5);
});

test.each([
  ['the same', fragment('3 + 4'), 0],
  ['in need of flags', fragment('N'), 0],
  ['different', fragment(8), 1],
])('a source that was created just after its binary, and is %s', (_, text, status) => {
  const { burnish, path } = sandbox({ 'd/a.frag.spv': compileGlsl(fragment(7), 'frag'), new: text });
  renameSync(path('new'), path('d/a.frag'));
  const created = statSync(path('d/a.frag')).birthtimeMs / 1000;
  utimesSync(path('d/a.frag'), created, created);
  utimesSync(path('d/a.frag.spv'), created - 1, created - 1);
  expect(burnish('opt d -o out').status).toBe(status);
});
