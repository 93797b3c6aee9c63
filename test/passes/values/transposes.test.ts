import { test } from 'vitest';
import { transposes } from '../../../src/passes/values/transposes.ts';
import { bodiesOf } from './shapes.ts';

const MAT = 'mat<f32x3, 3>';
const { rewrites, keeps } = bodiesOf(transposes, `%r: array<f32x3, 3>, %m: ${MAT}, %n: ${MAT}, %v: f32x3`, '', {
  floatMode: 'relaxed',
});

const rowOf = (whole, row) =>
  `${[0, 1, 2].map((column) => `%e${column}${row} = extract<${column}, ${row}> ${whole}`).join(';')}
  %row${row} = construct %e0${row}, %e1${row}, %e2${row}`;

test('multiplies from the other side instead of rebuilding a matrix', () => {
  rewrites(
    'f32x3',
    `${[0, 1, 2].map((row) => rowOf('%r', row)).join(';')}
    %t: ${MAT} = construct %row0, %row1, %row2; %w = vec_mat %v, %t; return %w`,
    `%a = extract<0> %r; %b = extract<1> %r; %c = extract<2> %r
    %t: ${MAT} = construct %a, %b, %c; %w = mat_vec %t, %v; return %w`,
  );
});

test('takes a row from the transpose, but only of a matrix', () => {
  rewrites('f32x3', `${rowOf('%m', 1)}; return %row1`, '%t = transpose %m; %w = extract<1> %t; return %w');
  keeps('f32x3', `${rowOf('%r', 1)}; return %row1`);
});

test('cancels transposes and reads through one', () => {
  rewrites(MAT, '%t = transpose %m; %u = transpose %t; return %u', 'return %m');
  rewrites('f32', '%t = transpose %m; %x = extract<0, 2> %t; return %x', '%x = extract<2, 0> %m; return %x');
});

test('transposes a product once instead of both factors', () => {
  rewrites(
    MAT,
    '%s = transpose %m; %t = transpose %n; %p = mat_mul %s, %t; return %p',
    '%p = mat_mul %n, %m; %t = transpose %p; return %t',
  );
  keeps(MAT, '%s = transpose %m; %p = mat_mul %s, %n; return %p');
});

test('leaves a product that is exact, or not relaxed', () => {
  keeps('f32x3', '%t = transpose %m; %w = mat_vec %t, %v; return %w', { floatMode: 'default' });
  keeps('f32x3', '%t = transpose %m; %w = mat_vec %t, %v !exact; return %w');
});
