import { expect, test } from 'vitest';
import { findGlslc } from '../../scripts/shaderc.ts';
import { expectValidSpirv } from '../support/khronos.ts';
import { LONG } from '../support/long.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

const fragment = (head, value) =>
  `#version 450\n${head}\nlayout(location = 0) out int result;\nvoid main() { result = ${value}; }\n`;
const VERTEX = '#version 450\nvoid main() { gl_Position = vec4(1); }\n';
const GEOMETRY =
  '#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() { EmitVertex(); }';

test('finds includes beside their includer and in -I folders, and takes macros', () => {
  const { burnish } = sandbox({
    'src/a.glsl': fragment('#include "lib/one.h"\n#include <two.h>\n#include "../src/lib/one.h"', 'one + two + A + B'),
    'src/lib/one.h': '#pragma once\n#include "base.h"\nconst int one = BASE;',
    'src/lib/base.h': '#define BASE 1000',
    'src/two.h': '#error only for quotes',
    'inc/two.h': 'const int two = 200;',
  });
  const { stdout, stderr } = burnish('opt src/a.glsl --stage frag -I inc -DA=30 -D B --to ir -o -');
  expect(stderr).toBe('');
  expect(stdout).toContain('store %result, 1231');
});

test('a folder gives each stage its own output, which verify finds again', () => {
  const { burnish, list, read } = sandbox({
    'in/a.vert': VERTEX,
    'in/a.FRAG.glsl': fragment('#include "common.glsl"', 'N'),
    'in/common.glsl': '#define N 1',
    'in/built.frag': 'needs flags',
    'in/built.frag.spv': EXAMPLE,
  });
  expect(burnish('opt in -o out')).toMatchObject({ status: 0, stderr: expect.stringMatching(/beside 1 GLSL file/) });
  expect(list('out')).toEqual(['a.FRAG.spv', 'a.vert.spv', 'built.frag.spv']);
  expectValidSpirv(read('out/a.vert.spv'));
  expect(burnish('verify in out')).toMatchObject({ status: 0, stdout: expect.stringContaining('3 same') });
});

test('never writes over a source', () => {
  const files = { 'a.txt': fragment('#include "n.h"', 'N'), 'n.h': '#define N 1' };
  const { burnish, read } = sandbox(files);
  for (const [name, text] of Object.entries(files)) {
    expect(burnish(`opt a.txt --stage frag -o ./${name}`).status).toBe(1);
    expect(read(name).toString()).toBe(text);
  }
});

test('the output of SPIR-V may have the name of GLSL, unless GLSL is there', () => {
  const { burnish, read } = sandbox({ 'a.vert': VERTEX, 'a.vert.spv': EXAMPLE, 'built.frag': EXAMPLE });
  expect(burnish('opt a.vert.spv -o a.vert')).toMatchObject({
    status: 2,
    stderr: 'burnish: the output would be written over GLSL source, a.vert\n',
  });
  expect(read('a.vert').toString()).toBe(VERTEX);
  expect(burnish('opt built.frag -o built.frag').status).toBe(0);
});

test('dis, stats, link and the targets take GLSL', () => {
  const { burnish, list } = sandbox({ 'a.vert': VERTEX, 'a.frag': fragment('', 'N') });
  expect(burnish('dis - --stage vert', VERTEX).stdout).toContain('entry Vertex');
  expect(burnish('stats a.frag -D N').stdout).toContain('a.frag');
  expect(burnish('opt a.frag -D N=77 --target v3d -o -').stdout).toContain('77');
  expect(burnish('link a.vert a.frag -D N -o out').status).toBe(0);
  expect(list('out')).toEqual(['a.frag.spv', 'a.vert.spv']);
});

test('a native glslang compiles other stages, and its errors read the same', () => {
  const { burnish, read } = sandbox({
    'a.geom': GEOMETRY,
    'b.frag': fragment('#if 1\n#include "b.h"\n#endif', 1),
    'b.h': 'int x = y;',
  });
  expect(burnish('opt a.geom -o a.spv --glslang glslangValidator --target-env vulkan1.1').status).toBe(0);
  expectValidSpirv(read('a.spv'));
  expect(read('a.spv')[5]).toBe(3);
  expect(burnish('dis b.frag --glslang glslangValidator').stderr).toMatch(/^b\.h:1:9: 'y': undeclared identifier\n/);
  expect(burnish('dis a.geom --glslang ./none').stderr).toMatch(/^a\.geom: cannot run \.\/none: no such file/);
});

test.each(['require', 'enable'])('an extension that the built-in glslang lacks names the way out: %s', (behavior) => {
  const { shell } = sandbox({
    'a.frag': `#version 450\n#extension GL_EXT_terminate_invocation : ${behavior}\nvoid main() { terminateInvocation; }`,
  });
  expect(shell('BURNISH_GLSLANG= burnish dis a.frag').stderr).toMatch(
    /^a\.frag:\d.*too old for GL_EXT_terminate_invocation.*--glslang/,
  );
  expect(shell('BURNISH_GLSLANG=glslangValidator burnish dis a.frag').status).toBe(0);
});

test('glslc compiles many shaders in one process, and each gets its own errors', LONG, () => {
  const { shell, read, list } = sandbox({
    'in/a.geom': GEOMETRY,
    'in/b.frag': fragment('#if 1\n#include "b.h"\n#endif', 1),
    'in/b.h': 'int x = y;',
    'in/c.frag': fragment('#if 1\n#include "c.h"\n#endif', 'C'),
    'in/c.h': '#define C 77',
    'in/d.vert': '#version 450\nvoid other() {}',
    'in/e.frag': fragment('// crash', 1),
    'in/f.mesh':
      '#version 460\n#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) out;\nvoid main() {}',
    ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`in/many/${index}.frag`, fragment('', index)])),
    'my-glslc': `#!/bin/sh\necho >> "$RUNS"\nif grep -qs crash *.glsl; then kill -SEGV $$; fi\nexec '${findGlslc()}' "$@"`,
  });
  const run = (args) => shell(`chmod +x my-glslc; RUNS=$PWD/runs burnish opt ${args} --glslang ./my-glslc -j1`);
  expect(run('in/many -o many').status).toBe(0);
  expect(read('runs').length).toBeLessThan(4);

  const { stderr } = run('in -o out');
  expect(stderr).toMatch(/^in\/b\.h:1:9: 'y': undeclared identifier$/m);
  expect(stderr).toMatch(/^in\/d\.vert: .*Missing entry point/m);
  expect(stderr).toMatch(/^in\/e\.frag: .*SIGSEGV/m);
  expect(list('out').filter((name) => !name.startsWith('many'))).toEqual(['a.geom.spv', 'c.frag.spv', 'f.mesh.spv']);
  for (const name of ['a.geom.spv', 'f.mesh.spv']) expectValidSpirv(read(`out/${name}`));
  expect(shell('burnish dis out/c.frag.spv').stdout).toContain('77');
  expect(shell('burnish dis out/many/13.frag.spv').stdout).toContain('store %result, 13');
  expect(list('many').map((name) => read(`many/${name}`))).toEqual(
    list('many').map((name) => read(`out/many/${name}`)),
  );
});
