/** `burnish build`. */
import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Manifest } from '../../src/cli/build/manifest.ts';
import { variantsOf } from '../../src/cli/build/variants.ts';
import { optimize } from '../../src/index.ts';
import { disassemble, expectValidSpirv } from '../support/khronos.ts';
import { LONG } from '../support/long.ts';
import { EXAMPLE, ROOT, sandbox } from './sandbox.ts';

const SUM = `#version 450
#include <extra.glsl>
layout(constant_id = 7) const int ONES = 0;
layout(location = 0) out int result;
void main() { result = BASE + EXTRA + TENS + ONES; }`;
const EXTRA = (value) => `#ifdef SWITCH\n#define EXTRA ${value}\n#else\n#define EXTRA 0\n#endif`;
const SOURCES = { 'sum.glsl': SUM, 'lib/extra.glsl': EXTRA(100), 'a.vert': '#version 450\nvoid main() {}' };

const manifestOf = (...shaders) => JSON.stringify({ version: 1, outputDir: 'out', shaders });
const sums = (matrix, output) => ({
  source: 'sum.glsl',
  stage: 'frag',
  includeDirs: ['lib'],
  defines: { BASE: 0, TENS: 0 },
  specialize: { 7: 0 },
  matrix,
  output,
});
const storedBy = (spirv) => Number(/store %\w+, (\d+)/.exec(optimize(spirv, { to: 'ir' }).output)[1]);
const wordsOf = (header) => new Uint8Array(Uint32Array.from(String(header).match(/0x\w{8}/g), Number).buffer);
const countsOf = ({ stderr }) =>
  stderr
    .match(/(\d+) optimized, (\d+) the same.*, (\d+) up to/)
    .slice(1)
    .map(Number);

test('a manifest of version 1 builds as it always has', () => {
  const files = { ...SOURCES, 'm.json': readFileSync(join(ROOT, 'test/fixtures/manifests/version-1.json')) };
  const { burnish, list, read } = sandbox(Object.fromEntries(Object.entries(files).map(([k, v]) => [`p/${k}`, v])));
  const sums = {
    'sum.TENS_10.SWITCH_false.size_small.frag.spv': 1015,
    'sum.TENS_10.SWITCH_false.size_large.frag.spv': 2015,
    'sum.TENS_10.SWITCH_true.size_small.frag.spv': 1115,
    'sum.TENS__2___10_.SWITCH_true.size_small.frag.spv': 1125,
  };
  const names = ['a.vert.spv', ...Object.keys(sums), 'headers/sum-1.h', 'headers/sum-2.h'];
  const built = burnish('build p/m.json');
  expect(built.status, built.stderr).toBe(0);
  expect(list('p/out')).toEqual(['.m.json.receipts', ...names].sort());
  expect(burnish('build p/m.json --list').stdout).toBe(names.map((name) => `p/out/${name}\n`).join(''));
  for (const [name, sum] of Object.entries(sums)) expect(storedBy(read(`p/out/${name}`))).toBe(sum);
  expect(read('p/out/a.vert.spv').readUInt32LE(4)).toBe(0x10300);
  expect(disassemble(read('p/out/a.vert.spv'))).not.toContain('OpName');

  const header = read('p/out/headers/sum-2.h');
  expect(String(header)).toContain('static const uint32_t headers_sum_2_spv[] = {\n  0x07230203,');
  expectValidSpirv(wordsOf(header));
  expect(storedBy(wordsOf(header))).toBe(1002);
});

test('identical variants are optimized once, and only what has changed is done again', LONG, () => {
  const matrix = { SWITCH: [false, true], UNUSED: [1, 2] };
  const { burnish, path, read } = sandbox({ ...SOURCES, 'm.json': manifestOf(sums(matrix, '{SWITCH}{UNUSED}.spv')) });
  const build = (flags = '') => countsOf(burnish(`build m.json --duplicates same.json${flags}`));
  const timeOf = (name) => statSync(path(`out/${name}`)).mtimeMs;
  expect(build()).toEqual([2, 2, 0]);
  const time = timeOf('false1.spv');
  expect(build()).toEqual([0, 0, 4]);
  expect(JSON.parse(read('same.json'))).toEqual([
    ['false1.spv', 'false2.spv'],
    ['true1.spv', 'true2.spv'],
  ]);

  writeFileSync(path('lib/extra.glsl'), EXTRA(300));
  expect(build()).toEqual([1, 1, 2]);
  expect(storedBy(read('out/true2.spv'))).toBe(300);
  expect(timeOf('false1.spv')).toBe(time);

  rmSync(path('out/true1.spv'));
  writeFileSync(path('out/false2.spv'), 'damaged');
  expect(build()).toEqual([2, 0, 2]);
  expect(read('out/false2.spv')).toEqual(read('out/false1.spv'));

  expect(build(' --strip-debug')).toEqual([2, 2, 0]);
  writeFileSync(path('out/.m.json.receipts'), 'damaged');
  expect(build(' --strip-debug')).toEqual([2, 2, 0]);
});

test('other formats build too, and a depfile has a rule for each output, or one for the stamp', () => {
  const { burnish, path, read } = sandbox({
    'a.spv': EXAMPLE,
    'b.frag': '#include "b.glsl"\nvoid main() { gl_FragColor = vec4(N * ONE / 2.0); }',
    'b.glsl': '#define ONE 1.0',
    'm.json': `{ "version": 1, "shaders": [
      { "source": "a.spv" }, // As a macro, 3.0 is not 3.
      { "source": "b.frag", "matrix": { "N": [3.0] }, "options": { "final": true }, "output": "b{N}.frag" },
    ] }`,
  });
  expect(countsOf(burnish('build m.json -o out'))).toEqual([2, 0, 0]);
  expect(read('out/a.spv')).toEqual(Buffer.from(optimize(EXAMPLE).output));
  expect(String(read('out/b3.0.frag'))).toContain('1.5');
  const rules = () => String(read('d')).replaceAll(' \\\n ', '');

  utimesSync(path('out/a.spv'), 1, 1);
  expect(countsOf(burnish('build m.json -o out --depfile d'))).toEqual([0, 0, 2]);
  expect(rules()).toBe('out/a.spv: m.json a.spv\nout/b3.0.frag: m.json b.frag b.glsl\nb.glsl:\n');
  expect(statSync(path('out/a.spv')).mtimeMs).toBeGreaterThan(1000);
  expect(burnish('build m.json -o out --depfile d --stamp s').status).toBe(0);
  expect(rules()).toBe('s: m.json a.spv b.frag b.glsl\na.spv:\nb.frag:\nb.glsl:\n');
});

test('a fault is told once, with a variant that has it, and the others are built', () => {
  const { burnish, list } = sandbox({
    ...SOURCES,
    'lib/extra.glsl': EXTRA('oops'),
    'm.json': manifestOf(sums({ SWITCH: [false, true], TENS: [1, 2] }, '{SWITCH}{TENS}.spv'), { source: 'gone.vert' }),
  });
  const { status, stderr } = burnish('build m.json --stamp out/stamp');
  expect(status).toBe(1);
  expect(stderr.match(/undeclared/g)).toHaveLength(1);
  expect(stderr).toContain('\n  while building out/true1.spv from sum.glsl (SWITCH=true, TENS=1)\n');
  expect(stderr).toContain('gone.vert: cannot read');
  expect(stderr).toMatch(/3 not done:\n {2}out\/true1.spv\n {2}out\/true2.spv\n {2}out\/gone.vert.spv\n$/);
  expect(list('out')).toEqual(['.m.json.receipts', 'false1.spv', 'false2.spv']);
});

test('a file that is edited during a build is built again by the next', () => {
  const editing = "process.on('worker', () => require('node:fs').writeFileSync('a.bir', 'burnish-ir 1\\n\\n'));";
  const files = { 'a.bir': 'burnish-ir 1\n', 'b.spv': EXAMPLE, 'edit.cjs': editing };
  const { shell } = sandbox({ ...files, 'm.json': manifestOf({ source: ['a.bir', 'b.spv'], output: '{file}.bir' }) });
  expect(shell('NODE_OPTIONS="--require ./edit.cjs" burnish build m.json --stamp s').status).toBe(0);
  expect(shell('test a.bir -nt s').status).toBe(0);
  expect(countsOf(shell("echo 'burnish-ir 1' > a.bir; burnish build m.json"))).toEqual([1, 0, 1]);
});

test('outputs may lie beside the sources, and wildcards never take them up', () => {
  const { burnish, list } = sandbox({
    'in/a.spv': EXAMPLE,
    'm.json': manifestOf({ source: 'in/*.spv', output: '{name}.opt.spv' }),
  });
  expect(countsOf(burnish('build m.json -o in'))).toEqual([1, 0, 0]);
  expect(countsOf(burnish('build m.json -o in'))).toEqual([0, 0, 1]);
  expect(list('in')).toEqual(['.m.json.receipts', 'a.opt.spv', 'a.spv']);
});

test('a stamp depends on each folder that a wildcard searches, and is newer than what its own run has changed', () => {
  const { shell, read } = sandbox({
    'x/deep/a.spv': EXAMPLE,
    'y/notes.txt': '',
    'tree/other/notes.txt': '',
    'm.json': manifestOf({ source: '**/*.spv' }),
  });
  const folders = () => String(read('d')).match(/^[^.\n]*\.?(?=:$)/gm);
  expect(shell('burnish build m.json --depfile d --stamp tree/s && test ! . -nt tree/s').status).toBe(0);
  expect(folders()).toEqual(['.', 'x', 'x/deep', 'y']);
});

test('a source that appears during a build leaves the stamp out of date', () => {
  const adding = "process.on('worker', () => require('node:fs').copyFileSync('in/a.spv', 'in/c.spv'));";
  const files = { 'in/a.spv': EXAMPLE, 'in/b.bir': 'burnish-ir 1\n', 'add.cjs': adding };
  const { shell } = sandbox({ ...files, 'm.json': manifestOf({ source: 'in/*', output: '{file}.bir' }) });
  expect(shell('NODE_OPTIONS="--require ./add.cjs" burnish build m.json --stamp s && test in -nt s').status).toBe(0);
});

test('a compiler that has changed, though not its version, is run again', () => {
  const { shell, read } = sandbox({ ...SOURCES, 'm.json': manifestOf({ source: 'a.vert' }) });
  const buildWith = (flag) => {
    const script = `printf '#!/bin/sh\\nexec glslangValidator "$@" ${flag}' > compiler; chmod +x compiler`;
    expect(shell(`${script}; burnish build m.json --glslang ./compiler --depfile d`).status).toBe(0);
    return disassemble(read('out/a.vert.spv'));
  };
  expect(buildWith('')).toContain('OpName');
  expect(buildWith('-g0')).not.toContain('OpName');
  expect(String(read('d'))).toContain('./compiler:');
  expect(shell('TMPDIR=none burnish build m.json --glslang glslangValidator').stderr).toContain(
    'a.vert: cannot make a temporary folder in none: no such file',
  );
});

test.each([
  ['-o src', { source: 'a.spv', output: '{name}.h' }, 'src/a.h: would be written over, but Burnish did not make it'],
  ['-o .', { source: 'a.spv' }, 'a.spv is an input'],
  ['-o lib', sums({}, 'extra.glsl'), 'lib/extra.glsl is an input'],
  ['--depfile m.json', { source: 'a.spv' }, 'm.json is an input'],
  ['--stamp out/a.spv', { source: 'a.spv' }, 'out/a.spv would be written twice'],
  ['-j1', { source: 'a.spv', options: { passes: 'dse' } }, "m.json:1:43: unknown pass 'dse'"],
])('with %s, nothing is written', (flags, shader, message) => {
  const { burnish, list } = sandbox({
    ...SOURCES,
    'a.spv': EXAMPLE,
    'src/a.h': 'class A;',
    'm.json': manifestOf(shader),
  });
  const before = list();
  expect(burnish(`build m.json ${flags}`)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(list()).toEqual(before);
});

describe('a manifest', () => {
  const variants = (text, flags = {}, files = {}) => {
    const { path } = sandbox({ 'p/m.json': text, ...files });
    return variantsOf(new Manifest(path('p/m.json')), path('p/out'), flags);
  };
  const entry = (rest) => `{ "version": 1, "shaders": [\n{ "source": "a.frag",\n${rest} }] }`;
  const switches = Array.from({ length: 40 }, (_, index) => `"A${index}": [0, 1]`);

  test.each([
    ['', '1:1: this is not JSON: value expected'],
    ['[]', '1:1: "version" is missing'],
    ['['.repeat(100_000), '1:1: this nests too deeply'],
    ['{ "new": 1, "version": 2 }', '1:13: this Burnish reads manifests of version 1'],
    ['{ "version": 1, "shader": [] }', '1:17: unknown property "shader"'],
    [entry('"source": "b.frag"'), "3:1: 'source' is given twice"],
    [entry('"options": { "floatMode": 1 }'), '3:14: expected ("exact" | "default" | "relaxed" | "fast"), found 1'],
    [entry('"matrix": { "A": [] }'), '3:13: this list is empty'],
    [entry('"matrix": { "A": { "cases": {} } }'), '3:13: this axis has no cases'],
    [entry('"matrix": { "A": { "values": [1] } }'), '3:13: "constant" is missing'],
    [entry('"matrix": { "A": [1] }, "exclude": [{ "B": 1 }]'), "3:39: unknown axis 'B'; expected A"],
    [entry('"matrix": { "A": [1] }, "exclude": [{ "A": 2 }]'), "3:39: unknown value of A '2'; expected 1"],
    [entry('"matrix": { "A": { "cases": { "prototype": {}, "b": {} } } }'), "3:31: 'prototype' is reserved"],
    [Buffer.from(entry('/* é */ "output": "é.spv"'), 'latin1'), '3:19: this is not UTF-8'],
    [entry('"exclude": [{}]'), '3:13: an exclusion needs an axis'],
    [entry(`"matrix": { ${switches} }`), '3:1: this has more combinations than the limit of 200000'],
    [entry('"defines": { "A B": 1 }'), "2:1: 'A B' cannot be the name of a macro"],
    [entry('"output": "{nmae}.spv"'), "3:1: unknown field 'nmae'; did you mean name?"],
    [entry('"output": "../a.spv"'), "3:1: the output '../a.spv' is no file inside the output folder"],
    [entry('"output": "a.spv", "matrix": { "A": [1, 2] }'), 'a.frag (A=2) would both be written to a.spv'],
    [manifestOf({ source: '*.comp' }), 'no file matches *.comp'],
  ])('is refused with a place and a cause: %#', (text, message) => expect(() => variants(text)).toThrow(message));

  test('yields to the flags, and those to the matrix', () => {
    const text = entry('"defines": { "A": 1, "B": 1, "C": 1 }, "options": { "passes": "-O" }, "matrix": { "A": [2] }');
    const [{ glsl, options }] = variants(`\uFEFF${text}`, {
      define: { A: '3', B: '3' },
      undefine: ['C'],
      passes: '-Os',
    });
    expect(glsl).toMatchObject({ define: { A: '2', B: '3' }, undefine: ['C'] });
    expect(options.passes).toBe('-Os');
  });

  test('keeps outputs inside their folder, and wildcards out of it', () => {
    const files = { 'p/x/A.SPV': '', 'p/out/old.spv': '' };
    const found = variants(manifestOf({ source: ['**\\*.spv', '../../b.frag.glsl'] }), {}, files);
    expect(found.map(({ name }) => name)).toEqual(['x/A.spv', '__/__/b.frag.spv']);
  });
});
