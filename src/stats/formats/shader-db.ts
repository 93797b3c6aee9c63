/** The layout of Mesa's shader-db, character for character, as its commit messages quote it. */
import type { Comparison } from '../comparison.ts';
import type { Side, Summary } from '../summary.ts';
import { Phrases } from './phrases.ts';
import { ShaderLists } from './shader-lists.ts';
import { change, figure, originNotes, percent, twoDecimals, verdictSentence } from './wording.ts';

/** x̄ and x̃: an x and a combining mark. */
const [MEAN, MEDIAN] = ['x\u0304', 'x\u0303'];

export function asShaderDb(comparison: Comparison): Uint8Array {
  const { summaries, seconds, summaryOnly } = comparison;
  const phrases = new Phrases();
  const paragraph = (lines: readonly string[]): Uint32Array =>
    Uint32Array.from(lines, (line) => phrases.coin(`${line}\n`));
  const lists = (): Uint32Array[] => {
    const shaders = new ShaderLists(comparison, phrases);
    return [
      ...summaries.flatMap((summary) => [shaders.list(summary, 'helped'), shaders.list(summary, 'hurt')]),
      paragraph(comparison.lost.map(({ file, stage }) => `LOST:   ${file} ${stage}`)),
      paragraph(comparison.gained.map(({ file, stage }) => `GAINED: ${file} ${stage}`)),
    ];
  };
  const paragraphs = [
    paragraph(originNotes(comparison)),
    ...(summaryOnly ? [] : lists()),
    ...summaries.map(block).map(paragraph),
    paragraph(closing(comparison)),
    paragraph(seconds === undefined ? [] : [`Total CPU time (seconds): ${change(seconds.before, seconds.after)}`]),
  ].filter(({ length }) => length > 0);
  const blank = paragraph(['']);
  return phrases.bytesOf(paragraphs.flatMap((lines, index) => (index === 0 ? [lines] : [blank, lines])));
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
