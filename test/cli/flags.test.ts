import { expect, test } from 'vitest';
import { describePipeline } from '../../src/compile/describe.ts';
import { optimize } from '../../src/index.ts';
import { ALL_PASSES } from '../../src/passes/index.ts';
import { OPTIMIZE, OPTIMIZE_SIZE } from '../../src/pipelines/portable.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';
import { WRITTEN_TEXT } from '../support/manual.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

const SHADER = compileGlsl(
  `#version 450
  #extension GL_EXT_debug_printf : require
  layout(constant_id = 1) const int count = 1;
  layout(constant_id = 2) const float scale = 1.0;
  layout(constant_id = 3) const int spare = 9;
  layout(binding = 7) uniform sampler2D unusedMap;
  layout(location = 5) in vec4 unusedInput;
  layout(location = 0) in float x;
  layout(location = 0) out vec2 color;
  void main() {
    debugPrintfEXT("hello");
    color = vec2(count * scale, x * 0.0);
  }`,
  'frag',
  ['--target-env', 'vulkan1.1'],
);

function optimized(...flags) {
  const { status, stderr, bytes } = sandbox().burnish(['opt', ...flags, '-'], SHADER);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expectValidSpirv(bytes);
  return disassemble(bytes);
}

test.each([
  ['--strip-debug', /OpName/],
  ['--strip-nonsemantic', /NonSemantic/],
  ['--freeze-spec-const', /OpSpecConstant/],
])('%s drops %s', (flag, pattern) => {
  expect(disassemble(optimize(SHADER).output)).toMatch(pattern);
  expect(optimized(flag)).not.toMatch(pattern);
});

test.each([
  ['--preserve-bindings', /Binding 7/],
  ['--preserve-interface', /Location 5/],
  ['--passes=cse', /Binding 7/],
])('%s keeps %s', (flag, pattern) => {
  expect(disassemble(optimize(SHADER).output)).not.toMatch(pattern);
  expect(optimized(flag)).toMatch(pattern);
});

test('only --float-mode exact keeps a product with zero', () => {
  const product = /OpFMul %float %\w+ %float_0\n/;
  expect(optimized('--passes=algebraic')).not.toMatch(product);
  expect(optimized('--passes=algebraic', '--float-mode=exact')).toMatch(product);
});

test('--print-after and --time-passes report on the standard error, and change nothing', () => {
  const passes = 'inline,loop(vars-to-ssa)';
  const flags = `--passes ${passes} --print-after vars-to-ssa --time-passes --validate-after-all`;
  const { bytes, stderr } = sandbox().burnish(`opt - ${flags}`, EXAMPLE);
  expect(bytes).toEqual(Buffer.from(optimize(EXAMPLE, { passes }).output));
  expect(stderr).toContain(`// <stdin>: after vars-to-ssa\n${optimize(EXAMPLE, { passes, to: 'ir' }).output}`);
  expect(stderr).toContain('// <stdin>: after vars-to-ssa: no change\n');
  expect(stderr).not.toContain('after inline');
  expect(stderr).toMatch(/^ +[\d.]+ +[\d.]+% +2 +1 {2}vars-to-ssa$/m);
});

test('--set-spec-const-default-value sets defaults, and unused constants stay', () => {
  const text = optimized('--set-spec-const-default-value', '1:3  2:4.5', '--preserve-spec-constants');
  expect(text.match(/OpSpecConstant .*/g).sort()).toEqual([
    'OpSpecConstant %float 4.5',
    'OpSpecConstant %int 3',
    'OpSpecConstant %int 9',
  ]);
});

test('--target-env refuses a shader that is too new, and the flags of the validator change nothing', () => {
  const flags = ['--target-env=vulkan1.1', '--scalar-block-layout', '--relax-block-layout', '--skip-block-layout'];
  expect(optimized('-O', ...flags)).toBe(disassemble(optimize(SHADER).output));
  expect(sandbox().burnish('opt --target-env vulkan1.0 -', SHADER)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: '<stdin>: the shader is SPIR-V 1.3, and vulkan1.0 takes at most 1.0\n',
  });
});

test.each([
  ['optimise', /unknown command 'optimise'/],
  ['opt - --strip-debugs', /unknown option '--strip-debugs'\n.*--strip-debug\?/],
  ['opt - -O3', /unknown option '-O3'/],
  ['-O a.spv -o b.spv', /unknown option '-O'\n.*burnish opt /],
  ['a.spv -o b.spv', /unknown command 'a.spv'\n.*burnish opt /],
  ['verify -Os a.spv b.spv', /unknown option '-Os'\n$/],
  ['opt - -o --verify', /argument '--verify' is invalid. Expected a path/],
  ['opt - --cache -O', /argument '-O' is invalid. Expected a path/],
  ['opt - --jobs 0', /Expected a whole number from 1/],
  ['opt - --passes lop(-O)', /^burnish: unknown pass 'lop'; did you mean .*loop/],
  ['opt - --print-after al,', /^burnish: unknown pass 'al'; did you mean all/],
  ['opt - --float-mode quick', /^burnish: unknown float mode 'quick'/],
  ['opt - --set-spec-const-default-value 1=3', /Expected ID:VALUE, found '1=3'/],
])('%s is bad usage', (args, message) => {
  expect(sandbox().burnish(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('dis prints text that opt reads back, under any name', () => {
  const { burnish, read } = sandbox({ 'a.spv': EXAMPLE });
  expect(burnish('dis a.spv -o a.txt').status).toBe(0);
  expect(read('a.txt').toString()).toBe(optimize(EXAMPLE, { to: 'ir', passes: '' }).output);
  expect(burnish('opt a.txt -o b.SPV').status).toBe(0);
  expectValidSpirv(read('b.SPV'));
});

test('dis does not write over its input', () => {
  const { burnish, read } = sandbox({ 'a.spv': EXAMPLE });
  expect(burnish('dis a.spv -o ./a.spv')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('over its input'),
  });
  expect(Buffer.compare(read('a.spv'), EXAMPLE)).toBe(0);
});

test('passes lists every pass, or the pipelines in the order given', () => {
  const { burnish } = sandbox();
  const { stdout } = burnish('passes');
  for (const { summary } of ALL_PASSES) expect(stdout).toContain(summary);
  expect(burnish('passes -Os --passes -O').stdout).toBe(
    [...describePipeline([...OPTIMIZE_SIZE, ...OPTIMIZE]), ''].join('\n'),
  );
});

test('the manual names every flag', () => {
  const flags = ['opt', 'link', 'verify', 'dis', 'passes'].flatMap((name) =>
    sandbox()
      .burnish([name, '--help'])
      .stdout.match(/--[a-z-]+/g),
  );
  expect(flags.filter((flag) => !WRITTEN_TEXT.includes(flag))).toEqual([]);
});
