/** One change on several GPUs: a column for each, in the totals, the plots and the lists of shaders. No script. */
import type { Comparison, Comparisons } from '../../comparison.ts';
import { affectedBy, hasChanged, type Summary } from '../../summary.ts';
import { block } from '../shader-db.ts';
import { change, figure, originNotes, pairingNote, percent, verdictWord } from '../wording.ts';
import { LEGEND, text, wholePage } from './markup.ts';
import { scatterPlot } from './plots.ts';

/** A report on one GPU lists them all. */
const MOST_SHADERS = 200;

/** One GPU's share of a metric. */
interface Column {
  readonly gpu: string;
  readonly comparison: Comparison;
  readonly summary: Summary;
}

export function sideBySide(gpus: Comparisons): string {
  const metrics = new Map<string, Column[]>();
  for (const [gpu, comparison] of gpus) {
    for (const summary of comparison.summaries)
      metrics.set(summary.metric, [...(metrics.get(summary.metric) ?? []), { gpu, comparison, summary }]);
  }
  const rows = [...metrics.values()].sort((a, b) => b.length - a.length);
  const cards = rows.map(metricCard).filter((card) => card !== '');
  return wholePage(
    [
      '<h2>Summary</h2>',
      rows.length === 0 ? '<p>No changes.</p>' : overview([...gpus.keys()], rows),
      '<h2>GPUs</h2>',
      `<div class="card"><table class="origins"><tbody>${Array.from(gpus, originRow).join('\n')}</tbody></table></div>`,
      ...(cards.length === 0 ? [] : ['<h2>Metrics</h2>', LEGEND, ...cards]),
    ].join('\n'),
  );
}

function overview(gpus: readonly string[], rows: readonly Column[][]): string {
  const body = rows.map((columns, index) => {
    const name = text(columns[0].summary.metric);
    const heading = isChanged(columns) ? `<a href="#metric-${index}">${name}</a>` : name;
    const cells = gpus.map((gpu) => totalCell(columns.find((column) => column.gpu === gpu)?.summary));
    return `<tr><th scope="row">${heading}</th>${cells.join('')}</tr>`;
  });
  return `<div class="card">${table('summary', ['Metric', ...gpus], body)}</div>`;
}

function totalCell(summary: Summary | undefined): string {
  if (summary === undefined) return '<td></td>';
  if (!hasChanged(summary)) return '<td><small>no change</small></td>';
  const { total, helped, hurt } = summary;
  const { before, after } = total;
  const relative = before === 0 ? 'from 0' : `${after > before ? '+' : ''}${percent(after / before - 1)}`;
  const lines = [
    `${figure(before)} → ${figure(after)}`,
    `${helped.shaders.length} helped, ${hurt.shaders.length} HURT`,
    verdictWord(summary) && `verdict: ${verdictWord(summary)}`,
  ];
  const small = lines.map((line) => `<small>${line}</small>`).join('');
  return `<td><b class="${sideOf(summary, before, after)}">${text(relative)}</b>${small}</td>`;
}

function originRow([gpu, comparison]: [string, Comparison]): string {
  const { lost, gained, summaryOnly } = comparison;
  const lines = Object.entries({ LOST: lost, GAINED: gained }).flatMap(([fate, names]) =>
    names.map(({ file, stage }) => `${fate}: ${file} ${stage}`),
  );
  const notes = text([...originNotes(comparison), pairingNote(comparison)].join(' '));
  const list =
    summaryOnly || lines.length === 0 ? '' : folded('In one run only', `<pre>${text(lines.join('\n'))}</pre>`);
  return `<tr><th scope="row">${text(gpu)}</th><td>${notes}${list}</td></tr>`;
}

function metricCard(columns: readonly Column[], index: number): string {
  if (!isChanged(columns)) return '';
  const [{ summary, comparison }] = columns;
  const plots = columns.map(
    (one) => `<figure><figcaption>${text(one.gpu)}</figcaption>${scatterPlot(one.summary)}</figure>`,
  );
  const blocks = columns.map((one) => [one.gpu, ...block(one.summary)].join('\n'));
  return `<section class="card across" id="metric-${index}">
<h3>${text(summary.metric)}</h3>
<p>${summary.higherIsBetter ? 'Higher' : 'Lower'} is better.</p>
<div class="plots">${plots.join('')}</div>
${comparison.summaryOnly ? '' : shaderTable(columns)}
${folded('For a commit message', `<pre>${text(blocks.join('\n\n'))}</pre>`)}
</section>`;
}

/** The shaders that changed most on any GPU. */
function shaderTable(columns: readonly Column[]): string {
  const reach = new Map<string, number>();
  for (const { comparison, summary } of columns) {
    const { before, after } = summary.series;
    for (const shader of affectedBy(summary)) {
      const name = comparison.keys.textOf(comparison.shared[shader]);
      const size = Math.abs(Math.log1p(after[shader]) - Math.log1p(before[shader]));
      reach.set(name, Math.max(size, reach.get(name) ?? 0));
    }
  }
  const names = [...reach].sort(([, a], [, b]) => b - a).map(([name]) => name);
  const cellMakers = columns.map(cellsOf);
  const rows = names
    .slice(0, MOST_SHADERS)
    .map((name) => `<tr><td>${text(name)}</td>${cellMakers.map((cellOf) => cellOf(name)).join('')}</tr>`);
  const title = `Shaders that changed: ${names.length > MOST_SHADERS ? `the ${MOST_SHADERS} that did most, of ` : ''}${names.length}`;
  return folded(title, table(undefined, ['Shader', ...columns.map(({ gpu }) => gpu)], rows));
}

function cellsOf({ comparison: { keys, shared }, summary }: Column): (name: string) => string {
  const shaders = new Map(shared.map((key, shader) => [keys.textOf(key), shader]));
  return (name) => {
    const shader = shaders.get(name) ?? -1;
    const [before, after] = [summary.series.before[shader], summary.series.after[shader]];
    if (Number.isNaN(before + after)) return '<td></td>';
    const content = before === after ? figure(before) : change(before, after, '→');
    return `<td class="${sideOf(summary, before, after)}">${text(content)}</td>`;
  };
}

function isChanged(columns: readonly Column[]): boolean {
  return columns.some(({ summary }) => hasChanged(summary));
}

function sideOf({ higherIsBetter }: Summary, before: number, after: number): string {
  if (before === after) return '';
  return after > before === higherIsBetter ? 'helped' : 'hurt';
}

function table(id: string | undefined, head: readonly string[], rows: readonly string[]): string {
  const headings = head.map((name) => `<th scope="col">${text(name)}</th>`).join('');
  return `<table${id ? ` id="${id}"` : ''}><thead><tr>${headings}</tr></thead><tbody>${rows.join('\n')}</tbody></table>`;
}

function folded(title: string, content: string): string {
  return `<details><summary>${title}</summary>${content}</details>`;
}
