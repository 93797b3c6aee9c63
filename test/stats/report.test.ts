import { describe, expect, test } from 'vitest';
import { report } from '../../src/index.ts';
import { percent, twoDecimals } from '../../src/stats/formats/wording.ts';
import { meanInterval } from '../../src/stats/summary.ts';
import { runsOf, shares } from './runs.ts';

const INCLUDES_ZERO = 'Inconclusive result (value mean confidence interval includes 0).';

/** The lines of the only metric's block. */
const blockOf = (metric, pairs) =>
  report(...runsOf(metric, pairs), { summaryOnly: true })
    .output.split('\n\n')[0]
    .split('\n');

describe("figures from Mesa's commit messages", () => {
  test.each([
    ['instructions', '11705923 -> 11705034 (<.01%)', '88350 -> 87461 (-1.01%)', 201, 80, 'Instructions are helped.'],
    ['threads', '375552 -> 375558 (<.01%)', '6 -> 12 (100.00%)', 3, 0, undefined],
    ['uniforms', '3486108 -> 3485789 (<.01%)', '7473 -> 7154 (-4.27%)', 90, 1, 'Uniforms are helped.'],
    ['max-temps', '2021860 -> 2021802 (<.01%)', '800 -> 742 (-7.25%)', 21, 3, 'Max-temps are helped.'],
    ['sfu-stalls', '19299 -> 19296 (-0.02%)', '18 -> 15 (-16.67%)', 10, 7, INCLUDES_ZERO],
    [
      'inst-and-stalls',
      '11725222 -> 11724330 (<.01%)',
      '88402 -> 87510 (-1.01%)',
      201,
      80,
      'Inst-and-stalls are helped.',
    ],
    ['nops', '269674 -> 269386 (-0.11%)', '3641 -> 3353 (-7.91%)', 103, 29, 'Nops are helped.'],
    ['instructions', '1756571 -> 1756568 (<.01%)', '1600 -> 1597 (-0.19%)', 1, 4, INCLUDES_ZERO],
    ['bytes', '11521172 -> 11521156 (<.01%)', '10080 -> 10064 (-0.16%)', 1, 4, INCLUDES_ZERO],
  ])('%s: %s', (metric, total, affected, helped, hurt, verdict) => {
    const [before, after] = affected.split(' -> ').map((figure) => Number.parseInt(figure, 10));
    const rest = Number.parseInt(total, 10) - before;
    const changes = [
      ...shares(Math.abs(after - before) + hurt, helped).map((gain) => gain * Math.sign(after - before)),
      ...Array(hurt).fill(1),
    ];
    const pairs = shares(before, helped + hurt).map((value, index) => [value, value + changes[index]]);
    const lines = blockOf(metric, [...pairs, [rest, rest]]);
    expect(lines.slice(0, 4)).toEqual([
      `total ${metric} in shared programs: ${total}`,
      `${metric} in affected programs: ${affected}`,
      `helped: ${helped}`,
      `HURT: ${hurt}`,
    ]);
    expect(lines.find((line) => line.endsWith('.'))).toBe(verdict);
  });

  test('radeonsi', () => {
    const run = (size, waves) => {
      const [sizes, waveCounts, outputs] = [size, waves, 3726].map((total) => shares(total, 1987));
      return Array.from(
        { length: 58918 },
        (_, i) =>
          `s${i} - FS shader: ${sizes[i] ?? 64} Code Size, ${waveCounts[i] ?? 8} Max Waves, ${outputs[i] ?? 1} Outputs, 0 Patch Outputs\n`,
      ).join('');
    };
    const { output, hurt } = report(run(5158692, 22456), run(5143796, 22513), { format: 'radeonsi' });
    expect(output).toBe(`TOTALS FROM AFFECTED SHADERS (1987/58918)
Code Size: 5158692 -> 5143796 (-0.29 %) bytes
Max Waves: 22456 -> 22513 (0.25 %)
Outputs: 3726 -> 3726 (0.00 %)
Patch Outputs: 0 -> 0 (0.00 %)
`);
    expect(hurt['Max Waves']).toBe(0);
  });
});

test.each([
  [3, 3.182],
  [4, 2.776],
  [9, 2.262],
  [29, 2.045],
  [120, 1.98],
  [1000, 1.962],
  [99_999, 1.96],
])('an interval with %d degrees of freedom uses the published t of %d', (degrees, t) => {
  // Its mean and its standard error are both 1.
  const sample = new Float64Array(degrees + 1).fill(degrees + 1, 0, 1);
  const [low, high] = meanInterval(sample);
  expect(low).toBeCloseTo(1 - t, 3);
  expect(high).toBeCloseTo(1 + t, 3);
});

test.each([
  [
    INCLUDES_ZERO,
    'inst',
    [
      [10, 9],
      [10, 11],
      [10, 8],
      [10, 11],
    ],
  ],
  [
    'Inconclusive result (%-change mean confidence interval includes 0).',
    'inst',
    [
      [11, 1],
      [1000, 990],
      [1000, 990],
      [1000, 990],
    ],
  ],
  [
    'Inconclusive result (value mean confidence interval and %-change mean confidence interval disagree).',
    'inst',
    [...Array(10).fill([10000, 9900]), ...Array(10).fill([1, 2])],
  ],
  ['Instructions are helped.', 'inst', Array(4).fill([10, 9])],
  ['Instructions are HURT.', 'inst', Array(4).fill([9, 10])],
  ['Threads are helped.', 'threads', Array(4).fill([2, 4])],
  ['Waves are HURT.', 'waves', Array(4).fill([4, 2])],
])('%s', (verdict, metric, pairs) => {
  expect(blockOf(metric, pairs).at(-1)).toBe(verdict);
});

test('a side has statistics with three shaders or with the other side, and spills never', () => {
  const kinds = (metric, pairs) =>
    blockOf(metric, pairs)
      .slice(4)
      .map((line) => line.split(' ')[0]);
  expect(kinds('inst', Array(2).fill([2, 1]))).toEqual([]);
  expect(kinds('inst', Array(3).fill([1, 2]))).toEqual(['HURT', 'HURT']);
  expect(
    kinds('inst', [
      [2, 1],
      [1, 2],
    ]),
  ).toEqual(['helped', 'helped', 'HURT', 'HURT']);
  expect(kinds('spills', Array(5).fill([2, 1]))).toEqual([]);
});

test('ties round to even, as in Python', () => {
  expect([2.125, 2.375, -0.625, 0.875, 2.126, 1.005].map(twoDecimals).join(' ')).toBe('2.12 2.38 -0.62 0.88 2.13 1.00');
  expect([1 / 32, -0.00009, 0.0001, 0].map(percent).join(' ')).toBe('3.12% <.01% 0.01% 0.00%');
});

const BEFORE = `
a - VS shader: 100 inst, 0 loops, 0:0 spills:fills
a - FS shader: 50 inst, 0 loops, 4:4 spills:fills
b - FS shader: 0 inst, 0 loops, 0:0 spills:fills
c - FS shader: 20 inst, 0 loops, 0:0 spills:fills
unrolled - CS shader: 10 inst, 1 loops, 0:0 spills:fills
old - VS shader: 7 inst, 0 loops, 0:0 spills:fills
Thread 0 took 2.50 seconds and compiled 6 shaders`;
const AFTER = `
new - FS shader: 9 inst, 0 loops, 0:0 spills:fills
unrolled - CS shader: 80 inst, 0 loops, 0:0 spills:fills
c - FS shader: 21 inst, 0 loops, 0:0 spills:fills
b - FS shader: 2 inst, 0 loops, 0:0 spills:fills
a - FS shader: 40 inst, 0 loops, 2:4 spills:fills
a - VS shader: 99 inst, 0 loops, 0:0 spills:fills
Thread 0 took 1.00 seconds and compiled 3 shaders
Thread 1 took 1.00 seconds and compiled 3 shaders`;

const output = (options) => report(BEFORE, AFTER, options).output;

test("a whole report has shader-db's layout", () => {
  expect(output({ changesOnly: true })).toBe(`\
instructions helped:   a VS:                                             100 -> 99 (-1.00%)
instructions helped:   a FS:                                             50 -> 40 (-20.00%) (spills: 4 -> 2 (-50.00%); fills: 4 -> 4 (0.00%))

instructions HURT:   c FS:                                             20 -> 21 (5.00%)
instructions HURT:   b FS:                                             0 -> 2

loops helped:   unrolled CS:                                      1 -> 0

spills helped:   a FS:                                             4 -> 2 (-50.00%)

LOST:   old VS

GAINED: new FS

total instructions in shared programs: 170 -> 162 (-4.71%)
instructions in affected programs: 170 -> 162 (-4.71%)
helped: 2
HURT: 2
helped stats (abs) min: 1 max: 10 x̄: 5.50 x̃: 5
helped stats (rel) min: 1.00% max: 20.00% x̄: 10.50% x̃: 10.50%
HURT stats (abs)   min: 1 max: 2 x̄: 1.50 x̃: 1
HURT stats (rel)   min: 0.00% max: 5.00% x̄: 2.50% x̃: 2.50%
95% mean confidence interval for instructions value: -10.72 6.72
95% mean confidence interval for instructions %-change: -21.48% 13.48%
${INCLUDES_ZERO}

total loops in shared programs: 1 -> 0
loops in affected programs: 1 -> 0
helped: 1
HURT: 0

total spills in shared programs: 4 -> 2 (-50.00%)
spills in affected programs: 4 -> 2 (-50.00%)
helped: 1
HURT: 0

LOST:   1
GAINED: 1

Total CPU time (seconds): 2.50 -> 2 (-20.00%)
`);
});

test('options choose what is compared', () => {
  const options = { summaryOnly: true, metrics: ['inst'] };
  expect(output({ ...options, ignoreLoops: true })).toMatch(/^total instructions in shared programs: 180 -> 242 /);
  expect(output({ ...options, stages: ['VS'] })).toMatch(/^total [^:]*: 100 -> 99 .*HURT: 0\n\nLOST: {3}1\nGAINED: 0/s);
  expect(report(BEFORE, AFTER, { metrics: ['fills'] }).hurt).toEqual({
    instructions: 2,
    loops: 0,
    spills: 0,
    fills: 0,
  });
  expect(report(...runsOf('inst', [[1, 1]]), { changesOnly: true }).output).toBe('No changes.\n');
});

test.each([
  [{ metrics: ['spill'] }, "unknown metric 'spill'; expected instructions, loops, spills, or fills"],
  [{ metrics: 'spills' }, "option 'metrics' must be"],
  [{ stages: ['PS'] }, "unknown stage 'PS'"],
  [{ format: 'htm' }, 'did you mean html?'],
])('refuses %j', (options, message) => {
  expect(() => output(options)).toThrow(message);
});

test('runs with no metric in common are refused', () => {
  expect(() => report('a - FS shader: 1 inst', 'a - FS shader: 1 sends')).toThrow('the runs share no metric');
});

test('JSON carries the figures unrounded', () => {
  const { metrics, ...rest } = JSON.parse(output({ format: 'json', metrics: ['spills'] }));
  expect(rest).toEqual({
    version: 1,
    estimatedFor: {},
    shared: 5,
    leftOut: 1,
    lost: [{ file: 'old', stage: 'VS' }],
    gained: [{ file: 'new', stage: 'FS' }],
    seconds: { before: 2.5, after: 2 },
  });
  const change = { before: 4, after: 2 };
  const helped = { count: 1, shaders: [{ file: 'a', stage: 'FS', ...change }] };
  expect(metrics).toEqual([
    { name: 'spills', higherIsBetter: false, total: change, affected: change, helped, hurt: { count: 0, shaders: [] } },
  ]);
  const [instructions] = JSON.parse(output({ format: 'json' })).metrics;
  expect(instructions.helped.absolute).toEqual({ min: 1, max: 10, mean: 5.5, median: 5.5 });
  expect(instructions.confidence.verdict).toBe('value-includes-zero');
});

test('names stay text in Markdown', () => {
  const run = (instructions) => [{ file: '`<b>|[x](y) @z', stage: 'CS:<i>', metrics: { instructions } }];
  expect(report(run(4), run(5), { format: 'markdown' }).output).toBe(`\
| Metric | Total | Affected | Helped | HURT | Mean change, 95% | Verdict |
| --- | --- | --- | --- | --- | --- | --- |
| instructions | 4 → 5 (25.00%) | 4 → 5 (25.00%) | 0 | 1 |  |  |

Shaders: 1 shared, 0 LOST, 0 GAINED.

### instructions HURT

| Shader | Stage | Before | After | Change |
| --- | --- | --- | --- | --- |
| \`\` \`<b>\\|[x](y) @z \`\` | \`CS:<i>\` | 4 | 5 | 25.00% |
`);
});

test.each(['shader-db', 'radeonsi', 'markdown', 'html'])('%s says which figures are estimates', (format) => {
  const fact = [{ file: 'a', stage: 'FS', metrics: { instructions: 1 } }];
  const estimate = [{ ...fact[0], estimatedFor: 'v3d' }];
  expect(report(estimate, estimate, { format }).output).toContain(
    "These figures are estimates from Burnish's model of v3d.",
  );
  expect(report(fact, estimate, { format }).output).toContain('The figures after are estimates');
  expect(report(fact, fact, { format }).output).not.toContain('estimates');
});
