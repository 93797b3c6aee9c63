import { expect, test } from 'vitest';
import type { Driver } from '../../src/drivers/driver.ts';
import { entriesOf } from '../../src/drivers/interface.ts';
import { Tuner } from '../../src/drivers/tuner.ts';
import { EXAMPLE } from '../cli/sandbox.ts';

/** A candidate's code is its recipe's name, and this answers by the tweaks in it. */
function driver(name: string, statisticsOf: (has: (tweak: string) => number) => object): Driver {
  const compile = async (request) => {
    const tweaks = Buffer.from(request().stages[0].code, 'base64').toString().split(',');
    return [{ name: 'FS', stages: ['Fragment'], statistics: statisticsOf((tweak) => Number(tweaks.includes(tweak))) }];
  };
  return { name, identity: { hasLibraries: true, lacks: [] }, compile } as unknown as Driver;
}

async function tuned(...drivers: Driver[]) {
  const [tuner, entries] = [new Tuner(drivers), entriesOf(EXAMPLE, 'a.spv')];
  while (tuner.recipes.length > 0)
    await tuner.judge({ entries, codes: tuner.recipes.map((recipe) => Buffer.from(recipe.join())) });
  return { choice: tuner.choice, gains: tuner.gains, warnings: [...tuner.warnings] };
}

test('keeps the plain output where nothing is better', async () => {
  expect(await tuned(driver('a', () => ({ instructions: 9 })))).toEqual({ choice: [], gains: [], warnings: [] });
});

test('adds tweaks for as long as they help, and none that helps only alone', async () => {
  const gains = (has) => 9 * has('no-hoisting') + 5 * has('no-unrolling') + 3 * has('no-algebra') + has('more-sinking');
  const clash = (has) => 8 * has('no-hoisting') * has('no-algebra');
  expect(await tuned(driver('a', (has) => ({ instructions: 100 - gains(has) + clash(has) })))).toMatchObject({
    choice: ['no-hoisting', 'more-sinking', 'no-unrolling'],
    gains: ['a 100 -> 85 instructions'],
  });
});

test('passes over what one driver likes best if another finds it worse than the input', async () => {
  const eager = driver('a', (has) => ({ instructions: 100 - 90 * has('no-hoisting') - has('no-unrolling') }));
  const wary = driver('b', (has) => ({ instructions: 100, waves: 16 - has('no-hoisting') }));
  expect((await tuned(eager, wary)).choice).toEqual(['no-unrolling']);
});

test('falls back on the input', async () => {
  expect((await tuned(driver('a', (has) => ({ instructions: 9, spills: 1 - has('as-is') })))).choice).toEqual([
    'as-is',
  ]);
});

test('says so when a driver fails, and never takes what it failed on', async () => {
  const failing = (isFatal) =>
    driver('a', (has) => {
      if (isFatal(has)) throw new Error('crashed');
      return { instructions: 9 };
    });
  expect(await tuned(failing((has) => has('')))).toMatchObject({ choice: ['no-regrouping'], warnings: ['crashed'] });
  expect(await tuned(failing(() => true))).toMatchObject({ choice: [], warnings: ['crashed'] });
});
