import { test } from 'vitest';
import { vectorize } from '../../../src/passes/values/vectorize.ts';
import { bodiesOf } from './shapes.ts';

const params = '%a: f32x2, %b: f32x2, %p: f32x4, %q: f32x4, %k: f32, %c: bool, %i: i32x2, %j: i32x2';
const { rewrites, keeps } = bodiesOf(vectorize, params);
const lanes = '%ax = extract<0> %a; %ay = extract<1> %a; %bx = extract<0> %b; %by = extract<1> %b';
const halves = '%ax = extract<0> %a; %ay = extract<1> %a';

test('does a tree of scalar ops as vector ops, commuted or not', () => {
  rewrites(
    'f32x2',
    `${lanes}; %m = fmul %ax, %bx; %n = fmul %by, %ay; %x = fadd %m, 1.0; %y = fadd %n, 2.0; %v = construct %x, %y; return %v`,
    '%m = fmul %a, %b; %v = fadd %m, f32x2(1.0, 2.0); return %v',
  );
});

test('keeps ops apart that differ in kind or precision', () => {
  keeps('f32x2', `${lanes}; %x = fmul %ax, %bx; %y = fadd %ay, %by; %v = construct %x, %y; return %v`);
  keeps('f32x2', `${lanes}; %x = fmul %ax, %bx !relaxed; %y = fmul %ay, %by; %v = construct %x, %y; return %v`);
});

test('keeps exact ops exact', () => {
  rewrites(
    'f32x2',
    `${lanes}; %x = fsub %ax, %bx !exact; %y = fsub %ay, %by !exact; %v = construct %x, %y; return %v`,
    '%v = fsub %a, %b !exact; return %v',
  );
});

test('does not repeat an op that has another user', () => {
  keeps(
    'f32x2',
    `${lanes}; %x = fsub %ax, %bx; %y = fsub %ay, %by; %v = construct %x, %y; %w = fscale %v, %x; return %w`,
  );
});

test('multiplies by a scalar that all lanes share', () => {
  rewrites(
    'f32x2',
    `${halves}; %x = fmul %k, %ax; %y = fmul %ay, %k; %v = construct %x, %y; return %v`,
    '%v = fscale %a, %k; return %v',
  );
});

test('selects whole vectors by one condition only from SPIR-V 1.4 on', () => {
  const before = `${lanes}; %x = select %c, %ax, %bx; %y = select %c, %ay, %by; %v = construct %x, %y; return %v`;
  rewrites('f32x2', before, '%v = select %c, %a, %b; return %v');
  bodiesOf(vectorize, params, 'version 1.3').rewrites(
    'f32x2',
    before,
    '%s = construct %c, %c; %v = select %s, %a, %b; return %v',
  );
});

test('packs the like lanes of a vector and leaves the rest', () => {
  rewrites(
    'f32x3',
    `${halves}; %x = fneg %ax; %y = fneg %ay; %v = construct %x, %y, %k; return %v`,
    '%n = fneg %a; %v = construct %n, %k; return %v',
  );
});

test('cancels shuffles across an op', () => {
  rewrites(
    'f32x2',
    '%s = shuffle<1, 0> %a, %a; %m = fadd %s, f32x2(1.0, 2.0); %v = shuffle<1, 0> %m, %m; return %v',
    '%v = fadd %a, f32x2(2.0, 1.0); return %v',
  );
});

test('shuffles the result once instead of each operand', () => {
  const shuffled = (second) => `%s = shuffle<2, 1, 0> %p, %p; %t = shuffle<${second}> %q, %q`;
  rewrites(
    'f32x3',
    `${shuffled('2, 1, 0')}; %v = fmul %s, %t; return %v`,
    '%m = fmul %p, %q; %v = shuffle<2, 1, 0> %m, %m; return %v',
  );
  keeps('f32x3', `${shuffled('0, 1, 2')}; %v = fmul %s, %t; return %v`);
  keeps('f32x3', `${shuffled('2, 1, 0')}; %v = fdiv %s, %t; return %v`);
});

test('never divides in a lane that the input did not', () => {
  keeps('i32x2', '%s = shuffle<0, 0> %i, %i; %t = shuffle<0, 0> %j, %j; %v = udiv %s, %t; return %v');
});

test('computes only the lane that is extracted, where that is shorter', () => {
  rewrites(
    'f32',
    '%v = insert<1> %a, %k; %m = fmul %v, f32x2(2.0, 3.0); %y = extract<1> %m; return %y',
    '%y = fmul %k, 3.0; return %y',
  );
  keeps('f32', '%m = fmul %a, %b; %y = extract<1> %m; return %y');
});

test('makes one product of dot products that share a vector, if floats are relaxed', () => {
  const dots = '%n = fneg %p; %x = dot %p, %q; %y = dot %q, %n; %v = construct %x, %y; return %v';
  rewrites('f32x2', dots, '%n = fneg %p; %m: mat<f32x4, 2> = construct %p, %n; %v = vec_mat %q, %m; return %v', {
    floatMode: 'relaxed',
  });
  keeps('f32x2', dots);
});

test('moves no work into a loop', () => {
  keeps(
    'f32x2',
    `${halves}; %x = fneg %ax; %y = fneg %ay
    %r = loop () { %v = construct %x, %y; break %v } continuing { repeat }; return %r`,
  );
});

test('multiplies by a lane instead of spreading it, unless it is spread anyway', () => {
  const product = '%s = shuffle<2, 2> %p, %p; %v = fmul %s, %a';
  rewrites('f32x2', `${product}; return %v`, '%z = extract<2> %p; %v = fscale %a, %z; return %v');
  keeps('f32x2', `${product}; %w = fadd %v, %s; return %w`);
});

test('shuffles once after a whole tree', () => {
  rewrites(
    'f32x2',
    '%s = shuffle<0, 1> %p, %p; %t = shuffle<0, 1> %q, %q; %m = fscale %s, %k; %v = fadd %m, %t; return %v',
    '%m = fscale %p, %k; %w = fadd %m, %q; %v = shuffle<0, 1> %w, %w; return %v',
  );
});

test('leaves the scalar op that it has built as it is', () => {
  rewrites(
    'f32',
    '%s = construct %k, 1.0; %v = fadd %s, f32x2(2.0); %x = extract<1> %v; return %x',
    '%x = fadd 1.0, 2.0; return %x',
  );
});

test('computes one lane of an op on splats', () => {
  rewrites(
    'f32x2',
    '%s = construct %k, %k; %v = fmax %s, f32x2(0.0); return %v',
    '%m = fmax %k, 0.0; %v = construct %m, %m; return %v',
  );
  keeps('f32x2', '%s = construct %k, %k; %v = fmax %s, f32x2(0.0, 1.0); return %v');
});
