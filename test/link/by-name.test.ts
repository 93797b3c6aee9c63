import { expect, test } from 'vitest';
import { link, optimize } from '../../src/index.ts';

const VERTEX = `attribute vec4 p; uniform float e;
varying vec2 again, coords; varying float fixedOne, sometimes, unread;
void main() {
  gl_Position = p * e; coords = again = p.xy; fixedOne = 0.25; unread = exp(p.z);
  if (p.w > 0.0) sometimes = 2.0;
}`;
const FRAGMENT = `precision highp float;
varying float sometimes, fixedOne, absent; varying vec2 coords, again;
void main() { gl_FragColor = vec4(coords + again * again, fixedOne, sometimes); }`;

function linked(options, fragment = FRAGMENT, vertex = VERTEX) {
  const stages = [
    { input: vertex, file: 'a.vert' },
    { input: fragment, file: 'a.frag' },
  ];
  const { outputs, verdict, warnings } = link(stages, { final: true, verify: true, ...options });
  expect([verdict.kind, warnings]).toEqual(['same', []]);
  return outputs;
}

const varyingsIn = (text) =>
  [...text.matchAll(/varying (?:\w+ )+([\w, ]+);/g)].flatMap(([, names]) => names.split(/, ?/)).sort();

test('drops the varyings that are unread, constant or repeated, and keeps the names of the rest', () => {
  const outputs = linked({});
  expect(outputs.map(varyingsIn)).toEqual([
    ['coords', 'sometimes'],
    ['coords', 'sometimes'],
  ]);
  expect(outputs[0]).not.toContain('exp');
});

test('renames varyings in both stages alike, past the names that stay', () => {
  const [vertex, fragment] = linked({ minify: true, mangleInterface: true }).map(varyingsIn);
  expect(vertex).toEqual(fragment);
  expect(vertex.join('')).toMatch(/^[^ep]{2}$/);
});

test.each(['spirv', 'wgsl'])('gives a pair the same locations in %s, though they declare other varyings', (to) => {
  expect(linked({ to })).toHaveLength(2);
});

test.each([
  [
    'varying float absent; void main() { gl_FragColor = vec4(absent); }',
    "'absent' is read, but a.vert does not declare it",
  ],
  ['varying vec3 coords; void main() {}', "'coords' has another type"],
  ['invariant varying vec2 coords; void main() {}', "'coords' has another type or other qualifiers"],
  ['uniform float e; void main() { gl_FragColor = vec4(e); }', "'e' has another type or other qualifiers"],
])('refuses what browsers do not link: %s', (fragment, message) => {
  expect(() => linked({}, `precision mediump float; ${fragment}`)).toThrow(message);
});

test('refuses stages of two versions', () => {
  expect(() => linked({}, '#version 300 es\nvoid main() {}')).toThrow('its version is not that of a.vert');
});

test('bakes in no guess about a pair that is not final and has no #version', () => {
  const inputs = {
    'a.vert': 'uniform int n; uniform float idle; in vec4 p; void main() { gl_Position = p * float(n % 3); }',
    'a.frag': `precision highp float; uniform int n;
      void main() { for (int i = 0; i < n; i++) gl_FragColor += float(n) * float(n); }`,
  };
  const stages = Object.entries(inputs).map(([file, input]) => ({ file, input }));
  const { outputs, warnings } = link(stages);
  expect(outputs).toEqual(stages.map(({ input, file }) => optimize(input, { file }).output));
  expect(warnings).toEqual([expect.stringMatching(/^not linked.*a\.vert has no #version/)]);
});

test('links a pair whose #version settles it', () => {
  const stages = Object.entries({ 'a.vert': VERTEX, 'a.frag': FRAGMENT });
  const { outputs, warnings } = link(stages.map(([file, text]) => ({ file, input: `#version 100\n${text}` })));
  expect([varyingsIn(outputs[0]), warnings]).toEqual([['coords', 'sometimes'], []]);
});

test('does not link a pair with a #version and an open conditional', () => {
  const stages = Object.entries({ 'a.vert': VERTEX, 'a.frag': `#ifdef LOUD\n#endif\n${FRAGMENT}` });
  const { warnings } = link(stages.map(([file, text]) => ({ file, input: `#version 100\n${text}` })));
  expect(warnings).toEqual([expect.stringMatching(/^not linked.*'LOUD'/)]);
});
