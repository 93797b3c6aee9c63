import { expect, test } from 'vitest';
import type { Instruction } from '../../../src/ir/instruction.ts';
import { parse } from '../../support/rewrite.ts';
import { run } from '../lowered.ts';

test.each([
  ['', [2, 2, 1, 1, 0, 0]],
  ['!exact', [0, 0, 1, 1, 2, 2]],
])('the lanes of a dot product %s are summed in the order %j', (flags, order) => {
  const module = parse(`fn f(%a: f32x3, %b: f32x3) -> f32 { %d = dot %a, %b ${flags}  return %d }`);
  run(module, 'alu-to-scalar');
  const products = module.functions[0].body.instructions().filter(({ op }) => op.name === 'fmul');
  expect(products.flatMap(({ operands }) => operands.map((lane) => (lane as Instruction).literals[0]))).toEqual(order);
});
