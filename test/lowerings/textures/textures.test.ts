import { describe, expect, test } from 'vitest';
import { writeSpirv } from '../../../src/formats/spirv/index.ts';
import { tex } from '../../../src/lowerings/textures/tex.ts';
import { tg4ToTex } from '../../../src/lowerings/textures/tg4-to-tex.ts';
import { expectValidSpirv } from '../../support/khronos.ts';
import { expectUnchanged, parse, using } from '../../support/rewrite.ts';
import { expectAlike, expectPortable, glsl, lowered, opsOf } from '../portable.ts';

/** Each colour goes to an output of its own. */
const fragment = (...colours) =>
  glsl(
    'frag',
    `layout(binding = 0) uniform sampler2D flat2;  layout(binding = 1) uniform sampler3D volume;
    layout(binding = 2) uniform sampler2DShadow shadow;  layout(binding = 3) uniform sampler2DArray layers;
    layout(binding = 4) uniform texture2D image;  layout(binding = 5) uniform sampler filtering;
    layout(binding = 6) uniform samplerCube cube;  layout(set = 1, binding = 0) uniform sampler2D elsewhere;
    layout(location = 0) in vec4 p;  layout(location = 1) flat in ivec2 shift;
    layout(location = 0) out vec4 colours[${colours.length}];
    const ivec2 FOUR[] = { ivec2(1, 2), ivec2(-3, 4), ivec2(5, -6), ivec2(0, 7) };
    float unit(float x) { return clamp(x, 0, 1); }
    void main() { ${colours.map((colour, index) => `colours[${index}] = vec4(${colour});`).join(' ')} }`,
  );

const lookups = (module) => opsOf(module).filter((op) => /^(sample|gather)/.test(op));

describe('tex', () => {
  test('projects the dimensions that it is told to', () => {
    const source = fragment(
      'textureProj(flat2, p)',
      'textureProjLodOffset(shadow, p, 1, ivec2(1, 2))',
      'textureProj(volume, p, 0.5)',
    );
    expect(lookups(expectPortable(source, 'tex(lower_txp=2D)'))).toEqual(['sample', 'sample_dref_lod', 'sample_proj']);
    expect(lookups(expectPortable(source, 'tex(lower_txp=3D)'))).toEqual([
      'sample_proj',
      'sample_proj_dref_lod',
      'sample',
    ]);
  });

  test('saturates by sampler and axis, after projecting, and never a layer or a cube', () => {
    const untouched = ['texture(cube, p.xyz)', 'texture(elsewhere, p.xy)', 'texture(shadow, p.xyz)'];
    const source = fragment(
      'textureProj(flat2, p)',
      'texture(volume, p.xyz)',
      'textureGather(layers, p.xyz)',
      'texture(sampler2D(image, filtering), p.xy)',
      ...untouched,
    );
    const expected = fragment(
      'texture(flat2, vec2(unit(p.x / p.w), p.y / p.w))',
      'texture(volume, vec3(p.xy, unit(p.z)))',
      'textureGather(layers, vec3(p.x, unit(p.y), p.z))',
      'texture(sampler2D(image, filtering), vec2(p.x, unit(p.y)))',
      ...untouched,
    );
    expectPortable(source, 'tex(saturate_s=0b1010001,saturate_t=0b101000,saturate_r=0b1010,set=0)', expected);
  });

  test('splits a gather with four offsets', () => {
    const source = fragment(
      'textureGatherOffsets(flat2, p.xy, FOUR, 2)',
      'textureGatherOffsets(shadow, p.xy, p.z, FOUR)',
      'textureGather(flat2, p.xy)',
    );
    expect(lookups(expectPortable(source, 'tex(lower_tg4_offsets)'))).toHaveLength(9);
  });

  const rectangle = (code) => `version 1.3  capability SampledRect, ImageQuery
    %t = var handle sampled_image<image<f32, Rect>> @DescriptorSet(0) @Binding(0)
    %uv = var in f32x2 @Location(0)
    %out = var out f32x4 @Location(0)
    entry Fragment "main" main @OriginUpperLeft
    fn main() { %h = load %t  %at = load %uv  %i = image_of %h  %size: i32x2 = image_size %i
      ${code}  store %out, %texel  return }`;

  test('makes a rectangle a 2D image, which Vulkan has', () => {
    const source = parse(rectangle('%a = sample %h, %at  %b = fetch %i, %size  %texel = fadd %a, %b'));
    expect(opsOf(expectPortable(source, 'tex(lower_rect)'))).toContain('image_size_lod');
  });

  test('saturates a rectangle to its size', () => {
    const clamped = '%limit: f32x2 = u2f %size  %in = fclamp %at, f32x2(0.0), %limit  %texel = sample %h, %in';
    expectAlike(
      parse(rectangle(clamped)),
      lowered(parse(rectangle('%texel = sample %h, %at')), 'tex(saturate_s=1,saturate_t=1)'),
    );
  });

  test('refuses to guess which sampler a parameter is', () => {
    const text = 'fn f(%t: sampled_image<image<f32, 2D>>, %at: f32x2) -> f32x4 { %x = sample %t, %at  return %x }';
    expect(() => lowered(parse(text), 'tex(saturate_s=1)')).toThrow('inline the calls first');
    expectUnchanged(using(tex, { lower_txp: ['2D'], lower_rect: true, lower_tg4_offsets: true }), text);
  });
});

describe('tg4-to-tex', () => {
  const corners = (sample) => ['0, 1', '1, 1', '1, 0', '0, 0'].map((corner) => sample(`ivec2(${corner})`)).join();

  test('samples the four corners', () => {
    const source = fragment(
      'textureGather(flat2, p.xy, 1)',
      'textureGatherOffset(shadow, p.xy, p.z, ivec2(-2, 3))',
      'textureGatherOffset(layers, p.xyz, shift)',
      'textureGatherOffsets(flat2, p.xy, FOUR, 3)',
    );
    const moved = 'vec3(p.xy + vec2(shift) / vec2(textureSize(layers, 0).xy), p.z)';
    const expected = fragment(
      corners((offset) => `textureLodOffset(flat2, p.xy, 0, ${offset}).g`),
      corners((offset) => `textureLodOffset(shadow, p.xyz, 0, ${offset} + ivec2(-2, 3))`),
      corners((offset) => `textureLodOffset(layers, ${moved}, 0, ${offset}).r`),
      [0, 1, 2, 3].map((index) => `textureLodOffset(flat2, p.xy, 0, FOUR[${index}]).a`).join(),
    );
    expectPortable(source, 'tg4-to-tex', expected);
  });

  test('moves the coordinate for an offset too far for a sample', () => {
    const module = lowered(fragment('textureGatherOffset(flat2, p.xy, ivec2(7, 0))'), 'tg4-to-tex,cse');
    expectValidSpirv(writeSpirv(module));
    expect(opsOf(module)).toContain('image_size_lod');
  });

  test('keeps the gather of a cube', () => {
    expectUnchanged(
      tg4ToTex,
      'fn f(%t: sampled_image<image<f32, Cube>>, %at: f32x3) -> f32x4 { %x = gather %t, %at, 0  return %x }',
    );
  });
});
