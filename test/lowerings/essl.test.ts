import { describe, expect, test } from 'vitest';
import { optimize, statistics, verify } from '../../src/index.ts';
import { VALID } from '../formats/essl/reader/valid.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';

const NEW = '#version 300 es\nprecision highp float;\nprecision highp int;\n';

const translate = (text, file, to = 'spirv', passes = '') => optimize(text, { file, to, passes }).output;

function expectSame(before, after, file = 'a.frag') {
  const verdict = verify(before, after, { beforeFile: file, afterFile: typeof after === 'string' ? file : undefined });
  expect(verdict).toMatchObject({ kind: 'same' });
}

describe.each(Object.entries(VALID))('%s', (file, text) => {
  test('becomes valid SPIR-V, and the same when optimized', () => {
    expectValidSpirv(translate(text, file));
    const { output, verdict } = optimize(text, { file, to: 'spirv', verify: true, minCoverage: 60 });
    expectValidSpirv(output);
    expect(verdict).toMatchObject({ kind: 'same' });
  });

  test('stays the same as GLSL', () => {
    const options = { file, final: true, verify: true, minCoverage: 60 };
    expect(optimize(text, options)).toMatchObject({ verdict: { kind: 'same' }, warnings: [] });
  });
});

test.each(['old-extensions.frag', 'new.vert'])('%s becomes WGSL, and goes to a target', (file) => {
  expect(optimize(VALID[file], { file, to: 'wgsl', verify: true, minCoverage: 60 }).verdict.kind).toBe('same');
  expect(statistics(VALID[file], { file, target: 'radv' }).shaders).toHaveLength(1);
});

test('everything goes where the manual says, used or not', () => {
  const text = `${NEW}struct Light { vec3 at; sampler2D map; bool on; };
    uniform float unused; uniform Light lights[2]; uniform B { float x; } blocks[2]; uniform mat2 m; uniform samplerCube sky;
    in mat2 a; layout(location = 1) in float given; in float b;
    out vec2 z, y[2], Z;
    void main() { gl_Position = vec4(m * a[0], b, given) + texture(lights[1].map, vec2(blocks[1].x)) + texture(sky, lights[0].at); }`;
  const lines = disassemble(translate(text, 'a.vert')).matchAll(/Decorate %(.*) (Location|Binding|Offset) (\d+)/g);
  expect(Object.fromEntries([...lines].map(([, name, , number]) => [name, Number(number)]))).toMatchObject({
    uniforms: 0,
    lights_1_map: 2,
    blocks_1: 4,
    sky: 5,
    'Uniforms 0': 0,
    'Uniforms 1': 16,
    'Uniforms 2': 48,
    'Light 1': 12,
    given: 1,
    a: 2,
    b: 4,
    Z: 0,
    y: 1,
    z: 3,
  });
});

/** Each body sets `o`, from inputs of each kind. */
describe('as glslang has it', () => {
  const SAMPLERS = ['sampler2D s', 'sampler3D s3', 'samplerCube sc', 'isampler2DArray si', 'sampler2DShadow sh'];
  const shader = (body, place) => {
    const inputs = ['in vec4 a', 'in vec4 b', 'in vec4 c', 'flat in ivec4 i', 'flat in uvec4 u'];
    const samplers = SAMPLERS.map(
      (text, index) => `${place(`set = 1, binding = ${index + 1}`)} uniform highp ${text};`,
    );
    const declared = inputs.map((text, index) => `${place(`location = ${index}`)} ${text};`);
    return `${[...samplers, ...declared].join('\n')} layout(location = 0) out vec4 o; void main() { ${body}; }`;
  };

  test.each([
    'o = mod(a, b.x) + step(a.x, b) * smoothstep(-1., 9., c) - clamp(a, -1., 2.) / mix(a, b, c.x) + mix(a, b, greaterThan(a, c))',
    'o = vec4(atan(a.x, b.x), distance(a, b), dot(a.x, b.y), length(c)) + refract(a, b, c.x) + faceforward(a, b, c)',
    'o.zyx = cross(a.xyz, b.xyz); o.w = modf(a.w, o.x); o.yx += o.xy',
    'mat3x2 m = mat3x2(a, b.xy); o = mat4(transpose(m) * m - 2.) * c * matrixCompMult(outerProduct(a, b), mat4(c.x))',
    'mat2 m = mat2(a); m++; m /= mat2(b); o = vec4(-inverse(m)) * determinant(2. / m)',
    'o = vec4(i >> 3 ^ i.x << (u.x & 7u)) + vec4(min(u, 9u) % 4u) + vec4(abs(i) / 3) + vec4(bvec4(i)) + vec4(u.x > u.y)',
    'o = vec4(notEqual(i, ivec4(u))) + vec4(not(lessThanEqual(a, b))) + float(a == b || i.xy != i.zw ^^ a.x >= b.x)',
    'o = vec4(unpackHalf2x16(u.x & 0x3fff3fffu), unpackSnorm2x16(packUnorm2x16(a.xy))) + vec4(floatBitsToInt(b) & 1)',
    'o = texture(s, a.xy, b.x) + textureProj(s, a) + textureProjLodOffset(s3, b, c.x, ivec3(1, 2, 3)) + textureLod(sc, c.xyz, 1.)',
    'o = textureOffset(s, a.xy, ivec2(1, 2), b.x) + vec4(textureGradOffset(si, a.xyz, b.xy, c.xy, ivec2(3, 4)))',
    'o = vec4(texture(sh, a.xyz), textureProj(sh, b), textureSize(si, 0).zx) + dFdx(a) * fwidth(b)',
  ])('%s', (body) => {
    const vulkan = NEW.replace('300', '310') + shader(body, (layout) => `layout(${layout})`);
    const ours = translate(NEW + shader(body, () => ''), 'a.frag');
    expect(verify(compileGlsl(vulkan, 'frag'), ours, { minCoverage: 60 })).toMatchObject({ kind: 'same' });
  });
});

describe('as browsers have it', () => {
  const shader = (body) => `${NEW}in float x; flat in int n; out vec4 o; float g;
    float bump(float by) { g += by; return g; }
    void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
    void set(out float a, out float b) { a = g + 1.; }
    float maybe(float a) { if (a > 0.) return a; }
    void main() { ${body}; }`;

  test.each([
    ['what has no initializer is zero', 'float a[2]; o.x = a[1] + g + 1.', 'o = vec4(1, 0, 0, 0)'],
    ['each time that it is declared', 'for (int i = 0; i < 3; i++) { float a; o[i] = ++a; }', 'o = vec4(1, 1, 1, 0)'],
    ['so is a missing result', 'o = vec4(maybe(x))', 'o = vec4(x > 0. ? x : 0.)'],
    ['and an out parameter', 'o.y = 5.; g = 2.; set(g, o.y); o.x = g', 'o = vec4(3, 0, 0, 0)'],
    ['operands go left to right', 'o = vec4(g + bump(1.), g++, bump(2.), g)', 'o = vec4(1, 1, 4, 4)'],
    [
      'a target is found once, and first',
      'int i = 0; o[i++] += float(i); swap(o[i++], o[0]); o.w = float(i)',
      'o = vec4(0, 1, 0, 2)',
    ],
    ['only the side that counts is run', 'x > 0. && bump(1.) > 0. || bump(2.) > 0.; o.x = g', 'o.x = x > 0. ? 1. : 2.'],
    ['only the arm that counts is run', 'x > 0. ? bump(1.) : g--; o.x = g', 'o.x = x > 0. ? 1. : -1.'],
    ['a swizzle of a swizzle is assigned to', 'o.wzy.zx = vec2(1, 2); o.zx[1] = 3.', 'o = vec4(3, 1, 0, 2)'],
    [
      'an undefined constant is zero',
      'const float c = sqrt(-1.); o = vec4(c, -7 / 2, mat2(3)[1])',
      'o = vec4(0, -3, 0, 3)',
    ],
  ])('%s', (_, body, plainly) => expectSame(shader(body), shader(plainly)));

  test('a translation keeps an index within its array', () => {
    const lookup = (index) => translate(shader(`o.x = float[](1., 2., 3.)[${index}]`), 'a.frag');
    expectSame(lookup('min(uint(n), 2u)'), lookup('n'), 'a.spv');
  });
});

describe('verify matches by name', () => {
  const shader = (declarations, value) =>
    `precision mediump float; ${declarations} void main() { gl_FragColor = vec4(${value}); }`;
  const before = shader('uniform float spare, a, b; varying float u, v;', 'a - b, v, 0, 0');

  test('whatever is declared, in any order', () => {
    expectSame(before, shader('varying float v; uniform float b, a;', 'a - b, v, 0, 0'));
  });

  test.each([
    ['uniform float spare, b, a; varying float u, v;', 'b - a, v, 0, 0'],
    ['uniform float a, b; varying float u;', 'a - b, u, 0, 0'],
    ['uniform float a, c; varying float v;', 'a - c, v, 0, 0'],
  ])('and so tells %s %s apart', (declarations, value) => {
    const files = { beforeFile: 'a.frag', afterFile: 'b.frag' };
    expect(verify(before, shader(declarations, value), files).kind).toBe('differs');
  });
});
