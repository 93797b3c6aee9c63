import { afterAll, expect, test } from 'vitest';
import { optimize, verify } from '../../../../src/index.ts';
import { closeDawn, dawnDispatch, expectValidWgsl } from '../../../support/dawn.ts';
import { compute } from './written.ts';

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
