import { expect, test } from 'vitest';
import { compileGlsl, optimize, verify } from '../../../src/index.ts';
import { mediump } from '../../../src/passes/values/mediump.ts';
import { compareModules } from '../../../src/verify/index.ts';
import { disassemble, expectValidSpirv } from '../../support/khronos.ts';
import { expectUnchanged, parse } from '../../support/rewrite.ts';

const fast = { floatMode: 'fast' } as const;

const func = (body) => `fn f(%a: f32, %b: f32) -> f32 {\n${body}\nreturn %r\n}`;
const PAIR = '%s = fadd %a, %b !relaxed \n %r = fmul %s, %s !relaxed';

const narrowed = (text) => optimize(`burnish-ir 1 ${text}`, { passes: 'mediump', ...fast }).output;

test('converts only at the border of connected operations', () => {
  const output = narrowed(func(PAIR));
  expect(output.match(/(?<== )\w+/g)).toEqual(['f2f', 'f2f', 'fadd', 'fmul', 'f2f']);
  expect(output).not.toContain('!relaxed');
  expect(compareModules(parse(func(PAIR)), parse(output), fast).kind).toBe('same');
  expectUnchanged(mediump, output, fast);
});

test('needs the fast mode', () => {
  expectUnchanged(mediump, func(PAIR));
});

test.each([
  ['a lone operation', '%s = fadd %a, %b \n %r = fmul %s, %s !relaxed'],
  ['exact code', '%s = fadd %a, %b !exact !relaxed \n %r = fmul %s, %s !exact !relaxed'],
  ['a constant that would be flushed', '%s = fadd %a, %b !relaxed \n %r = fmax %s, 0.000001 !relaxed'],
  ['a constant that would be infinite', '%s = fadd %a, %b !relaxed \n %r = fmin %s, 100000.0 !relaxed'],
  [
    'a select that may carry full precision',
    '%c = flt %a, %b \n %s = fadd %a, %b !relaxed \n %t = select %c, %s, %a \n %u = fmul %t, %t !relaxed \n %r = fadd %t, %u',
  ],
])('keeps %s', (_, body) => {
  expectUnchanged(mediump, func(body), fast);
});

test('verification allows 16-bit rounding only of relaxed values, and only in the fast mode', () => {
  const rounded = (value) => `%h: f16 = f2f ${value} \n %r: f32 = f2f %h`;
  const verdict = (body, flag, options) =>
    compareModules(
      parse(func(`${body} ${flag}`.replace('%x', '%r'))),
      parse(func(`${body} \n ${rounded('%x')}`)),
      options,
    ).kind;
  for (const body of ['%x = fadd %a, %b', '%c = flt %a, %b \n %x = select %c, %a, %b']) {
    expect(verdict(body, '!relaxed', fast)).toBe('same');
    expect(verdict(body, '!relaxed', {})).toBe('differs');
    expect(verdict(body, '', fast)).toBe('differs');
  }
  expect(compareModules(parse(func(PAIR)), parse(narrowed(func(PAIR.replace('fadd', 'fsub')))), fast).kind).toBe(
    'differs',
  );
});

const loop = (precision) => `#version 310 es
  precision ${precision} float;
  layout(location = 0) in vec4 tint;
  layout(location = 1) flat in highp int count;
  layout(location = 0) out vec4 color;
  void main() {
    vec4 sum = tint;
    float weight = 1.0;
    for (highp int i = 0; i < (count & 7); i++) {
      sum = sum * 0.75 + tint.wzyx * weight;
      weight *= 0.5;
    }
    color = sum;
  }`;

test('a mediump loop runs on 16-bit phis, with no conversion inside', async () => {
  const { output: input } = await compileGlsl(loop('mediump'), { stage: 'frag' });
  const { output } = optimize(input, fast);
  expectValidSpirv(output);
  const text = disassemble(output);
  expect(text).toContain('OpCapability Float16');
  expect(text.match(/(?<=OpPhi %)\w*(half|float)/g).sort()).toEqual(['half', 'v4half']);
  expect(text).not.toMatch(/OpTypePointer \w+ %\w*half/);
  const afterHeader = text.slice(text.indexOf('OpLoopMerge'));
  const [, merge] = afterHeader.match(/OpLoopMerge (%\w+)/);
  expect(afterHeader.slice(0, afterHeader.indexOf(`${merge} = OpLabel`))).not.toContain('OpFConvert');
  expect(verify(input, output, fast).kind).toBe('same');
  expect(verify(input, output).kind).toBe('differs');
});

test.each([
  ['highp', fast],
  ['mediump', {}],
])('a %s loop with %j needs no 16-bit floats', async (precision, options) => {
  const { output } = await compileGlsl(loop(precision), { stage: 'frag' });
  expect(disassemble(optimize(output, options).output)).not.toContain('Float16');
});
