import { expect, test } from 'vitest';
import { metricsOf } from '../../src/drivers/metrics.ts';
import { isNoWorse } from '../../src/drivers/ranking.ts';
import { report } from '../../src/index.ts';

const executable = (statistics) => ({ name: 'FS', stages: ['Fragment' as const], statistics });

test("counts Adreno's instructions past 65,535", () => {
  const categories = [40_000, 1000, 30_000, 0, 0, 0, 0, 0].map((count, index) => [`cat${index} instructions`, count]);
  const rest = [
    'Registers used',
    'STP Count',
    'Max Waves Per Core',
    'NOPs Count',
    'Preamble Instruction Count',
    'Loops',
  ];
  const statistics = Object.fromEntries([['Instruction Count', 5464], ...categories, ...rest.map((name) => [name, 1])]);
  expect(metricsOf([executable(statistics)])).toMatchObject({ instructions: 71_000, waves: 1 });
});

test("takes an unknown driver's names, in a form that a run file can hold, and no hash", () => {
  const first = executable({ 'Register Count': 12, 'Size, in: bytes': 64, 'Shader Hash': 99 });
  expect(metricsOf([first, executable({ 'Register Count': 30 })])).toEqual({
    'register-count': 12,
    'size-in-bytes': 64,
  });
});

test.each([
  ['Subgroups per SIMD', true],
  ['Max Waves Per Core', true],
  ['Max warps/SM', true],
  ['Max dispatch width', true],
  ['Thread Count', true],
  ['Spill Count', false],
  ['Cycle Count', false],
])("reports and tuning agree on whether more of an unknown driver's %s is better", (name, isMoreBetter) => {
  const [less, more] = [8, 16].map((figure) => metricsOf([executable({ [name]: figure })]));
  const [before, after] = [less, more].map((metrics) => [{ file: 'a.spv', stage: 'FS', metrics }]);
  expect(Object.values(report(before, after).hurt)).toEqual([isMoreBetter ? 0 : 1]);
  expect([isNoWorse(more, less), isNoWorse(less, more)]).toEqual([isMoreBetter, !isMoreBetter]);
});
