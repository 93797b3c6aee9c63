import { expect, test } from 'vitest';
import { alias } from '../../src/analysis/alias.ts';
import { parse } from '../support/rewrite.ts';

function relate(a, b) {
  const module = parse(`
    struct Data @Block { items: array<f32x2, 8, stride 8> @Offset(0), last: f32 @Offset(64) }
    %data = var ssbo Data
    %other = var ssbo Data
    %apart = var ssbo Data @Restrict
    %many = var ssbo array<Data, 4>
    %blockA = var shared Data
    %blockB = var shared Data
    %blocks = var shared array<Data, 2>
    %plainA = var shared f32x2
    %plainB = var shared f32x2
    fn f(%i: i32, %j: i32, %address: ptr<global, Data>, %unknown: ptr<shared, f32x2>) {
      %next = iadd %i, 1
      %same = iadd %i, 0
      %a = access ${a}
      %b = access ${b}
      return
    }`);
  const second = module.functions[0].body.terminator.previous;
  return alias(second.previous, second);
}

test.each([
  ['%data, 0, %i', '%data, 0, %i', 'must'],
  ['%data, 0', '%data, 0, %i', 'contains'],
  ['%data, 0, %i, 1', '%data, 0, %i', 'within'],
  ['%data, 0, %i', '%data, 0, %j', 'may'],
  ['%data, 0, %i, 0', '%data, 0, %j, 1', 'no'],
  ['%data, 0, %i', '%data, 0, %next', 'no'],
  ['%data, 0, %i', '%data, 0, %same', 'may'],
  ['%data, 0, %j', '%data, 0, %next', 'may'],
  ['%data, 0', '%data, 1', 'no'],
  ['%data, 0', '%other, 1', 'may'],
  ['%data, 0', '%apart, 0', 'no'],
  ['%data, 0', '%address, 1', 'may'],
  ['%many, 0, 0', '%many, 1, 1', 'may'],
  ['%blocks, 0, 0', '%blockA, 1', 'may'],
  ['%many, %i, 0', '%many, %i, 1', 'no'],
  ['%blockA, 0', '%blockB, 1', 'may'],
  ['%plainA, 0', '%plainB, 0', 'no'],
  ['%plainA, 0', '%unknown, 1', 'may'],
  ['%plainA, 0', '%data, 1', 'no'],
])('[%s] and [%s]: %s', (a, b, expected) => {
  expect(relate(a, b)).toBe(expected);
});
