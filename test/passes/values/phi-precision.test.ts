import { test } from 'vitest';
import { phiPrecision } from '../../../src/passes/values/phi-precision.ts';
import { bodiesOf } from './shapes.ts';

const { rewrites, keeps } = bodiesOf(phiPrecision, '%c: bool, %a: f32, %b: f32, %h: f16, %n: i16, %m: i8');
const merged = '%p = if %c { yield %a } else { yield 0.5 }';
const narrowed = (op) => `%x: f16 = ${op} %a; %p = if %c { yield %x } else { yield f16(0.5) }`;

test.each(['f2f', 'f2fmp', 'f2f16_rtz', 'f2f16_rtne'])('converts the sources instead of the result, with %s', (op) => {
  rewrites('f16', `${merged}; %r: f16 = ${op} %p; return %r`, `${narrowed(op)}; return %p`);
});

const twice = (first, second) =>
  `${merged}; %r: f16 = ${first} %p; %s: f16 = ${second} %p; %t = fadd %r, %s; return %t`;

test('lets a medium-precision conversion agree with its twin, but no rounding with another', () => {
  rewrites('f16', twice('f2fmp', 'f2f'), `${narrowed('f2f')}; %t = fadd %p, %p; return %t`);
  keeps('f16', twice('f2f16_rtz', 'f2f16_rtne'));
  keeps('f16', twice('f2f16_rtz', 'f2fmp'));
});

test('keeps a param that is also read at full width', () => {
  keeps('f32', `${merged}; %r: f16 = f2f %p; %w: f32 = f2f %r; %s = fadd %w, %p; return %s`);
});

const widened = (type, op, source, constant) =>
  `%p = if %c { %w: ${type} = ${op} ${source}; yield %w } else { yield ${constant} }; return %p`;

test('converts once after the join', () => {
  rewrites(
    'i32',
    widened('i32', 's2s', '%n', '-1'),
    '%p = if %c { yield %n } else { yield i16(-1) }; %w: i32 = s2s %p; return %w',
  );
  rewrites(
    'f32',
    widened('f32', 'u2f', '%m', '255.0'),
    '%p = if %c { yield %m } else { yield i8(255) }; %w: f32 = u2f %p; return %w',
  );
});

test('keeps a constant that no narrow input converts to', () => {
  keeps('i32', widened('i32', 'u2u', '%n', '-1'));
  keeps('i32', widened('i32', 's2s', '%m', '200'));
  keeps('f32', widened('f32', 's2f', '%n', '0.5'));
  keeps('f32', widened('f32', 's2f', '%n', '-0.0'));
  keeps('f32', widened('f32', 'f2f', '%h', '0.1'));
  keeps('f32', widened('f32', 'f2f', '%h', `${2 ** -15}`));
});

test('keeps sources that are converted differently', () => {
  keeps('i32', '%p = if %c { %w: i32 = s2s %n; yield %w } else { %z: i32 = u2u %n; yield %z }; return %p');
});

test('makes a loop counter narrow', () => {
  rewrites(
    'i16',
    `%r = loop (%i = 0) { %k: i16 = u2u %i; %done = ule i16(3), %k; if %done { break %k }; continue %k }
    continuing (%l) { %j = iadd %l, i16(1); %w: i32 = u2u %j; repeat %w }; return %r`,
    `%r = loop (%i = i16(0)) { %done = ule i16(3), %i; if %done { break %i }; continue %i }
    continuing (%l) { %j = iadd %l, i16(1); %w: i32 = u2u %j; %k: i16 = u2u %w; repeat %k }; return %r`,
  );
});
