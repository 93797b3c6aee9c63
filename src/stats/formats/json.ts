import type { Comparison } from '../comparison.ts';
import { ranked, type Summary } from '../summary.ts';

export const VERSION = 1;

export function asJson(comparison: Comparison): string {
  const { estimatedFor, compiledBy, keys, shared, leftOut, lost, gained, seconds, summaryOnly } = comparison;
  const side = (summary: Summary, name: 'helped' | 'hurt'): object => {
    const { before, after } = summary.series;
    const row = (shader: number): object => {
      const { file, stage } = keys.nameOf(shared[shader]);
      return { file, stage, before: before[shader], after: after[shader] };
    };
    const { shaders, spread } = summary[name];
    return {
      count: shaders.length,
      ...spread,
      shaders: summaryOnly ? undefined : Array.from(ranked(summary, name), row),
    };
  };
  const metrics = comparison.summaries.map((summary) => {
    const { metric, higherIsBetter, total, affected, confidence } = summary;
    const [helped, hurt] = [side(summary, 'helped'), side(summary, 'hurt')];
    return { name: metric, higherIsBetter, total, affected, helped, hurt, confidence };
  });
  return `${JSON.stringify({ version: VERSION, estimatedFor, compiledBy, shared: shared.length, leftOut, metrics, lost, gained, seconds })}\n`;
}
