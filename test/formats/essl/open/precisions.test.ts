import { expect, test } from 'vitest';
import { optimize } from '../../../../src/index.ts';
import { belowHighp } from '../writer/written.ts';
import { expectSameUnder, NEWER } from './engines.ts';

const header = (float, int, sampler) =>
  `precision ${float} float; precision ${int} int; precision ${sampler} sampler2D;\n`;
const ENGINES = [header('highp', 'highp', 'highp'), header('mediump', 'highp', 'highp')].map((before) => ({ before }));
const GLOBALS = 'varying vec2 uv; uniform sampler2D depth; uniform int frame; uniform lowp float tint;\n';
const DEPTH = 'float far(vec2 p) { return texture2D(depth, p).x * 999.0 - texture2D(depth, p).y; }\n';
const main = (body) => `void main() { ${body} }`;
const outputsOf = (source, options = {}) =>
  ['-O', '-Os'].map((passes) => optimize(source, { stage: 'frag', passes, minify: true, ...options }).output);
const codeIn = (output) => output.slice(output.indexOf('tint;'));

test.each([
  [DEPTH + main('gl_FragColor = vec4(tint * far(uv) * texture2D(depth, uv).x);')],
  [main('float t = float(frame * 60); gl_FragColor = vec4(sin(t) * tint, t, 0.0, float(frame) * float(frame));')],
])('a lowp uniform makes no new variable mediump, in %s', (code) => {
  for (const [own, prelude] of [[''], ['', 'three'], ['precision highp float;\n']])
    for (const output of outputsOf(own + GLOBALS + code, { prelude }))
      expect(codeIn(output)).not.toMatch(/lowp|mediump/);
  expectSameUnder(ENGINES, GLOBALS + code);
});

test.each([
  ['', undefined, false],
  ['precision mediump float;', undefined, false],
  ['precision mediump float;', 'three', false],
  ['', 'three', true],
  ['precision highp float;', undefined, true],
  ['precision mediump float; precision mediump int; precision lowp sampler2D;', undefined, true],
])('after "%s" with the prelude %s, a texel or an integer may go through a new float: %s', (own, prelude, may) => {
  const shared = (code, pattern) =>
    outputsOf(`${own}\n${GLOBALS}${code}`, { prelude }).map((output) => output.match(pattern).length === 1);
  expect(shared(DEPTH + main('gl_FragColor = vec4(far(uv));'), /texture2D/g)).toEqual([may, may]);
  const square = 'float square(int n) { return float(n * 60) * float(n * 60); }';
  expect(shared(square + main('gl_FragColor = vec4(square(frame));'), /60/g)).toEqual([may, may]);
});

test("even a final text may or may not get three.js's precisions", () => {
  const outputs = (own, code) =>
    outputsOf(`precision ${own} float;\n${GLOBALS}${code}`, { prelude: 'three', final: true });
  for (const output of outputs('mediump', DEPTH + main('gl_FragColor = vec4(far(uv));')))
    expect(output.match(/texture2D/g)).toHaveLength(2);
  for (const output of outputs('highp', main('vec4 wide = texture2D(depth, uv); gl_FragColor = wide * 4.0;')))
    expect(output).toMatch(/\{vec4 \w+=texture2D\(depth,uv\);/);
});

test('an integer variable that may raise a mediump value stays', () => {
  const source = `precision highp float; uniform mediump int low;
    ${main('int wide = low; gl_FragColor = vec4(float(wide * wide));')}`;
  for (const output of outputsOf(source)) expect(output).toMatch(/int (\w+)=low;.*\1\*\1/);
});

test("what is declared before the text's own statement may have any precision", () => {
  const source = (own, body) => `uniform float early; precision ${own} float; ${main(body)}`;
  const twice = 'float a = sin(early * 9.0) * sin(early * 9.0); gl_FragColor = vec4(a);';
  for (const output of outputsOf(source('mediump', twice))) expect(output.match(/sin/g)).toHaveLength(2);
  for (const output of outputsOf(source('highp', 'float wide = early; gl_FragColor = vec4(wide * wide);')))
    expect(output).toMatch(/[{;]float (\w+)=early;/);
});

test.each([
  'uniform mediump vec4 low; void main() { vec4 copy = low; gl_FragColor = copy; gl_FragColor *= gl_FragColor * 300.0; }',
  `precision mediump float; uniform vec4 low;
  void main() { float one = 1.0; gl_FragColor = low * one; gl_FragColor.rgb = gl_FragColor.rgb * gl_FragColor.a; }`,
  `uniform mediump vec4 low;
  void main() { float two = 2.0; gl_FragColor = (gl_FragColor = low) * two; }`,
])('arithmetic on gl_FragColor stays highp where an engine makes that so, in %s', (source) => {
  const engine = NEWER.replace('out vec4', 'out highp vec4');
  const allowed = belowHighp(engine + source);
  for (const prelude of [undefined, 'three'])
    for (const output of outputsOf(source, { prelude }))
      expect(belowHighp(engine + output).length, output).toBeLessThanOrEqual(allowed.length);
});

test.each(['gl_FragColor.r', 'gl_FragDepthEXT'])('a highp value reaches %s through no mediump variable', (target) => {
  const source = `precision mediump float; uniform highp float depth;
    ${main(`highp float far = exp2(depth * depth + 0.37); highp float same = far; ${target} = same; gl_FragColor.g = far;`)}`;
  for (const output of outputsOf(source)) expect(output).not.toMatch(/[{;](mediump )?(float|vec\d) \w+=/);
});

test('gl_PointSize may be highp, in a text that may be 3.00', () => {
  const source = `uniform mediump float size;
    ${main('float copy = size; gl_PointSize = copy; gl_PointSize *= gl_PointSize; gl_Position = vec4(copy);')}`;
  for (const output of outputsOf(source, { stage: 'vert' })) expect(output).toContain('gl_PointSize*=gl_PointSize');
});

test('a function that only writes gl_FragColor is still folded in', () => {
  const source = `varying vec2 uv; void mainImage(out vec4 colour, vec2 at) { colour = vec4(at, 0.0, 1.0); colour *= colour; }
    ${main('mainImage(gl_FragColor, uv);')}`;
  for (const output of outputsOf(source)) expect(output.match(/void/g)).toHaveLength(1);
});
