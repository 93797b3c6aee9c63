import { test } from 'vitest';
import { matrixProducts } from '../../../src/passes/values/matrix-products.ts';
import { expectUnchanged } from '../../support/rewrite.ts';
import { bodiesOf } from './shapes.ts';

const { rewrites, keeps } = bodiesOf(
  matrixProducts,
  '%a: f32x2, %b: f32x2, %p: f32x3, %q: f32x3, %r: f32x3, %k: f32',
  '',
  { floatMode: 'relaxed' },
);
const halves = '%ax = extract<0> %a; %ay = extract<1> %a';
const products = `${halves}; %bx = extract<0> %b; %by = extract<1> %b; %m = fmul %ay, %by; %n = fmul %bx, %ax`;

test('finds a dot product', () => {
  rewrites('f32', `${products}; %s = fadd %m, %n; return %s`, '%s = dot %a, %b; return %s');
});

test('leaves a sum that is not relaxed, or whose special values are observed', () => {
  keeps('f32', `${products}; %s = fadd %m, %n !exact; return %s`);
  keeps('f32', `${products}; %s = fadd %m, %n !keep_specials; return %s`);
  keeps('f32', `${products}; %s = fadd %m, %n; return %s`, { floatMode: 'default' });
});

test('leaves a product of another precision', () => {
  keeps('f32', `${products} !relaxed; %s = fadd %m, %n; return %s`);
});

test('adds the other terms afterwards', () => {
  rewrites(
    'f32',
    `${products}; %s = fadd %k, %m; %t = fadd %s, %n; return %t`,
    '%s = dot %a, %b; %t = fadd %s, %k; return %t',
  );
});

test('sums the lanes of a vector', () => {
  rewrites('f32', `${halves}; %s = fadd %ay, %ax; return %s`, '%s = dot f32x2(1.0), %a; return %s');
});

test('finds columns weighted by the lanes of a vector', () => {
  rewrites(
    'f32x3',
    '%y = shuffle<1, 1, 1> %a, %a; %m = fmul %y, %q; %x = extract<0> %a; %n = fscale %p, %x; %s = fadd %m, %n; return %s',
    '%m: mat<f32x3, 2> = construct %p, %q; %s = mat_vec %m, %a; return %s',
  );
});

test('leaves products that it would not shorten', () => {
  keeps('f32x3', '%n = fneg %k; %m = fscale %p, %k; %o = fscale %q, %n; %s = fadd %m, %o; return %s');
});

test('reads a chain of fused multiply-adds as a sum', () => {
  rewrites('f32', `${halves}; %m = fmul %ay, %ay; %s = fma %ax, %ax, %m; return %s`, '%s = dot %a, %a; return %s');
  rewrites(
    'f32',
    `${halves}; %m = fmul %ay, %ay; %s = fma %ax, %ax, %m; %t = fma %k, %k, %s; %u = fadd %t, %k; return %u`,
    '%s = dot %a, %a; %t = fma %k, %k, %s; %u = fadd %t, %k; return %u',
  );
});

test('leaves a sum that feeds an invariant output', () => {
  expectUnchanged(
    matrixProducts,
    `
    %o = var out f32 @Location(0) @Invariant
    fn f(%a: f32x2, %b: f32x2) { ${products}; %s = fadd %m, %n; store %o, %s; return }`.replaceAll(';', '\n'),
    { floatMode: 'relaxed' },
  );
});
