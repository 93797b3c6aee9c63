/** The recipes of the manual, run from its text. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { disassemble, expectValidSpirv } from '../support/khronos.ts';
import { LONG } from '../support/long.ts';
import { CLI, EXAMPLE, ROOT, sandbox } from './sandbox.ts';

const PAGE = readFileSync(join(ROOT, 'docs/builds.md'), 'utf8');
const block = (language, holding = '') =>
  Array.from(PAGE.matchAll(new RegExp(`\`\`\`${language}\\n([^\`]*)`, 'g')), ([, text]) => text).find((text) =>
    text.includes(holding),
  );

const fragment = (include) => `#version 450
#include "lib/${include}"
layout(location = 0) out float brightness;
void main() { brightness = VALUE; }`;

const SHADERS = {
  'sky.vert': '#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }',
  'sky.frag': fragment('clouds.glsl'),
  'water.frag': `#version 450
    #include "lib/waves.glsl"
    #ifndef STEPS
    #define STEPS 1
    #endif
    layout(constant_id = 0) const int waves = 1;
    layout(location = 0) out float height;
    void main() {
      height = VALUE * (waves + 100 * STEPS);
    #ifdef FOAM
      height += 0.125;
    #endif
    }`,
  'lib/clouds.glsl': '#include "fine noise.glsl"',
  'lib/fine noise.glsl': '#define VALUE 1.5',
  'lib/waves.glsl': '#define VALUE 2.5',
};
const OUTPUTS = ['sky.frag', 'sky.vert', 'water.frag'];

/** In a folder whose name has a space. */
function project(files) {
  const shaders = Object.entries(SHADERS).map(([name, text]) => [`shaders/${name}`, text]);
  const inside = [...shaders, ...Object.entries(files)].map(([name, text]) => [`my game/${name}`, text]);
  const { path, shell, read } = sandbox(Object.fromEntries(inside));
  mkdirSync(path('my game/node_modules/.bin'), { recursive: true });
  symlinkSync(CLI, path('my game/node_modules/.bin/burnish'));
  return {
    shell: (script) => shell(`set -e; cd 'my game'; ${script}`),
    read: (name) => read(`my game/${name}`),
    edit: (name, text) => writeFileSync(path(`my game/shaders/${name}`), text),
  };
}

/** `prefix` is run before each script. */
function expectCmakeToBuild(prefix = '') {
  const { shell, read, edit } = project({
    'CMakeLists.txt': block('cmake'),
    'shaders/manifest.json': block('json', 'shaders": ['),
  });
  const configure = block('sh', 'cmake -G');
  /** How many shaders were optimized, or undefined if Burnish did not run. */
  const built = (script = 'cmake --build build') => {
    const { status, stdout, stderr } = shell(`${prefix}\n${script}`);
    expect(status, stdout + stderr).toBe(0);
    return /(\d+) optimized/.exec(stdout + stderr)?.[1];
  };
  const text = (name) => disassemble(read(`build/shaders/${name}.spv`));

  expect(built(configure)).toBe('8');
  for (const name of ['sky.frag', 'sky.vert']) expectValidSpirv(read(`build/shaders/${name}.spv`));
  expect(String(read('build/shaders/water_high_8_true.h'))).toContain('uint32_t water_high_8_true_spv[]');
  expect(text('sky.frag')).not.toContain('OpName');
  expect(built()).toBeUndefined();

  edit('lib/fine noise.glsl', '#define VALUE 7.5');
  expect(built()).toBe('1');
  expect(text('sky.frag')).toContain('7.5');

  edit('lib/waves.glsl', '\n#error no waves');
  const { status, stdout, stderr } = shell(`${prefix}\ncmake --build build`);
  expect(status).not.toBe(0);
  expect(stdout + stderr).toContain('waves.glsl:2:');
  edit('water.frag', SHADERS['water.frag'].replace('waves.glsl', 'clouds.glsl'));
  expect(built('cmake -E rm shaders/lib/waves.glsl; cmake --build build')).toBe('6');
  expect(built()).toBeUndefined();

  edit('sky.comp', '#version 450\nvoid main() {}');
  expect(built()).toBe('1');
  // Or what is made from the new output would always be one build behind.
  built();
  expect(String(read('build/build.ninja'))).toContain('shaders/sky.comp.spv');

  expect(built(configure.replace('Release', 'Debug'))).toBe('9');
  expect(text('sky.frag')).toContain('OpName');
}

test('CMake builds the shaders in one call, and then only those whose includes have changed', LONG, () =>
  expectCmakeToBuild(),
);

test("CMake keeps each configuration's shaders apart, and passes flags on", LONG, () => {
  const { shell, read } = project({
    'CMakeLists.txt': block('cmake').replace('manifest.json)', 'manifest.json --duplicates same.json)'),
    'shaders/manifest.json': '{ "version": 1, "shaders": [{ "source": "sky.frag" }] }',
  });
  const { status, stdout, stderr } = shell(`set -e; cmake -G 'Ninja Multi-Config' -B 'my build'
    for config in Release Debug; do cmake --build 'my build' --config $config; done`);
  expect(status, stdout + stderr).toBe(0);
  expect(disassemble(read('my build/shaders/Release/sky.frag.spv'))).not.toContain('OpName');
  expect(disassemble(read('my build/shaders/Debug/sky.frag.spv'))).toContain('OpName');
  expect(JSON.parse(read('my build/same.json'))).toEqual([]);
});

describe('the single executable', LONG, () => {
  const executable = join(ROOT, `out/executable/${process.platform}-${process.arch}/burnish`);
  beforeAll(() => void execFileSync('npm', ['run', 'build:executable'], { cwd: ROOT, stdio: 'pipe' }), 900_000);

  test('builds a CMake project with no node on PATH', () => {
    const { path, shell } = sandbox();
    const tools = `mkdir bin; ln -s $(which cmake ninja) '${executable}' bin`;
    expect(shell(tools).status).toBe(0);
    expectCmakeToBuild(`
      rm -rf node_modules
      export PATH='${path('bin')}' XDG_CACHE_HOME='${path('cache')}'
      if command -v node; then exit 1; fi`);
  });

  test('acts as spirv-opt under that name, linked or copied', () => {
    const { shell, read } = sandbox({ 'a.spv': EXAMPLE });
    const { status, stderr } = shell(`set -e; export XDG_CACHE_HOME=$PWD/cache
      mkdir bin; ln -s '${executable}' bin/spirv-opt; cp '${executable}' spirv-opt.exe; burnish opt --passes= a.spv -o plain.spv
      PATH=$PWD/bin spirv-opt a.spv -o linked.spv; ./spirv-opt.exe -o copied.spv < a.spv`);
    expect(status, stderr).toBe(0);
    expect([read('linked.spv'), read('copied.spv')]).toEqual([read('plain.spv'), read('plain.spv')]);
  });

  test("gives the package's output, on threads and without", () => {
    const { shell, read, list } = sandbox({ 'in/a.spv': EXAMPLE, 'in/b.vert': SHADERS['sky.vert'] });
    const { status, stderr } = shell(`set -e; export XDG_CACHE_HOME=$PWD/cache
      burnish opt in -o theirs; '${executable}' opt in -o ours --cache c; '${executable}' opt in/b.vert -o one.spv`);
    expect(status, stderr).toBe(0);
    expect(list('ours')).toEqual(['a.spv', 'b.vert.spv']);
    for (const name of list('ours')) expect(read(`ours/${name}`)).toEqual(read(`theirs/${name}`));
    expect(read('one.spv')).toEqual(read('theirs/b.vert.spv'));
  });
});

test('the npm script builds the shaders, and fails on an error', () => {
  const { shell, read, edit } = project({ 'package.json': block('json', '"scripts"') });
  const run = () => shell('npm run shaders --no-update-notifier');
  expect(run().status).toBe(0);
  for (const name of OUTPUTS) expectValidSpirv(read(`dist/shaders/${name}.spv`));
  edit('lib/fine noise.glsl', '#define VALUE 7.5');
  expect(run().status).toBe(0);
  expect(disassemble(read('dist/shaders/sky.frag.spv'))).toContain('7.5');
  edit('lib/waves.glsl', '\n#error no waves');
  expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining('waves.glsl:2:') });
});
