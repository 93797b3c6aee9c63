import { expect, test } from 'vitest';
import { edited, expectDiffers, expectSame, verdictOf } from './support.ts';

const shader = (body, result = 'f32') =>
  `fn f(%a: f32, %b: f32, %c: f32) -> ${result} { ${body.replaceAll(';', '\n')} }`;
const leftFirst = '%t = fadd %a, %b; %s = fadd %t, %c';
const rightFirst = '%t = fadd %b, %c; %s = fadd %a, %t';

test.each([
  ['a sum', 'return %s', 'f32'],
  ['a sum that cancels', '%u = fsub %s, %a; %v = fsub %u, %b; %w = fsub %v, %c; return %w', 'f32'],
  ['a hash', '%u = sin %s; %v = fmul %u, 43758.5; %w = fract %v; return %w', 'f32'],
  ['a branch', '%u = fsub %s, %c; %v = fadd %b, %a; %k = flt %u, %v; if %k { return 1.0 }; return 0.0', 'f32'],
  ['an equality', '%u = fadd %c, %b; %v = fadd %u, %a; %k = feq %s, %v; return %k', 'bool'],
  ['bits', '%k: i32 = bitcast %s; return %k', 'i32'],
])('reassociation is noise in %s, except in exact mode', (_, rest, type) => {
  const pair = [leftFirst, rightFirst].map((sum) => shader(`${sum}; ${rest}`, type));
  expectSame(...pair, { runs: 100 });
  expectDiffers(...pair, { runs: 100, floatMode: 'exact' });
});

test('an error of a few parts in a hundred thousand is not noise', () => {
  const before = shader(`${leftFirst}; %r = fmul %s, 3.0; return %r`);
  expectDiffers(before, edited(before, '3.0', '3.0001'));
});

test('exact instructions get no noise', () => {
  const before = shader('%t = fadd %a, %b !exact; %s = fadd %t, %c !exact; return %s');
  expectDiffers(before, shader(`${rightFirst}; return %s`));
});

test.each([
  ['x + 0', '%r = fadd %a, 0.0', 'return %a'],
  ['x * 0', '%r = fmul %a, 0.0', 'return 0.0'],
  ['x - x', '%r = fsub %a, %a', 'return 0.0'],
])('%s folds only where NaN, infinity and the sign of zero are free', (_, loose, folded) => {
  const options = { runs: 300 };
  expectSame(shader(`${loose}; return %r`), shader(folded), options);
  expectDiffers(shader(`${loose}; return %r`), shader(folded), { ...options, floatMode: 'exact' });
  expectDiffers(shader(`${loose} !exact; return %r`), shader(folded), options);
});

test('what feeds a NaN test keeps its NaNs', () => {
  const before = shader('%r = fmul %a, 0.0; %k = is_nan %r; return %k', 'bool');
  expectDiffers(before, shader('return false', 'bool'), { runs: 300 });
  expectDiffers(shader('%k = feq %a, %a; return %k', 'bool'), shader('return true', 'bool'), { runs: 300 });
});

test('only fast mode may compute relaxed values at 16 bits', () => {
  const before = shader('%r = fmul %a, %b !relaxed; return %r');
  const after = shader('%x: f16 = f2f %a; %y: f16 = f2f %b; %h = fmul %x, %y; %r: f32 = f2f %h; return %r');
  expect(['default', 'fast'].map((floatMode) => verdictOf(before, after, { floatMode }).kind)).toEqual([
    'differs',
    'same',
  ]);
});

test('a hash that both shaders compute alike excuses no fault after it', () => {
  const before = shader(`%u = sin %a; %v = fmul %u, 4375853.5; %h = fract %v
    %i = fadd %h, %b; %j = fmul %i, %c; %k = fadd %j, 0.3; %r = fmul %k, 1.5; return %r`);
  expectDiffers(before, edited(before, '1.5', '1.51'), { runs: 1 });
});

test('a rare outcome of a hash that was rounded otherwise is noise', () => {
  const star = '%u = fmul %s, 4375853.5; %v = sin %u; %k = flt 0.999, %v; return %k';
  expectSame(shader(`${leftFirst}; ${star}`, 'bool'), shader(`${rightFirst}; ${star}`, 'bool'), { runs: 600 });
});

test('an equality that only rounding had broken is noise, and a wrong one is not', () => {
  const before = shader('%m = fmix %a, %a, %b; %k = feq %a, %m; return %k', 'bool');
  expectSame(before, shader('return true', 'bool'), { runs: 2000 });
  expectDiffers(edited(before, 'fmix %a, %a', 'fmix %a, %c'), shader('return true', 'bool'));
});

test('a NaN test that never runs protects nothing', () => {
  const before = `
    %kept = var private f32
    %result = var out f32 @Location(0)
    entry Vertex "main" main
    fn main() { %r = fadd -0.0, 0.0; store %kept, %r; store %result, %r; return }
    fn uncalled() -> bool { %x = load %kept; %k = is_nan %x; return %k }`.replaceAll(';', '\n');
  expectSame(before, edited(before, 'store %result, %r', 'store %result, -0.0'));
});

test("a NaN test fixes no output's sign of zero, but a cast to bits does", () => {
  const tested = shader('%r = fadd -0.0, 0.0; %k = is_nan %r; %s = select %k, 1.0, %r; return %s');
  expectSame(tested, shader('return -0.0'));
  expectDiffers(
    shader('%r = fadd -0.0, 0.0; %k: i32 = bitcast %r; return %k', 'i32'),
    shader('return 0x80000000', 'i32'),
  );
});

test("a GPU's division may overflow for a subnormal divisor, and for no other", () => {
  const dividing = (scale, quotient) =>
    `fn f(%n: i32) -> f32 { %m = iand %n, 255; %k = iadd %m, ${scale}; %d: f32 = bitcast %k; ${quotient}; return %r }`.replaceAll(
      ';',
      '\n',
    );
  const byReciprocal = '%i = rcp %d; %r = fmul %d, %i';
  const options = { approximates: true };
  expectSame(dividing(1, '%r = fdiv %d, %d'), dividing(1, byReciprocal), options);
  expectDiffers(dividing(1, '%r = fdiv %d, %d'), dividing(1, byReciprocal));
  expectDiffers(dividing(0x3f800000, '%r = fdiv %d, %d'), dividing(0x3f800000, '%r = fdiv %d, 0.0'), options);
});
