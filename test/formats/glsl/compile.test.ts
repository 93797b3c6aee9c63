import { describe, expect, test, vi } from 'vitest';
import { compileGlsl, optimize } from '../../../src/index.ts';
import { expectValidSpirv } from '../../support/khronos.ts';

/** The head starts at line 2. */
const shader = (head, value = 'VALUE') =>
  `#version 450\n${head}\nlayout(location = 0) out int result;\nvoid main() { result = ${value}; }\n`;

const compile = (source, files = {}, options = {}) =>
  compileGlsl(source, {
    file: 'main.frag',
    resolveInclude: async (name) => (name in files ? { file: name, source: files[name] } : undefined),
    ...options,
  });

async function resultOf(...args: Parameters<typeof compile>) {
  const { output, includes } = await compile(...args);
  return { value: Number(optimize(output, { to: 'ir' }).output.match(/store %result, (\d+)/)[1]), includes };
}

const errorOf = (...args: Parameters<typeof compile>) =>
  compile(...args).then(
    () => expect.unreachable(),
    (error) => error.message,
  );

describe('stages', () => {
  test.each([
    [{ file: 'a.vert' }, 'Vertex'],
    [{ file: 'A.FRAG' }, 'Fragment'],
    [{ file: 'a.vert/b.Comp.GLSL' }, 'GLCompute'],
    [{ file: 'a.vert', stage: 'frag' }, 'Fragment'],
  ])('%j', async (options, model) => {
    const { output } = await compileGlsl('#version 450\nvoid main() {}', options);
    expectValidSpirv(output);
    expect(optimize(output, { to: 'ir' }).output).toContain(`entry ${model} `);
  });

  test('says what to do about an unknown stage, and one that needs a native glslang', async () => {
    expect(await errorOf(shader(''), {}, { file: 'a.glsl' })).toMatch(/^a\.glsl: the stage is unknown.*--stage/);
    expect(await errorOf(shader(''), {}, { file: 'a.geom' })).toMatch(/^a\.geom: .*for geom.*--glslang PATH/);
  });
});

test.each([
  [undefined, 0],
  ['vulkan1.1', 3],
  ['vulkan1.3', 5],
])('the environment %s gives SPIR-V 1.%i', async (targetEnv, minor) => {
  const { output } = await compile(shader('', '1'), {}, { targetEnv });
  expect(output[5]).toBe(minor);
});

test('defines macros, and refuses what would be more than one', async () => {
  const defines = { N: 4, 'TWICE(x)': '(2 * x)' };
  expect((await resultOf(shader('', 'TWICE(N) + __LINE__'), {}, { defines })).value).toBe(12);
  expect(await errorOf(shader(''), {}, { defines: { N: '1\n#define M' } })).toMatch(/must be one line/);
  expect(await errorOf(shader(''), {}, { defines: { 'A B': 1 } })).toMatch(/cannot be the name/);
});

test('a BOM and CRLF change nothing', async () => {
  const [main, header] = [shader('#include "a"'), '#define VALUE \\\n 3\n'];
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const expected = await compile(main, { a: header });
  expect(await compile(windows(main), { a: Buffer.from(windows(header)) })).toEqual(expected);
});

describe('includes', () => {
  test('nest, with or without the extension', async () => {
    const files = { a: '#include <b> /* and\n more */ // "c"', b: '#define VALUE 7' };
    for (const extension of ['', '#extension GL_GOOGLE_include_directive : require\n']) {
      expect(await resultOf(shader(`${extension} # include "a"`), files)).toEqual({ value: 7, includes: ['a', 'b'] });
    }
  });

  test('are not looked for in comments and inactive branches', async () => {
    const resolveInclude = vi.fn((file) => ({ file, source: '#define VALUE 2' }));
    const head = `// #include "a"\n/*\n#include "b"\n*/
      #ifndef VULKAN\n#include "c"\n#elif defined(GL_core_profile)\n#include "d"\n#else\n#include broken\n#endif`;
    expect(await resultOf(shader(head), {}, { resolveInclude })).toEqual({ value: 2, includes: ['d'] });
    expect(resolveInclude).toHaveBeenCalledOnce();
  });

  test.each([
    ['guards', (name, body) => `#ifndef ${name}\n#define ${name}\n${body}\n#endif // ${name}`],
    ['#pragma once', (_, body) => `#pragma once\n${body}`],
  ])('may repeat and form a cycle under %s', async (_, guarded) => {
    const files = {
      a: guarded('A', '#include "b"\nconst int a = 1;'),
      b: guarded('B', '#include "a"\nconst int b = 2;'),
    };
    expect((await resultOf(shader('#include "a"\n#include "b"', 'a + b + __LINE__'), files)).value).toBe(8);
  });

  test('come again once their guard is undefined', async () => {
    const files = { a: '#ifndef A\n#define A\nconst int NAME = 3;\n#endif' };
    const head = '#define NAME x\n#include "a"\n#undef A\n#undef NAME\n#define NAME y\n#include "a"';
    expect((await resultOf(shader(head, 'x * y'), files)).value).toBe(9);
  });

  test('report a cycle, a missing file and a failed read', async () => {
    const main = shader('#include "a"');
    expect(await errorOf(main, { a: '#include "b"', b: '\n#include "a"' })).toMatch(/^b:2:10: .*cycle: a -> b -> a\n/);
    expect(await errorOf(main)).toBe('main.frag:2:10: cannot find "a"\n  #include "a"\n           ^');
    const resolveInclude = () => Promise.reject(new Error('offline'));
    expect(await errorOf(main, {}, { resolveInclude })).toMatch(/^main\.frag:2:10: cannot include "a": offline/);
  });

  test('may not grow without bound', async () => {
    const resolveInclude = (file) => ({
      file,
      source: file.length > 40 ? `//${'.'.repeat(1e5)}` : `#include "${file}x"\n`.repeat(2),
    });
    expect(await errorOf(shader('#include "x"'), {}, { resolveInclude })).toMatch(/larger than the limit of 16 MiB/);
  });
});

describe('errors', () => {
  test('show the line, inside an include and after one', async () => {
    const main = shader('#include "a"');
    expect(await errorOf(main, { a: '\nint abc = b;' })).toBe(
      "a:2:11: 'b': undeclared identifier\n  int abc = b;\n            ^",
    );
    expect(await errorOf(main, { a: '\n\n\n' }, { defines: { N: 1 } })).toMatch(/^main\.frag:4:24: 'VALUE'/);
  });

  test('name a character that only a comment may hold', async () => {
    expect((await resultOf(shader('// \u00a0é 光', '5'))).value).toBe(5);
    expect(await errorOf(shader('int\u00a0x;'))).toMatch(/^main\.frag:2:4: the character U\+00A0 /);
  });

  test('count lines in old versions too', async () => {
    expect(await errorOf('#version 150\n#include "a"\nint x = y;', { a: '\n' })).toMatch(/^main\.frag:3:9: 'y'/);
  });

  test("follow the shader's own #line, without showing a wrong line", async () => {
    expect(await errorOf(shader('#line 1'))).toBe("main.frag:2:1: 'VALUE': undeclared identifier");
  });

  test('name a missing version, a missing main, and GLSL that was not compiled', async () => {
    expect(await errorOf('void main() {}')).toMatch(/^main\.frag:1:1: .*#version/);
    expect(await errorOf('#version 450\n')).toMatch(/^main\.frag: .*Missing entry point/);
    expect(() => optimize(shader(''))).toThrow(/compileGlsl/);
  });
});

test('a sampler that is passed to a function gives valid SPIR-V 1.5', async () => {
  const head = 'layout(binding = 0) uniform sampler2D map;\nint width(sampler2D of) { return textureSize(of, 0).x; }';
  expectValidSpirv((await compile(shader(head, 'width(map)'), {}, { targetEnv: 'vulkan1.2' })).output);
});
