import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from './sandbox.ts';

const VERTEX = `attribute vec4 position;
varying float shade, unused;
void main() { gl_Position = position; shade = position.x; unused = position.y; }
`;
const FRAGMENT = `precision highp float;
#include "lib/gain.glsl"
varying float shade;
void main() {
#ifdef LOUD
  gl_FragColor = vec4(shade * 9.5);
#else
  gl_FragColor = vec4(shade * gain());
#endif
}
`;
const gain = (value) => `float gain() {\n  return ${value};\n}\n`;
const FILES = { 'in/a.vert': VERTEX, 'in/a.frag': FRAGMENT, 'in/lib/gain.glsl': gain('3.5') };
const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

test('a folder gives GLSL under the same names, again and again, and the other commands take both', () => {
  const { burnish, list, read } = sandbox({ ...FILES, 'in/v.vert': '#version 450\nvoid main() {}' });
  for (const flags of ['--final', '--verify']) expect(burnish(`opt in -o out ${flags}`).status).toBe(0);
  expect(list('out')).toEqual(['a.frag', 'a.vert', 'v.vert.spv']);
  expect(String(read('out/a.frag'))).toMatch(/#ifdef LOUD[\s\S]*\* 3\.5/);
  expect(burnish('verify in out -D LOUD')).toMatchObject({ status: 0, stdout: expect.stringContaining('3 same') });
  expect(burnish('stats in/a.frag --target v3d').status).toBe(0);
  expect(burnish('opt in/a.frag -o a.wgsl -D LOUD').status).toBe(0);
  expect(String(read('a.wgsl'))).toMatch(/@fragment[\s\S]*9\.5/);
});

test('files as Windows saves them give the same, and -D, -U and --final settle a conditional', () => {
  const { burnish } = sandbox({ ...FILES, 'w/A.FRAG': windows(FRAGMENT), 'w/lib/gain.glsl': windows(gain('3.5')) });
  const text = (args) => burnish(`opt ${args} --minify -o -`).stdout;
  expect(text('w/A.FRAG')).toBe(text('in/a.frag'));
  expect(text('in/a.frag -D LOUD')).toMatch(/^[^#]*9\.5[^#]*$/);
  for (const flag of ['-U LOUD', '--final']) expect(text(`w/A.FRAG ${flag}`)).toMatch(/^[^#]*3\.5[^#]*$/);
});

test('never writes over the source, an include or the prelude, nor SPIR-V over any GLSL', () => {
  const files = { ...FILES, 'p.glsl': 'uniform highp float time;' };
  const { burnish, read } = sandbox(files);
  for (const output of ['in/a.frag', 'in/lib/gain.glsl', 'p.glsl', 'in/a.vert --to spirv'])
    expect(burnish(`opt in/a.frag --prelude p.glsl -o ${output}`).status).not.toBe(0);
  for (const [name, text] of Object.entries(files)) expect(String(read(name))).toBe(text);
});

test('an error names the include or the prelude that has it', () => {
  const { burnish } = sandbox({ ...FILES, 'in/lib/gain.glsl': gain('loudness'), 'p.glsl': '\nfloat float;' });
  expect(burnish('opt in/a.frag --final -o -')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^in\/lib\/gain\.glsl:2:10: 'loudness'.*\n.*\n +\^/),
  });
  expect(burnish('opt in/a.frag -o -')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/warning: .*'loudness'/),
  });
  expect(burnish('opt in/a.vert --final --prelude p.glsl -o -').stderr).toMatch(/^<prelude>:2:/);
});

test('the cache and the depfile follow includes and the prelude', () => {
  const { burnish, path, read } = sandbox({ ...FILES, 'in/lib/gain.glsl': gain('GAIN'), 'p.glsl': '#define GAIN 3.5' });
  const optimized = () => {
    expect(burnish('opt in/a.frag -o a.frag --prelude p.glsl --cache cache --depfile a.d').status).toBe(0);
    expect(String(read('a.d'))).toMatch(/a\.frag:[\s\S]*gain\.glsl[\s\S]*p\.glsl/);
    return String(read('a.frag'));
  };
  expect([optimized(), optimized()]).toEqual(Array(2).fill(expect.stringContaining('3.5')));
  writeFileSync(path('p.glsl'), '#define GAIN 4.5');
  expect(optimized()).toContain('4.5');
  writeFileSync(path('in/lib/gain.glsl'), gain('5.5'));
  expect(optimized()).toContain('5.5');
});

test('link drops a varying only where both stages are settled', () => {
  const { burnish, read } = sandbox(FILES);
  expect(burnish('link in/a.vert in/a.frag -o out').stderr).toMatch(/not linked.*a\.vert has no #version/);
  expect(String(read('out/a.vert'))).toContain('unused');
  expect(burnish('link in/a.vert in/a.frag -o out --final --verify').status).toBe(0);
  expect(String(read('out/a.vert'))).not.toContain('unused');
});
