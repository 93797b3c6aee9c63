import { expect, test } from 'vitest';
import * as Op from '../../src/ir/ops/index.ts';
import { walk } from '../../src/ir/walk.ts';
import { DEFAULT_SETTINGS, functionPass } from '../../src/passes/pass.ts';
import { loop, sequence } from '../../src/pipelines/pipeline.ts';
import { bisect } from '../../src/verify/index.ts';
import { canonical, parse } from '../support/rewrite.ts';

const replacing = (name, from, to) =>
  functionPass({ name, summary: '' }, (func) =>
    walk(func.body, (inst) => {
      if (inst.op !== from) return false;
      inst.op = to;
      return true;
    }),
  );

const shader = (first, second) =>
  parse(`fn f(%x: i32) -> i32 { %a = ${first} %x, 0\n %b = ${second} %a, 3\n return %b }`);
const harmless = replacing('harmless', Op.IOr, Op.IXor);

test('names the first pass that breaks the shader, with its change', () => {
  const input = shader('ior', 'iadd');
  const pipeline = sequence(loop(harmless, replacing('wrong', Op.IAdd, Op.ISub), replacing('worse', Op.ISub, Op.IMul)));
  const { pass, before, after, verdict } = bisect(input, pipeline, DEFAULT_SETTINGS);
  expect([pass, verdict.output]).toEqual(['wrong', 'result']);
  expect([input, before, after].map(canonical)).toEqual(
    [shader('ior', 'iadd'), shader('ixor', 'iadd'), shader('ixor', 'isub')].map(canonical),
  );
});

test('blames no pass of a sound pipeline', () => {
  expect(bisect(shader('ior', 'iadd'), sequence(harmless), DEFAULT_SETTINGS)).toBeUndefined();
});
