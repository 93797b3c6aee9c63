import { test } from 'vitest';
import { computeLate } from '../../../src/passes/motion/compute-late.ts';
import { bodiesOf } from '../values/shapes.ts';
import { crowd, MEMORY } from './crowd.ts';

const { rewrites, keeps } = bodiesOf(computeLate, '%c: bool, %a: i32, %b: i32, %p: f32x4, %q: f32x4', MEMORY);

const work = '%m = fmul %p, %p; %k = sin %m; %s = cos %k';
const inArm = (code) => `if %c { ${code}; %l = length %s; return %l }; return 0.0`;

test('moves costly work into the one arm that needs it', () => {
  rewrites('f32', `${work}; ${inArm('')}`, inArm(work));
});

test('leaves a little work where it is, while registers are plenty', () => {
  keeps('f32', `%s = fmul %p, %q; ${inArm('')}`);
});

test('leaves outside a branch what a derivative in it reads', () => {
  keeps('f32', `${work}; if %c { %n = fneg %s; %d = ddx %n; %l = length %d; return %l }; return 0.0`);
});

test('leaves outside a branch what the loop round it does not change', () => {
  const loop = (before, within) => `%r = loop (%x = 0.0) {
    %done = flt 9.0, %x; if %done { break %x }
    ${before}; %y = if %c { ${within}; %l = length %s; yield %l } else { yield 0.0 }
    %z = fadd %x, %y; %w = fadd %z, 1.0; continue %w
  } continuing (%carried) { repeat %carried }
  return %r`;
  keeps('f32', loop(work, ''));
  const changing = '%m = fscale %p, %x; %k = sin %m; %s = cos %k';
  rewrites('f32', loop(changing, ''), loop('', changing));
});

const crowded = (before, after) => `${before}; ${crowd(40)}; ${after}; %u = iadd %t, %a; %w = iadd %u, %b; return %w`;

test('frees a register across crowded code, taking along what serves the value alone', () => {
  const tree = '%m = iand %a, %b; %n = ior %a, %b; %t = isub %m, %n';
  rewrites('i32', crowded(tree, ''), crowded('', tree));
});

test('does not keep more operands live in place of one result', () => {
  keeps('i32', crowded('%d = dot %p, %q', '%t: i32 = f2s %d'));
});

test('leaves before a discard what a derivative after it reads', () => {
  const code = (before, after) =>
    `${before}; ${crowd(40)}; ${after}; discard_if %c; %d = ddx %t; %u = fadd %d, %p; %l = length %u; return %l`;
  const square = '%t = fmul %p, %p';
  rewrites('f32', code(square, ''), code('', square));
});

test('keeps the order of the operands of one instruction', () => {
  const sums = [1, 2, 3, 4, 5, 6].map((k) => `%e${k} = iadd %a, ${k}`).join('; ');
  const whole = '%all: array<i32, 6> = construct %e1, %e2, %e3, %e4, %e5, %e6; store %array, %all';
  keeps('i32', `%array = var function array<i32, 6>; ${crowd(40, `${sums}; ${whole}`)}; return %a`);
});
