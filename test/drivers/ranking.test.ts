import { expect, test } from 'vitest';
import { canRank, compare, isNoWorse } from '../../src/drivers/ranking.ts';

const RADEON = { instructions: 200, regs: 30, spills: 0, scratch: 0, waves: 24, cycles: 400 };
const ADRENO = { instructions: 100, spills: 0, waves: 16, loops: 1 };

test.each([
  ['occupancy before spills', { waves: 32, spills: 9 }, { spills: 0 }],
  ['spills before work', { cycles: 900 }, { spills: 1, cycles: 100 }],
  ['cycles before as large a share of instructions', { cycles: 360 }, { instructions: 180 }],
  ['half the instructions before a tenth of the cycles', { instructions: 100 }, { cycles: 360 }],
])('puts %s', (_, better, worse) => {
  expect(compare([{ ...RADEON, ...better }], [{ ...RADEON, ...worse }])).toBeLessThan(0);
  expect(compare([{ ...RADEON, ...worse }], [{ ...RADEON, ...better }])).toBeGreaterThan(0);
});

test('weighs GPUs alike, whatever the size of their figures', () => {
  const both = (first, second) => [first, second].map((instructions) => ({ instructions }));
  expect(compare(both(1100, 5), both(1000, 10))).toBeLessThan(0);
  expect(compare(both(3000, 10), both(1000, 30))).toBe(0);
});

test('no gain makes up for a loss against the input', () => {
  expect(isNoWorse({ ...RADEON, regs: 32 }, RADEON)).toBe(true);
  for (const loss of [{ waves: 20 }, { spills: 1 }, { scratch: 4 }])
    expect(isNoWorse({ ...RADEON, cycles: 1, ...loss }, RADEON)).toBe(false);
  expect(isNoWorse({ ...RADEON, waves: 32, cycles: 401 }, RADEON)).toBe(false);
  expect(isNoWorse({ ...ADRENO, instructions: 50, loops: 2 }, ADRENO)).toBe(false);
});

test('ranks by size where a driver has nothing better', () => {
  expect(compare([{ 'binary-size': 64 }], [{ 'binary-size': 128 }])).toBeLessThan(0);
  expect(canRank({ 'register-count': 8 })).toBe(false);
});
