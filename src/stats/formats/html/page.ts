/** One page that needs no other file and no network. Only the table of shaders needs scripts. */
import type { Comparison } from '../../comparison.ts';
import type { ShaderName } from '../../keys.ts';
import { hasChanged, type Summary } from '../../summary.ts';
import { Phrases } from '../phrases.ts';
import { block } from '../shader-db.ts';
import { change, originNotes, pairingNote, percent, verdictSentence, verdictWord } from '../wording.ts';
import { LEGEND, text, wholePage } from './markup.ts';
import { histogram, scatterPlot } from './plots.ts';
import { tableData } from './table-data.ts';
import { TABLE_SCRIPT } from './table-script.ts';

/** Where the table's data goes. No name can hold one. */
const DATA = '\0';

export function asHtml(comparison: Comparison): Uint8Array {
  const phrases = new Phrases();
  const [head, tail] = page(comparison).split(DATA);
  const rest = tail === undefined ? [] : [...tableData(comparison, phrases), phrases.coin(tail)];
  return phrases.bytesOf([Uint32Array.from([phrases.coin(head), ...rest])]);
}

function page(comparison: Comparison): string {
  const { summaries, summaryOnly, lost, gained } = comparison;
  const lists = summaryOnly ? [] : [nameList('LOST', lost), nameList('GAINED', gained), shaderTable(comparison)];
  return wholePage(`<p>${pairingNote(comparison)}${summaryOnly || summaries.length === 0 ? '' : ' <a href="#list">Go to the shaders</a>'}</p>
${originNotes(comparison)
  .map((note) => `<p class="note">${text(note)}</p>`)
  .join('')}
${summaries.length === 0 ? '<p>No changes.</p>' : overview(summaries)}
${lists.join('\n')}`);
}

function overview(summaries: readonly Summary[]): string {
  const head = ['Metric', 'Total', 'Affected', 'Helped', 'HURT', 'Mean change, 95%', 'Verdict'];
  return `<h2>Summary</h2>
<div class="card"><table id="summary">
<thead><tr>${head.map((name) => `<th scope="col">${name}</th>`).join('')}</tr></thead>
<tbody>${summaries.map(summaryRow).join('\n')}</tbody>
</table></div>
<h2>Metrics</h2>
${LEGEND}
<div class="cards">${summaries.map(metricCard).join('\n')}</div>`;
}

function summaryRow(summary: Summary, index: number): string {
  const { metric, total, affected, helped, hurt, confidence } = summary;
  const cell = (content: string, kind = ''): string => `<td class="${kind}">${text(content)}</td>`;
  const count = ({ length }: Uint32Array, kind: string): string => cell(String(length), length > 0 ? kind : '');
  return [
    `<tr><th scope="row"><a href="#metric-${index}">${text(metric)}</a></th>`,
    cell(change(total.before, total.after, '→')),
    cell(hasChanged(summary) ? change(affected.before, affected.after, '→') : ''),
    count(helped.shaders, 'helped'),
    count(hurt.shaders, 'hurt'),
    cell(confidence?.relative.map(percent).join(' to ') ?? ''),
    cell(verdictWord(summary), confidence?.verdict),
    '</tr>',
  ].join('');
}

function metricCard(summary: Summary, index: number): string {
  const { metric, higherIsBetter, confidence } = summary;
  const verdict = verdictSentence(summary) || (hasChanged(summary) ? 'No verdict.' : 'No change.');
  return `<section class="card" id="metric-${index}">
<h3>${text(metric)}</h3>
<p><span class="${confidence?.verdict ?? ''}">${text(verdict)}</span> ${higherIsBetter ? 'Higher' : 'Lower'} is better.</p>
<div class="plots">${scatterPlot(summary)}${histogram(summary)}</div>
<details><summary>For a commit message</summary><pre>${text(block(summary).join('\n'))}</pre></details>
</section>`;
}

function nameList(title: string, names: readonly ShaderName[]): string {
  if (names.length === 0) return '';
  const lines = text(names.map(({ file, stage }) => `${file} ${stage}`).join('\n'));
  return `<h2>${title}</h2><details class="card"><summary>${names.length} in one run only</summary><pre>${lines}</pre></details>`;
}

function shaderTable({ summaries }: Comparison): string {
  if (summaries.length === 0) return '';
  const first = summaries.find(hasChanged);
  const options = summaries.map(
    (summary) => `<option${summary === first ? ' selected' : ''}>${text(summary.metric)}</option>`,
  );
  const head = ['Shader', 'Stage', 'Before', 'After', 'Change', 'Relative'];
  return `<h2 id="list">Shaders</h2>
<div class="card">
<div class="controls">
<label>Metric <select id="metric">${options.join('')}</select></label>
<label>Name <input id="search" type="search"></label>
<label><input id="affected" type="checkbox"${first === undefined ? '' : ' checked'}> Affected only</label>
<output id="range"></output>
<span><button id="previous">Previous</button> <button id="next">Next</button></span>
</div>
<table id="shaders"><thead><tr>${head.map((name) => `<th scope="col"><button>${name}</button></th>`).join('')}</tr></thead><tbody></tbody></table>
</div>
<script id="data" type="application/json">${DATA}</script>
<script type="module">${TABLE_SCRIPT}</script>`;
}
