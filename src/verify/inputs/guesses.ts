/** The inputs that are tried with no aim. They take turns among all the ways in which inputs can vary. */
import { NAN_HABITS } from '../interpreter/nan-habits.ts';
import { mix, pick, type Random } from './hash.ts';
import type { Recipe } from './inputs.ts';
import { PROFILES, RICH_PROFILES, type Vocabulary } from './profiles.ts';

/** What both shaders have to stand. */
export interface Hazards {
  /** Storage buffers that are one. */
  readonly aliasing: boolean;
  /** Each of the GPUs' habits with NaNs, which each profile then meets in turn. */
  readonly nanHabits: boolean;
}

export function guess(seed: number, index: number, vocabulary: Vocabulary, hazards: Hazards): Recipe {
  return {
    seed: mix(seed, index),
    profile: pick(PROFILES, index),
    vocabulary,
    pins: new Map(),
    specializes: index % 3 !== 0,
    aliases: hazards.aliasing && index % 5 === 2,
    isSmooth: index % 4 !== 1,
    nanHabit: hazards.nanHabits ? pick([undefined, ...NAN_HABITS], Math.floor(index / PROFILES.length)) : undefined,
  };
}

/** Keeps what is pinned, and so mostly the way through the shader. */
export function variationOf(recipe: Recipe, random: Random): Recipe {
  return { ...recipe, seed: random.below(2 ** 32), profile: random.pick(RICH_PROFILES) };
}
