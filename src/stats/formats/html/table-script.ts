/**
 * Runs in the page: filters and sorts the shaders, and shows one page of them. It is a string
 * because a function's own source is whatever a user's bundler has made of it.
 */
export const TABLE_SCRIPT = `
const PAGE_ROWS = 100;
const element = (id) => document.getElementById(id);
const { names: lines, shared, metrics } = JSON.parse(element('data').textContent);
const all = lines.split('\\n');
const names = shared.map((key) => all[key]);
const files = names.map((name) => name.slice(0, name.lastIndexOf(' - ')));
const stages = names.map((name) => name.slice(name.lastIndexOf(' - ') + 3));
for (const metric of metrics) {
  metric.after = metric.before.slice();
  metric.changed.forEach((shader, index) => (metric.after[shader] = metric.to[index]));
}
const headers = [...element('shaders').tHead.rows[0].cells];
let order = { column: headers.length - 1, sign: -1 };
let shown = [];
let page = 0;

function columns() {
  const { before, after } = metrics[element('metric').selectedIndex];
  const change = (shader) => after[shader] - before[shader];
  const relative = (shader) => change(shader) && (100 * change(shader)) / before[shader];
  return [(shader) => files[shader], (shader) => stages[shader], (shader) => before[shader], (shader) => after[shader], change, relative];
}

function select() {
  const { before, after } = metrics[element('metric').selectedIndex];
  const search = element('search').value.toLowerCase();
  const affectedOnly = element('affected').checked;
  const keys = files.map((_, shader) => shader).map(columns()[order.column]);
  shown = [...files.keys()]
    .filter((shader) => before[shader] !== null && !(affectedOnly && before[shader] === after[shader]))
    .filter((shader) => (files[shader] + ' ' + stages[shader]).toLowerCase().includes(search))
    .sort((a, b) => (keys[a] < keys[b] ? -order.sign : keys[a] > keys[b] ? order.sign : 0));
  for (const header of headers) header.removeAttribute('aria-sort');
  headers[order.column].setAttribute('aria-sort', order.sign > 0 ? 'ascending' : 'descending');
  turnTo(0);
}

function turnTo(wanted) {
  const lastPage = Math.max(Math.ceil(shown.length / PAGE_ROWS) - 1, 0);
  page = Math.min(Math.max(wanted, 0), lastPage);
  const first = page * PAGE_ROWS;
  const rows = shown.slice(first, first + PAGE_ROWS).map(rowOf);
  element('shaders').tBodies[0].replaceChildren(...rows);
  element('range').value = rows.length === 0 ? 'No shaders' : first + 1 + '–' + (first + rows.length) + ' of ' + shown.length;
  element('previous').setAttribute('aria-disabled', page === 0);
  element('next').setAttribute('aria-disabled', page === lastPage);
}

function rowOf(shader) {
  const [file, stage, before, after, change, relative] = columns().map((column) => column(shader));
  const sign = change > 0 ? '+' : '';
  const percent = Number.isFinite(relative) ? sign + relative.toFixed(2) + '%' : 'from 0';
  const row = document.createElement('tr');
  for (const text of [file, stage, before, after, sign + Number(change.toFixed(2)), percent]) row.insertCell().textContent = text;
  const isHelped = change > 0 === metrics[element('metric').selectedIndex].higherIsBetter;
  if (change !== 0) row.cells[4].className = row.cells[5].className = isHelped ? 'helped' : 'hurt';
  return row;
}

headers.forEach((header, column) => {
  header.firstChild.onclick = () => {
    order = { column, sign: column === order.column ? -order.sign : 1 };
    select();
  };
});
for (const id of ['metric', 'search', 'affected']) element(id).oninput = select;
element('previous').onclick = () => turnTo(page - 1);
element('next').onclick = () => turnTo(page + 1);
select();
`;
