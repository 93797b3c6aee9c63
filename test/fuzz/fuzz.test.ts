import { describe, expect, test } from 'vitest';
import { guarded } from '../../src/compile/faults.ts';
import { BurnishError } from '../../src/index.ts';
import { loadFixtures } from './fixtures.ts';
import { mutantOf, outcomeOf, READERS, type Reader, tryMutant } from './trial.ts';

const COUNT = 400;
const fixtures = loadFixtures();

describe.each(Object.keys(READERS) as Reader[])('the %s reader', (reader) => {
  test('ends each mutant in a result or a refusal, and meets both', () => {
    const outcomes = Array.from({ length: COUNT }, (_, seed) => tryMutant(reader, seed, fixtures, false));
    expect([...outcomes.entries()].filter(([, outcome]) => typeof outcome !== 'string')).toEqual([]);
    expect(outcomes.filter((outcome) => outcome === 'accepted').length).toBeGreaterThan(COUNT / 10);
    expect(outcomes).toContain('refused');
  });

  test('gets mutants that depend only on their seed, and that mostly differ from their fixture', () => {
    const mutants = () => Array.from({ length: 50 }, (_, seed) => mutantOf(reader, seed, fixtures));
    const first = mutants();
    expect(mutants().map(({ mutant }) => `${mutant}`)).toEqual(first.map(({ mutant }) => `${mutant}`));
    expect(first.filter(({ original, mutant }) => `${original}` !== `${mutant}`).length).toBeGreaterThan(35);
  });
});

test('an internal error is a failure, though it comes as a BurnishError', () => {
  const throwing = (error) => () =>
    guarded('a stage', 'a.spv', () => {
      throw error;
    });
  expect(outcomeOf(throwing(new BurnishError('bad input')))).toBe('refused');
  expect(outcomeOf(throwing(new TypeError('a bug')))).toEqual({ failure: expect.stringContaining('a bug') });
});
