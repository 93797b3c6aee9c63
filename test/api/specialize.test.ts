import { describe, expect, test } from 'vitest';
import { readSpirv } from '../../src/formats/spirv/index.ts';
import { optimize, prepareVariants } from '../../src/index.ts';
import { dispatch } from '../support/dispatch.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';
import { compileFixture, kernel, withFutureCapability } from '../support/spirv.ts';

const fixture = (env = 'vulkan1.2') => compileFixture('specialization.comp', '--target-env', env);

const compute = (text: string, extensions: string[] = []) => {
  const header = extensions.map((name) => `#extension GL_${name} : require\n`).join('');
  return compileGlsl(`#version 460\n${header}${text}`, 'comp', ['--target-env', 'vulkan1.2']);
};

function specialized(input: Uint8Array, specialize, options = {}): string {
  const { output, warnings } = optimize(input, { to: 'spirv', specialize, ...options });
  expect(warnings).toEqual([]);
  expectValidSpirv(output);
  return disassemble(output);
}

const idsIn = (text: string) => [...text.matchAll(/SpecId (\d+)/g)].map(([, id]) => Number(id)).sort();

test('fixes the chosen constants, by id or by name, and leaves the others', () => {
  const text = specialized(fixture(), { 1: 6, MIRROR: false });
  expect(idsIn(text)).toEqual([0, 3, 4]);
  expect(text).not.toMatch(/OpSpecConstantOp/);
});

test.each([
  [{ 1: 6 }, { 1: 6 }],
  [
    { 1: -3, 2: false },
    { 1: 2 ** 32 - 3, 2: 0 },
  ],
  [
    { 0: 3, 3: 2 },
    { 0: 3, 3: 0x40000000 },
  ],
])('with %j, computes what a driver that is given those values does', (specialize, bits) => {
  const buffers = [{ set: 0, binding: 0, words: Array.from({ length: 32 }, (_, index) => 7 * index + 3) }];
  const { output, verdict } = optimize(fixture(), { to: 'spirv', specialize, verify: true });
  const expected = dispatch(readSpirv(fixture()), buffers, { specialization: bits });
  expect(dispatch(readSpirv(output), buffers)).toEqual(expected);
  expect(verdict?.kind).toBe('same');
});

test('debug information follows the values', () => {
  const input = compileFixture('specialization.comp', '-gVS');
  const text = specialized(input, { 0: 4, 1: 6 });
  expect(text).toMatch(/DebugTypeArray %\d+ %uint_4\n/);
  expect(idsIn(text)).toEqual([2, 3, 4]);
});

describe('every scalar type', () => {
  const cases = [
    ['int8_t', -128, 128, /OpConstant %char -128/],
    ['uint8_t', '0xff', -1, /OpConstant %uchar 255/],
    ['int16_t', -300, 1.5, /OpConstant %short -300/],
    ['uint16_t', 65535, 65536, /OpConstant %ushort 65535/],
    ['int64_t', -(2n ** 63n), 2n ** 63n, /OpConstant %long -9223372036854775808/],
    ['uint64_t', '18446744073709551615', true, /OpConstant %ulong 18446744073709551615/],
    ['float16_t', 0.5, 1e5, /OpConstant %half 0x1p-1/],
    ['float', -0, 'one', /OpConstant %float -0\n/],
    ['float', '-0x1.8p1', '0x3f800000', /OpConstant %float -3\n/],
    ['double', 1e300, Number.NaN, /OpConstant %double 1\.0*1e\+300/],
  ] as const;
  const input = () =>
    compute(
      `${cases.map(([type], id) => `layout(constant_id = ${id}) const ${type} c${id} = ${type}(1);`).join('\n')}
      layout(binding = 0) buffer B { ${cases.map(([type], id) => `${type} m${id};`).join(' ')} };
      void main() { ${cases.map((_, id) => `m${id} = c${id};`).join(' ')} }`,
      ['EXT_shader_explicit_arithmetic_types'],
    );

  test('takes the values of its range', () => {
    const text = specialized(input(), { ...cases.map(([, good]) => good) });
    for (const [, , , constant] of cases) expect(text).toMatch(constant);
  });

  test.each(cases.map(([type, , bad], id) => [type, bad, id]))('%s refuses %s', (_, bad, id) => {
    expect(() => optimize(input(), { file: 'a.spv', specialize: { [id]: bad } })).toThrow(
      `a.spv: "${bad}" is no value for specialization constant ${id}, a`,
    );
  });
});

test('a number fixes a bool and an integer that share an id', () => {
  const input = kernel({
    annotations: 'OpDecorate %isOn SpecId 0 OpDecorate %count SpecId 0',
    declarations: '%isOn = OpSpecConstantFalse %bool %count = OpSpecConstant %u32 0',
    body: '%chosen = OpSelect %u32 %isOn %count %x OpStore %out %chosen OpReturn',
  });
  expect(specialized(input, { 0: 1 })).toMatch(/OpStore %\w+ %uint_1\n/);
});

test.each(['vulkan1.2', 'vulkan1.3'])('the size of a workgroup is where reflection reads it, for %s', (env) => {
  expect(specialized(fixture(env), { 0: 64 })).toMatch(/OpExecutionMode %main LocalSize 64 2 1/);
  expect(() => optimize(fixture(env), { specialize: { 0: 0 } })).toThrow('give main a workgroup of 0 x 2 x 1');
});

test('one axis of a workgroup sizes an array while another stays open', () => {
  const input = compute(`layout(local_size_x_id = 0, local_size_y_id = 1) in;
    shared float row[gl_WorkGroupSize.x]; layout(binding = 0) buffer B { float x; uint y; };
    void main() { row[y] = x; barrier(); x = row[0]; y = gl_WorkGroupSize.y; }`);
  const text = specialized(input, { 0: 48 });
  expect(text).toMatch(/OpTypeArray %float %u?int_48\n/);
  expect(new Set(idsIn(text))).toEqual(new Set([1]));
});

test('one constant settles a condition that it shares with an open one', () => {
  const input = compute(`layout(constant_id = 0) const bool A = true; layout(constant_id = 1) const bool B = true;
    const bool BOTH = A && B; layout(binding = 0) buffer Data { float x; };
    void main() { if (BOTH) x = sin(x); }`);
  expect(specialized(input, { A: false })).not.toMatch(/Sin/);
  expect(specialized(input, { A: true })).toMatch(/OpBranchConditional %B /);
});

test('cooperative matrices whose shapes come to agree share a type', () => {
  const input = compute(
    `layout(local_size_x = 32) in; layout(constant_id = 0) const uint M = 8; layout(constant_id = 1) const uint N = 16;
    layout(binding = 0) buffer B { float cells[]; };
    void main() {
      coopmat<float, gl_ScopeSubgroup, M, 16, gl_MatrixUseAccumulator> a;
      coopmat<float, gl_ScopeSubgroup, N, 16, gl_MatrixUseAccumulator> b;
      coopMatLoad(a, cells, 0, 16, 0); coopMatLoad(b, cells, 256, 16, 0);
      coopMatStore(a, cells, 256, 16, 0); coopMatStore(b, cells, 0, 16, 0);
    }`,
    ['KHR_cooperative_matrix', 'KHR_memory_scope_semantics'],
  );
  expect(specialized(input, { M: 16, N: 16 }).match(/OpTypeCooperativeMatrix/g)).toHaveLength(1);
});

describe('a length', () => {
  const input = () =>
    compute(`layout(constant_id = 0) const int N = 2; layout(constant_id = 1) const int PARTS = 1;
    layout(binding = 0) buffer Data { float head[N]; float tail; }; shared float cells[8 / PARTS];
    void main() { cells[gl_LocalInvocationIndex] = head[0]; barrier(); tail = cells[0]; }`);

  test.each([
    [{ N: 0 }, 'give an array the length 0'],
    [{ N: -2 }, 'give an array the length -2'],
    [{ PARTS: 0 }, 'leave the length of an array undefined'],
    [{ N: 3 }, 'longer than the room that it has in the layout of the struct Data'],
    [{ N: 1, 0: 2 }, "specialization constant 0 is given two values, one of them as 'N'"],
    [{ M: 1 }, "there is no specialization constant 'M': the shader has 1 PARTS, 0 N"],
  ])('refuses %j', (specialize, message) => expect(() => optimize(input(), { specialize })).toThrow(message));

  test.each([
    [-2, 'give an array the length -2'],
    [3, 'longer than the room that it has'],
  ])('refuses the frozen default %d', (value, message) => {
    expect(() => optimize(input(), { specDefaults: { 0: value }, freezeSpecConstants: true })).toThrow(message);
  });

  test('may shrink below a literal index that a test guards', () => {
    const guarded = kernel({
      annotations: 'OpDecorate %n SpecId 0',
      declarations: `%n = OpSpecConstant %u32 4\n%Row = OpTypeArray %u32 %n\n%zeros = OpConstantNull %Row
        %isLong = OpSpecConstantOp %bool UGreaterThan %n %c3`,
      body: `OpSelectionMerge %end None\nOpBranchConditional %isLong %long %end\n%long = OpLabel
        %row = OpCompositeInsert %Row %x %zeros 3\n%last = OpCompositeExtract %u32 %row 3\nOpStore %out %last
        OpBranch %end\n%end = OpLabel\nOpReturn`,
    });
    expect(specialized(guarded, { 0: 2 }, { passes: '' })).not.toMatch(/OpComposite/);
  });
});

test('an id that the shader lacks is passed over, as Vulkan does', () => {
  expect(optimize(fixture(), { specialize: { 9: 1 } }).warnings).toEqual(['there is no specialization constant 9']);
});

test('goes with new defaults, and with freezing the rest', () => {
  const options = { specDefaults: { 0: 5, 3: 2.5 }, freezeSpecConstants: true };
  const text = specialized(fixture(), { 0: 7 }, options);
  expect(text).not.toMatch(/OpSpec/);
  expect(text).toMatch(/LocalSize 7 2 1.*OpConstant %uint 1075838976/s);
});

const WGSL = `@id(1) override count = 4u; override gain = 1.0; override bias = 0.0;
  @group(0) @binding(0) var<storage, read_write> x: f32;
  @compute @workgroup_size(count) fn main() { x = x * gain + bias; }`;

test("fixes WGSL's overrides", () => {
  const { output, verdict } = optimize(WGSL, { to: 'wgsl', specialize: { 1: 8, gain: 3 }, verify: true });
  expect(output.match(/override \w+/g)).toEqual(['override bias']);
  expect(output).toMatch(/@workgroup_size\(8\b/);
  expect(verdict?.kind).toBe('same');
  expect(() => optimize(WGSL, { specialize: { count: 0 } })).toThrow('a workgroup size');
});

test('is refused where it cannot be done', () => {
  const specialize = { 0: 1 };
  expect(() => optimize(withFutureCapability(fixture()), { specialize })).toThrow('cannot specialize');
  expect(() => optimize('void main() {}', { stage: 'frag', specialize })).toThrow('has no constants to specialize');
});

describe('prepareVariants', () => {
  const keys = [{ 1: 2 }, {}, { 1: 3, 2: false }, { 9: 0 }, { 1: 2 }];

  test.each([{}, { passes: '-Os', specialize: { 0: 8 } }, { passes: 'vars-to-ssa' }, { freezeSpecConstants: true }])(
    'gives the bytes that optimize does, with %j',
    (options) => {
      const variants = prepareVariants(fixture(), options);
      expect(keys.map((key) => variants.forKey(key))).toEqual(
        keys.map((key) => optimize(fixture(), { ...options, specialize: { ...options.specialize, ...key } })),
      );
    },
  );

  test('takes WGSL', () => {
    expect(prepareVariants(WGSL).forKey({ gain: 2 })).toEqual(optimize(WGSL, { overrides: { gain: 2 } }));
  });

  test('goes on after values that are refused', () => {
    const variants = prepareVariants(fixture());
    expect(() => variants.forKey({ 0: 0 })).toThrow('workgroup');
    expect(variants.forKey({ 0: 1 })).toEqual(optimize(fixture(), { specialize: { 0: 1 } }));
  });
});

test('a device need not have what only the code that is switched off used', () => {
  const input = compute(
    `layout(constant_id = 0) const bool FANCY = true;
    layout(binding = 0) buffer B { uint x; }; layout(binding = 1) buffer H { float16_t h; };
    layout(binding = 2) uniform accelerationStructureEXT scene;
    void main() {
      x = gl_SubgroupSize;
      if (!FANCY) return;
      rayQueryEXT query; rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0, vec3(1), 1);
      x = subgroupAdd(subgroupShuffle(x, 1)) + subgroupBallot(subgroupAny(rayQueryProceedEXT(query))).x + uint(float(h));
    }`,
    ['EXT_ray_query', 'EXT_shader_16bit_storage'].concat(
      ['arithmetic', 'shuffle', 'ballot', 'vote'].map((kind) => `KHR_shader_subgroup_${kind}`),
    ),
  );
  const needs = (text: string) => text.match(/(?<=Op(Capability|Extension) ).*/g);
  expect(needs(specialized(input, { FANCY: true }))).toHaveLength(9);
  expect(needs(specialized(input, { FANCY: false }))).toEqual(['Shader', 'GroupNonUniform']);
});
