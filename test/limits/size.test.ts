import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compileGlsl, optimize, report } from '../../src/index.ts';
import * as Limits from '../../src/ir/limits.ts';
import { ir, lines, nestedIfs } from './shapes.ts';

const { MAX_NESTING, MAX_RUN_BYTES, MAX_SHADER_BYTES, MAX_SOURCE_BYTES, MAX_TYPE_NESTING } = Limits;

test('the manual states every limit', () => {
  const manual = readFileSync('docs/cli.md', 'utf8');
  for (const [name, limit] of Object.entries(Limits)) {
    if (typeof limit !== 'number') continue;
    const spellings = [limit.toLocaleString('en'), `${limit / 2 ** 20} MiB`];
    expect(
      spellings.some((spelling) => new RegExp(`\\s${spelling}[,.]?\\s`).test(manual)),
      name,
    ).toBe(true);
  }
});

describe('size', () => {
  test('is limited in the library', async () => {
    expect(() => optimize(new Uint8Array(MAX_SHADER_BYTES + 1))).toThrow('larger than the limit of 64 MiB');
    expect(() => report(new Uint8Array(MAX_RUN_BYTES + 1), '')).toThrow('larger than the limit of 256 MiB');
    const source = '_'.repeat(MAX_SOURCE_BYTES + 1);
    expect(() => optimize(source, { file: 'a.wgsl' })).toThrow('a.wgsl: the WGSL is larger than the limit of 16 MiB');
    await expect(compileGlsl(source, { file: 'a.frag' })).rejects.toThrow('larger than the limit of 16 MiB');
  });
});

test('a run may not give each shader a metric of its own', () => {
  const run = (shaders, metrics) => lines(shaders, (i) => `s${i} - FS shader: 1 m${Math.min(i, metrics - 1)}`);
  expect(() => report(run(2000, 2000), '')).toThrow('1025:1: there are more metrics than the limit of 1024');
  expect(() => report(run(40_000, 1000), '')).toThrow('shaders times metrics come to more than the limit of 33554432');
});

describe('nesting', () => {
  test('of control flow may reach the limit, on the default stack', () => {
    const spirv = optimize(nestedIfs(MAX_NESTING), { passes: '', to: 'spirv' }).output;
    expect(optimize(spirv, { to: 'ir' }).output).toMatch(/\b1022\b/);
    expect(() => optimize(nestedIfs(MAX_NESTING + 1))).toThrow('control flow nests deeper than the limit of 1023');
  });

  const array = (depth) => `${'array<'.repeat(depth)}i32${', 1>'.repeat(depth)}`;

  test('of types may reach the limit', () => {
    expect(optimize(ir(`%v = var private ${array(MAX_TYPE_NESTING - 1)}`, ''), { passes: '' }).output).toContain(
      array(MAX_TYPE_NESTING - 1),
    );
  });

  test.each([
    ['types', `%v = var private ${array(20_000)}`],
    ['structs', `struct S0 { i32 }\n${lines(800, (i) => `struct S${i + 1} { S${i} }`)}`],
    ['constants', `%v = var private i32 = ${'i32('.repeat(20_000)}`],
  ])('of %s is limited in IR text', (_, globals) => {
    expect(() => optimize(ir(globals, ''))).toThrow(/^\d+:\d+: .*nest deeper than the limit of 765/);
  });

  test('of forward references is limited in IR text', () => {
    const globals = lines(20_000, (i) => `%g${i} = ineg %g${i + 1}`);
    expect(() => optimize(ir(globals, ''))).toThrow('forward references nest deeper than the limit of 400');
  });
});

describe('GLSL', () => {
  const compile = (head, value = '1', include = (_name) => '') =>
    compileGlsl(`#version 450\n${head}\nlayout(location = 0) out int o;\nvoid main() { o = ${value}; }`, {
      file: 'a.frag',
      resolveInclude: (file) => ({ file, source: include(file) }),
    });
  const doubling = (count) => `#define M0 1\n${lines(count, (i) => `#define M${i + 1} (M${i} + \\\n M${i})`)}`;
  const twice = (count) => `${'TWICE(0, '.repeat(count)}1${')'.repeat(count)}`;
  const TWICE = '#define TWICE(unused, x) (x + x)';
  const squaring = `#define F0(x) (x + x)\n${lines(12, (i) => `#define F${i + 1}(x) F${i}(F${i}(x))`)}`;

  test.each([
    ['that double', doubling(60), 'M60'],
    ['whose arguments double', TWICE, twice(60)],
    ['that apply each other', squaring, 'F12(1)'],
    ['in a condition', `${doubling(60)}\n#if M60\n#endif`, '1'],
  ])('macros %s are refused', async (_, head, value) => {
    await expect(compile(head, value)).rejects.toThrow('the macros would add more tokens than the limit of 4194304');
  });

  test.each([
    ['are unused', doubling(60), 'M8'],
    ['drop their argument', `${doubling(8)}\n${TWICE}`, `TWICE(0, ${twice(7)})`],
    ['name themselves', 'const int A = 128;\n#define A (A + A)', 'A'],
  ])('macros that stay small or %s are taken', async (_, head, value) => {
    expect(optimize((await compile(head, value)).output, { to: 'ir' }).output).toContain('store %o, 256');
  });

  test('structs that double are refused', async () => {
    const structs = (count) => `struct S0 { int a; };\n${lines(count, (i) => `struct S${i + 1} { S${i} a, b; };`)}`;
    await expect(compile(structs(40))).rejects.toThrow('more members than the limit of 65536');
    await expect(compile(structs(8))).resolves.toHaveProperty('output');
  });

  test("an expression too deep for glslang's stack is refused, and the next shader compiles", async () => {
    await expect(compile('layout(location = 0) flat in int x;', `x${'+x'.repeat(100_000)}`)).rejects.toThrow(
      'nests too deeply for the built-in glslang',
    );
    await expect(compile('')).resolves.toHaveProperty('output');
  });

  test.each([
    ['without end', (name) => `#include "${name}x"`, 'includes nest deeper than the limit of 200'],
    [
      'twice at each level',
      (name) => (name.length > 40 ? '' : `#include "${name}x"\n`.repeat(2)),
      'more includes than the limit of 10000',
    ],
    [
      'under conditions',
      (name) => (name.length > 12 ? '' : `#if 1\n#include "${name}x"\n#endif\n`.repeat(2)),
      'under an #if than the limit of 256',
    ],
  ])('files that include others %s are refused', async (_, include, reason) => {
    await expect(compile('#include "x"', '1', include)).rejects.toThrow(reason);
  });
});
