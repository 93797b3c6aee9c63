import { expect, test } from 'vitest';
import { componentsOf, livenessOf, pressureOf } from '../../src/analysis/liveness.ts';
import { arrayOf, F32, matrixOf, member, pointerTo, SAMPLER, structOf, vectorOf } from '../../src/ir/types.ts';
import { parse } from '../support/rewrite.ts';

function analyse(text) {
  const liveness = livenessOf(parse(text).functions[0]);
  return {
    ranges: Object.fromEntries([...liveness.ranges].map(([value, { start, end }]) => [value.name, [start, end]])),
    pressure: [...pressureOf(liveness, (value) => componentsOf(value.type))],
  };
}

test('a value lives from its definition to its last use, and an unused one not at all', () => {
  const { ranges, pressure } = analyse(`
    fn f(%v: f32x4, %idle: f32) -> f32 {
      %x = extract<0> %v
      %y = extract<1> %v
      %dead = fneg %x
      %s = fadd %x, %y
      return %s
    }`);
  expect(ranges).toEqual({ v: [-1, 1], idle: [-1, -1], x: [0, 3], y: [1, 3], dead: [2, 2], s: [3, 4] });
  expect(pressure).toEqual([5, 2, 2, 1, 0]);
});

test("a value that the second arm reads outlives the first, and a result starts at the construct's end", () => {
  const { ranges } = analyse(`
    fn f(%c: bool, %a: f32, %b: f32) -> f32 {
      %r = if %c { yield %a } else { yield %b }
      return %r
    }`);
  expect(ranges).toEqual({ c: [-1, 0], a: [-1, 1], b: [-1, 2], r: [2, 3] });
});

test('a value lives to the end of the outermost loop that reads it and does not define it', () => {
  const { ranges } = analyse(`
    fn f(%first: i32, %n: i32) {
      loop (%i = %first) {
        %k = iadd %i, 1
        loop {
          %done = ule %n, %k
          if %done { break }
          continue
        } continuing { repeat }
        continue
      } continuing {
        %j = iadd %i, 1
        %more = ult %j, 9
        repeat_if %more (%j) else ()
      }
      return
    }`);
  expect(ranges).toEqual({
    first: [-1, 0],
    n: [-1, 12],
    i: [0, 10],
    k: [1, 8],
    done: [3, 4],
    j: [10, 12],
    more: [11, 12],
  });
});

test('components are counted through composites', () => {
  const struct = structOf([member(arrayOf(matrixOf(vectorOf(F32, 3), 2), 5)), member(pointerTo('global', F32))]);
  expect([struct, SAMPLER, pointerTo('function', F32)].map(componentsOf)).toEqual([31, 0, 0]);
});
