import { afterAll, expect, test } from 'vitest';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { optimize } from '../../../../src/index.ts';
import { closeDawn, expectValidWgsl } from '../../../support/dawn.ts';
import { compute, written } from './written.ts';

afterAll(closeDawn);

const SCENE = `
  struct Light { direction: vec3f, power: f32, tints: array<vec4f, 2>, frame: mat4x4f }
  struct Padded { @size(32) value: vec4f }
  struct Scene { first: Light, a: array<Padded, 2>, b: array<Padded, 2>, c: array<Padded, 2>, lights: array<Light, 2>, view: mat4x4f, model: mat4x4f, spare: mat4x4f }
  struct Corner { @location(0) position: vec4f, @location(1) color: vec4f, @location(2) unread: vec2f }
  @group(0) @binding(0) var<uniform> scene: Scene;
  @group(0) @binding(1) var<storage> color: array<vec4f>;
  @group(0) @binding(2) var<uniform> idle: Light;
  @group(1) @binding(0) var e: texture_2d<f32>;
  @group(1) @binding(1) var t: sampler;
  override gain = 2.0;
  @vertex fn place(corner: Corner) -> @builtin(position) vec4f { return scene.view * corner.position + corner.color * color[1]; }
  @vertex fn plain(@location(3) r: vec4f, @location(4) weight: f32) -> @builtin(position) vec4f { return scene.model * r; }
  @fragment fn shade(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSample(e, t, uv) * scene.lights[1].power * gain + color[0] * 0;
  }`;

function layoutOf({ name, size, members, format, count }) {
  const parts = members?.map((member) => [member.name, member.offset, layoutOf(member.type)]);
  return { name, size, count, parts, element: name === 'array' ? layoutOf(format) : undefined };
}

/** What wgsl_reflect, on which webgpu-utils rests, tells a host. */
function reflected(code: string) {
  const reflection = new WgslReflect(code);
  const { vertex, fragment } = reflection.entry;
  const names = (list) => list.map(({ name }) => name).sort();
  return {
    resources: reflection.getBindGroups().map((group) => group.map(({ name, type }) => [name, layoutOf(type)])),
    overrides: names(reflection.overrides),
    attributes: vertex.map(({ name, inputs }) => [name, inputs.map((input) => [input.name, input.location])]),
    uses: [...vertex, ...fragment].map(({ name, resources }) => [name, names(resources)]),
  };
}

test.each([{}, { minify: true }, { passes: '-Os', minify: true }])(
  'a host finds the same after %o',
  async (options) => {
    expect(reflected(await written(SCENE, options))).toEqual(reflected(SCENE));
  },
);

test('mangleInterface leaves only entry points and overrides to be found', async () => {
  const output = await written(SCENE, { minify: true, mangleInterface: true });
  expect(output).not.toMatch(/scene|Light|power|color|idle|weight|@binding\(2\)/);
  expect(output).toMatch(/override gain.*fn place.*fn plain.*fn shade/);
});

test('a resource keeps a name that hides a built-in, which the output then does without', async () => {
  const source = compute('w[0] = select(w[1], min, min < w[1]);', '@group(0) @binding(1) var<uniform> min: u32;');
  const { output } = optimize(source, { minify: true });
  await expectValidWgsl(output);
  expect(output).toContain('var<uniform>min:u32');
});

test.each([
  'let i = u.x; w[0] = s.words[i];',
  'let i = u.x; switch ((i & 1) + w[1]) { case 1 { w[2] = 1; } default { w[3] = 2; } }',
  'var i = 0u; loop { if w[i] == 0 { continue; } w[i]--; continuing { i++; let end = u.x % 8; break if i > end; } }',
  'let bits = w[0] & u.x; if bits != 0 { w[1] = w[2] - 1; }',
])('wgsl_reflect reads what becomes of %s', async (body) => {
  const globals = `struct S { words: array<u32, 4> }
    @group(0) @binding(1) var<uniform> u: vec4u; @group(0) @binding(2) var<storage> s: S;`;
  const resources = (code: string) => new WgslReflect(code).entry.compute[0].resources.map(({ name }) => name).sort();
  const source = compute(body, globals);
  for (const options of [{}, { minify: true }])
    expect(resources(await written(source, options))).toEqual(resources(source));
});
