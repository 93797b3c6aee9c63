import { expect, test, vi } from 'vitest';
import { optimize, statistics } from '../../src/index.ts';
import { countInstructions } from '../../src/ir/walk.ts';
import { gallium } from '../../src/targets/gallium/index.ts';
import { compileGlsl } from '../support/khronos.ts';
import { parse } from '../support/rewrite.ts';
import { kernel } from '../support/spirv.ts';

const asItIs = (shader) => statistics(shader, { optimize: false }).shaders[0].metrics;

test('counts what the reader would drop, when not optimizing', () => {
  const shader = kernel({
    body: `
      %copy = OpCopyObject %u32 %x
      %sum = OpIAdd %u32 %copy %y
      OpStore %out %sum
      OpMemoryBarrier %c1 %c0
      OpBranch %next
      %next = OpLabel
      OpReturn`,
  });
  expect(statistics(shader, { file: 'a.spv', optimize: false }).shaders).toEqual([
    {
      file: 'a.spv',
      stage: 'CS',
      metrics: {
        instructions: 11,
        alu: 2,
        texture: 0,
        memory: 6,
        'control-flow': 2,
        other: 1,
        loops: 0,
        'max-live': 2,
        bytes: shader.length,
        'code-bytes': shader.length,
      },
    },
  ]);
});

const SAMPLING = `#version 450
  layout(binding = 0) uniform sampler2D image;
  layout(location = 0) in vec2 uv;
  layout(location = 0) out vec4 colour;
  vec4 blur() { vec4 sum = vec4(0); for (int i = 0; i < int(uv.x); i++) sum += texture(image, uv * i); return sum; }
  void main() { colour = blur() * blur(); }`;

test("a callee's loops and samples count once for each call, and names only in the file's size", () => {
  const metrics = asItIs(compileGlsl(SAMPLING, 'frag'));
  expect(metrics).toMatchObject({ loops: 2, texture: 2 });
  expect(metrics['code-bytes']).toBeLessThan(metrics.bytes);
});

test('optimizing first gives the figures of the optimized file', () => {
  const shader = compileGlsl(SAMPLING, 'frag');
  const { metrics } = statistics(shader, { passes: '-Os' }).shaders[0];
  expect(metrics).toEqual(asItIs(optimize(shader, { passes: '-Os' }).output));
  expect(metrics.instructions).toBeLessThan(asItIs(shader).instructions);
});

test("what a caller keeps across a call adds to the callee's peak", () => {
  const shader = `burnish-ir 1
    %in = var in f32x4 @Location(0)
    %out = var out f32x4 @Location(0)
    entry Vertex "main" main
    fn g() -> f32x4 {
      %a = load %in
      %b = fneg %a
      %c = fmul %a, %b
      return %c
    }
    fn main() {
      %kept = load %in
      %got = call g()
      %sum = fadd %kept, %got
      store %out, %sum
      return
    }`;
  expect(asItIs(shader)['max-live']).toBe(4 + 8);
});

test('each entry point has a label of its own, and the size is counted once', () => {
  const shaders = statistics(`
    @compute @workgroup_size(1) fn a() {}
    @compute @workgroup_size(1) fn b() {}
    @fragment fn c() {}`).shaders;
  expect(shaders.map(({ stage, metrics }) => [stage, metrics.bytes > 0])).toEqual([
    ['CS:a', true],
    ['CS:b', false],
    ['FS', false],
  ]);
});

test("a target's model is asked about the lowered shader, and its answer is marked as an estimate", () => {
  const shader = compileGlsl(SAMPLING, 'frag');
  const driver = gallium.driver(gallium.defaults);
  const estimate = (module, entry) => ({
    functions: module.functions.length,
    size: countInstructions(entry.func.body),
  });
  const spy = vi.spyOn(gallium, 'driver').mockReturnValue({ ...driver, estimate });
  const lowered = parse(optimize(shader, { target: 'gallium' }).output);
  expect(statistics(shader, { target: 'gallium' }).shaders).toEqual([
    { file: 'shader', stage: 'FS', estimatedFor: 'gallium', metrics: estimate(lowered, lowered.entryPoints[0]) },
  ]);
  expect(statistics(shader, { target: 'gallium', passes: '-O' }).shaders).toEqual(
    statistics(optimize(shader).output, { target: 'gallium' }).shaders,
  );
  spy.mockRestore();
});

test('passes on the warnings of its run', () => {
  expect(statistics('fn f() {}').warnings).toEqual([expect.stringContaining('there is no entry point')]);
});

test('refuses bad input and options', () => {
  expect(() => statistics(new Uint8Array(8), { file: 'a.spv', optimize: false })).toThrow('a.spv: word 0: not SPIR-V');
  expect(() => statistics('', { optimize: false, passes: 'dce' })).toThrow('passes cannot run when optimizing is off');
  expect(() => statistics('', { optimise: false })).toThrow('did you mean optimize?');
});
