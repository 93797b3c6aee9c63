/** The inputs that are tried with no aim. They take turns among all the ways in which inputs can vary. */
import { NAN_HABITS } from '../interpreter/nan-habits.ts';
import { mix, pick, type Random } from './hash.ts';
import type { Recipe } from './inputs.ts';
import { hasNaNs, PROFILES, RICH_PROFILES, type Vocabulary } from './profiles.ts';

/** What both shaders have to stand. */
export interface Hazards {
  /** Storage buffers that are one. */
  readonly aliasing: boolean;
  /** Each of the GPUs' habits with NaNs, which each profile then meets in turn. */
  readonly nanHabits: boolean;
}

const TURNS = Array.from({ length: (1 + NAN_HABITS.length) * PROFILES.length }, (_, turn) => turn);
/** Each profile once, and those that have NaNs with each habit. */
const ESSENTIAL = TURNS.filter((turn) => turn < PROFILES.length || hasNaNs(pick(PROFILES, turn)));
const ORDER = [...ESSENTIAL, ...TURNS.filter((turn) => !ESSENTIAL.includes(turn))];

/** How many guesses even a slow shader should get. */
export function fewestGuesses({ nanHabits }: Hazards): number {
  return nanHabits ? ESSENTIAL.length : PROFILES.length;
}

export function guess(seed: number, count: number, vocabulary: Vocabulary, hazards: Hazards): Recipe {
  const index = (hazards.nanHabits ? ORDER[count] : undefined) ?? count;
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
