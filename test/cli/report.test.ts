import { expect, test } from 'vitest';
import { report } from '../../src/index.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

const RUNS = {
  a: 'x - FS shader: 10 inst, 4 threads\n',
  b: 'x - FS shader: 9 inst, 2 threads\n',
  other: 'y - FS shader: 9 inst, 2 threads\n',
  log: 'nothing here\n',
};

test("compares two runs of stats, in the format of the output's extension", () => {
  const { shell, read } = sandbox({ 'in/a.spv': EXAMPLE });
  expect(
    shell('burnish stats --no-opt in -o a && burnish stats in | tee b | burnish report a - -o r.HTML').status,
  ).toBe(0);
  expect(read('r.HTML').toString()).toBe(report(read('a'), read('b'), { format: 'html' }).output);
});

test('--fail-on-hurt fails for its metrics alone, shown or not, and still prints the report', () => {
  const { burnish } = sandbox(RUNS);
  const stdout = report(RUNS.a, RUNS.b, { summaryOnly: true, metrics: ['inst'] }).output;
  expect(burnish('report a b -s -m inst --fail-on-hurt inst')).toMatchObject({ status: 0, stdout, stderr: '' });
  expect(burnish('report a b -s -m inst --fail-on-hurt inst,threads')).toMatchObject({
    status: 1,
    stdout,
    stderr: 'burnish: 1 shader HURT in threads\n',
  });
});

test.each([
  ['report a other --fail-on-hurt inst', 1, 'the runs share no shader'],
  ['report a log', 1, 'log: no statistics line'],
  ['report a missing', 1, 'missing: cannot read'],
  ['report a b --fail-on-hurt thread', 2, "unknown metric 'thread'"],
  ['report a b -o b', 2, 'written over a run'],
])('%s exits with %d', (args, status, message) => {
  expect(sandbox(RUNS).burnish(args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

const GPUS = {
  'old/radeon.txt': '# figures from the driver radeon: Navi, Mesa 1\n<b>.spv - FS shader: 100 inst, 24 waves\n',
  'new/radeon.txt': '# figures from the driver radeon: Navi, Mesa 2\n<b>.spv - FS shader: 80 inst, 32 waves\n',
  'old/adreno.txt': '<b>.spv - FS shader: 10 inst, 3 nops\ngone.spv - VS shader: 1 inst, 0 nops\n',
  'new/adreno.txt': '<b>.spv - FS shader: 15 inst, 3 nops\n',
};

test('sets the GPUs of two folders side by side', () => {
  const { stdout } = sandbox(GPUS).burnish('report old new --format html');
  const rows = stdout.match(/<tr>.*?<\/tr>/g)?.map((row) =>
    row
      .replace(/<\/t[dh]>/g, '|')
      .replace(/<.*?>/g, ' ')
      .replace(/ +/g, ' ')
      .trim(),
  );
  expect(rows).toEqual(
    expect.arrayContaining([
      'Metric| adreno| radeon|',
      'instructions | +50.00% 10 → 15 0 helped, 1 HURT | -20.00% 100 → 80 1 helped, 0 HURT |',
      'waves | | +33.33% 24 → 32 1 helped, 0 HURT |',
      '&#60;b&#62;.spv - FS| 10 → 15 (50.00%)| 100 → 80 (-20.00%)|',
    ]),
  );
  expect(stdout).toContain('<b class="helped">+33.33%</b>');
  expect(stdout).toContain('The figures after are from the driver radeon: Navi, Mesa 2.');
  expect(stdout).toContain('LOST: gone.spv VS');
});

test('gates on every GPU that has the metric, and misses none', () => {
  const { burnish, shell } = sandbox(GPUS);
  expect(burnish('report old new --fail-on-hurt waves -m waves').status).toBe(0);
  expect(burnish('report old new --fail-on-hurt inst')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^==== adreno\n[\s\S]*\n==== radeon\n/),
    stderr: 'burnish: 1 shader HURT in instructions on adreno\n',
  });
  expect(Object.keys(JSON.parse(burnish('report old new --format json').stdout).gpus)).toEqual(['adreno', 'radeon']);
  expect(shell('rm new/adreno.txt; burnish report old new').stderr).toMatch(/adreno\.txt: cannot read/);
});
