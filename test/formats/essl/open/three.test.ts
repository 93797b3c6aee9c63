import { expect, test } from 'vitest';
import { optimize } from '../../../../src/index.ts';

const WAYS = [{}, { final: true }, { to: 'wgsl' }, { verify: true }];
const TWICE = 'float twice(float x) { return x * 2.0; }';

test.each([
  [
    'vert',
    'attribute vec3 position; uniform mat4 projectionMatrix;',
    'gl_Position = projectionMatrix * vec4(position, twice(2.0));',
  ],
  ['vert', 'in vec3 tint, position;', 'gl_Position = vec4(position + tint, twice(2.0));'],
  ['vert', '#version 300 es\nin vec3 p;', 'gl_Position = vec4(p, twice(2.0));'],
  ['vert', 'uniform Camera { mat4 viewMatrix; };', 'gl_Position = viewMatrix[0] * twice(2.0);'],
  ['frag', 'precision highp float; uniform vec3 cameraPosition;', 'gl_FragColor = vec4(cameraPosition, twice(2.0));'],
])('a raw material gets no prelude: %s %s', (stage, globals, body) => {
  const source = `${globals}\n${TWICE}\nvoid main() { ${body} }`;
  for (const way of WAYS) expect(optimize(source, { stage, prelude: 'three', ...way }).warnings).toEqual([]);
  expect(optimize(source, { stage, prelude: 'three' }).output).toBe(optimize(source, { stage }).output);
});

test('a local, a member or an optional attribute of such a name makes no material raw', () => {
  const source = `attribute vec3 color; struct Hit { vec3 position; }; vec3 flip(vec3 normal) { return -normal; }
    void main() { vec2 uv = color.xy; gl_Position = projectionMatrix * vec4(flip(position), uv.x); }`;
  const { output, warnings } = optimize(source, { stage: 'vert', prelude: 'three' });
  expect([output.includes('flip'), warnings]).toEqual([false, []]);
});

test.each([
  ['', 'gl_FragColor'],
  ['out vec4 own;', 'own'],
])('a material is of the newer version: %s %s', (globals, colour) => {
  const source = `varying vec2 at; uniform int n; uniform sampler2D map; ${globals} ${TWICE}
    void main() {
      float sum = fwidth(at.x) + texture2D(map, at).x + cameraPosition.x;
      for (int i = 0; i < n % 8; i++) sum = twice(sum);
      ${colour} = vec4(sum);
    }`;
  const optimized = (way, text = source) => optimize(text, { stage: 'frag', prelude: 'three', ...way });
  expect(optimized({ final: true }).output).not.toContain('twice');
  expect(optimized({ to: 'wgsl' }).output).toContain('fwidth');
  for (const final of [false, true]) expect(optimized({ verify: true, final }).verdict.kind).toBe('same');
  expect(() => optimized({ final: true }, source.replace('vec4(sum)', 'sum'))).toThrow(/^5:/);
});
