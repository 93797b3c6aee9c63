import { expect, test } from 'vitest';
import { belowHighp, mainOf, written } from './written.ts';

const SMALL = { passes: '-Os', minify: true };

const shader = (body: string, precision = 'highp') => `
  precision ${precision} float;
  uniform sampler2D image;
  uniform mediump float m;
  uniform mediump int k;
  uniform float own;
  varying vec2 uv;
  void main() { ${body} }`;

test.each([
  ['a lowp texel', 'vec4 t = texture2D(image, uv); gl_FragColor = t * 4.0;'],
  ['a mediump uniform', 'float x = m; gl_FragColor = vec4(x * 1000.0);'],
  ['a comparison', 'float x = m; gl_FragColor = vec4(x < 0.1);'],
  ['a conversion', 'highp int i = k; gl_FragColor = vec4(float(i) / 3.0);'],
  ['a boolean', 'float x = float(m < own); mediump float y = sin(x * 1000.0); gl_FragColor = vec4(y);'],
  ['gl_FragCoord', 'vec2 p = gl_FragCoord.xy; gl_FragColor = fract(p * 0.37).xyxy;'],
])('what was computed at highp from %s still is', (_, body) => {
  for (const options of [{}, SMALL]) expect(belowHighp(written(shader(body), options))).toEqual([]);
});

test('a highp operand is enough', () => {
  expect(mainOf(written(shader('float x = m; gl_FragColor = vec4(x * own);'), SMALL))).toBe(
    'gl_FragColor=vec4(m*own);',
  );
});

test('a lowp texel is widened for mediump arithmetic', () => {
  const output = written(shader('vec4 t = texture2D(image, uv); gl_FragColor = t * 4.0;', 'mediump'), SMALL);
  expect(mainOf(output)).toMatch(/^vec4 (\w)=texture2D\(image,uv\);gl_FragColor=\1\*4\.;$/);
  expect(output).not.toContain('highp');
});

test('a literal beside a mediump value keeps its digits', () => {
  const body = 'float x = m; vec2 p = vec2(x, 0.1234567); gl_FragColor = texture2D(image, p);';
  expect(written(shader(body), SMALL)).toMatch(/(highp float|precision highp float;.*{float) \w=m;/);
});

test('mediump arithmetic on a highp value stays mediump', () => {
  const output = written(shader('mediump float x = own; gl_FragColor = vec4(sin(x) * 3.0);'), SMALL);
  expect(belowHighp(output)).toEqual(['sin', 'fmul']);
});

test('a compound assignment does not hide a highp operation', () => {
  const body =
    'mediump float x = m; for (int i = 0; i < 50; i++) x = sin(x) * x + own; x = x * own; gl_FragColor = vec4(sin(x) + x);';
  expect(written(shader(body), SMALL)).not.toMatch(/[*+]=own/);
});

test('a shader with no highp gets none', () => {
  const body =
    'vec4 sum = vec4(0); for (int i = 0; i < 30; i++) sum = i < k ? sum * own + vec4(uv, 0.1234567, i) : sum.yzwx; gl_FragColor = sum;';
  expect(written(shader(body, 'mediump'))).not.toContain('highp');
});

test('a uniform keeps its precision, whatever the default becomes', () => {
  const input = 'uniform float a; uniform int b; uniform lowp float c; void main() { gl_Position = vec4(a, b, c, 1); }';
  expect(written(input, SMALL, 'a.vert')).toContain('uniform float a;uniform int b;uniform lowp float c;');
  const mixed = written(
    shader('mediump float x = sin(m) * cos(m), y = x * x, z = y + sin(y); gl_FragColor = vec4(x, y, z * z, own);'),
    SMALL,
  );
  expect(mixed).toMatch(/precision mediump float;.*uniform highp float own;/);
});

test('gl_FragCoord goes into no mediump variable that the source lacked', () => {
  const body =
    'gl_FragColor = vec4(fract(gl_FragCoord.xy * own), mod(gl_FragCoord.xy * own, 3.0)) + fract(gl_FragCoord.yxxy);';
  for (const options of [{}, SMALL]) expect(written(shader(body, 'mediump'), options)).not.toMatch(/= ?gl_FragCoord/);
});
