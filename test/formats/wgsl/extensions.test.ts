import { afterAll, describe, expect, test } from 'vitest';
import { optimize, verify } from '../../../src/index.ts';
import { closeDawn, dawnDispatch, dawnErrors } from '../../support/dawn.ts';
import { expectValidSpirv } from '../../support/khronos.ts';
import { compute } from './writer/written.ts';

afterAll(closeDawn);

const OPTIONS = [{ passes: '' }, { passes: '-O' }, { passes: '-Os', minify: true }];
const RAW = '@group(0) @binding(1) var<storage, read_write> raw: buffer;';
const SIZED = '@group(0) @binding(1) var<uniform> sized: buffer<64>;';
const TEXTURES = '@group(0) @binding(1) var textures: binding_array<texture_2d<u32>, 4>;';
const TEXELS = '@group(0) @binding(1) var texels: texel_buffer<r32uint, read_write>;';
const PAIR = '@group(0) @binding(1) var<storage, read_write> pair: array<atomic<vec2u>, 2>;';
const withPair = (body) => `enable atomic_vec2u_min_max;\n${compute(body, PAIR)}`;
const withSubgroupSize = (size) =>
  `enable subgroup_size_control;\n${compute('w[0] = 1;', 'override lanes = 16;')}`.replace(
    'fn main',
    `@subgroup_size(${size}) fn main`,
  );

/** The shader under each set of options. Dawn accepts each, and `verify` gives the verdict. */
async function rewritings(source, kind = 'same') {
  expect(await dawnErrors(source, { isExperimental: true })).toEqual([]);
  const outputs = [];
  for (const options of OPTIONS) {
    const { output, warnings } = optimize(source, { ...options, to: 'wgsl' });
    expect(warnings).toEqual([]);
    expect(await dawnErrors(output, { isExperimental: true }), output).toEqual([]);
    // One of three regions may do nothing that is defined.
    expect(verify(source, output, { minCoverage: 66 }), output).toMatchObject({ kind });
    outputs.push(output);
  }
  return outputs;
}

describe('buffer_view', () => {
  test.each([
    [
      'views of one buffer overlap',
      `let whole = bufferView<array<u32>>(&raw, 0); let pair = bufferView<vec2u>(&raw, (w[0] & 1) * 8 + 1);
       let before = whole[2]; *pair = vec2u(70, 80); *bufferView<f32>(&raw, 4) = 1; w[1] = whole[2] + before; w[2] = pair.y / *bufferView<u32>(&raw, 0);`,
      RAW,
    ],
    [
      'lengths',
      `let list = bufferArrayView<List>(&raw, 16, 20 + (w[0] & 4)); list.items[1] = list.first; bufferView<List>(&raw, 0).first++;
       w[1] = arrayLength(&list.items); w[2] = bufferLength(&raw); w[3] = arrayLength(bufferView<array<vec2u>>(&raw, 8));`,
      `${RAW} struct List { first: u32, items: array<u32> }`,
    ],
    [
      'a call cuts a buffer short',
      'w[0] = short(&sized); w[1] = any(&sized); w[2] = last(bufferView<array<vec4u>>(&sized, 16));',
      `${SIZED} fn any(p: ptr<uniform, buffer>) -> u32 { return bufferLength(p) + arrayLength(bufferView<array<u32>>(p, 0)); }
       fn short(p: ptr<uniform, buffer<32>>) -> u32 { return any(p) + bufferLength(p); }
       fn last(p: ptr<uniform, array<vec4u>>) -> u32 { return p[arrayLength(p) - 1].x; }`,
    ],
    [
      'an offset that becomes a constant out of range',
      'var far = 4094u; w[1] = 1; if w[0] == 99 { w[1] = *bufferView<u32>(&sized, far); }',
      SIZED,
    ],
    [
      'a view in a loop, and a barrier that depends on one',
      `for (var i = 0u; i < (*bufferView<u32>(&sized, 8) & 3); i++) {
         w[i] = bitcast<u32>(bufferView<mat3x3f>(&sized, 0)[1].y); workgroupBarrier();
       }`,
      SIZED,
    ],
    ['a buffer whose use goes', 'w[0] = bufferLength(&sized);', SIZED],
    [
      'workgroup memory',
      `let a = bufferView<array<u32, 4>>(&scratch, 0); let b = bufferView<vec2u>(&scratch, w[0] * 8);
       a[2] = 5; let old = a[2]; *b = vec2u(6); w[1] = old * 100 + a[2] * 10 + a[0]; w[2] = bufferLength(&scratch); other = 1;`,
      'override size = 32; var<workgroup> scratch: buffer<size>; @group(0) @binding(1) var<storage, read_write> other: u32;',
      'inconclusive',
    ],
  ])('%s', async (_, body, globals, verdict = 'same') => {
    const source = compute(body, globals);
    const buffers = [1, 11].map((first) => Array.from({ length: 16 }, (_, index) => first + index));
    const expected = await dawnDispatch(source, buffers);
    expect(expected).not.toEqual(buffers);
    for (const output of await rewritings(source, verdict))
      expect(await dawnDispatch(output, buffers), output).toEqual(expected);
  });

  test.each([
    ['bufferView<array<u32>>(&raw, 4)[0]', 'bufferView<array<u32>>(&raw, 8)[0]'],
    ['arrayLength(bufferArrayView<array<u32>>(&raw, 0, 4))', 'arrayLength(bufferArrayView<array<u32>>(&raw, 0, 8))'],
  ])('verify tells %s from %s', (...values) => {
    const [before, after] = values.map((value) => compute(`w[0] = ${value};`, RAW));
    expect(verify(before, after).kind).toBe('differs');
  });
});

test('subgroup_size_control', async () => {
  for (const output of await rewritings(withSubgroupSize('32'))) expect(output).toContain('@subgroup_size(32)');
  for (const output of await rewritings(withSubgroupSize('lanes * 2')))
    expect(output).toMatch(/@subgroup_size\(.*lanes.*\)/);
  expect(verify(withSubgroupSize('32'), withSubgroupSize('16')).kind).toBe('differs');
});

test('atomic_vec2u_min_max', async () => {
  const body = 'atomicStoreMax(&pair[w[0] & 1], vec2u(w[1], w[2])); atomicStoreMin(&pair[1], vec2(1, 2));';
  await rewritings(withPair(body));
  expect(verify(withPair(body), withPair(body.replace('Max', 'Min'))).kind).toBe('differs');
});

test.each([
  [
    'binding_array',
    'let one = textures[w[0] & 3]; w[0] = first(textures, 2) + first(textures, w[3] & 1); w[1] = textureLoad(one, vec2(0), 0).x;',
    `${TEXTURES} fn first(all: binding_array<texture_2d<u32>, 4>, i: u32) -> u32 { return textureDimensions(all[i]).x; }`,
  ],
  ['a binding_array whose use goes', 'w[0] = 1; if false { w[1] = textureNumLevels(textures[1]); }', TEXTURES],
  ['texel_buffers', 'textureStore(texels, 0, textureLoad(texels, textureDimensions(texels) - 1) + w[0]);', TEXELS],
])('%s, as WGSL and as SPIR-V', async (_, body, globals) => {
  const source = compute(body, globals);
  await rewritings(source);
  for (const passes of ['', '-O']) expectValidSpirv(optimize(source, { to: 'spirv', passes, verify: true }).output);
});

test.each([
  ['the type buffer', compute('w[0] = bufferLength(&raw);', RAW)],
  ['@subgroup_size', withSubgroupSize('32')],
  ['atomic<vec2u>', withPair('atomicStoreMin(&pair[0], vec2u());')],
])('SPIR-V is refused for %s', (cause, source) => {
  expect(() => optimize(source, { to: 'spirv' })).toThrow(`cannot translate ${cause}`);
});

test.each([
  ['a positive multiple of 4', compute('_ = bufferView<u32>(&raw, 2);', RAW)],
  ['ends past its buffer', compute('_ = bufferView<vec4f>(&sized, 64);', SIZED)],
  ['the size of this view is 4', compute('_ = bufferArrayView<array<u32>>(&raw, 0, 6);', RAW)],
  ['cannot give u32', compute('_ = bufferArrayView<u32>(&raw, 0, 4);', RAW)],
  ['cannot give atomic<u32>', compute('_ = bufferView<atomic<u32>>(&raw, 0);', RAW)],
  ['arrayLength does not take', compute('_ = arrayLength(&raw);', RAW)],
  ['expected ptr<uniform, buffer<128>', compute('f(&sized);', `${SIZED} fn f(p: ptr<uniform, buffer<128>>) {}`)],
  [
    'this pointer argument is aliased',
    compute(
      'f(bufferView<u32>(&raw, 0), bufferView<u32>(&raw, 4));',
      `${RAW} alias P = ptr<storage, u32, read_write>; fn f(a: P, b: P) { *a = *b; }`,
    ),
  ],
  ['uniform address space cannot hold buffer', '@group(0) @binding(0) var<uniform> b: buffer;'],
  ['cannot be a member', 'struct S { b: buffer }'],
  ['a multiple of 4', 'var<workgroup> b: buffer<6>;'],
  ['a power of two', withSubgroupSize('24')],
  ['cannot hold sampler', '@group(0) @binding(0) var s: binding_array<sampler, 2>;'],
  ["'all' cannot hold binding_array", compute('let all = textures;', TEXTURES)],
  ['the index 4 is out of range', compute('_ = textures[4];', TEXTURES)],
  ['read or read_write', '@group(0) @binding(0) var t: texel_buffer<r32uint, write>;'],
  ['atomicLoad does not take', withPair('_ = atomicLoad(&pair[0]);')],
])('refused, as by Dawn: %s', async (reason, source) => {
  expect(await dawnErrors(source, { isExperimental: true })).not.toEqual([]);
  expect(() => optimize(source)).toThrow(reason);
});

test('a shader with an unknown extension is written unchanged', () => {
  const source = `enable chromium_experimental_subgroup_matrix;\n${compute('')}`;
  expect(optimize(source)).toEqual({
    output: source,
    warnings: ["written unchanged: Burnish does not know the extension 'chromium_experimental_subgroup_matrix'"],
  });
});

test('minifying a shader with an unknown extension takes out only comments and spaces', () => {
  const source = 'enable magic; // Why.\n@compute fn main() {\n  let long = spell<f32>(1.0 - -x,);\n}\n';
  expect(optimize(source, { minify: true })).toEqual({
    output: 'enable magic;@compute fn main(){let long=spell<f32>(1.0- -x,);}',
    warnings: [
      "written unchanged: Burnish does not know the extension 'magic' (only comments and spaces were taken out)",
    ],
  });
  expect(() => optimize(source, { minify: true, mangleInterface: true })).toThrow('cannot rename the interface');
});
