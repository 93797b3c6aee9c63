import { test } from 'vitest';
import { regroupParams } from '../../../src/passes/values/regroup-params.ts';
import { bodiesOf } from './shapes.ts';

const params = '%c: bool, %a: f32, %b: f32, %p: f32x2, %q: f32x2';
const { rewrites, keeps } = bodiesOf(regroupParams, params, 'struct S { n: i32, x: f32 }');

test('splits a vector that is built on the way in and taken apart after', () => {
  rewrites(
    'f32',
    `%v = if %c { %s = construct %a, %b; yield %s } else { %t = construct %b, %a; yield %t }
    %x = extract<0> %v; return %x`,
    '%x = if %c { yield %a } else { yield %b }; return %x',
  );
});

test('keeps a vector whose sources are whole', () => {
  keeps('f32', '%v = if %c { yield %p } else { yield %q }; %x = extract<0> %v; return %x');
});

test('splits a struct that a loop updates in one member', () => {
  rewrites(
    'f32',
    `%first: S = construct 0, %a
    %r = loop (%s = %first) {
      %n = extract<0> %s; %done = ule 3, %n
      if %done { %x = extract<1> %s; break %x }
      continue
    } continuing { %m = extract<0> %s; %k = iadd %m, 1; %t = insert<0> %s, %k; repeat %t }
    return %r`,
    `%r = loop (%n = 0, %x = %a) {
      %done = ule 3, %n
      if %done { break %x }
      continue
    } continuing { %k = iadd %n, 1; repeat %k, %x }
    return %r`,
  );
});

const byLanes = `%x, %y = if %c { %px = extract<0> %p; %py = extract<1> %p; yield %px, %py } else { yield 0.0, 1.0 }
  %v = construct %x, %y`;

test('joins scalars that are only put together afterwards', () => {
  rewrites('f32x2', `${byLanes}; return %v`, '%v = if %c { yield %p } else { yield f32x2(0.0, 1.0) }; return %v');
});

test('keeps scalars that have other uses', () => {
  keeps('f32x2', `${byLanes}; %w = fscale %v, %x; return %w`);
});
