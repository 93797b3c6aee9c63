import { test } from 'vitest';
import { submatrices } from '../../../src/passes/values/submatrices.ts';
import { bodiesOf } from './shapes.ts';

const { rewrites, keeps } = bodiesOf(submatrices, '%m: mat<f32x4, 4>, %v: f32x3, %p: f32x4');
const cut = (count, lanes = '0, 1, 2') =>
  Array.from({ length: count }, (_, i) => `%c${i} = extract<${i}> %m; %s${i} = shuffle<${lanes}> %c${i}, %c${i}`).join(
    ';',
  );
const upper = `${cut(3)}; %u: mat<f32x3, 3> = construct %s0, %s1, %s2`;
const columnsOf = (whole) =>
  `%c0 = extract<0> ${whole}; %c1 = extract<1> ${whole}; %c2 = extract<2> ${whole}; %u: mat<f32x4, 3> = construct %c0, %c1, %c2`;
const product = '%w = mat_vec %u, %v; %r = shuffle<0, 1, 2> %w, %w; return %r';

test('cuts the result instead of each column', () => {
  rewrites('f32x3', `${upper}; %r = mat_vec %u, %v; return %r`, `${columnsOf('%m')}; ${product}`);
});

test('takes the matrix itself if every column is used', () => {
  rewrites(
    'f32x3',
    `${cut(4)}; %u: mat<f32x3, 4> = construct %s0, %s1, %s2, %s3; %r = mat_vec %u, %p; return %r`,
    '%w = mat_vec %m, %p; %r = shuffle<0, 1, 2> %w, %w; return %r',
  );
});

test('multiplies from the other side by rows, if the product is relaxed', () => {
  const relaxed = { floatMode: 'relaxed' };
  rewrites(
    'f32x3',
    `${upper}; %r = vec_mat %v, %u; return %r`,
    `%t = transpose %m; ${columnsOf('%t')}; ${product}`,
    relaxed,
  );
  keeps('f32x3', `${upper}; %r = vec_mat %v, %u !exact; return %r`, relaxed);
  keeps('f32x3', `${upper}; %r = vec_mat %v, %u; return %r`);
});

test('keeps a matrix that is needed anyway, or by many products', () => {
  keeps('f32x3', `${upper}; %r = mat_vec %u, %v; %d = determinant %u; %s = fscale %r, %d; return %s`);
  keeps('f32x3', `${upper}; %a = mat_vec %u, %v; %b = mat_vec %u, %a; %c = mat_vec %u, %b; return %c`);
});
