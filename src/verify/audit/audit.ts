/** Looks, on inputs that have been compared, for what no plain run shows. */
import { Inputs, isReal, type Recipe } from '../inputs/inputs.ts';
import type { Freedom } from '../tolerance/noise.ts';
import { type Pair, TRIAL_STEPS, Trial } from '../trial.ts';
import type { Difference } from '../verdict.ts';
import { Promises } from './promises.ts';
import { findRace, mayRace } from './races.ts';

/** An input that reached something new, and the steps of its run. */
export interface Landmark {
  readonly recipe: Recipe;
  readonly steps: number;
}

/** About how many runs it makes of each. */
const RUNS = 5;

/** Takes the shortest runs first. With no budget for them, it still takes one for promises and one for races. It prefers a real input. */
export function audit(
  pair: Pair,
  landmarks: readonly Landmark[],
  freedom: Freedom,
  budget: number,
): { trial: Trial; difference: Difference } | undefined {
  const promises = new Promises(pair, freedom);
  const byLength = landmarks.toSorted((a, b) => a.steps - b.steps);
  const firstReal = byLength.find(({ recipe }) => isReal(recipe));
  let spent = 0;
  let found: { trial: Trial; difference: Difference } | undefined;
  for (const landmark of byLength) {
    const { recipe, steps } = landmark;
    if (found !== undefined && !isReal(recipe)) continue;
    const isAffordable = spent + RUNS * steps < budget;
    const seeksRaces = (isAffordable || landmark === firstReal) && isReal(recipe) && mayRace(pair.after, isAffordable);
    const seeksPromises =
      (isAffordable || landmark === (found === undefined ? byLength[0] : firstReal)) && promises.areAtStake;
    if (!seeksRaces && !seeksPromises) continue;
    const trial = new Trial(pair, new Inputs(recipe), freedom, steps);
    const race = seeksRaces ? findRace(trial, isAffordable) : undefined;
    const difference = race ?? (seeksPromises ? promises.findBroken(trial) : undefined);
    if (difference !== undefined) found = { trial, difference };
    if (difference !== undefined && isReal(recipe)) break;
    spent += trial.steps + RUNS * TRIAL_STEPS;
  }
  return found;
}
