import * as naga from 'naga-wasm';
import { afterAll, expect, test } from 'vitest';
import { scalarLiteral } from '../../../../src/formats/wgsl/writer/literals.ts';
import { Printer } from '../../../../src/formats/wgsl/writer/print.ts';
import { optimize } from '../../../../src/index.ts';
import { ConstantPool } from '../../../../src/ir/constants.ts';
import { F16, F32, I32 } from '../../../../src/ir/types.ts';
import { closeDawn } from '../../../support/dawn.ts';
import { compute, written } from './written.ts';

afterAll(closeDawn);

const minified = (source, passes = '-Os') => written(source, { passes, minify: true });

test('with mangleInterface, only the names that WebGPU needs stay', async () => {
  const source = `struct Light { @size(32) direction: vec3f, power: f32 }
    @group(1) @binding(2) var<uniform> light: Light;
    override exposure = 0.5;
    @fragment fn shade(@location(0) normal: vec3f) -> @location(0) f32 {
      return dot(normal, light.direction) * light.power - -exposure;
    }`;
  expect(await written(source, { passes: '', minify: true, mangleInterface: true })).toMatch(
    /^struct \w\{@size\(32\)\w:vec3f,\w:f32}@group\(1\)@binding\(2\)var<uniform>\w:\w;override exposure=.5;@fragment fn shade\(@location\(0\)\w:vec3f\)->@location\(0\)f32\{return dot\(\w,\w\.\w\)\*\w\.\w- -exposure;}$/,
  );
});

test.each([
  [F32, 1, 'given', '1'],
  [F32, 1, 'default', '1.'],
  [F32, 1, 'exact', '1f'],
  [F32, 0.1, 'given', '.1'],
  [F32, 0.0001, 'given', '1e-4'],
  [F32, 2500000, 'default', '25e5'],
  [F32, -0, 'given', '-0.'],
  [F32, 2 ** 128 - 2 ** 104, 'given', '3402823466e29'],
  [F16, 0.333, 'default', '.333h'],
  [I32, -(2 ** 31), 'exact', 'i32(-2147483648)'],
  [I32, 7, 'default', '7'],
])('the shortest literal, case %#', (type, number, typing, text) => {
  const printer = new Printer(true);
  printer.expression(scalarLiteral(new ConstantPool().of(type, number), true, typing, true));
  expect(printer.out.text).toBe(text);
});

test('a type gets an alias only where that pays', async () => {
  const source = (count) => {
    const names = Array.from({ length: count }, (_, index) => `m${index}`);
    return `struct S { ${names.map((name) => `${name}: mat4x4f`)} } @group(0) @binding(0) var<uniform> s: S;
      @vertex fn main() -> @builtin(position) vec4f { return s.m0[0]; }`;
  };
  expect(await minified(source(2))).not.toContain('alias');
  expect(await minified(source(3))).toMatch(/alias \w=mat4x4f;/);
});

test('a function stays if its copies would be longer', async () => {
  const hash = 'fn hash(x: u32) -> u32 { let y = (x ^ (x >> 16)) * 2246822519; return (y ^ (y >> 13)) * 3266489917; }';
  const calls = (count) => Array.from({ length: count }, (_, index) => `w[${index}] = hash(w[${index + 1}]);`).join('');
  expect((await minified(compute(calls(1), hash))).match(/fn /g)).toHaveLength(1);
  expect((await minified(compute(calls(4), hash))).match(/fn /g)).toHaveLength(2);
});

test('a short expression is repeated, but never a call, a load from a buffer or real work', async () => {
  const globals = 'fn next() -> u32 { w[15]++; return w[15]; } @group(0) @binding(1) var<uniform> u: vec4u;';
  const uses = async (value, text) =>
    (await minified(compute(`let x = ${value}; w[0] = x * x;`, globals), '')).replace(/.*main\(\)/, '').split(text)
      .length - 1;
  expect(await uses('u.y', '.y')).toBe(2);
  expect(await uses('next()', '()')).toBe(1);
  expect(await uses('w[7]', '[7]')).toBe(1);
  expect(await uses('countOneBits(u.y)', 'countOneBits')).toBe(1);
});

test('names stay apart when there are more than letters', async () => {
  const names = Array.from({ length: 150 }, (_, index) => `x${index}`);
  const lets = names.map((name, index) => `let ${name} = w[0]; w[0] += ${index + 1};`).join('');
  await minified(compute(`${lets} ${names.map((name) => `w[1] = w[1] * 3 + ${name};`).join('')}`), '');
});

test('minifying needs text output', () => {
  expect(() => optimize(compute(''), { to: 'spirv', minify: true })).toThrow('minifying needs WGSL or GLSL output');
});

test('a long name is spelled once, but an array is never copied for that', async () => {
  const source = (more) =>
    compute(
      'w[0] = settings.width * settings.width + settings.a * settings.b * settings.c;',
      `struct S { width: u32, a: u32, b: u32, c: u32, ${more} } @group(0) @binding(1) var<uniform> settings: S;`,
    );
  expect(await minified(source(''))).toMatch(/\{let \w=settings;(?!.*settings)/);
  expect(await minified(source('rows: array<vec4u, 9>'))).toMatch(/\{let \w=settings\.width;(?!.*width)/);
});

test("a fragment shader takes the vertex shader's struct only if it declared all its locations", async () => {
  const source = (params, value) => `
    struct Out { @builtin(position) clip: vec4f, @location(0) a: f32, @location(1) b: f32, @location(2) c: f32 }
    @vertex fn place() -> Out { return Out(vec4f(1), 2, 3, 4); }
    @fragment fn shade(${params}) -> @location(0) f32 { return ${value}; }`;
  const two = '@location(0) a: f32, @location(1) b: f32';
  expect(await minified(source('v: Out', 'v.a - v.b'))).toMatch(/shade\(\w:\w\)/);
  expect(await minified(source(two, 'a - b'))).toMatch(/shade\(@location/);
  expect(await minified(source(`${two}, @location(2) @interpolate(flat) c: f32`, 'a - b'))).toMatch(/shade\(@location/);
});

test('a table that is indexed once needs no name', async () => {
  expect(await minified(compute('w[0] = T[w[1] % 3];', 'const T = array(5u, 7u, 9u);'))).toContain('=array(5u,7,9)[');
});

test('each row of a table has a type of its own, as naga needs', async () => {
  const text = await minified(
    compute('w[0] = T[w[1] % 2][w[2] % 2];', 'const T = array(array(5u, 7u), array(8u, 9u));'),
  );
  expect(text).toContain('array(array(5u,7),array(8u,9))');
  naga.validate(naga.parseWgsl(text)).free();
});

test('an array of an alias says its type, which naga would infer otherwise', async () => {
  const body = `var rows = array(vec3u(24), vec3u(5, 256, 2));
    for (var i = 0u; i < w[3]; i++) {
      w[i] = rows[w[1] % 2][w[2] % 3] + dot(vec3u(i), vec3u(w[4], w[5], i)) + dot(vec3u(w[6]), vec3u(w[7], i, w[8]));
      if w[9] > i { rows = array(vec3u(9, 1, 3), vec3u(5)); }
    }`;
  const text = await minified(compute(body));
  expect(text).toMatch(/alias \w=vec3u;/);
  naga.validate(naga.parseWgsl(text)).free();
});
