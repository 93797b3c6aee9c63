import { expect, test } from 'vitest';
import { compile } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { planFor } from '../../src/compile/plan.ts';
import { checkOutput } from '../../src/compile/self-check.ts';
import { optimize, verify } from '../../src/index.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { walk } from '../../src/ir/walk.ts';
import { functionPass } from '../../src/passes/pass.ts';
import { sequence } from '../../src/pipelines/pipeline.ts';
import { compileGlsl } from '../support/khronos.ts';

const shader = (body) =>
  compileGlsl(
    `#version 450
    #extension GL_EXT_debug_printf : require
    layout(constant_id = 0) const int bias = 1;
    layout(binding = 0) buffer Data { int x; int y; } data;
    void main() { ${body} }`,
    'comp',
  );
const ADD = shader('data.y = data.x + bias;');
const SUBTRACT = shader('data.y = data.x - bias;');

const replacing = (name, from, to) =>
  functionPass({ name, summary: '' }, (func) =>
    walk(func.body, (inst) => {
      if (inst.op !== from) return false;
      inst.op = to;
      return true;
    }),
  );

test('compares shaders across formats', () => {
  expect(verify(ADD, optimize(ADD, { to: 'ir' }).output)).toMatchObject({
    kind: 'same',
    coverage: { reached: 1, total: 1 },
  });
  expect(verify(ADD, SUBTRACT)).toMatchObject({ kind: 'differs', output: 'set 0 binding 0 byte 4' });
});

test('an error says which shader is bad', () => {
  expect(() => verify(ADD, new Uint8Array(), { beforeFile: 'a', afterFile: 'b' })).toThrow(/^b: word 0: /);
  expect(() => verify(ADD, ADD, { seed: 0.5 })).toThrow('the seed 0.5 is no 32-bit whole number');
});

test('the self-check names the first pass that made a difference, and shows its change', () => {
  const pipeline = sequence(
    replacing('idle', Op.IMul, Op.IAdd),
    replacing('guilty', Op.IAdd, Op.ISub),
    replacing('later', Op.ISub, Op.IMul),
  );
  const plan = { ...planFor(FULL_KIT, { file: 'a.spv' }), pipeline };
  const check = () => checkOutput(ADD, compile(ADD, plan).output, plan);
  expect(check).toThrow(/^a\.spv: not written: pass guilty changed what the shader does\ndiffers in /);
  expect(check).toThrow(/\n--- before guilty\n\+\+\+ after guilty\n[\s\S]*\n-.* iadd .*\n\+.* isub /);
});

test('the self-check blames the writer when no pass is guilty', () => {
  const plan = planFor(FULL_KIT, { file: 'a.spv' });
  expect(() => checkOutput(ADD, SUBTRACT, plan)).toThrow('a.spv: not written: the writer changed what the shader does');
  expect(() => checkOutput(ADD, ADD.subarray(0, 40), plan)).toThrow("the writer's output cannot be read back");
});

test.each([
  { specDefaults: { 0: 5 } },
  { specDefaults: { 0: 5 }, freezeSpecConstants: true },
  { stripDebug: true },
  { stripNonSemantic: true },
])('what %j asks for is no difference to the self-check', (options) => {
  const input = shader('debugPrintfEXT("%d", data.x); data.y = data.x + bias;');
  const plan = planFor(FULL_KIT, options);
  expect(checkOutput(input, compile(input, plan).output, plan).kind).toBe('same');
});
