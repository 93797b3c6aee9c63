import { test } from 'vitest';
import { computeEarly } from '../../../src/passes/motion/compute-early.ts';
import { bodiesOf } from '../values/shapes.ts';
import { crowd, MEMORY } from './crowd.ts';

const { rewrites, keeps } = bodiesOf(computeEarly, '%a: i32, %b: i32, %c: i32', MEMORY);

const around = (code, before, after) => `%m = iand %a, %c; %n = ior %b, %c; ${before}; ${code}; ${after}; return %t`;

test('frees two operands before crowded code, through a step that frees only one', () => {
  const work = '%k = inot %n; %t = isub %m, %k';
  rewrites('i32', around(crowd(40), '', work), around(crowd(40), work, ''));
});

test('moves nothing while registers are plenty', () => {
  keeps('i32', around('store %memory, 1; '.repeat(80), '', '%t = isub %m, %n'));
});

test('does not move a division that may fault', () => {
  keeps('i32', around(crowd(40), '', '%t = udiv %m, %n'));
});

test('waits for a loop that reads an operand, if only on its way in', () => {
  const loop = `%r = loop (%i = %m) {
    %k = iand %i, 3; %done = ieq %k, 0; if %done { break %i }
    %j = iadd %i, 1; continue %j
  } continuing (%carried) { repeat %carried }`;
  const work = '%t = isub %m, %n';
  const after = (code) => `${code}; store %memory, %r`;
  rewrites('i32', around(crowd(40), loop, after(work)), around(crowd(40), `${loop}; ${work}`, after('')));
});
