/** Idioms that rest on the order of operations or on NaN: the default mode keeps them, and `verify` can tell. */
import { describe, expect, test } from 'vitest';
import { optimize, verify } from '../../src/index.ts';
import { compileGlsl } from '../support/khronos.ts';

const fragment = (body) => `#version 450
  #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
  layout(binding = 0) uniform U { mat4 view, model; float s, t; };
  layout(location = 0) in vec4 v;
  layout(location = 0) out vec4 o;
  void main() { ${body} }`;

const IDIOMS = {
  'a product of matrices': 'o = (view * model) * v;',
  'a cell of a grid': 'o = v / s;',
  'a float split in two': 'float big = s * 4097.0; o = vec4(s - (big - (big - s)));',
  'a hash': 'o = vec4(fract(sin(v.x * 12.9898 + v.y * 78.233 + v.z * 37.719) * 43758.5453 * 1.1));',
  'scaling before a sum': 'o = vec4(float16_t(s) / float16_t(v.x) + float16_t(t) / float16_t(v.x));',
  'scaling before a length': 'o = normalize(v * 0.01);',
  'a rectifier': 'o = vec4(v.x < 0.0 ? 0.0 : v.x);',
  'a guard against NaN': 'float d = v.x; o = vec4(d > 0.0 ? d : 0.0);',
  'two bounds': 'float a = s, b = t; o = vec4(a >= 0.0 && b >= 0.0 ? 2.0 : 3.0);',
  'a threshold': 'o = vec4(s >= 0.5 ? 1.0 : 0.0);',
  'a test of validity': 'o = vec4(abs(s) >= 0.0 ? 1.0 : 0.0);',
  'a product by zero that a comparison sees': 'o = vec4(s * 0.0 == 0.0 ? 2.0 : 3.0);',
  'a mix written out': 'o = vec4(s + (t - s) * v.x);',
};

describe.each(Object.entries(IDIOMS))('%s', (_, body) => {
  const input = () => compileGlsl(fragment(body), 'frag');

  test('keeps every bit by default', () => {
    const shader = input();
    for (const passes of ['-O', '-Os'])
      expect(verify(shader, optimize(shader, { passes }).output, { floatMode: 'exact' }).kind).toBe('same');
  });

  test('is rewritten with relaxed floats, which only their own promise allows', () => {
    const shader = input();
    const { output } = optimize(shader, { floatMode: 'relaxed', verify: true });
    expect(verify(shader, output).kind).toBe('differs');
  });
});

test('precise guards stay even with relaxed floats', () => {
  const body = 'precise float u = s / t; precise float lit = u >= 0.5 ? 1.0 : 0.0, light = u > 0.0 ? u : 0.0;';
  const shader = compileGlsl(fragment(`${body} o = vec4(lit, light, 0, 0);`), 'frag');
  const { output } = optimize(shader, { floatMode: 'relaxed' });
  expect(verify(shader, output, { floatMode: 'exact' }).kind).toBe('same');
});

test('a negated comparison does not become an unordered one, which translators misspell', () => {
  const shader = compileGlsl(
    fragment('o = vec4(vec2(not(lessThan(v.xy, v.zw))), s < t || t < s, 0.0 < abs(s));'),
    'frag',
  );
  expect(optimize(shader, { to: 'ir' }).output).not.toMatch(/\b(fltu|fleu|fequ|fne)\b/);
});

describe('by default, x + 0 and x * 0', () => {
  const folds = (body) => !/fadd|fmul|fscale/.test(optimize(compileGlsl(fragment(body), 'frag'), { to: 'ir' }).output);

  test.each([
    'o = vec4(s + 0.0);',
    'o = v + vec4(s * 0.0);',
    'o = vec4(max(s + 0.0, t));',
    'o = vec4(s + 0.0 < t);',
    'o = vec4((s + 0.0) / t);',
  ])('go from %s', (body) => expect(folds(body)).toBe(true));

  test.each([
    'o = vec4(t / (s + 0.0));',
    'o = vec4(atan(s + 0.0, t));',
    'o = vec4(packHalf2x16(vec2(s + 0.0, t)));',
    'o = vec4(max(s * 0.0, t));',
    'o = vec4(sqrt(s * 0.0) < t);',
    'float a[4]; a[int(t)] = s * 0.0; o = clamp(vec4(a[int(v.x)]), 0.0, 1.0);',
    'float x = s; for (int i = 0; i < int(t); i++) { o = vec4(x < t); x = v[i] * 0.0; }',
  ])('stay in %s', (body) => expect(folds(body)).toBe(false));
});

test('a specialization that makes an array invalid tells nothing, wherever the array is declared', () => {
  const shader = compileGlsl(
    `#version 450
    layout(constant_id = 0) const int SIZE = 3;
    layout(binding = 0) buffer B { uint words[16]; };
    uint pick(uint at) { uint held[SIZE]; for (int i = 0; i < SIZE; i++) held[i] = words[i & 15]; return held[at % SIZE]; }
    void main() { words[0] = words[1] == 777u ? pick(words[2]) : 5u; }`,
    'comp',
  );
  expect(optimize(shader, { verify: true }).verdict.kind).toBe('same');
});
