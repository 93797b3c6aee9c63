import { test } from 'vitest';
import { gcm } from '../../../src/passes/motion/gcm.ts';
import { using } from '../../../src/pipelines/pipeline.ts';
import { bodiesOf } from '../values/shapes.ts';
import { crowd, MEMORY } from './crowd.ts';

const params = '%c: bool, %a: i32, %b: i32';
const { rewrites, keeps } = bodiesOf(gcm, params);
const withMemory = bodiesOf(using(gcm, { valueNumber: true, moveDown: false }), params, MEMORY);
const numbering = bodiesOf(using(gcm, { valueNumber: true }), params);

const loop = (work) => `%r = loop (%i = 0, %sum = 0) {
    %done = ule 3, %i; if %done { break %sum }
    ${work}; %next = iadd %sum, %t; continue %next
  } continuing (%carried) { %j = iadd %i, 1; repeat %j, %carried }
  return %r`;

test('moves a chain of invariant ops out of a loop', () => {
  const work = '%m = imul %a, %b; %t = inot %m';
  rewrites('i32', loop(work), `${work}; ${loop('')}`);
  keeps('i32', loop('%t = imul %a, %i'));
});

test('leaves in the loop a division that may fault', () => {
  keeps('i32', loop('%t = udiv %a, %b'));
});

test('moves an op into the arm that uses it', () => {
  rewrites(
    'i32',
    '%t = imul %a, %b; if %c { return %t }; return %a',
    'if %c { %t = imul %a, %b; return %t }; return %a',
  );
});

test('leaves a derivative where it is', () => {
  keeps('f32', '%x: f32 = u2f %a; %d = ddx %x; if %c { return %d }; return 0.0');
});

test('merges the equal ops of two arms on request', () => {
  const before =
    'if %c { %s = imul %a, %b; return %s } else { %t = imul %b, %a; %n = inot %t; return %n }; unreachable';
  numbering.rewrites(
    'i32',
    before,
    '%s = imul %a, %b; if %c { return %s } else { %n = inot %s; return %n }; unreachable',
  );
  keeps('i32', before);
});

test('does not merge a body with its continuing region', () => {
  numbering.keeps('i32', loop('%t = iadd %i, 1'));
});

test('does not merge expensive ops', () => {
  numbering.keeps(
    'i32',
    'if %c { %s = udiv %a, 3; return %s }; %d = ult %a, %b; if %d { %t = udiv %a, 3; return %t }; return 0',
  );
});

test('can be kept from moving anything down', () => {
  bodiesOf(using(gcm, { moveDown: false }), params).keeps('i32', '%t = imul %a, %b; if %c { return %t }; return %a');
});

test('leaves an invariant op in a loop that is short of registers, unless that frees its operand', () => {
  const crowded = (before, within) => `${before}; ${crowd(30, loop(within).replace('return %r', ''))}; return %r`;
  withMemory.keeps('i32', crowded('', '%u = inot %b; %t = iadd %u, %i; store %memory, %b'));
  const operand = '%k = iand %a, 7';
  withMemory.rewrites(
    'i32',
    crowded(operand, '%t = inot %k'),
    crowded(operand, '').replace('%r = loop', '%t = inot %k; %r = loop'),
  );
});

test('does not merge twins if a third would keep the result live through crowded code', () => {
  const arms = '%x = if %c { %s = ixor %a, %b; %n = inot %s; yield %n } else { %t = ixor %a, %b; yield %t }';
  const merged = '%s = ixor %a, %b; %x = if %c { %n = inot %s; yield %n } else { yield %s }';
  const rest = (third) =>
    `${crowd(30)}; %z = ${third} %a, %b; %all = iadd %x, %z; %sum = iadd %all, %a; %total = iadd %sum, %b; return %total`;
  withMemory.rewrites('i32', `${arms}; ${rest('ior')}`, `${merged}; ${rest('ior')}`);
  withMemory.keeps('i32', `${arms}; ${rest('ixor')}`);
});
