import { test } from 'vitest';
import { LONG } from '../../../support/long.ts';
import { expectSameUnder } from './engines.ts';
import { ENGINES, randomShader } from './random.ts';

function tryShaders(first: number, count: number) {
  for (let seed = first; seed < first + count; seed++) {
    const { source, options } = randomShader(seed);
    expectSameUnder(ENGINES, source, options);
  }
}

test('a few random shaders do the same under every engine', () => tryShaders(0, 4));
test('and so do more', LONG, () => tryShaders(4, 24));
