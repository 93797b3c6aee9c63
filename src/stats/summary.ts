/** What happened to one metric: totals, who was helped and hurt, and whether that is more than chance. */
import jStat from 'jstat';
import { isAffected, type Series } from './pairing.ts';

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
  readonly shaders: readonly number[];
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

const HIGHER_IS_BETTER = /^(threads|(max[ _-]?)?waves)$/i;
const FEWEST_FOR_SPREAD = 3;
const FEWEST_FOR_INTERVAL = 4;

export function summarize(metric: string, series: Series): Summary {
  const higherIsBetter = HIGHER_IS_BETTER.test(metric);
  const total = { before: 0, after: 0 };
  const affected = { before: 0, after: 0 };
  const helped: number[] = [];
  const hurt: number[] = [];
  for (let shader = 0; shader < series.before.length; shader++) {
    const before = series.before[shader];
    const after = series.after[shader];
    if (Number.isNaN(before)) continue;
    total.before += before;
    total.after += after;
    if (!isAffected(series, shader)) continue;
    affected.before += before;
    affected.after += after;
    (after > before === higherIsBetter ? helped : hurt).push(shader);
  }
  const hasStatistics = !isSpillMetric(metric);
  const side = (shaders: number[]): Side => {
    const isTelling = shaders.length >= FEWEST_FOR_SPREAD || (helped.length > 0 && hurt.length > 0);
    if (!hasStatistics || !isTelling) return { shaders };
    const { absolute, relative } = changesOf(series, shaders);
    return { shaders, spread: { absolute: spreadOf(absolute), relative: spreadOf(relative) } };
  };
  const confidence = hasStatistics ? confidenceOf(series, helped.concat(hurt), higherIsBetter) : undefined;
  return { metric, higherIsBetter, series, total, affected, helped: side(helped), hurt: side(hurt), confidence };
}

/** These are 0 in nearly every shader and jump in the rest, so their means tell nothing. */
export function isSpillMetric(metric: string): boolean {
  return metric === 'spills' || metric === 'fills';
}

export function hasChanged({ helped, hurt }: Summary): boolean {
  return helped.shaders.length + hurt.shaders.length > 0;
}

/** In shader-db's order: by the fall for the helped and the rise for the hurt, relative to the old value, least first. */
export function ranked({ series: { before, after }, helped, hurt }: Summary, side: 'helped' | 'hurt'): number[] {
  const { shaders } = side === 'helped' ? helped : hurt;
  const sign = side === 'helped' ? -1 : 1;
  const keys = new Float64Array(before.length);
  for (const shader of shaders)
    keys[shader] = before[shader] === 0 ? after[shader] : (sign * (after[shader] - before[shader])) / before[shader];
  return shaders.toSorted((a, b) => keys[a] - keys[b]);
}

export function meanInterval(sample: Float64Array): Interval {
  const mean = meanOf(sample);
  let squares = 0;
  for (let index = 0; index < sample.length; index++) squares += (sample[index] - mean) ** 2;
  const standardError = Math.sqrt(squares / (sample.length - 1) / sample.length);
  const reach = jStat.studentt.inv(0.975, sample.length - 1) * standardError;
  return [mean - reach, mean + reach];
}

function confidenceOf(series: Series, shaders: readonly number[], higherIsBetter: boolean): Confidence | undefined {
  if (shaders.length < FEWEST_FOR_INTERVAL) return undefined;
  const changes = changesOf(series, shaders);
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
function changesOf(
  { before, after }: Series,
  shaders: readonly number[],
): Record<'absolute' | 'relative', Float64Array> {
  const absolute = new Float64Array(shaders.length);
  const relative = new Float64Array(shaders.length);
  for (let index = 0; index < shaders.length; index++) {
    const old = before[shaders[index]];
    absolute[index] = after[shaders[index]] - old;
    relative[index] = old === 0 ? 0 : absolute[index] / old;
  }
  return { absolute, relative };
}

function spreadOf(changes: Float64Array): Spread {
  const sorted = new Float64Array(changes.length);
  for (let index = 0; index < sorted.length; index++) sorted[index] = Math.abs(changes[index]);
  sorted.sort();
  const last = sorted.length - 1;
  const median = (sorted[last >> 1] + sorted[(last + 1) >> 1]) / 2;
  return { min: sorted[0], max: sorted[last], mean: meanOf(sorted), median };
}

function meanOf(sample: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < sample.length; index++) sum += sample[index];
  return sum / sample.length;
}
