import { describe, expect, test } from 'vitest';
import { readSpirv, writeSpirv } from '../../../src/formats/spirv/index.ts';
import { parseModule, printModule } from '../../../src/formats/text/index.ts';
import { OPTIMIZE, OPTIMIZE_SIZE } from '../../../src/pipelines/portable.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../../support/khronos.ts';
import { compileFixture, GLSL_FIXTURES, kernel } from '../../support/spirv.ts';
import { expectPreserved, rewritten } from './support.ts';

const optimized = (name: string, ...flags: string[]) =>
  disassemble(rewritten(compileFixture(name, ...flags), OPTIMIZE));
const stripped = (bytes: Uint8Array) => writeSpirv(readSpirv(bytes), { stripDebug: true });

describe.each(GLSL_FIXTURES)('%s', (name) => {
  test('stays valid and the same, as it is and optimized', () => {
    const bytes = compileFixture(name);
    for (const pipeline of [[], OPTIMIZE, OPTIMIZE_SIZE]) expectPreserved(bytes, pipeline);
  });

  test('gives the same module by way of IR text', () => {
    const module = readSpirv(compileFixture(name, '-g'));
    expect(disassemble(writeSpirv(parseModule(printModule(module))))).toBe(disassemble(writeSpirv(module)));
  });
});

test.each(['1.0', '1.1', '1.2', '1.3', '1.4', '1.5', '1.6'])('keeps SPIR-V %s', (version) => {
  for (const name of ['control-flow.comp', 'specialization.comp', 'textures.frag']) {
    const bytes = compileFixture(name, '--target-env', `spirv${version}`);
    expect(expectPreserved(bytes, OPTIMIZE).subarray(4, 8)).toEqual(bytes.subarray(4, 8));
  }
});

test('reads either byte order, at any offset in a buffer', () => {
  const bytes = compileFixture('invariant.vert');
  const swapped = Buffer.concat([Buffer.of(0), Buffer.from(bytes).swap32()]).subarray(1);
  expect(rewritten(swapped)).toEqual(rewritten(bytes));
});

describe('debug information', () => {
  test.each(['-g', '-gVS'])('from %s does not change what is optimized, and its lines survive', (flag) => {
    for (const name of ['control-flow.comp', 'textures.frag']) {
      const written = rewritten(compileFixture(name, flag), OPTIMIZE);
      expect(disassemble(written)).toMatch(flag === '-g' ? /OpLine/ : /DebugLine/);
      const opcodes = (bytes: Uint8Array) =>
        disassemble(stripped(bytes))
          .split(/= OpFunction /)[1]
          .match(/\bOp\w+/g);
      expect(opcodes(written)).toEqual(opcodes(rewritten(compileFixture(name), OPTIMIZE)));
    }
  });

  test('keeps the names that reflection reads, unless stripped', () => {
    const bytes = compileFixture('invariant.vert', '-g');
    expect(disassemble(rewritten(bytes, OPTIMIZE))).toMatch(/OpMemberName %Scene 2 "unused"/);
    expect(disassemble(stripped(bytes))).not.toMatch(/OpName|OpMemberName|OpLine|OpSource|OpString|OpModuleProcessed/);
  });

  test('keeps a source text longer than one instruction, whole', () => {
    const module = readSpirv(compileFixture('invariant.vert'));
    module.sources = [{ language: 2, version: 460, file: 'größe.vert', text: '€'.repeat(200_000) }];
    const written = writeSpirv(module);
    expectValidSpirv(written);
    expect(readSpirv(written).sources).toEqual(module.sources);
  });

  test('debugPrintf is an effect, until non-semantic instructions are stripped', () => {
    const bytes = compileGlsl(
      `#version 460
      #extension GL_EXT_debug_printf : require
      void main() { debugPrintfEXT("at %u", gl_GlobalInvocationID.x * 3u); debugPrintfEXT("at %u", 1u); }`,
      'comp',
    );
    expect(disassemble(expectPreserved(bytes, OPTIMIZE)).match(/OpExtInst /g)).toHaveLength(2);
    expect(disassemble(rewritten(bytes, OPTIMIZE, { stripNonSemantic: true }))).not.toMatch(/OpExt|OpIMul|OpString/);
  });
});

describe('decorations', () => {
  test('NonUniform is on the index, the pointer, the image and the sampled image', () => {
    const text = optimized('textures.frag');
    const opcodes = [...text.matchAll(/OpDecorate (%\w+) NonUniform/g)].map(
      ([, id]) => text.match(`${id} = (\\w+)`)?.[1],
    );
    expect(opcodes.sort()).toEqual(['OpAccessChain', 'OpBitwiseAnd', 'OpLoad', 'OpSampledImage']);
  });

  test('RelaxedPrecision stays on arithmetic that had it', () => {
    const text = optimized('textures.frag');
    const [, square] = text.match(/(%\w+) = OpFMul %v4float (%\w+) \2/) ?? [];
    expect(text).toContain(`OpDecorate ${square} RelaxedPrecision`);
  });

  test('precise arithmetic, and all that feeds an invariant output, stays', () => {
    const text = optimized('invariant.vert');
    expect(text.match(/OpFAdd|OpFSub/g)).toHaveLength(4);
    expect(text.match(/NoContraction/g)).toHaveLength(2);
  });

  test('memory operands and unused volatile loads stay', () => {
    const text = optimized('memory-model.comp');
    expect(text).toMatch(/OpLoad .* Volatile/);
    expect(text).toMatch(/OpStore .* MakePointerAvailable\|NonPrivatePointer %/);
    expect(optimized('addresses.comp')).toMatch(/OpStore .* Aligned 4/);
  });

  test('arrive through groups too', () => {
    const bytes = kernel({
      annotations: `OpDecorate %group NoContraction
        %group = OpDecorationGroup
        OpGroupDecorate %group %up %down`,
      declarations: '%big = OpConstant %f32 33554432',
      body: `%f = OpConvertUToF %f32 %x
        %up = OpFAdd %f32 %f %big
        %down = OpFSub %f32 %up %big
        %r = OpConvertFToU %u32 %down
        OpStore %out %r
        OpReturn`,
    });
    expect(disassemble(expectPreserved(bytes, OPTIMIZE)).match(/NoContraction/g)).toHaveLength(2);
  });
});

describe('specialization constants', () => {
  const bytes = () => compileFixture('specialization.comp');

  test('stay, used or not, with their signs', () => {
    const text = optimized('specialization.comp');
    expect(text).toMatch(/%SHIFT = OpSpecConstant %int -1/);
    expect(text).toMatch(/%SPARE = OpSpecConstant %uint 11/);
    expect(text).toMatch(/BuiltIn WorkgroupSize/);
  });

  test('take new defaults', () => {
    const specDefaults = new Map([
      [1, '-0x10'],
      [2, 'false'],
      [3, '2.5'],
    ]);
    const text = disassemble(rewritten(bytes(), [], { specDefaults }));
    expect(text).toMatch(
      /%SHIFT = OpSpecConstant %int -16\n.*%MIRROR = OpSpecConstantFalse.*%GAIN = OpSpecConstant %float 2.5/s,
    );
  });

  test.each([
    [1, '2147483648'],
    [4, '-1'],
    [2, '2'],
    [3, '1e99'],
    [3, ''],
  ])('%i refuses the default "%s"', (id, text) => {
    expect(() => readSpirv(bytes(), { specDefaults: new Map([[id, text]]) })).toThrow(`specialization constant ${id}`);
  });

  test('freeze into constants, array lengths included', () => {
    const text = disassemble(rewritten(bytes(), [], { freezeSpecConstants: true }));
    expect(text).not.toMatch(/OpSpec|SpecId/);
    expect(text).toMatch(/OpTypeArray %uint %u?int_5\n/);
  });
});

test('capabilities and extensions go with their last use', () => {
  const bytes = kernel({
    preamble: `OpCapability Int64
      OpCapability Float64
      OpExtension "SPV_KHR_storage_buffer_storage_class"`,
    declarations: `%u64 = OpTypeInt 64 0
      %f64 = OpTypeFloat 64`,
    body: `%dead = OpConvertUToF %f64 %x
      %wide = OpUConvert %u64 %x
      %square = OpIMul %u64 %wide %wide
      %high = OpShiftRightLogical %u64 %square %y
      %r = OpUConvert %u32 %high
      OpStore %out %r
      OpReturn`,
  });
  expect(disassemble(rewritten(bytes, OPTIMIZE)).match(/Op(Capability|Extension) .*/g)).toEqual([
    'OpCapability Shader',
    'OpCapability Int64',
  ]);
});

test('takes an explicit layout on the type of a function variable', () => {
  const module = parseModule(`burnish-ir 1
    struct Pair { a: i32 @Offset(0), b: i32 @Offset(4) }
    %result = var out i32 @Location(0)
    entry Vertex "main" main
    fn main() {
      %pair = var function Pair
      %b = access %pair, 1
      store %b, 7
      %r = load %b
      store %result, %r
      return
    }`);
  expect(disassemble(rewritten(writeSpirv(module), OPTIMIZE))).toMatch(/OpStore %result %uint_7/);
});

test('completes a forward pointer before any struct outside its cycle', () => {
  const text = optimized('addresses.comp');
  const forward = [...text.matchAll(/OpTypeForwardPointer (%\w+)/g)].map(([, id]) =>
    text.indexOf(`${id} = OpTypePointer`),
  );
  expect(forward).toHaveLength(2);
  expect(Math.max(...forward)).toBeLessThan(text.indexOf('%Roots = OpTypeStruct'));
});

test('spreads a specialized condition over its lanes in the function, not by a new constant', () => {
  const module = parseModule(`burnish-ir 1
    version 1.3
    %flip = spec_constant true @SpecId(0)
    %in = var in f32x2 @Location(0)
    %out = var out f32x2 @Location(0)
    entry Vertex "main" main
    fn main() {
      %v = load %in
      %a = select %flip, %v, f32x2(1.0)
      %b = select %flip, f32x2(2.0), %a
      store %out, %b
      return
    }`);
  const bytes = writeSpirv(module);
  expectValidSpirv(bytes);
  expect(disassemble(bytes).match(/OpSpecConstantComposite|OpCompositeConstruct/g)).toEqual([
    'OpCompositeConstruct',
    'OpCompositeConstruct',
  ]);
});
