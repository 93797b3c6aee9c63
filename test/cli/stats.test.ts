import { expect, test } from 'vitest';
import { statistics } from '../../src/index.ts';
import { writeRun } from '../../src/stats/write-run.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

test('names shaders by their path in the folder, and writes the rest when one is bad', () => {
  const { burnish, read } = sandbox({ 'in/x/a.spv': EXAMPLE, 'in/b.spv': EXAMPLE, 'in/bad.spv': 'no' });
  const { status, stderr } = burnish('stats in -Os -o run.txt');
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /^in\/bad\.spv: word 0: .*\nmeasured 2 shaders of 2 files in .*; 1 not done:\n {2}in\/bad\.spv\n$/,
  );
  const shaders = ['b.spv', 'x/a.spv'].flatMap((file) => statistics(EXAMPLE, { file, passes: '-Os' }).shaders);
  expect(read('run.txt').toString()).toBe(writeRun(shaders));
});

test('writes JSON, and CSV in which no name is a formula', () => {
  const file = '=SUM(1,"2").spv';
  const { burnish } = sandbox({ [file]: EXAMPLE });
  const shaders = statistics(EXAMPLE, { file, optimize: false }).shaders;
  expect(JSON.parse(burnish(['stats', '--no-opt', '--json', file]).stdout)).toEqual({ version: 1, shaders });
  expect(burnish(['stats', '--no-opt', '--csv', file]).stdout.split('\n')).toEqual([
    'file,stage,instructions,alu,texture,memory,control-flow,other,loops,max-live,bytes,code-bytes',
    `"'=SUM(1,""2"").spv",FS,${Object.values(shaders[0].metrics)}`,
    '',
  ]);
});

test.each([
  ['stats a/x.spv b/x.spv', 'would both be called x.spv'],
  ['stats a/x.spv -o a/x.spv', 'written over an input'],
  ['stats a --no-opt -Os', 'cannot be used with'],
  ['stats a --passes dcee', 'did you mean dce'],
])('%s is bad usage', (args, message) => {
  const { burnish } = sandbox({ 'a/x.spv': EXAMPLE, 'b/x.spv': EXAMPLE });
  expect(burnish(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
