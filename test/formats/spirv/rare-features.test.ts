import { expect, test } from 'vitest';
import { instructions } from '../../../src/formats/spirv/grammar.ts';
import { readSpirv, writeSpirv } from '../../../src/formats/spirv/index.ts';
import { Unmodelled } from '../../../src/ir/error.ts';
import { inline } from '../../../src/passes/module/inline.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { constantVars } from '../../../src/passes/variables/constant-vars.ts';
import { sequence } from '../../../src/pipelines/pipeline.ts';
import { OPTIMIZE } from '../../../src/pipelines/portable.ts';
import { runPipeline } from '../../../src/pipelines/runner.ts';
import { dispatch } from '../../support/dispatch.ts';
import { assemble, compileGlsl, disassemble, expectValidSpirv } from '../../support/khronos.ts';
import { kernel } from '../../support/spirv.ts';
import { rewritten } from './support.ts';

const glsl = (stage: string, extensions: string[], code: string) =>
  compileGlsl(
    ['#version 460', ...extensions.map((name) => `#extension GL_${name} : require`), code].join('\n'),
    stage,
    ['--target-env', 'vulkan1.2'],
  );
const optimized = (bytes: Uint8Array, pipeline = OPTIMIZE) => disassemble(rewritten(bytes, pipeline));
/** For what the validator allows and no compiler at hand writes. */
const edited = (bytes: Uint8Array, edit: (text: string) => string) => assemble(edit(disassemble(bytes)), 'vulkan1.2');

test("keeps the call that fetches a hit object's attributes", () => {
  const bytes = glsl(
    'rgen',
    ['EXT_ray_tracing', 'NV_shader_invocation_reorder'],
    `layout(location = 0) hitObjectAttributeNV vec2 attributes;
    layout(binding = 0) buffer Data { vec2 result; };
    void main() { hitObjectNV hit; hitObjectRecordEmptyNV(hit); hitObjectGetAttributesNV(hit, 0); result = attributes; }`,
  );
  expect(optimized(bytes)).toMatch(/OpHitObjectGetAttributesNV.*OpReturn/s);
});

test('gives no variable an undefined initializer', () => {
  const bytes = kernel({
    declarations: `
      %Table = OpTypeArray %u32 %c7
      %TablePointer = OpTypePointer Private %Table
      %EntryPointer = OpTypePointer Private %u32
      %table = OpVariable %TablePointer Private
      %unknown = OpUndef %Table`,
    body: `
      OpStore %table %unknown
      %p = OpAccessChain %EntryPointer %table %x
      %z = OpLoad %u32 %p
      OpStore %out %z
      OpReturn`,
  });
  expect(disassemble(rewritten(bytes, sequence(constantVars)))).toMatch(/OpVariable \S+ Private\n/);
});

test('makes no null device address for the unwritten part of a table', () => {
  const bytes = glsl(
    'comp',
    ['EXT_buffer_reference'],
    `layout(buffer_reference) buffer Cell { uint x; };
    struct Row { Cell cell; uint key; };
    layout(binding = 0) buffer Data { uint n; };
    void main() { Row rows[2]; rows[0].key = 1; rows[1].key = 5; n = rows[n].key; }`,
  );
  expect(optimized(bytes)).toMatch(/OpVariable \S+ Private %/);
});

test('gives both sides of a logical copy the same length constant', () => {
  const bytes = edited(
    kernel({
      annotations: 'OpDecorate %Spread ArrayStride 16',
      declarations: `
        %s32 = OpTypeInt 32 1
        %s7 = OpConstant %s32 7
        %Spread = OpTypeArray %u32 %c7
        %Tight = OpTypeArray %u32 %c7
        %TightPointer = OpTypePointer Private %Tight
        %SignedPointer = OpTypePointer Private %s32
        %tight = OpVariable %TightPointer Private
        %signed = OpVariable %SignedPointer Private %s7`,
      body: `
        %whole = OpLoad %Tight %tight
        %spread = OpCopyObject %Spread %whole
        %z = OpCompositeExtract %u32 %spread 0
        OpStore %out %z
        OpReturn`,
    }),
    // The kernel is SPIR-V 1.3, which has no logical copy, and lists fewer variables.
    (text) =>
      text
        .replace('OpCopyObject', 'OpCopyLogical')
        .replace('"main"', `"main" ${text.match(/%\w+(?= = OpVariable)/g)?.join(' ')}`),
  );
  expectValidSpirv(bytes);
  expect(optimized(bytes, [])).toContain('OpCopyLogical');
});

test('says that the address parameters of a function may alias', () => {
  const bytes = glsl(
    'comp',
    ['EXT_buffer_reference'],
    `layout(buffer_reference) buffer Cell { uint x; };
    layout(binding = 0) buffer Data { Cell a; Cell b; };
    void mix(const Cell direct, Cell held) { direct.x = 1; held.x = direct.x; }
    void main() { mix(a, b); }`,
  );
  const text = optimized(bytes, []);
  expect(text).toContain('OpDecorate %direct Aliased\n');
  expect(text).toContain('OpDecorate %held AliasedPointer\n');
});

test('takes no stride from a pointer that cannot step', () => {
  const bytes = kernel({
    preamble: 'OpCapability VariablePointers',
    annotations: 'OpDecorate %LocalPointer ArrayStride 4\nOpDecorate %CellPointer ArrayStride 4',
    declarations: '%LocalPointer = OpTypePointer Function %u32',
    body: 'OpReturn',
  });
  const withLocal = assemble(
    disassemble(bytes).replace(/OpLabel\n/, '$&%local = OpVariable %_ptr_Function_uint Function\n'),
  );
  const text = optimized(withLocal, []);
  expect(text).toContain('OpDecorate %_ptr_StorageBuffer_uint ArrayStride 4');
  expect(text).not.toContain('OpDecorate %_ptr_Function_uint ArrayStride');
});

test('does not forward a conversion that has a rounding mode', () => {
  const bytes = glsl(
    'comp',
    ['EXT_shader_explicit_arithmetic_types_float16'],
    `layout(binding = 0) buffer Data { float wide; float16_t narrow; float16_t twice; };
    void main() { narrow = float16_t(wide); twice = narrow + narrow; }`,
  );
  const rounded = edited(bytes, (text) =>
    text.replace('OpDecorate', `OpDecorate ${text.match(/%\w+(?= = OpFConvert)/)} FPRoundingMode RTZ\n$&`),
  );
  expect(optimized(rounded)).toContain('FPRoundingMode RTZ');
});

test('carries an image out of the construct whose call returned it', () => {
  const bytes = assemble(`
    OpCapability Shader
    OpCapability ImageQuery
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %texture DescriptorSet 0
    OpDecorate %texture Binding 0
    %void = OpTypeVoid
    %u32 = OpTypeInt 32 0
    %zero = OpConstant %u32 0
    %Image = OpTypeImage %u32 2D 0 0 0 1 Unknown
    %ImagePointer = OpTypePointer UniformConstant %Image
    %texture = OpVariable %ImagePointer UniformConstant
    %signature = OpTypeFunction %void
    %getter = OpTypeFunction %Image
    %get = OpFunction %Image None %getter
    %start = OpLabel
    %loaded = OpLoad %Image %texture
    OpReturnValue %loaded
    OpFunctionEnd
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpSelectionMerge %end None
    OpSwitch %zero %inner
    %inner = OpLabel
    %image = OpFunctionCall %Image %get
    OpBranch %end
    %end = OpLabel
    %levels = OpImageQueryLevels %u32 %image
    OpReturn
    OpFunctionEnd`);
  expectValidSpirv(bytes);
  const module = readSpirv(bytes);
  runPipeline(sequence(inline), { ...DEFAULT_SETTINGS, module });
  expect(module.functions).toHaveLength(1);
  expectValidSpirv(writeSpirv(module));
});

test('aligns the store of what modf gives through a device address', () => {
  const bytes = glsl(
    'comp',
    ['EXT_buffer_reference'],
    `layout(buffer_reference) buffer Cell { float whole; };
    layout(binding = 0) buffer Data { Cell cell; float x; };
    void main() { cell.whole = 1.0; x = fract(x); }`,
  );
  const withModf = edited(bytes, (text) => text.replace(/Fract (%\w+)/, `Modf $1 ${text.match(/(?<=OpStore )%\w+/)}`));
  expect(optimized(withModf, []).match(/OpStore .* Aligned/g)).toHaveLength(2);
});

test('gives a decoration once, though groups gave it again', () => {
  const bytes = kernel({
    annotations: `OpDecorate %set DescriptorSet 0 %set = OpDecorationGroup OpGroupDecorate %set %data
      OpDecorate %shared Coherent %shared = OpDecorationGroup OpGroupMemberDecorate %shared %Data 0
      OpMemberDecorate %Data 0 Coherent`,
    body: 'OpStore %out %x OpReturn',
  });
  expectValidSpirv(bytes);
  expect(
    optimized(bytes)
      .match(/DescriptorSet|Coherent/g)
      ?.sort(),
  ).toEqual(['Coherent', 'DescriptorSet']);
});

test.each([
  ['DescriptorSet 1', '%data'],
  ['BufferBlock', '%Data'],
])('does not choose between decorations that disagree: %s', (decoration, target) => {
  const annotations = `OpDecorate %group ${decoration} %group = OpDecorationGroup OpGroupDecorate %group ${target}`;
  expect(() => readSpirv(kernel({ annotations, body: 'OpReturn' }))).toThrow(Unmodelled);
});

test('keeps the length of an array at 64 bits', () => {
  const bytes = kernel({
    preamble: 'OpCapability Int64',
    declarations: '%u64 = OpTypeInt 64 0',
    body: `%n = OpArrayLength %u64 %data 0 %square = OpIMul %u64 %n %n %low = OpUConvert %u32 %square
      OpStore %out %low OpReturn`,
  });
  const module = readSpirv(bytes);
  expect(dispatch(module, [{ set: 0, binding: 0, words: [0, 0, 0] }])).toEqual([[0, 0, 9]]);
  runPipeline(OPTIMIZE, { ...DEFAULT_SETTINGS, module });
  expect(disassemble(writeSpirv(module))).toContain('OpArrayLength %ulong');
});

test('knows the capabilities of the newest grammar', () => {
  const bytes = kernel({
    preamble: 'OpCapability !4229 OpExtension "SPV_EXT_ocp_microscaling_types"',
    body: '%same = OpIAdd %u32 %x %c0 OpStore %out %same OpReturn',
  });
  const module = readSpirv(bytes);
  runPipeline(OPTIMIZE, { ...DEFAULT_SETTINGS, module });
  expect(readSpirv(writeSpirv(module)).capabilities).toContain('Float4EXT');
});

test('finds a renamed instruction by the name that stored IR text has', () => {
  expect(instructions().named('OpCooperativeMatrixReduceNV')).toBe(
    instructions().named('OpCooperativeMatrixReduceEXT'),
  );
  expect(instructions().named('OpCooperativeMatrixReduceNV')?.value).toBe(5366);
});

test('zeroes workgroup memory with OpConstantNull, as Vulkan demands', () => {
  const bytes = glsl(
    'comp',
    ['EXT_null_initializer'],
    `layout(local_size_x = 4) in;
    shared int count = {};
    shared vec2 sum = {};
    shared uint cells[4] = {};
    layout(binding = 0) buffer Data { vec4 result; };
    void main() { atomicAdd(count, 1); atomicAdd(cells[count & 3], 1u); sum.x += 1.0; barrier(); result = vec4(sum, count, cells[1]); }`,
  );
  expect(optimized(bytes).match(/OpVariable \S+ Workgroup %/g)).toHaveLength(3);
});

test('declares the size of a workgroup before a cooperative matrix that spans one', () => {
  const source = `#version 460
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_NV_cooperative_matrix2 : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(local_size_x_id = 0) in;
    layout(binding = 0) buffer Data { float cells[]; };
    coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> tile;
    void main() {
      coopMatLoad(tile, cells, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
      coopMatStore(tile, cells, 256, 16, gl_CooperativeMatrixLayoutRowMajor);
    }`;
  expectValidSpirv(writeSpirv(readSpirv(compileGlsl(source, 'comp', ['--target-env', 'vulkan1.3']))));
});
