import { expect, test } from 'vitest';
import { describePipeline } from '../../src/compile/describe.ts';
import { parsePassList } from '../../src/compile/pass-list.ts';
import { modulePass } from '../../src/passes/pass.ts';
import { ifProgress, loop, quiet, sequence, using, when } from '../../src/pipelines/pipeline.ts';
import { OPTIMIZE, OPTIMIZE_SIZE } from '../../src/pipelines/portable.ts';

const pass = (name, defaults = {}) => modulePass({ name, summary: '', defaults }, () => false);
const fold = pass('fold');
const deadCode = pass('dead-code');
const unroll = pass('unroll', { limit: 32, partial: false, mode: 'all', widths: [16], stages: [] });
const parse = (text) => parsePassList(text, [fold, deadCode, unroll]);

test('reads passes, nested loops and white space', () => {
  expect(parse('fold, loop( dead-code,loop(fold) ),unroll()')).toEqual(
    sequence(fold, loop(deadCode, loop(fold)), unroll),
  );
  expect(parse('')).toEqual([]);
});

test('reads each option as the type of its default', () => {
  expect(parse('unroll(limit=8,partial,mode=16,widths=[8,64],stages=vert)')).toEqual([
    using(unroll, { limit: 8, partial: true, mode: '16', widths: [8, 64], stages: ['vert'] }),
  ]);
  expect(parse('unroll(partial=false,widths=[],stages=[1])')).toEqual([using(unroll, { widths: [], stages: [1] })]);
});

test('splices in the named pipelines', () => {
  expect(parse('-O,fold,-Os')).toEqual([...OPTIMIZE, using(fold), ...OPTIMIZE_SIZE]);
});

test.each([
  ['flod', "unknown pass 'flod'; did you mean fold?"],
  ['DEAD', "unknown pass 'DEAD'; did you mean dead-code?"],
  ['unroll(limt=1)', "unknown unroll option 'limt'; did you mean limit?"],
  ['unroll(constructor=1)', "unknown unroll option 'constructor'"],
  ['fold(limit=1)', "unknown fold option 'limit'; there are none"],
  ['unroll(limit=many)', "pass list: expected a number after 'unroll(limit=', found 'many'"],
  ['unroll(limit)', "pass list: expected '=' after 'unroll(limit', found ')'"],
  ['unroll(partial=1)', "pass list: expected true or false after 'unroll(partial=', found '1'"],
  ['loop(fold', "pass list: expected ',' or ')' after 'loop(fold', found the end"],
  ['loop', "pass list: expected '(' after 'loop', found the end"],
  ['fold,', "pass list: expected a pass after 'fold,', found the end"],
  ['fold)', "pass list: expected ',' after 'fold', found ')'"],
  [',fold', "pass list: expected a pass at the start, found ','"],
])('refuses %s', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test('describes a pipeline with the options that are not defaults', () => {
  const first = { label: 'in the first round', holds: () => true };
  const pipeline = [loop(ifProgress(using(unroll, { widths: [8, 16] }), fold), when(first, quiet(deadCode)))];
  expect(describePipeline(pipeline)).toEqual([
    'until nothing changes:',
    '  unroll(widths=[8,16])',
    '  if that changed something:',
    '    fold',
    '  when in the first round:',
    '    not counted as a change:',
    '      dead-code',
  ]);
});
