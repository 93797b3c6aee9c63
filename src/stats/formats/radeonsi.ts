/** The short form of radeonsi's commit messages: sums over the shaders in which anything changed. */
import type { Comparison } from '../comparison.ts';
import { affectedBy } from '../summary.ts';
import { figure, originNotes, twoDecimals } from './wording.ts';

export function asRadeonsi(comparison: Comparison): string {
  const { shared, summaries, lost, gained } = comparison;
  const affected = new Set(summaries.flatMap((summary) => [...affectedBy(summary)]));
  const lines = [...originNotes(comparison), `TOTALS FROM AFFECTED SHADERS (${affected.size}/${shared.length})`];
  for (const { metric, series } of summaries) {
    const [before, after] = [series.before, series.after].map((values) => {
      let sum = 0;
      for (const shader of affected) sum += values[shader] || 0;
      return sum;
    });
    const relative = twoDecimals(before === 0 ? 0 : (100 * (after - before)) / before);
    lines.push(
      `${metric}: ${figure(before)} -> ${figure(after)} (${relative} %)${metric === 'Code Size' ? ' bytes' : ''}`,
    );
  }
  if (lost.length + gained.length > 0) lines.push(`LOST:   ${lost.length}`, `GAINED: ${gained.length}`);
  return `${lines.join('\n')}\n`;
}
