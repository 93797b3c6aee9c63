import { test } from 'vitest';
import { undef } from '../../../src/passes/values/undef.ts';
import { using } from '../../../src/pipelines/pipeline.ts';
import { bodiesOf } from './shapes.ts';

const subject = (options) =>
  bodiesOf(using(undef, options), '%c: bool, %x: f32, %n: i32', '%o = var out f32x2 @Location(0)');
const { rewrites, keeps } = subject({});

test('takes the defined arm of a select', () => {
  rewrites('f32', '%s = select %c, %x, undef(f32); return %s', 'return %x');
  keeps('f32', '%s = select %c, %x, 0.0; return %s');
});

test('makes a vector of undefined lanes undefined', () => {
  rewrites('f32x2', '%v = construct undef(f32), undef(f32); return %v', 'return undef(f32x2)');
});

test('stores no undefined lane', () => {
  const partial = '%v = construct %x, undef(f32); store %o, %v; return';
  rewrites('void', partial, '%v = construct %x, undef(f32); store<1> %o, %v; return');
  rewrites('void', '%v = construct %x, undef(f32); store<2> %o, %v; return', 'return');
  subject({ partialVectors: false }).keeps('void', partial);
  keeps('void', 'store %o, undef(f32x2) !volatile; return');
});

test('gives arithmetic 0, or NaN where that is allowed', () => {
  const sum = (term) => `%s = fadd %x, ${term}; return %s`;
  rewrites('f32', sum('undef(f32)'), sum('0.0'));
  rewrites('f32', sum('undef(f32)'), sum('f32(nan)'), { floatMode: 'fast' });
  subject({ fill: 'nan' }).rewrites('f32', sum('undef(f32)'), sum('f32(nan)'));
  subject({ fill: 'zero' }).rewrites('f32', sum('undef(f32)'), sum('0.0'), { floatMode: 'fast' });
  rewrites('i32', '%s = iadd %n, undef(i32); return %s', '%s = iadd %n, 0; return %s', { floatMode: 'fast' });
});

test('follows an undef through a vector, if only arithmetic reads that', () => {
  const negated = (lane) => `%v = construct %x, ${lane}; %w = fneg %v; return %w`;
  rewrites('f32x2', negated('undef(f32)'), negated('0.0'));
  keeps('f32x2', '%v = construct %x, undef(f32); %w = fneg %v; %r = if %c { yield %v } else { yield %w }; return %r');
});

test('makes no divisor zero', () => {
  keeps('i32', '%q = udiv %n, undef(i32); return %q');
});
