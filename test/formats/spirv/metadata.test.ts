import { expect, test } from 'vitest';
import { optimize } from '../../../src/index.ts';
import { assemble, compileGlsl, disassemble, expectValidSpirv } from '../../support/khronos.ts';

const shader = ({ inMain = '' } = {}) =>
  assemble(`
    OpCapability Shader
    OpExtension "SPV_KHR_non_semantic_info"
    %set = OpExtInstImport "NonSemantic.Engine"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %material = OpString "material"
    OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
    OpDecorate %unused DescriptorSet 0
    OpDecorate %unused Binding 3
    %void = OpTypeVoid
    %i32 = OpTypeInt 32 1
    %Data = OpTypeStruct %i32
    %Pointer = OpTypePointer StorageBuffer %Data
    %Main = OpTypeFunction %void
    %Hook = OpTypeFunction %i32 %i32
    %minus = OpConstant %i32 -7
    %unused = OpVariable %Pointer StorageBuffer
    %early = OpExtInst %void %set 1 %material %unused %minus %Data
    %main = OpFunction %void None %Main
    %start = OpLabel
    %ignored = OpFunctionCall %i32 %hook %minus
    ${inMain}
    OpReturn
    OpFunctionEnd
    %hook = OpFunction %i32 None %Hook
    %parameter = OpFunctionParameter %i32
    %body = OpLabel
    OpReturnValue %minus
    OpFunctionEnd
    %late = OpExtInst %void %set 2 %hook %early
    %last = OpExtInst %void %set 3 %late`);

const numbersIn = (bytes) =>
  [...disassemble(bytes).matchAll(/OpExtInst %void %\w+ (\d+)/g)].map(([, number]) => number);

test.each([{}, { stripDebug: true }, { passes: '-Os' }])(
  'stays in order, with all that it names, under %j',
  (options) => {
    const { output, warnings, verdict } = optimize(shader(), { ...options, verify: true });
    expectValidSpirv(output);
    expect([warnings, verdict.kind, numbersIn(output)]).toEqual([[], 'same', ['1', '2', '3']]);
    const text = disassemble(output);
    for (const kept of ['"material"', 'Binding 3', 'OpConstant %int -7', 'OpFunctionParameter'])
      expect(text).toContain(kept);
    expect(text).not.toContain('OpFunctionCall');
  },
);

test('stays in a function too', () => {
  const { output } = optimize(shader({ inMain: '%mark = OpExtInst %void %set 4 %early %ignored' }));
  expectValidSpirv(output);
  expect(numbersIn(output)).toEqual(['1', '4', '2', '3']);
});

test('stays by way of IR text', () => {
  const { output } = optimize(optimize(shader(), { to: 'ir' }).output, { to: 'spirv' });
  expect(output).toEqual(optimize(shader()).output);
});

test('that names the function around it is no recursion', () => {
  const input = shader({ inMain: '%mark = OpExtInst %void %set 4 %main' });
  expect(optimize(input)).toEqual({ output: input, warnings: [expect.stringContaining('written unchanged')] });
});

test('that names debug information keeps that from being stripped, and says so', () => {
  const text = disassemble(compileGlsl('#version 460\nvoid main() {}', 'comp', ['-gVS']));
  const input = assemble(
    text
      .replace('OpMemoryModel', '%set = OpExtInstImport "NonSemantic.Engine"\n$&')
      .replace(/(%\w+) = .* DebugCompilationUnit .*/, '$&\n%note = OpExtInst %void %set 1 $1'),
  );
  expect(() => optimize(input, { stripDebug: true })).toThrow(
    'cannot strip debug information: NonSemantic.Engine names debug information',
  );
});

test('goes on request, and so does what only it named', () => {
  const { output, warnings } = optimize(shader(), { stripNonSemantic: true });
  expect(warnings).toEqual([]);
  expect(disassemble(output)).not.toMatch(/NonSemantic|material|Binding 3|OpFunctionParameter/);
});

test.each([{ to: 'wgsl' }, { target: 'v3d' }])('has no place in the output of %j', (options) => {
  expect(optimize(shader(), options).warnings).toEqual(['dropped the NonSemantic.Engine instructions']);
});
