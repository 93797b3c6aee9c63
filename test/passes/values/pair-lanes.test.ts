import { test } from 'vitest';
import { pairLanes } from '../../../src/passes/values/pair-lanes.ts';
import { bodiesOf } from './shapes.ts';

const { rewrites, keeps } = bodiesOf(pairLanes, '%a: f32x2, %b: f32x2');
const halves = '%ax = extract<0> %a; %ay = extract<1> %a';

test('follows a chain of like ops from where a vector is taken apart', () => {
  rewrites(
    'f32',
    `${halves}; %x = fabs %ax; %y = fabs %ay; %s = fsub %x, 1.0; %t = fsub %y, 2.0; %m = fmax %s, %t; return %m`,
    '%v = fabs %a; %w = fsub %v, f32x2(1.0, 2.0); %s = extract<0> %w; %t = extract<1> %w; %m = fmax %s, %t; return %m',
  );
});

test('keeps ops whose lanes are read elsewhere too', () => {
  keeps('f32', `${halves}; %x = fabs %ax; %y = fabs %ay; %m = fma %x, %y, %ax; return %m`);
});

test('keeps an op that needs the result of the other', () => {
  keeps('f32', `${halves}; %bx = extract<0> %b; %x = fsub %ax, %bx; %y = fsub %ay, %x; return %y`);
});

test('keeps ops between which an operand is made', () => {
  keeps('f32', `${halves}; %x = fmul %ax, 2.0; %v = fscale %b, %x; %vy = extract<1> %v; %y = fmul %ay, %vy; return %y`);
});
