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
