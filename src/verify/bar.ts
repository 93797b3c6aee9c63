/** Whether enough of a shader was compared to say "same". */
import type { Coverage, Verdict } from './verdict.ts';

/** In percent. */
export const DEFAULT_MIN_COVERAGE = 90;

/** Makes "inconclusive" of a "same" that rests on less than `minCoverage` percent of the regions. */
export function heldToBar(verdict: Verdict, minCoverage = DEFAULT_MIN_COVERAGE): Verdict {
  if (verdict.kind !== 'same') return verdict;
  const { coverage } = verdict;
  if (100 * coverage.reached >= minCoverage * coverage.total) return verdict;
  const shortfall = `only ${describeCoverage(coverage)} were compared, and "same" takes ${minCoverage}%`;
  return { kind: 'inconclusive', reason: `${shortfall}; the most is missed in ${coverage.largestGap}`, coverage };
}

export function describeCoverage({ reached, total }: Coverage): string {
  return `${reached} of ${total} regions (${Math.floor((100 * reached) / total)}%)`;
}

export function addCoverage(a: Coverage, b: Coverage): Coverage {
  const { largestGap } = a.total - a.reached >= b.total - b.reached ? a : b;
  return { reached: a.reached + b.reached, total: a.total + b.total, largestGap };
}
