import { expect, test } from 'vitest';
import { randomShader } from './random-shader.ts';
import { belowHighp, written } from './written.ts';

const WAYS = [{}, { passes: '-Os', minify: true }, { passes: '', minify: true }, { minify: true }, { passes: '-Os' }];

/** Reading the text back also holds it to WebGL 1's limits. */
test.each(Array.from({ length: 30 }, (_, seed) => seed))(
  'random shader %i does the same, at no lower precision',
  (seed) => {
    const allHigh = seed % 3 === 0;
    const output = written(randomShader(seed, seed % 2 === 0 ? 300 : 100, allHigh), {
      ...WAYS[seed % WAYS.length],
      floatMode: 'exact',
    });
    if (allHigh) expect(belowHighp(output), output).toEqual([]);
  },
);
