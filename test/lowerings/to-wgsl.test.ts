import { afterAll, expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { written } from '../formats/wgsl/writer/written.ts';
import { closeDawn, dawnDispatch } from '../support/dawn.ts';
import { compileGlsl } from '../support/khronos.ts';

afterAll(closeDawn);

const EXTENSIONS = [
  'KHR_shader_subgroup_ballot',
  'KHR_shader_subgroup_arithmetic',
  'EXT_shader_atomic_float',
  'AMD_gpu_shader_half_float',
]
  .map((name) => `#extension GL_${name} : enable\n`)
  .join('');
const spirv = (stage, source) =>
  compileGlsl(`#version 450\n${EXTENSIONS}${source}`, stage, ['--target-env', 'vulkan1.1']);
const DATA = 'layout(binding = 0) buffer Data { int n[8]; uint u[4]; float f[8]; };';
const compute = (body, globals = '') => spirv('comp', `${DATA} ${globals} void main() { ${body} }`);
const fragment = (body, globals) =>
  spirv('frag', `layout(location = 0) in vec4 v; layout(location = 0) out vec4 c; ${globals} void main() { ${body} }`);

test.each([
  [
    'fall-through',
    'switch (n[0]) { case 0: n[1]++; case 1: n[2] += n[1]; break; default: n[3]++; case 3: n[4] = n[3]; }',
  ],
  [
    'a return from a switch in a loop',
    'n[1] = find();',
    'int find() { for (int i = 0; i < (n[0] & 7); i++) switch (n[i]) { case 1: return i; case 2: n[7]++; } return -1; }',
  ],
  ['remainders', 'n[0] = n[1] % (n[2] | 2); f[0] = mod(f[1], 3.0);'],
  ['NaNs and infinities', 'n[0] = int(isnan(f[0])) + 2 * int(isinf(f[1]));'],
  [
    'carries and high products',
    'uint a, b; u[0] = uaddCarry(u[1], u[2], a); u[3] = a; umulExtended(u[1], u[2], a, b); u[1] = a ^ b;',
  ],
  ['scalar geometry', 'f[0] = normalize(f[1] + 9) + reflect(f[2], f[3]) + faceforward(f[4], f[5], f[6]);'],
  ['an outer product', 'f[0] = outerProduct(vec2(f[1], f[2]), vec2(f[3], f[4]))[n[0] & 1].x;'],
  ['an inverse', 'f[0] = inverse(mat3(4, 1, 0, 2, 5, 1, sin(f[1]), 1, 6))[n[0] & 1].z;'],
  ['modf and frexp', 'float whole; int e; f[0] = modf(f[1], whole) + whole; f[2] = frexp(f[3], e); n[0] = e;'],
  ['atomics beside plain accesses', 'u[0] = 1u; n[0] = int(atomicAdd(u[1], u[2])); n[1] = atomicCompSwap(n[2], 1, 2);'],
  [
    'a workgroup atomic',
    'if (gl_LocalInvocationIndex == 0) s = 0; memoryBarrierShared(); barrier(); atomicMax(s, n[0]); barrier(); n[1] = s;',
    'shared int s;',
  ],
  [
    'an infinite initializer',
    'f[0] = min(f[1], limits[n[0] & 1]);',
    'const float limits[2] = float[](1.0 / 0.0, 2.0);',
  ],
  [
    'arrays among push constants',
    'Item item = items[n[0] & 1]; f[0] = item.pair[n[1] & 1].y + items[1].pair[0].x + rows[n[2] & 1][1].z + first;',
    `struct Item { vec2 pair[2]; float last; };
     layout(push_constant) uniform Push { layout(offset = 16) float first; layout(row_major) mat2x3 rows[2]; Item items[2]; };`,
  ],
  [
    'booleans between the lanes of a subgroup',
    'bool b = n[0] > 0; n[1] = int(subgroupBroadcastFirst(b)) + int(subgroupBroadcast(bvec2(b, !b), 0).y) + int(subgroupXor(b));',
  ],
  ['computed specialization constants', 'n[0] = 12 / (k - 2) + n[k & 3];', 'layout(constant_id = 3) const int k = 5;'],
])('%s', async (_, body, globals) => {
  const shader = compute(body, globals);
  for (const passes of ['', '-O']) await written(shader, { passes });
});

test('layouts keep every offset', async () => {
  const block = `struct Item { vec2 a; float b[2]; };
    layout(binding = 1, std140) buffer Odd {
      layout(offset = 16) float list[3]; mat2 wide; layout(row_major) mat2x3 rows; layout(row_major) mat4 square; Item items[2];
    };`;
  const body = `f[0] = list[n[0] & 1] + wide[1].y + rows[n[1] & 1].z + square[2].y;
    items[0] = items[1]; rows = mat2x3(square * f[1]); square[1] = vec4(wide);`;
  expect(await written(compute(body, block))).toMatch(/struct Padded \{\s+@size\(16\) value: f32/);
});

test('a combined image-sampler is split, and a comparison makes a depth texture', async () => {
  const output = await written(
    fragment(
      'c = texture(color, v.xy) * textureProj(color, v) * texture(shadow, v.xyz) + texelFetchOffset(color, ivec2(1), 0, ivec2(1, 2));',
      'layout(set = 1, binding = 2) uniform sampler2D color; layout(binding = 3) uniform sampler2DShadow shadow;',
    ),
  );
  expect(output).toContain('@group(1) @binding(2) var color: texture_2d<f32>;');
  expect(output).toContain('@group(1) @binding(502) var color_sampler: sampler;');
  expect(output).toContain('@group(0) @binding(3) var shadow: texture_depth_2d;');
  expect(output).toContain('@group(0) @binding(503) var shadow_sampler: sampler_comparison;');
});

test('a sampler at the binding of its texture moves as that of a combined one does', async () => {
  const globals = 'layout(binding = 2) uniform texture2D color; layout(binding = 2) uniform sampler nearest;';
  const output = await written(fragment('c = texture(sampler2D(color, nearest), v.xy);', globals));
  expect(output).toContain('@binding(502) var nearest: sampler;');
});

test.each([
  [
    "a loop's step that passes a local to a function that discards",
    'float sum = 0.0; for (int i = 0; i < int(v.x); advance(i)) sum += v.z; c = vec4(sum);',
    'void advance(inout int i) { if (float(i) > v.y) discard; i++; }',
  ],
  [
    "a loop's step that passes a texture to a function that discards",
    'c = v; for (int i = 0; i < int(v.x); i += stride(s, i)) c *= v.z;',
    `layout(binding = 0) uniform sampler2D s;
     int stride(sampler2D mask, int i) { if (texelFetch(mask, ivec2(i), 0).x > v.y) discard; return 1; }`,
  ],
  ['a derivative of halves', 'c = vec4(fwidth(f16vec4(v)));', ''],
  [
    'a gather at an offset that varies or is large',
    'c = textureGatherOffset(s, v.xyz, ivec2(v.zw), 1) + textureGatherOffset(s, v.xyz, ivec2(20, -30));',
    'layout(binding = 0) uniform sampler2DArray s;',
  ],
  [
    'a depth texture that is also read as a colour',
    'c = texture(sampler2DShadow(t, less), v.xyz) * textureLod(sampler2D(t, s), v.xy, v.z) + texelFetch(sampler2D(t, s), ivec2(1), 0);',
    'layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s; layout(binding = 2) uniform samplerShadow less;',
  ],
])('%s', async (_, body, globals) => {
  await written(fragment(body, globals));
});

test.each([1, 4])('a constant that shares its id with the workgroup size, and has the default %i', async (initial) => {
  const globals = `layout(local_size_x_id = 0) in; layout(constant_id = 0) const uint width = ${initial};
    shared uint slots[gl_WorkGroupSize.x];`;
  const body = 'slots[gl_LocalInvocationIndex] = width; barrier(); u[gl_LocalInvocationIndex] = slots[0];';
  const output = await written(compute(body, globals));
  const run = async (constants) => (await dawnDispatch(output, [new Uint32Array(20)], { constants }))[0].slice(8, 12);
  expect(await run({})).toEqual([initial, 0, 0, 0]);
  expect(await run({ 0: 3 })).toEqual([3, 3, 3, 0]);
});

test('specialization constants may build and choose arrays', async () => {
  const text = `burnish-ir 1
    version 1.4
    struct Data @Block { array<i32, 2, stride 4> @Offset(0) }
    %k = spec_constant 7 @SpecId(0)
    %filled = insert<1> null(array<i32, 2, stride 4>), %k
    %small = ult %k, 9
    %chosen = select %small, %filled, null(array<i32, 2, stride 4>)
    %data = var ssbo Data @DescriptorSet(0) @Binding(0)
    entry GLCompute "main" main @LocalSize(1, 1, 1)
    fn main() {
      %p = access %data, 0
      store %p, %chosen
      return
    }`;
  expect(await dawnDispatch(await written(text, { passes: '' }), [[1, 1]], { constants: { 0: 5 } })).toEqual([[0, 5]]);
});

test('a lane of an output that is never written may hold anything', async () => {
  await written(fragment('if (v.x > 0) c.rgb = v.yzw; else c.rgb = v.xyz;', ''));
});

test('a block of built-ins that is indexed by a variable gives only those that are written', async () => {
  const body =
    'gl_Position = vec4(1); gl_ClipDistance[0] = 0; gl_ClipDistance[1] = 0; gl_ClipDistance[gl_VertexIndex & 1] = 2;';
  expect(
    (
      await written(
        spirv(
          'vert',
          `out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; }; void main() { ${body} }`,
        ),
      )
    ).match(/@builtin\(\w+/g),
  ).toEqual(['@builtin(position', '@builtin(clip_distances', '@builtin(vertex_index']);
});

test('a layer is rounded', async () => {
  await written(fragment('c = texture(layers, v.xyz);', 'layout(binding = 0) uniform sampler2DArray layers;'));
});

test('a derivative in varying control flow turns the diagnostic off', async () => {
  expect(await written(fragment('c = v; if (v.x > 0) c = dFdx(v);', ''))).toContain(
    'diagnostic(off, derivative_uniformity)',
  );
});

test('blocks, arrays and matrices between stages take a location for each vector', async () => {
  const output = await written(
    spirv(
      'vert',
      `layout(location = 1) in mat2 m; layout(location = 2) out Out { vec2 pair[2]; int id; } o;
       void main() { o.pair[0] = m[gl_VertexIndex & 1]; o.pair[1] = m[0]; o.id = 1; gl_Position = vec4(m); gl_PointSize = 1; }`,
    ),
  );
  expect(output).toMatch(/@location\(1\) \w+: vec2f, @location\(2\) \w+: vec2f/);
  expect(output).toContain('@location(4) @interpolate(flat) id: i32');
});

test.each([
  ['64-bit floats', () => compute('f[0] = float(double(f[1]) * 0.1lf);')],
  ['the built-in PointCoord', () => fragment('c = gl_PointCoord.xyxy;', '')],
  [
    'arrays of textures or samplers',
    () => fragment('c = texture(s[1], v.xy);', 'layout(binding = 0) uniform sampler2D s[2];'),
  ],
  [
    'input attachments',
    () => fragment('c = subpassLoad(s);', 'layout(binding = 0, input_attachment_index = 0) uniform subpassInput s;'),
  ],
  ['two resources at @group(0) @binding(0)', () => compute('n[0] = m;', 'layout(binding = 0) buffer Same { int m; };')],
  ['a barrier where control is not provably uniform', () => compute('if (n[0] > 0) barrier();')],
  ['a memory barrier without a control barrier', () => compute('n[0] = 1; memoryBarrierBuffer(); n[1] = 1;')],
  [
    'an array outside workgroup memory',
    () =>
      compute('n[0] = a[1];', 'layout(constant_id = 0) const int k = 2; layout(binding = 1) buffer B { int a[k]; };'),
  ],
  [
    'sampling a texture of integers',
    () => fragment('c = texture(s, v.xy);', 'layout(binding = 0) uniform usampler2D s;'),
  ],
  [
    'a texel offset in a 1D',
    () => fragment('c = textureOffset(s, v.x, 1);', 'layout(binding = 0) uniform sampler1D s;'),
  ],
  ['atomics on floats', () => compute('f[0] = atomicExchange(f[1], 2.0);')],
  ['the specialization constant id 70000', () => compute('n[0] = k;', 'layout(constant_id = 70000) const int k = 1;')],
  [
    'an array of more than 65535 elements',
    () => compute('n[0] = s[n[1]];', 'layout(binding = 1) uniform U { int s[65536]; };'),
  ],
  [
    'this shader: clip_distances cannot be a fragment input',
    () => fragment('c = v * gl_ClipDistance[1];', 'in float gl_ClipDistance[2];'),
  ],
  ['Geometry shaders', () => spirv('geom', 'layout(points) in; layout(points, max_vertices = 1) out; void main() {}')],
])('refused by name: %s', (feature, compile) => {
  expect(() => optimize(compile(), { to: 'wgsl' })).toThrow(`WGSL cannot express ${feature}`);
});
