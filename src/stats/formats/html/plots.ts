/** The two plots of a metric, as SVG. Their size is bounded by their pixels, however many shaders there are. */
import type { Series } from '../../pairing.ts';
import { largestOf, sizesOf } from '../../samples.ts';
import { affectedBy, type Summary } from '../../summary.ts';

const [WIDTH, HEIGHT] = [360, 280];
const [LEFT, RIGHT, TOP, BOTTOM] = [54, 332, 10, 236];
/** Dots that would fall in one square of this size are drawn once. */
const DOT_CELL = 2;
/** Most values are small whole numbers, whose logarithms are worth remembering. */
const REMEMBERED_VALUES = 1 << 14;
const BINS_A_SIDE = 20;
const RANGES = [1, 2, 4, 10, 20, 40, 100];

type Tick = readonly [position: number, label: string];

/** Each shader's value after against its value before, on scales that are logarithmic but have a 0. */
export function scatterPlot({ series, helped, hurt, higherIsBetter }: Summary): string {
  const { before, after } = series;
  const largest = Math.max(largestOf(before), largestOf(after), 1);
  const scale = 1 / Math.log1p(largest) / 1.03;
  const x = (value: number): number => LEFT + Math.log1p(value) * scale * (RIGHT - LEFT);
  const y = (value: number): number => BOTTOM - Math.log1p(value) * scale * (BOTTOM - TOP);
  const { cells, count } = cellsOf(series, cellsAlong(x), cellsAlong(y));
  const dots = (kind: string, change: number): string => {
    const path = cells[change + 1].map((cell) => `M${Math.floor(cell / HEIGHT)} ${cell % HEIGHT}h0`).join('');
    return `<path class="dots ${kind}" d="${path}"/>`;
  };
  const better = higherIsBetter ? 1 : -1;
  const unchanged = count - helped.shaders.length - hurt.shaders.length;
  const values = logTicks(largest);
  return plot(
    `After against before: ${helped.shaders.length} helped, ${hurt.shaders.length} hurt, ${unchanged} unchanged`,
    axes(
      'before',
      values.map((value) => [x(value), short(value)]),
      'after',
      values.map((value) => [y(value), short(value)]),
    ),
    `<path class="guide" d="M${LEFT} ${BOTTOM}L${RIGHT} ${TOP}"/>`,
    dots('same', 0) + dots('helped', better) + dots('hurt', -better),
  );
}

/** Where along an axis a value's dot is drawn. */
function cellsAlong(position: (value: number) => number): (value: number) => number {
  const remembered = new Uint16Array(REMEMBERED_VALUES);
  const cellOf = (value: number): number => DOT_CELL * Math.round(position(value) / DOT_CELL);
  return (value) => {
    const index = value & (REMEMBERED_VALUES - 1);
    if (index !== value) return cellOf(value);
    remembered[index] ||= cellOf(value);
    return remembered[index];
  };
}

/** The places that have a dot for a fall, for no change and for a rise, and how many shaders they stand for. */
function cellsOf(
  { before, after }: Series,
  x: (value: number) => number,
  y: (value: number) => number,
): { cells: number[][]; count: number } {
  const cells: number[][] = [[], [], []];
  const drawn = new Uint8Array(WIDTH * HEIGHT);
  let count = 0;
  for (let shader = 0; shader < before.length; shader++) {
    if (Number.isNaN(before[shader])) continue;
    count++;
    const kind = after[shader] < before[shader] ? 0 : after[shader] > before[shader] ? 2 : 1;
    const cell = x(before[shader]) * HEIGHT + y(after[shader]);
    if ((drawn[cell] & (1 << kind)) === 0) cells[kind].push(cell);
    drawn[cell] |= 1 << kind;
  }
  return { cells, count };
}

/** The affected shaders by relative change. The outermost bins also hold what lies beyond them. */
export function histogram(summary: Summary): string {
  const {
    series: { before, after },
    higherIsBetter,
  } = summary;
  const percentOf = (shader: number): number => (100 * (after[shader] - before[shader])) / before[shader];
  const changes = new Float64Array(affectedBy(summary)).map(percentOf);
  const widest = largestOf(sizesOf(changes));
  const range = RANGES.find((limit) => limit >= widest) ?? 100;
  const counts = countsOf(changes, range);
  const tallest = Math.max(...counts, 1);
  const width = (RIGHT - LEFT) / counts.length;
  const y = (count: number): number => BOTTOM - (count / tallest / 1.03) * (BOTTOM - TOP);
  const edge = (bin: number): string => `${((bin - BINS_A_SIDE) * range) / BINS_A_SIDE}%`;
  const upperEdge = (bin: number): string => edge(bin) + (bin === counts.length && widest > range ? '+' : '');
  const bars = counts.map((count, bin) => {
    if (count === 0) return '';
    const top = Math.min(y(count), BOTTOM - 2);
    const kind = bin >= BINS_A_SIDE === higherIsBetter ? 'helped' : 'hurt';
    const box = `x="${pixels(LEFT + bin * width + 0.5)}" y="${pixels(top)}" width="${pixels(width - 1)}" height="${pixels(BOTTOM - top)}"`;
    return `<rect class="${kind}" ${box}><title>${edge(bin)} to ${upperEdge(bin + 1)}: ${count}</title></rect>`;
  });
  const edges = [0, 0.5, 1, 1.5, 2].map((sides) => sides * BINS_A_SIDE);
  return plot(
    `Histogram of the relative change of ${changes.length} affected shaders`,
    axes(
      'change',
      edges.map((bin) => [LEFT + bin * width, upperEdge(bin)]),
      'shaders',
      linearTicks(tallest).map((count) => [y(count), short(count)]),
    ),
    ...bars,
    changes.length === 0 ? `<text x="${(LEFT + RIGHT) / 2}" y="${BOTTOM / 2}">no shader is affected</text>` : '',
  );
}

function countsOf(changes: Float64Array, range: number): number[] {
  const counts = new Array<number>(2 * BINS_A_SIDE).fill(0);
  for (let index = 0; index < changes.length; index++) {
    const distance = Math.min(Math.ceil((Math.abs(changes[index]) * BINS_A_SIDE) / range), BINS_A_SIDE);
    counts[changes[index] < 0 ? BINS_A_SIDE - distance : BINS_A_SIDE + distance - 1]++;
  }
  return counts;
}

function plot(label: string, ...parts: string[]): string {
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${label}">${parts.join('')}</svg>`;
}

function axes(xName: string, xTicks: readonly Tick[], yName: string, yTicks: readonly Tick[]): string {
  const grid = [
    ...xTicks.map(([x]) => `M${pixels(x)} ${TOP}V${BOTTOM}`),
    ...yTicks.map(([y]) => `M${LEFT} ${pixels(y)}H${RIGHT}`),
  ];
  return [
    `<path class="grid" d="${grid.join('')}"/>`,
    ...xTicks.map(([x, label]) => `<text x="${pixels(x)}" y="${BOTTOM + 16}">${label}</text>`),
    ...yTicks.map(([y, label]) => `<text class="end" x="${LEFT - 7}" y="${pixels(y + 4)}">${label}</text>`),
    `<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 8}">${xName}</text>`,
    `<text transform="translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)">${yName}</text>`,
  ].join('');
}

function logTicks(largest: number): number[] {
  const steps = largest <= 100 ? [1, 2, 5] : [1];
  const powers = Array.from({ length: Math.min(Math.floor(Math.log10(largest)), 15) + 1 }, (_, power) => 10 ** power);
  return [0, ...powers.flatMap((power) => steps.map((step) => step * power)).filter((value) => value <= largest)];
}

function linearTicks(largest: number): number[] {
  const power = 10 ** Math.max(Math.floor(Math.log10(largest / 5)), 0);
  const step = power * ([1, 2, 5].find((factor) => 5 * factor * power >= largest) ?? 10);
  return Array.from({ length: Math.floor(largest / step) + 1 }, (_, index) => index * step);
}

function short(value: number): string {
  return value >= 1e6 ? `${value / 1e6}M` : value >= 1e3 ? `${value / 1e3}k` : String(value);
}

function pixels(position: number): string {
  return position.toFixed(1);
}
