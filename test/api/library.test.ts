import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { optimize, statistics, verify } from '../../src/index.ts';
import { dispatch } from '../support/dispatch.ts';
import { assemble, disassemble, expectValidSpirv, run } from '../support/khronos.ts';
import { kernel } from '../support/spirv.ts';

/** `bump` and `peek` share `counter`. Nothing here reads `last` or writes `step`, and nothing calls `idle`. */
const LIBRARY = `OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
  OpName %counter "counter" OpName %helper "helper" OpName %idle "idle"
  OpDecorate %bump LinkageAttributes "bump" Export
  OpDecorate %peek LinkageAttributes "peek" Export
  OpDecorate %step LinkageAttributes "step" Export
  OpDecorate %last LinkageAttributes "last" Export
  %u32 = OpTypeInt 32 0 %s32 = OpTypeInt 32 1 %c0 = OpConstant %u32 0 %c1 = OpConstant %u32 1 %c2 = OpConstant %u32 2
  %Pair = OpTypeArray %u32 %c2 %Own = OpTypePointer Private %u32 %OwnPair = OpTypePointer Private %Pair
  %Bump = OpTypeFunction %s32 %s32 %u32 %Peek = OpTypeFunction %u32
  %counter = OpVariable %Own Private %c0 %step = OpVariable %Own Private %c1 %last = OpVariable %OwnPair Private
  %helper = OpFunction %u32 None %Peek %h = OpLabel
    %s = OpLoad %u32 %step %same = OpIMul %u32 %s %c1 OpReturnValue %same OpFunctionEnd
  %idle = OpFunction %u32 None %Peek %i = OpLabel OpReturnValue %c2 OpFunctionEnd
  %bump = OpFunction %s32 None %Bump %by = OpFunctionParameter %s32 %unused = OpFunctionParameter %u32 %b = OpLabel
    %unit = OpFunctionCall %u32 %helper %gain = OpIMul %u32 %by %unit %old = OpFunctionCall %u32 %peek
    %new = OpIAdd %u32 %old %gain OpStore %counter %new %second = OpAccessChain %Own %last %c1 OpStore %second %gain
    %result = OpBitcast %s32 %old OpReturnValue %result OpFunctionEnd
  %peek = OpFunction %u32 None %Peek %p = OpLabel %now = OpLoad %u32 %counter OpReturnValue %now OpFunctionEnd`;

const library = (from = '', to = '') => assemble(LIBRARY.replace(from, to));

const CLIENT = {
  preamble: 'OpCapability Linkage',
  annotations: ['bump', 'peek', 'step', 'last']
    .map((name) => `OpDecorate %${name} LinkageAttributes "${name}" Import`)
    .join('\n'),
  declarations: `%s32 = OpTypeInt 32 1 %Pair = OpTypeArray %u32 %c2
    %Own = OpTypePointer Private %u32 %OwnPair = OpTypePointer Private %Pair
    %Bump = OpTypeFunction %s32 %s32 %u32 %Peek = OpTypeFunction %u32
    %step = OpVariable %Own Private %last = OpVariable %OwnPair Private
    %bump = OpFunction %s32 None %Bump %by = OpFunctionParameter %s32 %unused = OpFunctionParameter %u32 OpFunctionEnd
    %peek = OpFunction %u32 None %Peek OpFunctionEnd`,
  body: `%signed = OpBitcast %s32 %x OpStore %step %c3 %r1 = OpFunctionCall %s32 %bump %signed %c0
    OpStore %step %y %r2 = OpFunctionCall %s32 %bump %signed %c0
    %second = OpAccessChain %Own %last %c1 %gain = OpLoad %u32 %second OpStore %px %gain OpStore %py %c7
    %total = OpFunctionCall %u32 %peek OpStore %out %total OpReturn`,
};

const client = (from = '', to = '') => kernel({ ...CLIENT, body: CLIENT.body.replace(from, to) });

function optimized(input: Uint8Array, passes = '-O'): Uint8Array {
  const { output, warnings, verdict } = optimize(input, { to: 'spirv', passes, verify: true });
  expect({ warnings, kind: verdict?.kind }).toEqual({ warnings: [], kind: 'same' });
  expectValidSpirv(output, 'spv1.3');
  return output;
}

function linked(modules: Uint8Array[], flags: string[] = []): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'burnish-library-'));
  try {
    const paths = modules.map((_, index) => join(folder, `${index}.spv`));
    for (const [index, path] of paths.entries()) writeFileSync(path, modules[index]);
    const output = join(folder, 'linked.spv');
    expect(run('spirv-link', ['--target-env', 'spv1.3', ...flags, ...paths, '-o', output], '').log).toBe('');
    return new Uint8Array(readFileSync(output));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const resultOf = (program: Uint8Array) => dispatch(readSpirv(program), [{ set: 0, binding: 0, words: [5, 10, 0] }]);

test('a library loses its calls and unused functions, and keeps what it exports', () => {
  const text = disassemble(optimized(library()));
  expect(text).not.toMatch(/OpFunctionCall|%helper|%idle/);
  expect(text.match(/"\w+" Export/g)?.sort()).toEqual(['bump', 'last', 'peek', 'step'].map((it) => `"${it}" Export`));
  expect(text).toMatch(/OpTypeFunction %int %int %uint\n/);
  expect(text.match(/OpIMul/g)).toHaveLength(1);
});

test.each(['-O', '-Os'])('after %s, either side links to the other and computes what it did', (passes) => {
  for (const side of [client(), optimized(client(), passes)]) {
    for (const other of [library(), optimized(library(), passes)]) {
      const program = linked([side, other]);
      expectValidSpirv(program);
      expect(resultOf(program)).toEqual([[50, 7, 65]]);
    }
  }
});

test('a module with an entry point and exports keeps the state that they share', () => {
  const both = optimized(linked([client(), library()], ['--create-library']));
  expect(resultOf(both)).toEqual([[50, 7, 65]]);
  expect(disassemble(both)).toMatch(/"peek" Export.*%counter = OpVariable \S+ Private/s);
});

test('what spirv-link makes of types that two modules spell differently is mended', () => {
  // The second pointer has become the first, and the plain array has taken the first module's length.
  const merged = `OpCapability Shader OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450 OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0 OpDecorate %Spaced ArrayStride 16
    %void = OpTypeVoid %Main = OpTypeFunction %void %u32 = OpTypeInt 32 0 %Place = OpTypeVector %u32 2
    %two = OpConstant %u32 2 %again = OpConstant %u32 2 %place = OpConstantComposite %Place %two %two
    %Pair = OpTypeArray %u32 %two %Spaced = OpTypeArray %u32 %again %pair = OpConstantNull %Pair
    %Data = OpTypeStruct %Spaced %Address = OpTypePointer PhysicalStorageBuffer %Data
    OpTypeForwardPointer %Address PhysicalStorageBuffer
    %main = OpFunction %void None %Main %entry = OpLabel
    %spaced = OpCopyLogical %Spaced %pair %data = OpCompositeConstruct %Data %spaced
    %address = OpBitcast %Address %place OpStore %address %data Aligned 16 OpReturn OpFunctionEnd`;
  expectValidSpirv(optimize(assemble(merged, 'vulkan1.2'), { to: 'spirv' }).output);
});

test('an import that nothing calls goes', () => {
  const output = optimized(client('OpFunctionCall %u32 %peek', 'OpCopyObject %u32 %x'));
  expect(disassemble(output)).not.toContain('"peek"');
});

test('IR text holds a library', () => {
  for (const input of [client(), library()]) {
    const text = optimize(input, { to: 'ir' }).output;
    expect(verify(input, optimize(text, { to: 'spirv' }).output).kind).toBe('same');
  }
});

test('what needs a whole program says to link it', () => {
  const message = 'a.spv: the module is a library: link it first';
  expect(() => optimize(client(), { file: 'a.spv', to: 'wgsl' })).toThrow(message);
  expect(() => optimize(client(), { file: 'a.spv', target: 'v3d' })).toThrow(message);
  expect(() => statistics(library(), { file: 'a.spv' })).toThrow(message);
});

describe('verify finds', () => {
  test.each([
    ['a wrong result', 'OpBitcast %s32 %old', 'OpBitcast %s32 %new', { entry: 'export "bump"' }],
    ['a lost write to an exported variable', 'OpStore %second %gain', '', { entry: 'export "bump"' }],
    ['an exported variable that is taken for a constant', 'OpLoad %u32 %step', 'OpCopyObject %u32 %c1', {}],
    ['a lost write that only a later call sees', 'OpStore %counter %new', '', { entry: 'all exports in turn' }],
    ['a lost export', 'OpDecorate %peek LinkageAttributes "peek" Export', '', { output: 'exports' }],
    ['another initializer', '%Own Private %c1', '%Own Private %c2', { output: 'variable "step"' }],
  ])('%s', (_, from, to, expected) => {
    expect(verify(library(), library(from, to))).toMatchObject({ kind: 'differs', ...expected });
  });

  test('another signature', () => {
    const changed = LIBRARY.replace('%s32 %s32 %u32', '%s32 %s32 %s32').replace('Parameter %u32', 'Parameter %s32');
    expect(verify(library(), assemble(changed))).toMatchObject({ output: 'signature of "bump"' });
  });

  test('a fault behind state that has no initializer', () => {
    const blank = LIBRARY.replace('%Own Private %c0', '%Own Private');
    expect(verify(assemble(blank), assemble(blank.replace('OpIAdd', 'OpISub'))).kind).toBe('differs');
  });

  test.each([
    ['a lost call of an import', '%r1 = OpFunctionCall %s32 %bump %signed %c0', ''],
    ['a lost write that only an import sees', 'OpStore %step %c3', ''],
  ])('%s', (_, from, to) => expect(verify(client(), client(from, to)).kind).toBe('differs'));
});
