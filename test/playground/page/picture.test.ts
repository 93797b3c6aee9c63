import { describe, expect, test } from 'vitest';
import { SOFTWARE_GPU } from '../../../scripts/chromium.ts';
import { LONG } from '../../support/long.ts';
import { CHROMIUM_ONLY, eventually, shows, useSite } from './site.ts';

const visit = useSite(SOFTWARE_GPU);

const wgsl = (colour, declarations = '') =>
  `${declarations}\n@fragment fn main(@location(3) uv: vec2f) -> @location(0) vec4f { return ${colour}; }`;
const webgl = (colour, declarations = '') =>
  `precision highp float;\n${declarations}\nvarying vec2 uv;\nvoid main() { gl_FragColor = ${colour}; }`;

async function visitPicture() {
  const site = await visit();
  const picture = site.page.locator('.picture');
  await shows(picture, /made-up inputs|has no WebGPU/);
  /** Red, green and blue, 64 pixels from the left and 32 from the top. */
  const colourOf = (name) =>
    site.page
      .getByRole('img', { name, exact: true })
      .evaluate((canvas) => [...canvas.getContext('2d').getImageData(64, 32, 1, 1).data.slice(0, 3)]);
  const draws = async (text, colour) => {
    await site.type(text);
    await eventually(async () => {
      const isShown = (await picture.locator('canvas').count()) > 0;
      return isShown ? [await colourOf('Input'), await colourOf('Output')] : picture.innerText();
    }).toEqual([colour, colour]);
  };
  return { ...site, picture, colourOf, draws };
}

test('WebGL draws both shaders as you type, with its origin at the bottom', async () => {
  const { picture, colourOf, draws } = await visitPicture();
  await draws(webgl('vec4(uv, 1.0, 0.0)'), [64, 223, 255]);
  await shows(picture, 'No pixel changed. WebGL,');
  expect(await colourOf('Difference')).toEqual([0, 0, 0]);
  await draws(webgl('vec4(0.2)'), [51, 51, 51]);
  await shows(picture, 'all have one colour');
});

test('WebGPU draws both shaders, with its origin at the top', { ...LONG, ...CHROMIUM_ONLY }, async () => {
  const { picture, draws } = await visitPicture();
  await draws(wgsl('vec4f(uv, 1, 0)'), [64, 32, 255]);
  await shows(picture, 'No pixel changed. WebGPU,');
});

describe('made-up inputs', LONG, () => {
  // Each channel is 1 only if all its inputs arrived.
  test('WebGPU gets every kind', CHROMIUM_ONLY, async () => {
    const { draws } = await visitPicture();
    const shader = `
      struct Scene { count: i32, tint: vec3f, turns: array<mat3x3f, 2>, resolution: vec2f }
      struct In { @location(1) @interpolate(flat) id: vec2u, @location(2) @interpolate(linear, centroid) normal: vec3f }
      struct Out { @location(1) colour: vec4f, @location(2) other: u32, @builtin(frag_depth) depth: f32 }
      override gain: f32;
      @id(7) override steps: u32;
      @group(2) @binding(0) var<uniform> scene: Scene;
      @group(0) @binding(0) var<storage, read_write> weights: array<f32>;
      @group(0) @binding(1) var sky: texture_cube<f32>;
      @group(0) @binding(2) var fog: texture_3d<f32>;
      @group(0) @binding(3) var shadow: texture_depth_2d_array;
      @group(0) @binding(4) var ids: texture_1d<u32>;
      @group(0) @binding(5) var video: texture_external;
      @group(0) @binding(6) var samples: texture_multisampled_2d<f32>;
      @group(0) @binding(7) var log: texture_storage_2d<rgba8unorm, write>;
      @group(0) @binding(8) var plain: sampler;
      @group(0) @binding(9) var comparing: sampler_comparison;
      @fragment fn paint(v: In) -> Out {
        let numbers = scene.count > 0 && scene.count < 5 && scene.tint.z > 0.2 && scene.turns[1][2].z == 1
          && scene.turns[1][2].y == 0 && scene.resolution.y == 256 && weights[9] > 0.2;
        let lit = textureSampleCompare(shadow, comparing, v.normal.xy, 1, 0.001);
        let texels = textureSample(sky, plain, v.normal).r * textureSample(fog, plain, v.normal).g * lit
          * f32(textureLoad(ids, 3, 0).a) * textureLoad(video, vec2(1)).b + textureLoad(samples, vec2(1), 0).r;
        textureStore(log, vec2(0), vec4f(1));
        let rest = gain == 1 && steps == 1 && v.id.y == 1 && v.normal.x < 0;
        return Out(vec4f(vec4(numbers, texels > 0, rest, true)), 0, 0.5);
      }`;
    await draws(shader, [255, 255, 255]);
    await draws('@fragment fn main() -> @location(0) vec2u { return vec2(7u, 9); }', [7, 9, 0]);
  });

  test('WebGL 2 gets every kind', async () => {
    const { draws } = await visitPicture();
    const shader = `#version 300 es
      precision highp float;
      struct Light { vec3 colour; int kind; };
      uniform Light lights[2];
      uniform mat2x3 turn;
      uniform bool isOn;
      uniform uvec2 counts[3];
      layout(std140, row_major) uniform Block { int count; mat3x2 skew; float weights[3]; };
      uniform samplerCube sky;
      uniform highp sampler3D fog;
      uniform highp sampler2DArrayShadow shadow;
      uniform highp usampler2D ids;
      uniform sampler2D maps[2];
      flat in ivec2 id;
      centroid in vec3 normal;
      in mat2 frames;
      in float fades[2];
      out vec4 colour;
      void main() {
        bool numbers = lights[1].colour.z > 0.2 && lights[1].kind > 0 && turn[1].y == 1.0 && isOn && counts[2].y > 0u
          && count > 0 && count < 5 && skew[1].y == 1.0 && skew[2].y == 0.0 && weights[2] > 0.2;
        float texels = texture(sky, normal).r * texture(fog, normal).g * texture(shadow, vec4(normal, 0.001))
          * float(texture(ids, normal.xy).a) * texture(maps[1], normal.xy).b;
        colour = vec4(numbers, texels > 0.0, id.y == 1 && normal.x < 0.0 && frames[1].y > 0.9 && fades[1] > 0.2, 1);
      }`;
    await draws(shader, [255, 255, 255]);
  });

  test('a clock can be set going', async () => {
    const { button, colourOf, draws } = await visitPicture();
    await draws(webgl('vec4(uv, step(iTime, 1.0), 1.0)', 'uniform float iTime;'), [64, 223, 255]);
    await button('Play').click();
    await eventually(() => colourOf('Output')).toEqual([64, 223, 0]);
    await button('Pause').click();
    await button('Play').waitFor();
  });
});

describe('what goes wrong', LONG, () => {
  test('a difference is shown and counted', CHROMIUM_ONLY, async () => {
    const { picture, passList, menu, type, colourOf } = await visitPicture();
    const resources = '@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;';
    await type(wgsl('textureSample(t, s, uv + vec2(1.1, 0))', resources));
    await menu('Pipeline').selectOption('Pass list');
    await passList.fill('tex(saturate_s=3)');
    await shows(picture, /[\d,]+ pixels of 65,536 changed, by up to \d+ of 255/);
    expect(await colourOf('Output')).not.toEqual(await colourOf('Input'));
    expect(Math.min(...(await colourOf('Difference')))).toBeGreaterThan(96);
  });

  test('a line says why there is no picture', CHROMIUM_ONLY, async () => {
    const { picture, menu, type, workers } = await visitPicture();
    await type(wgsl('textureLoad(t, vec2(0), 0)', '@group(0) @binding(5000) var t: texture_2d<f32>;'));
    await shows(picture, /The browser cannot draw the input: .*5000/);
    await workers('picture')[0].evaluate(() => void Object.defineProperty(navigator, 'gpu', { value: undefined }));
    await type(wgsl('vec4f(1)'));
    await shows(picture, 'This browser has no WebGPU');
    await menu('Format').selectOption('SPIR-V');
    await shows(picture, 'only while the output is in the input’s language');
    await type('@compute @workgroup_size(1) fn main() {}');
    await shows(picture, 'only for a fragment shader');
  });

  test('a shader that never ends is not drawn unasked', async () => {
    const { picture, button, type } = await visitPicture();
    await type(
      wgsl('spin(u32(uv.x))', 'fn spin(x: u32) -> vec4f { var n = x | 1; while n != 0 { n |= 3; } return vec4f(); }'),
    );
    await shows(picture, 'may never end');
    await button('Draw anyway').waitFor();
  });

  test.each([
    ['WebGL', webgl, 'WebGLRenderingContext', 'clear', "this.getExtension('WEBGL_lose_context').loseContext()"],
    ['WebGPU', wgsl, 'GPUDevice', 'pushErrorScope', 'this.destroy()'],
  ])('a lost context of %s is made anew', CHROMIUM_ONLY, async (_, shader, owner, method, loss) => {
    const { picture, button, type, workers } = await visitPicture();
    await workers('picture')[0].evaluate(`{
      const usual = ${owner}.prototype.${method};
      ${owner}.prototype.${method} = function (...args) {
        ${owner}.prototype.${method} = usual;
        usual.apply(this, args);
        ${loss};
      };
    }; 0`);
    await type(shader('vec4(uv, uv)'));
    await shows(picture, 'The GPU gave up');
    await button('Draw again').click();
    await shows(picture, 'No pixel changed.');
  });

  test('a GPU that hangs holds up nothing, and costs no work', CHROMIUM_ONLY, async () => {
    const { page, source, output, type, draws, workers, reload } = await visitPicture();
    const [worker] = workers('picture');
    await worker.evaluate('WebGLRenderingContext.prototype.readPixels = () => { console.log("hung"); for (;;); }; 0');
    await Promise.all([page.waitForEvent('console', (line) => line.text() === 'hung'), type(webgl('vec4(uv, uv)'))]);
    await shows(output, 'uv');
    await draws(webgl('vec4(0.2)'), [51, 51, 51]);
    await reload();
    await shows(source, 'vec4(0.2)');
  });
});
