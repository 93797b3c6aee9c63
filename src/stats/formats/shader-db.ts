/** The layout of Mesa's shader-db, character for character, as its commit messages quote it. */
import type { Comparison } from '../comparison.ts';
import { isAffected } from '../pairing.ts';
import { isSpillMetric, ranked, type Side, type Summary } from '../summary.ts';
import { change, estimatesNote, figure, percent, twoDecimals, verdictSentence } from './wording.ts';

const NAME_WIDTH = 50;
/** x̄ and x̃: an x and a combining mark. */
const [MEAN, MEDIAN] = ['x\u0304', 'x\u0303'];

export function asShaderDb(comparison: Comparison): string {
  const { summaries, seconds } = comparison;
  const paragraphs = [
    estimatesNote(comparison),
    ...(comparison.summaryOnly ? [] : lists(comparison)),
    ...summaries.map(block),
    closing(comparison),
    seconds === undefined ? [] : [`Total CPU time (seconds): ${change(seconds.before, seconds.after)}`],
  ];
  return paragraphs.flatMap((lines) => (lines.length === 0 ? [] : `${lines.join('\n')}\n`)).join('\n');
}

function lists(comparison: Comparison): string[][] {
  const { shared, lost, gained } = comparison;
  const names: string[] = new Array(shared.length);
  const list = (summary: Summary, side: 'helped' | 'hurt'): string[] => {
    const { before, after } = summary.series;
    const heading = `${summary.metric} ${side === 'hurt' ? 'HURT' : side}:   `;
    const spillsOf = isSpillMetric(summary.metric) ? () => '' : spillNotes(comparison);
    const lines = ranked(summary, side).map((shader) => {
      names[shader] ??= `${shared[shader].file} ${shared[shader].stage}: `.padEnd(NAME_WIDTH);
      return heading + names[shader] + change(before[shader], after[shader]) + spillsOf(shader);
    });
    // Joined at once, so that the pieces of a million lines are never all held.
    return lines.length === 0 ? [] : [lines.join('\n')];
  };
  return [
    ...comparison.summaries.flatMap((summary) => [list(summary, 'helped'), list(summary, 'hurt')]),
    lost.map(({ file, stage }) => `LOST:   ${file} ${stage}`),
    gained.map(({ file, stage }) => `GAINED: ${file} ${stage}`),
  ];
}

/** A change in spilling explains most others, so it is noted beside them. */
function spillNotes({ series }: Comparison): (shader: number) => string {
  const [spills, fills] = [series.get('spills'), series.get('fills')];
  return (shader) => {
    if (spills === undefined || fills === undefined) return '';
    if (!isAffected(spills, shader) && !isAffected(fills, shader)) return '';
    const changes = [spills, fills].map(({ before, after }) => change(before[shader], after[shader]));
    return ` (spills: ${changes[0]}; fills: ${changes[1]})`;
  };
}

export function block(summary: Summary): string[] {
  const { metric, total, affected, helped, hurt, confidence } = summary;
  const lines = [
    `total ${metric} in shared programs: ${change(total.before, total.after)}`,
    `${metric} in affected programs: ${change(affected.before, affected.after)}`,
    `helped: ${helped.shaders.length}`,
    `HURT: ${hurt.shaders.length}`,
    ...spreadLines('helped', helped),
    ...spreadLines('HURT', hurt),
  ];
  if (confidence === undefined) return lines;
  return [
    ...lines,
    `95% mean confidence interval for ${metric} value: ${confidence.value.map(twoDecimals).join(' ')}`,
    `95% mean confidence interval for ${metric} %-change: ${confidence.relative.map(percent).join(' ')}`,
    verdictSentence(summary),
  ];
}

function spreadLines(name: string, { spread }: Side): string[] {
  if (spread === undefined) return [];
  const line = (kind: string, [min, max, mean, median]: readonly (string | number)[]): string =>
    `${`${name} stats (${kind})`.padEnd(18)} min: ${min} max: ${max} ${MEAN}: ${mean} ${MEDIAN}: ${median}`;
  const { absolute, relative } = spread;
  return [
    line('abs', [figure(absolute.min), figure(absolute.max), twoDecimals(absolute.mean), Math.trunc(absolute.median)]),
    line('rel', [relative.min, relative.max, relative.mean, relative.median].map(percent)),
  ];
}

function closing({ lost, gained, changesOnly, summaries }: Comparison): string[] {
  if (!changesOnly || lost.length + gained.length > 0) return [`LOST:   ${lost.length}`, `GAINED: ${gained.length}`];
  return summaries.length === 0 ? ['No changes.'] : [];
}
