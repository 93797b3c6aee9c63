/** What happened to one metric: totals, who was helped and hurt, and whether that is more than chance. */

import jStat from 'jstat';
import { OCCUPANCY } from './metrics.ts';
import { ascendingBy, medianOf } from './order.ts';
import type { Series } from './pairing.ts';
import { largestOf, meanOf, sizesOf, smallestOf, squaresAbout, sumAt, sumOf } from './samples.ts';

export interface Change {
  readonly before: number;
  readonly after: number;
}

/** Of the magnitudes of changes. */
export interface Spread {
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly median: number;
}

export interface Side {
  /** Indices of shared shaders. */
  readonly shaders: Uint32Array;
  /** Undefined where there are too few shaders for it to say anything. */
  readonly spread?: { readonly absolute: Spread; readonly relative: Spread };
}

export type Interval = readonly [low: number, high: number];

export type Verdict = 'value-includes-zero' | 'relative-includes-zero' | 'intervals-disagree' | 'helped' | 'hurt';

/** 95% confidence intervals for the mean change of the affected shaders. */
export interface Confidence {
  readonly value: Interval;
  readonly relative: Interval;
  readonly verdict: Verdict;
}

export interface Summary {
  readonly metric: string;
  readonly higherIsBetter: boolean;
  readonly series: Series;
  readonly total: Change;
  readonly affected: Change;
  readonly helped: Side;
  readonly hurt: Side;
  readonly confidence?: Confidence;
}

const FEWEST_FOR_SPREAD = 3;
const FEWEST_FOR_INTERVAL = 4;

export function summarize(metric: string, series: Series): Summary {
  const higherIsBetter = OCCUPANCY.test(metric);
  const { total, affected, risen, fallen } = tallyOf(series);
  const [helped, hurt] = higherIsBetter ? [risen, fallen] : [fallen, risen];
  const hasStatistics = !isSpillMetric(metric);
  const changes = changesOf(series, joined(helped, hurt));
  const side = (shaders: Uint32Array, start: number): Side => {
    const isTelling = shaders.length >= FEWEST_FOR_SPREAD || (helped.length > 0 && hurt.length > 0);
    if (!hasStatistics || !isTelling) return { shaders };
    const spread = (all: Float64Array): Spread => spreadOf(all.subarray(start, start + shaders.length));
    return { shaders, spread: { absolute: spread(changes.absolute), relative: spread(changes.relative) } };
  };
  const confidence = hasStatistics ? confidenceOf(changes, higherIsBetter) : undefined;
  const sides = { helped: side(helped, 0), hurt: side(hurt, helped.length) };
  return { metric, higherIsBetter, series, total, affected, ...sides, confidence };
}

interface Tally {
  readonly total: Change;
  readonly affected: Change;
  readonly risen: Uint32Array;
  readonly fallen: Uint32Array;
}

function tallyOf({ before, after }: Series): Tally {
  const [risen, fallen] = [new Uint32Array(before.length), new Uint32Array(before.length)];
  const [rises, falls] = sortOut(before, after, risen, fallen);
  const sides = { risen: risen.subarray(0, rises), fallen: fallen.subarray(0, falls) };
  const affected = (values: Float64Array): number => sumAt(values, sides.risen) + sumAt(values, sides.fallen);
  return {
    total: { before: sumOf(before), after: sumOf(after) },
    affected: { before: affected(before), after: affected(after) },
    ...sides,
  };
}

/** Returns how many it put in each list. */
function sortOut(before: Float64Array, after: Float64Array, risen: Uint32Array, fallen: Uint32Array): number[] {
  let rises = 0;
  let falls = 0;
  for (let shader = 0; shader < before.length; shader++) {
    if (after[shader] > before[shader]) risen[rises++] = shader;
    else if (after[shader] < before[shader]) fallen[falls++] = shader;
  }
  return [rises, falls];
}

/** These are 0 in nearly every shader and jump in the rest, so their means tell nothing. */
export function isSpillMetric(metric: string): boolean {
  return metric === 'spills' || metric === 'fills';
}

export function affectedBy({ helped, hurt }: Summary): Uint32Array {
  return joined(helped.shaders, hurt.shaders);
}

function joined(first: Uint32Array, second: Uint32Array): Uint32Array {
  const all = new Uint32Array(first.length + second.length);
  all.set(first);
  all.set(second, first.length);
  return all;
}

export function hasChanged({ helped, hurt }: Summary): boolean {
  return helped.shaders.length + hurt.shaders.length > 0;
}

/** In shader-db's order: by the fall for the helped and the rise for the hurt, relative to the old value, least first. */
export function ranked(summary: Summary, side: 'helped' | 'hurt'): Uint32Array {
  const { shaders } = summary[side];
  return ascendingBy(ranksOf(summary.series, shaders, side === 'helped' ? -1 : 1), shaders);
}

function ranksOf({ before, after }: Series, shaders: Uint32Array, sign: number): Float64Array {
  const ranks = new Float64Array(shaders.length);
  for (let index = 0; index < ranks.length; index++) {
    const old = before[shaders[index]];
    const current = after[shaders[index]];
    ranks[index] = old === 0 ? current : (sign * (current - old)) / old;
  }
  return ranks;
}

export function meanInterval(sample: Float64Array): Interval {
  const mean = meanOf(sample);
  const standardError = Math.sqrt(squaresAbout(mean, sample) / (sample.length - 1) / sample.length);
  const reach = jStat.studentt.inv(0.975, sample.length - 1) * standardError;
  return [mean - reach, mean + reach];
}

function confidenceOf(changes: Changes, higherIsBetter: boolean): Confidence | undefined {
  if (changes.absolute.length < FEWEST_FOR_INTERVAL) return undefined;
  const value = meanInterval(changes.absolute);
  const relative = meanInterval(changes.relative);
  return { value, relative, verdict: verdictOf(value, relative, higherIsBetter) };
}

function verdictOf(value: Interval, relative: Interval, higherIsBetter: boolean): Verdict {
  if (value[0] < 0 && value[1] > 0) return 'value-includes-zero';
  if (relative[0] < 0 && relative[1] > 0) return 'relative-includes-zero';
  const fell = value[0] < 0;
  if (fell !== relative[0] < 0) return 'intervals-disagree';
  return fell === higherIsBetter ? 'hurt' : 'helped';
}

/** Signed. A change from 0 is relatively 0. */
type Changes = Record<'absolute' | 'relative', Float64Array>;

function changesOf({ before, after }: Series, shaders: Uint32Array): Changes {
  const absolute = new Float64Array(shaders.length);
  const relative = new Float64Array(absolute.length);
  for (let index = 0; index < absolute.length; index++) {
    const shader = shaders[index];
    absolute[index] = after[shader] - before[shader];
    relative[index] = before[shader] === 0 ? 0 : absolute[index] / before[shader];
  }
  return { absolute, relative };
}

function spreadOf(changes: Float64Array): Spread {
  const sizes = sizesOf(changes);
  return { min: smallestOf(sizes), max: largestOf(sizes), mean: meanOf(sizes), median: medianOf(sizes) };
}
