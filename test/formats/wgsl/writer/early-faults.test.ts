import { afterAll, expect, test } from 'vitest';
import { optimize } from '../../../../src/index.ts';
import { closeDawn, dawnDispatch } from '../../../support/dawn.ts';
import { bodyOf, compute, written } from './written.ts';

afterAll(closeDawn);

const START = Array.from({ length: 16 }, (_, index) => 1000 + index);

test.each([
  'let zero = 0u; w[1] = w[0] / zero + w[0] % zero;',
  'let far = 35u; w[1] = w[0] << far;',
  'let ones = 0xffffffffu; w[1] = ones << 4;',
  'let low = 9u; w[1] = clamp(w[0], low, 3);',
  'let edge = 1.0; w[1] = u32(smoothstep(edge, 1, f32(w[0])) > 2);',
  'let count = 9u; w[1] = extractBits(w[0], 28, count);',
  'let huge = 3e38; w[1] = u32(huge * 10 > f32(w[0]));',
  'let power = 200; if w[0] == 1 { w[1] = u32(ldexp(f32(w[0]), power)); }',
  'let past = 16; if w[0] * w[0] % 4 == 2 { w[past] = 1; }',
  'let bits = 0x7f800000u; w[1] = u32(f32(w[0]) < bitcast<f32>(bits));',
])('%s is still left to run time', async (body) => {
  for (const passes of ['', 'constant-folding', '-O']) await written(compute(body), { passes });
});

test('an override makes no pipeline fail, whatever its value', async () => {
  const source = compute(
    `let n = count; let x = scale;
     w[1] = w[0] / n;
     w[2] = w[0] << n;
     w[3] = clamp(w[0], n, 2000);
     w[4] = u32(x * x > 1);
     w[5] = extractBits(w[0], n, 4);
     w[6] = (n * n) << 7;
     if n < 16 { w[7] = w[n]; }`,
    'override count = 1u; override scale = 1.0;',
  );
  const outputs = [await written(source), await written(source, { passes: '-Os', minify: true })];
  for (const constants of [{ count: 0 }, { count: 32, scale: 3e38 }, { count: 0xffffffff, scale: -0.5 }]) {
    const expected = await dawnDispatch(source, [START], { constants });
    for (const output of outputs) expect(await dawnDispatch(output, [START], { constants })).toEqual(expected);
  }
});

test('what cannot fail needs no let', () => {
  const body = 'w[1] = clamp(w[0] / 3, 1, 9) >> 31; w[2] = min(count, 4);';
  expect(bodyOf(optimize(compute(body, 'override count = 1u;'), { passes: '' }).output)).toBe(body);
});
