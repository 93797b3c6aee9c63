import { afterAll, expect, test } from 'vitest';
import { optimize, verify } from '../../../src/index.ts';
import { closeDawn, dawnDispatch, dawnErrors, expectValidWgsl } from '../../support/dawn.ts';
import { compute } from './writer/written.ts';

afterAll(closeDawn);

const LIBRARY = `
  struct Range { low: i32, high: i32 }
  var<private> seed = 1u;
  fn next() -> u32 { seed = seed * 5 + 1; return seed; }
  fn scale(x: i32, by: i32, unused: u32) -> i32 { return x * by; }
  fn triple(x: i32) -> i32 { return scale(x, 3, 0); }
  fn width(range: Range) -> u32 { return u32(range.high - range.low); }
  fn peek(p: ptr<function, vec2i>) -> vec2i { return *p; }
  fn poke(p: ptr<function, vec2i>) { (*p).x = peek(p).y; }
  fn put(p: ptr<storage, array<u32, 16>, read_write>) { (*p)[5] = 7; }
  fn first(p: ptr<storage, array<u32>>) -> u32 { return (*p)[0]; }
  fn count(p: ptr<workgroup, array<atomic<i32>, 2>>) -> i32 { return atomicAdd(&(*p)[1], 2); }
  fn shadow(t: texture_depth_2d, s: sampler_comparison) -> f32 { return textureSampleCompareLevel(t, s, vec2f(), 0.5); }
  fn frame(t: texture_external) -> vec4f { return textureLoad(t, vec2u()); }
  fn paint(t: texture_storage_2d<r32uint, write>) { textureStore(t, vec2u(), vec4u(1)); }`;

const CALLER = compute(
  `var v = vec2i(1, 4);
  poke(&v);
  w[0] = u32(scale(-2i, -5i, 9u) + triple(2i));
  var range: Range;
  range.high = 8;
  w[1] = width(range);
  w[2] = u32(peek(&v).x);
  w[3] = next() + next();
  w[4] = u32(count(&e) + count(&e));
  put(&w);`,
  'var<workgroup> e: array<atomic<i32>, 2>; const t = 0;',
);

test.each([{}, { passes: '-Os', minify: true }])('other text can call a library after %o', async (options) => {
  const { output } = optimize(LIBRARY, { ...options, file: 'a.wgsl' });
  await expectValidWgsl(output + CALLER);
  const [words] = await dawnDispatch(output + CALLER, [new Array(16).fill(0)]);
  expect(words.slice(0, 6)).toEqual([16, 8, 4, 37, 2, 7]);
  for (const type of ['sampler_comparison', 'texture_external', 'write>', 'array<u32>>'])
    expect(output).toContain(type);
  expect(verify(LIBRARY, output, { beforeFile: 'a.wgsl', afterFile: 'b.wgsl' }).kind).not.toBe('differs');
});

const MODES = [{}, { passes: '-Os' }, { passes: '-Os', minify: true }, { minify: true, mangleInterface: true }];

const COMMON = `diagnostic(off, derivative_uniformity);
  const BIG = 1 << 40; // No concrete type holds it.
  alias Word = u32;
  const_assert BIG > 0;
  struct Varyings { @builtin(position) clip: vec4f, @location(0) uv: vec2f, };
  @id(3) override gain: Word = 2;
  var<private> seed: Word;
  var<private> picked: Word;
  var<workgroup> tile: array<Word, 2>;
  @must_use fn next() -> Word { let scaled = seed * 3; return scaled + 1; }
  fn pick(id: Word) { var left = id; left--; picked = left - u32(- -1i); }`;

test.each(MODES)('a piece keeps all that it declares, after %o', async (options) => {
  const { output, warnings } = optimize(COMMON, options);
  const rest = `${compute('seed = 5; pick(9); w[0] = next(); w[1] = picked; w[2] = Word(BIG >> 38) * gain + tile[0];')}
    @vertex fn place() -> Varyings { return Varyings(); }
    @fragment fn shade(v: Varyings) { if v.uv.x > 0 { _ = dpdx(v.clip); } }`;
  const [words] = await dawnDispatch(output + rest, [new Array(16).fill(0)], { entry: 'main', constants: { 3: 10 } });
  expect([words.slice(0, 3), warnings]).toEqual([[16, 7, 40], []]);
  expect(output).toMatch(/const_assert.*@must_use/s);
});

test('minifying a piece shortens only what no other text can see', () => {
  const piece = 'fn f(e: f32) -> f32 { /* both */ let t = t + e; { let e = t; return min(e, t,); } }';
  expect(optimize(`${piece} const t = vec4(1.0, 0.50, 0.0e1, 10.01f).x;`, { minify: true }).output).toBe(
    'fn f(e:f32)->f32{let r=t+e;{let n=r;return min(n,r);}}const t=vec4(1.,.5,0.e1,10.01f).x;',
  );
});

test.each(MODES)('a piece may use what other text declares or enables, after %o', async (options) => {
  const piece = 'fn twice() -> Number { let one = base(); return one + t; } fn more() -> f16 { return twice() + 1h; }';
  const { output, warnings } = optimize(piece, options);
  expect(warnings).toEqual([expect.stringContaining("'Number' is not declared")]);
  expect(verify(piece, output).kind).toBe('inconclusive');
  expect(await dawnErrors(output)).not.toEqual([]);
  await expectValidWgsl(`enable f16; alias Number = f16; const t = 1; fn base() -> f16 { return 1; }${output}`);
});

test('an error in the rest of such a piece is still one, and so is an unknown name beside an entry point', () => {
  expect(() => optimize('fn f() { g(); } fn h() -> i32 { return 1.5; }')).toThrow('1:40');
  expect(() => optimize(compute('g();'))).toThrow("'g' is not declared");
});

test('what cannot be done to a piece is refused', () => {
  expect(() => optimize(COMMON, { overrides: { gain: 1 } })).toThrow('join the pieces');
  expect(() => optimize(optimize(COMMON, { to: 'ir' }).output, { to: 'wgsl' })).toThrow('no entry point');
});

test('a BOM and CRLF make no difference to a piece', () => {
  expect(optimize(`\ufeff${COMMON.replaceAll('\n', '\r\n')}`).output).toBe(COMMON);
});

test('only a stage outside comments makes an entry point', () => {
  const piece = '// @vertex\n/* /* */ @fragment */ fn f() {}\n';
  expect(optimize(piece).output).toBe(piece);
  expect(optimize(`${piece}@ /* a stage */ fragment fn main() {}`).output).toBe('@fragment\nfn main() {}\n');
});
