import { expect, test } from 'vitest';
import { optimize } from '../../../src/index.ts';
import { regroupProducts } from '../../../src/passes/values/regroup-products.ts';
import { bodiesOf } from './shapes.ts';

const params = '%m: mat<f32x3, 3>, %n: mat<f32x3, 3>, %v: f32x3';
const { rewrites, keeps } = bodiesOf(regroupProducts, params, '', { floatMode: 'relaxed' });
const chain = '%p = mat_mul %m, %n; %r = mat_vec %p, %v; return %r';

test('takes a vector through two matrices', () => {
  rewrites('f32x3', chain, '%p = mat_vec %n, %v; %r = mat_vec %m, %p; return %r');
  rewrites(
    'f32x3',
    '%p = mat_mul %m, %n; %r = vec_mat %v, %p; return %r',
    '%p = vec_mat %v, %m; %r = vec_mat %p, %n; return %r',
  );
});

test('keeps the order of default floats', () => {
  keeps('f32x3', chain, {});
});

test('keeps a product that was hoisted from a loop', () => {
  keeps(
    'f32x3',
    '%p = mat_mul %m, %n; %r = loop () {; %w = mat_vec %p, %v; break %w; } continuing { repeat }; return %r',
  );
});

test('is part of -O, and can be left out of it', () => {
  const source = `@group(0) @binding(0) var<uniform> m: array<mat4x4f, 2>;
    @vertex fn main(@location(0) p: vec4f) -> @builtin(position) vec4f { return m[0] * m[1] * p; }`;
  const ir = (skipPasses) => optimize(source, { floatMode: 'relaxed', to: 'ir', skipPasses }).output;
  expect(ir([])).not.toContain('mat_mul');
  expect(ir(['regroup-products'])).toContain('mat_mul');
});
