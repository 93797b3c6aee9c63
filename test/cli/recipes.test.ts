/** The recipes of the manual, run from its text. */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { disassemble, expectValidSpirv } from '../support/khronos.ts';
import { CLI, ROOT, sandbox } from './sandbox.ts';

const PAGE = readFileSync(join(ROOT, 'docs/builds.md'), 'utf8');
const block = (language) => PAGE.match(new RegExp(`\`\`\`${language}\\n([^\`]*)`))[1];

const fragment = (include) => `#version 450
#include "lib/${include}"
layout(location = 0) out float brightness;
void main() { brightness = VALUE; }`;

const SHADERS = {
  'sky.vert': '#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }',
  'sky.frag': fragment('clouds.glsl'),
  'water.frag': fragment('waves.glsl'),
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

test('CMake with Ninja builds the shaders, and then only those whose includes have changed', () => {
  const { shell, read, edit } = project({ 'CMakeLists.txt': block('cmake') });
  const built = (script = 'cmake --build build') => {
    const { status, stdout, stderr } = shell(script);
    expect(status, stdout + stderr).toBe(0);
    return Array.from(stdout.matchAll(/Optimizing shaders\/(\S+)/g), ([, name]) => name).sort();
  };
  const text = (name) => disassemble(read(`build/shaders/${name}.spv`));

  expect(built(block('sh'))).toEqual(OUTPUTS);
  for (const name of OUTPUTS) expectValidSpirv(read(`build/shaders/${name}.spv`));
  expect(text('sky.frag')).not.toContain('OpName');
  expect(built()).toEqual([]);

  edit('lib/fine noise.glsl', '#define VALUE 7.5');
  expect(built()).toEqual(['sky.frag']);
  expect(text('sky.frag')).toContain('7.5');

  edit('lib/waves.glsl', '\n#error no waves');
  expect(shell('cmake --build build')).toMatchObject({ status: 1, stdout: expect.stringContaining('waves.glsl:2:') });
  edit('water.frag', fragment('clouds.glsl'));
  expect(built('rm shaders/lib/waves.glsl; cmake --build build')).toEqual(['water.frag']);
  expect(built()).toEqual([]);

  expect(built(block('sh').replace('Release', 'Debug'))).toEqual(OUTPUTS);
  expect(text('sky.frag')).toContain('OpName');
});

test('the npm script builds the shaders, and fails on an error', () => {
  const { shell, read, edit } = project({ 'package.json': block('json') });
  const run = () => shell('npm run shaders --no-update-notifier');
  expect(run().status).toBe(0);
  for (const name of OUTPUTS) expectValidSpirv(read(`dist/shaders/${name}.spv`));
  edit('lib/fine noise.glsl', '#define VALUE 7.5');
  expect(run().status).toBe(0);
  expect(disassemble(read('dist/shaders/sky.frag.spv'))).toContain('7.5');
  edit('lib/waves.glsl', '\n#error no waves');
  expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining('waves.glsl:2:') });
});
