import { expect, test } from 'vitest';
import { optimize, prepareVariants, verify } from '../../src/index.ts';
import { lower, shader } from './support.ts';

const target = 'a6xx';

const VERTEX = shader(
  'vert',
  `layout(location = 0) in vec4 p; layout(location = 0) out vec4 color;
  layout(binding = 0) uniform U { mat4 m; }; layout(binding = 1) uniform sampler2D t;
  void main() { gl_Position = m * p; color = textureLod(t, p.xy, 0) * 4; }`,
);
const FRAGMENT = shader(
  'frag',
  `layout(location = 0) in vec4 color; layout(location = 0) out vec4 result;
  layout(binding = 1) uniform sampler2D t;
  vec4 look(sampler2D s) { return texture(s, color.xy); }
  void main() { result = color + look(t); }`,
);
const INPUTS = { vertex: VERTEX, fragment: FRAGMENT };

test.each([
  ['vertex', 'ucp_enables=5'],
  ['vertex', 'ucp_enables=3,ucp_uniform=[0,0,64]'],
  ['vertex', 'vclamp_color,colors=0'],
  ['vertex', 'vsaturate_s=2'],
  ['fragment', 'ucp_enables=5'],
  ['fragment', 'fclamp_color'],
  ['fragment', 'color_two_side,colors=0,back_colors=4'],
  ['fragment', 'fsaturate_t=2'],
])('the %s variant for %s does what the source does with that state', (stage, key) => {
  const variant = lower(INPUTS[stage], { target, key }).output;
  expect(verify(variant, optimize(INPUTS[stage], { target }).output).kind).toBe('differs');
});

test.each([
  ['vertex', 'fclamp_color,fsaturate_s=2'],
  ['fragment', 'vclamp_color,colors=0,vsaturate_s=2'],
  ['fragment', 'fsaturate_s=1'],
  ['fragment', 'fsaturate_s=2,sampler_set=1'],
])('the %s shader has no part in %s', (stage, key) => {
  expect(optimize(INPUTS[stage], { target, key })).toEqual(optimize(INPUTS[stage], { target }));
});

test('each key gets a fresh copy of the shared result, and the same constant file', () => {
  const variants = prepareVariants(VERTEX, { target });
  const keys = [{ ucp_enables: 3 }, {}, { vclamp_color: true, colors: [0] }];
  const results = keys.map((key) => variants.forKey(key));
  expect(results).toEqual(keys.map((key) => optimize(VERTEX, { target, key })));
  for (const { constantFile } of results) expect(constantFile).toEqual(results[0].constantFile);
});

test('a key is refused for a module with several stages', () => {
  const input = 'burnish-ir 1\nentry Vertex "v" main\nentry Fragment "f" main\nfn main() { return }';
  expect(optimize(input, { target }).warnings).toEqual([]);
  expect(() => optimize(input, { target, key: 'fclamp_color' })).toThrow('this module has Vertex, Fragment');
});

test('the constant file of 192 bytes of ranges, 3 UBOs, 1 SSBO size, 2 images and clip planes', () => {
  const input = shader(
    'vert',
    `layout(binding = 0) uniform A { vec4 a[8]; };
    layout(binding = 1) uniform B { vec4 b[8]; };
    layout(binding = 2) uniform C { vec4 c[8]; };
    layout(binding = 3) buffer D { int d[]; };
    layout(binding = 4, rgba32f) uniform image2D first;
    layout(binding = 5, rgba32f) uniform image2D second;
    void main() {
      gl_Position = a[0] + a[4] + b[5] + c[gl_VertexIndex & 7];
      imageStore(second, imageSize(first), vec4(d.length()));
    }`,
  );
  expect(lower(input, { target, key: 'ucp_enables=1' }).constantFile).toEqual({
    ranges: [
      { set: 0, binding: 0, element: 0, start: 0, end: 128, vec4: 0 },
      { set: 0, binding: 1, element: 0, start: 64, end: 128, vec4: 8 },
    ],
    sections: { ubo: 16, ssboSizes: 18, imageDims: 19, driverParam: 21, tfbo: null, immediate: 30 },
    ubos: 3,
    ssboSizes: [{ index: 0, dword: 0 }],
    imageDims: [
      { index: 0, dword: 0 },
      { index: 1, dword: 3 },
    ],
    driverParams: 36,
  });
  expect(optimize(input, { target: 'a4xx' }).constantFile?.sections).toMatchObject({ ubo: 16, ssboSizes: 17 });
  expect(optimize(input, { target: 'v3d' })).not.toHaveProperty('constantFile');
});
