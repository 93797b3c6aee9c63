import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ascendingBy, medianOf } from '../../src/stats/order.ts';

const numbers = fc.array(
  fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ noNaN: true, min: -1e300, max: 1e300 })),
  {
    minLength: 1,
    maxLength: 60,
  },
);

test('orders as a stable sort does', () => {
  const property = fc.property(numbers, (keys) => {
    const items = keys.map((_, index) => 7 * index);
    const expected = items.toSorted((a, b) => keys[a / 7] - keys[b / 7]);
    expect([...ascendingBy(new Float64Array(keys), new Uint32Array(items))]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('selects the median that sorting gives', () => {
  const property = fc.property(numbers, (values) => {
    const sorted = new Float64Array(values).map(Math.abs).sort();
    const expected = (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
    expect(medianOf(new Float64Array(values).map(Math.abs))).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
