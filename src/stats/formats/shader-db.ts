/** The layout of Mesa's shader-db, character for character, as its commit messages quote it. */
import type { Comparison } from '../comparison.ts';
import { isAffected, nameOf } from '../pairing.ts';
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
    const nextHeading = `\n${heading}`;
    const spillsOf = isSpillMetric(summary.metric) ? () => '' : spillNotes(comparison);
    // A list can have 100,000 lines, so it is joined from pieces that lines share, and no line is made.
    const pieces: string[] = [];
    let previous = -1;
    let figures = '';
    for (const shader of ranked(summary, side)) {
      if (previous < 0 || before[shader] !== before[previous] || after[shader] !== after[previous])
        figures = change(before[shader], after[shader]);
      names[shader] ??= paddedName(shared[shader]);
      pieces.push(previous < 0 ? heading : nextHeading, names[shader], figures + spillsOf(shader));
      previous = shader;
    }
    return pieces.length === 0 ? [] : [pieces.join('')];
  };
  return [
    ...comparison.summaries.flatMap((summary) => [list(summary, 'helped'), list(summary, 'hurt')]),
    lost.map(({ file, stage }) => `LOST:   ${file} ${stage}`),
    gained.map(({ file, stage }) => `GAINED: ${file} ${stage}`),
  ];
}

function paddedName(key: string): string {
  const { file, stage } = nameOf(key);
  // `join` makes one flat string, where `+` makes a tree that each use would walk again.
  return [file, ' ', stage, ': '.padEnd(NAME_WIDTH - file.length - 1 - stage.length)].join('');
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
