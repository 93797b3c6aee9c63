/** Shaders whose shortest form is valid SPIR-V that naga, SPIRV-Cross or reflection refuses or misreads. */
import { describe, expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';
import { expectTranslatable } from '../support/translators.ts';

/** GLSL ES 1.00 can express these declarations. */
const vertex = (body, declarations = '') => [
  `#version 450
  layout(binding = 0) uniform Scene { mat4 model; vec4 rows[4]; int n; int k; } scene;
  layout(location = 0) in vec4 p;
  ${declarations}
  void main() { ${body} }`,
  'vert',
];

const compute = (body, declarations = '') => [
  `#version 450
  layout(binding = 0) buffer Data { ivec4 a; ivec4 b; uvec4 u; vec4 f; vec4 g; };
  ${declarations}
  void main() { ${body} }`,
  'comp',
];

/** The distinct outputs of `-O` and `-Os`. */
function outputsOf(input) {
  const [fast, small] = ['-O', '-Os'].map((passes) => optimize(input, { passes, to: 'spirv' }).output);
  return Buffer.compare(fast, small) === 0 ? [fast] : [fast, small];
}

function expectTaken(translators, [source, stage], env = 'vulkan1.0') {
  const input = compileGlsl(source, stage, ['--target-env', env]);
  const outputs = outputsOf(input);
  for (const output of outputs) {
    expectValidSpirv(output);
    expect(expectTranslatable(input, output, translators)).toEqual(translators);
  }
  return disassemble(outputs[0]);
}

describe('naga computes the same', () => {
  test.each([
    ['a signed maximum of unsigned words', 'u.x = uint(max(int(u.y & 3u) - 2, 0));'],
    ['signed conversions', 'f.x = float(int(u.x & 255u) - 128); u.y = uint(int(float(u.z & 15u) - 20.0));'],
    ['shifts of the other sign', 'u.x = uint(int(u.y) >> 3); a.x = int(uint(a.y) >> 3); u.z = (uint(a.z) << 1) & u.w;'],
    ['bit fields of the other sign', 'u.x = uint(bitfieldExtract(int(u.y), 4, 3)); a.x = int(abs(int(u.z)));'],
    ['comparisons of the other sign', 'a.x = int(uint(a.y) < uint(a.z)); u.x = uint(int(u.y) < int(u.z));'],
    ['a negated unsigned word', 'u.x = 0u - u.y;'],
    ['a negated comparison with NaN', 'a.x = int(!(uintBitsToFloat(u.x | 0x7fc00000u) < f.x));'],
    [
      '`&&` of each lane',
      'bvec3 x = lessThan(a.xyz, b.xyz), y = lessThan(f.xyz, g.xyz); a.xyz = ivec3(bvec3(x.x && y.x, x.y && y.y, x.z && y.z));',
    ],
    [
      '`%` of each lane',
      'ivec3 x = a.xyz & 255, y = (b.xyz & 15) + 1; a.xyz = ivec3(x.x % y.x, x.y % y.y, x.z % y.z);',
    ],
    ['an infinity that is computed', 'uint bits = 0x7f800000u; f.x = uintBitsToFloat(bits);'],
  ])('for %s', (_, body) => {
    expectTaken(['nagaResults'], compute(body));
  });

  test.each([
    ['all the members of a block', 'f = one * (two * g);', 'mat4 one; mat4 two;'],
    ['all the members of a struct', 'f = s.one * s.v + s.w;', 'S s; vec4 unused;'],
    ['a column that is only stored', 'f = one[1];', 'mat4 one; vec4 unused;'],
  ])('for row-major matrices among %s', (_, body, members) => {
    const block = `struct S { mat4 one; vec4 v; vec4 w; }; layout(binding = 1, row_major) uniform Camera { ${members} };`;
    expectTaken(['nagaResults'], compute(body, block));
  });
});

describe('naga takes', () => {
  test('a run-time column of a copy of a row-major matrix', () => {
    const block = 'layout(binding = 1, row_major) uniform Camera { mat4 view; };';
    expectTaken(['naga'], compute('mat4 copy = view; f = copy[a.x & 3];', block));
  });

  test('a choice between matrices', () => {
    const body = 'mat4 m = scene.model; if (scene.n > 0) m = mat4(1.0); gl_Position = m * p;';
    expectTaken(['naga'], vertex(body), 'vulkan1.2');
  });

  test('specialization constants that choose vectors, or change their sign', () => {
    const constants = 'layout(constant_id = 0) const bool FOG = true; layout(constant_id = 1) const int N = 3;';
    const body = 'vec4 v = g; if (FOG) v *= 0.5; f = v; int n = N; u.x = uint(n) / (u.y | 1u);';
    expect(expectTaken(['naga'], compute(body, constants))).not.toMatch(/OpSpecConstant(Op|Composite)/);
  });
});

test('inlining leaves no constant that a compiler refuses', () => {
  const functions = `
    vec4 row(int i) { return scene.n > 0 ? scene.rows[i] : p; }
    float lane(int i) { return scene.n > 1 ? p[i] : 0.0; }
    int share(int parts) { return scene.n > 2 ? scene.k / parts : 0; }`;
  const body = 'gl_Position = row(-1) + row(4) + lane(4) + float(share(0));';
  expectTaken(['naga', 'essl100'], vertex(body, functions));
});

describe('GLSL ES 1.00 gets no', () => {
  test.each([
    ['shift or unsigned number', 'int i = int(p.x) * 2; gl_Position = scene.rows[i] * float(i >= 0 && i < 3);'],
    ['integer function', 'int n = scene.n, k = scene.k; gl_Position = vec4(n < k ? n : k, n < 0 ? -n : n, -n - 1, 1);'],
    ['truncation', 'gl_Position = vec4(float(int(p.x)));'],
    ['matrix that is not square', 'gl_Position = vec4(mat3(scene.model) * p.xyz, 1.0);'],
    ['constant array', 'float t[3]; t[0] = 1.0; t[1] = 4.0; t[2] = 9.0; gl_Position = vec4(t[scene.n]);'],
    [
      'case label',
      'vec4 v = p.wzyx; switch (scene.n) { case 1: v = p; break; case 2: v = sin(p); break; case 3: v = cos(p); } gl_Position = v;',
    ],
  ])('%s', (_, body) => {
    expectTaken(['essl100'], vertex(body));
  });
});

test('GLSL ES 1.00 can change elements of a matrix that was transposed', () => {
  const body = 'mat4 m = transpose(scene.model); m[0].w = 0.0; m[1].w = 0.0; gl_Position = m * p;';
  expectTaken(['essl100'], vertex(body));
});

test('GLSL can make a signed 64-bit number of unsigned words', () => {
  const source = `#version 450
    #extension GL_ARB_gpu_shader_int64 : require
    layout(binding = 0) buffer Data { uvec2 words; int64_t wide; };
    void main() { wide = int64_t(packUint2x32(words >> 1)); }`;
  expectTaken(['glsl'], [source, 'comp']);
});

test('GLSL ES 3.00 gets no bit field', () => {
  expectTaken(['essl300'], vertex('gl_Position = vec4((uint(scene.n) >> 4) & 15u);'));
});

test('a block is read member by member, for reflection and HLSL', () => {
  const block = 'layout(push_constant) uniform Tint { vec4 scale; vec4 bias; };';
  const text = expectTaken(['hlsl'], vertex('gl_Position = p * scale + bias;', block));
  expect(text.match(/OpAccessChain %_ptr_PushConstant/g)).toHaveLength(2);
});

test.each([
  ['leaves a loop', 'S s; for (;;) { s = S(f, g); f *= 0.5; if (f.x < 1.0) break; } saved = s;'],
  ['is built in the last block of a loop', 'for (int i = 0; i < a.x; i++) saved = S(saved.w, g);'],
])('HLSL takes a struct that %s', (_, body) => {
  const declarations = `struct S { vec4 v; vec4 w; }; shared S saved;`;
  expectTaken(['hlsl'], compute(`${body} barrier(); g = saved.v;`, declarations));
});

test.each(['vulkan1.0', 'vulkan1.3'])('a specialized gl_WorkGroupSize stays declared, for %s', (env) => {
  expectTaken(['glsl'], compute('u.x *= gl_WorkGroupSize.x;', 'layout(local_size_x_id = 0) in;'), env);
});

test('a device address stays a forward pointer, which lets push constants point to 16-bit data', () => {
  const source = `#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_shader_16bit_storage : require
    layout(buffer_reference) readonly buffer Narrow { uint16_t at[]; };
    layout(push_constant) uniform Push { Narrow lists[2]; };
    layout(binding = 0) buffer Out { uint wide; };
    void main() { wide = uint(lists[1].at[wide]); }`;
  expect(expectTaken(['glsl'], [source, 'comp'], 'vulkan1.2')).toMatch(/OpTypeForwardPointer/);
});
