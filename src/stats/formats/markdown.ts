/** Tables for a pull request, in GitHub's Markdown. */
import type { Comparison } from '../comparison.ts';
import type { ShaderName } from '../keys.ts';
import { ranked, type Summary } from '../summary.ts';
import { change, figure, originNotes, pairingNote, percent, percentChange, verdictWord } from './wording.ts';

export function asMarkdown(comparison: Comparison): string {
  const { summaries, lost, gained } = comparison;
  const parts = [
    ...originNotes(comparison).map(text),
    table(['Metric', 'Total', 'Affected', 'Helped', 'HURT', 'Mean change, 95%', 'Verdict'], summaries.map(summaryRow)),
    pairingNote(comparison),
  ];
  if (!comparison.summaryOnly) {
    for (const summary of summaries)
      parts.push(...changes(summary, 'helped', comparison), ...changes(summary, 'hurt', comparison));
    parts.push(...section('LOST', ['Shader', 'Stage'], lost.map(nameCells)));
    parts.push(...section('GAINED', ['Shader', 'Stage'], gained.map(nameCells)));
  }
  return `${parts.join('\n\n')}\n`;
}

function summaryRow(summary: Summary): string[] {
  const { metric, total, affected, helped, hurt, confidence } = summary;
  return [
    text(metric),
    change(total.before, total.after, '→'),
    change(affected.before, affected.after, '→'),
    String(helped.shaders.length),
    String(hurt.shaders.length),
    confidence?.relative.map(percent).join(' to ') ?? '',
    verdictWord(summary),
  ];
}

function changes(summary: Summary, side: 'helped' | 'hurt', { keys, shared }: Comparison): string[] {
  const { before, after } = summary.series;
  const rows = Array.from(ranked(summary, side).reverse(), (shader) => [
    ...nameCells(keys.nameOf(shared[shader])),
    figure(before[shader]),
    figure(after[shader]),
    percentChange(before[shader], after[shader]),
  ]);
  const title = `${text(summary.metric)} ${side === 'hurt' ? 'HURT' : side}`;
  return section(title, ['Shader', 'Stage', 'Before', 'After', 'Change'], rows);
}

function section(title: string, head: readonly string[], rows: readonly string[][]): string[] {
  return rows.length === 0 ? [] : [`### ${title}`, table(head, rows)];
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function nameCells({ file, stage }: ShaderName): string[] {
  return [code(file), text(stage)];
}

/** Only in a code span does GitHub not make links of addresses, `@names` and `#numbers`. */
function code(name: string): string {
  const longestRun = (name.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  // Parsers disagree on whether a backslash before an escaped bar ends the cell.
  return fence + padding + name.replaceAll('\\|', '\\ |').replaceAll('|', '\\|') + padding + fence;
}

export function text(name: string): string {
  return /^[A-Za-z\d' -]*\.?$/.test(name) ? name : code(name);
}
