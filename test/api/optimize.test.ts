import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compile } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { planFor } from '../../src/compile/plan.ts';
import * as api from '../../src/index.ts';
import { modulePass } from '../../src/passes/pass.ts';
import { loop, sequence } from '../../src/pipelines/pipeline.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';

const { BurnishError, optimize } = api;
const EXAMPLE = readFileSync(new URL('../../examples/lighting.frag.spv', import.meta.url));

test('exports only what is promised', () => {
  expect(Object.keys(api).sort()).toEqual([
    'BurnishError',
    'compileGlsl',
    'link',
    'optimize',
    'prepareVariants',
    'report',
    'statistics',
    'verify',
  ]);
});

test('gives valid SPIR-V and leaves its input as it was', () => {
  const input = Uint8Array.from(EXAMPLE);
  const { output, warnings } = optimize(input, { to: 'spirv' });
  expectValidSpirv(output);
  expect(warnings).toEqual([]);
  expect(input).toEqual(Uint8Array.from(EXAMPLE));
});

test('takes bytes that start anywhere in their buffer', () => {
  const shifted = Uint8Array.from([0, ...EXAMPLE]).subarray(1);
  expect(optimize(shifted).output).toEqual(optimize(EXAMPLE).output);
});

test('reads IR text from a string or from bytes, as Windows saves it too', () => {
  const text = optimize(EXAMPLE, { to: 'ir', passes: '' }).output;
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const input of [text, windows, Buffer.from(windows), Buffer.from(windows, 'utf16le')])
    expect(optimize(input, { passes: '' }).output).toBe(text);
  expectValidSpirv(optimize(text, { to: 'spirv' }).output);
});

test('an error carries the file, the place and the reason', () => {
  const read = () => optimize('burnish-ir 1\n\nfn f() { nonsense }', { file: 'a.bir' });
  expect(read).toThrow(BurnishError);
  expect(read).toThrow(expect.objectContaining({ file: 'a.bir', place: { line: 3, column: 10 } }));
  expect(read).toThrow(/^a\.bir:3:10: .*nonsense/);
});

test.each([
  [{ stripDebugs: true }, "unknown option 'stripDebugs'; did you mean stripDebug?"],
  ['-Os', 'the options must be an object'],
  [null, 'the options must be an object'],
  [{ stripDebug: 'no' }, "option 'stripDebug' must be of type boolean"],
  [{ floatMode: 'loose' }, "unknown float mode 'loose'; expected exact, default, relaxed, or fast"],
  [{ to: 'spv' }, "unknown format 'spv'; expected spirv, wgsl, glsl, or ir"],
  [{ targetEnv: 'vulcan1.3' }, "unknown target environment 'vulcan1.3'; did you mean vulkan1.3?"],
  [{ specDefaults: { size: 1 } }, "a specialization constant's id is a whole number, not 'size'"],
])('refuses the options %j', (options, message) => {
  expect(() => optimize(EXAMPLE, options)).toThrow(expect.objectContaining({ name: 'BurnishError', message }));
});

test('takes an ArrayBuffer or words for a mistake that it can name', () => {
  for (const input of [new ArrayBuffer(20), new Uint32Array(5), undefined]) {
    expect(() => optimize(input)).toThrow(new BurnishError('a shader is a Uint8Array or a string'));
  }
});

test('sets the defaults of specialization constants from plain values', () => {
  const shader = compileGlsl(
    `#version 450
    layout(constant_id = 1) const float scale = 1.0;
    layout(constant_id = 2) const bool flip = false;
    void main() { gl_Position = vec4(flip ? scale : 2.0); }`,
    'vert',
  );
  const text = disassemble(optimize(shader, { to: 'spirv', specDefaults: { 1: 0.25, 2: true } }).output);
  expect(text).toMatch(/OpSpecConstant %float 0\.25/);
  expect(text).toMatch(/OpSpecConstantTrue/);
});

test.each([
  { specDefaults: { 0: 1 } },
  { freezeSpecConstants: true },
  { stripNonSemantic: true },
  { stripDebug: true },
])('refuses %j for IR text, where it would do nothing', (options) =>
  expect(() => optimize('burnish-ir 1', options)).toThrow(/needs SPIR-V/),
);

test('a fault in a pass names the file and the pass, and keeps its cause', () => {
  const cause = new TypeError('x is undefined');
  const faulty = modulePass({ name: 'faulty', summary: '' }, () => {
    throw cause;
  });
  const run = () => compile(EXAMPLE, { ...planFor(FULL_KIT, { file: 'a.spv' }), pipeline: sequence(faulty) });
  expect(run).toThrow('a.spv: internal error in pass faulty: x is undefined (this is a bug in Burnish)');
  expect(run).toThrow(expect.objectContaining({ name: 'BurnishError', cause }));
});

test('WGSL has no non-semantic information to strip', () => {
  const wgsl = '@compute @workgroup_size(1) fn main() {}';
  expect(() => optimize(wgsl, { stripNonSemantic: true })).toThrow('needs SPIR-V input');
});

test('passes that never settle give a warning and a valid shader', () => {
  const restless = modulePass({ name: 'restless', summary: '' }, () => true);
  const { output, warnings } = compile(EXAMPLE, { ...planFor(FULL_KIT, {}), pipeline: [loop(restless)] });
  expect(warnings).toEqual(['a loop of passes was stopped after 64 rounds']);
  expectValidSpirv(output);
});
