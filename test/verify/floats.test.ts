import { expect, test } from 'vitest';
import { edited, expectDiffers, expectSame, verdictOf } from './support.ts';

const shader = (body, result = 'f32') =>
  `fn f(%a: f32, %b: f32, %c: f32) -> ${result} { ${body.replaceAll(';', '\n')} }`;
const relaxed = (options?) => ({ floatMode: 'relaxed', ...options });
const leftFirst = '%t = fadd %a, %b; %s = fadd %t, %c';
const rightFirst = '%t = fadd %b, %c; %s = fadd %a, %t';

test.each([
  ['a sum', 'return %s', 'f32'],
  ['a sum that cancels', '%u = fsub %s, %a; %v = fsub %u, %b; %w = fsub %v, %c; return %w', 'f32'],
  ['a hash', '%u = sin %s; %v = fmul %u, 43758.5; %w = fract %v; return %w', 'f32'],
  ['a branch', '%u = fsub %s, %c; %v = fadd %b, %a; %k = flt %u, %v; if %k { return 1.0 }; return 0.0', 'f32'],
  ['an equality', '%u = fadd %c, %b; %v = fadd %u, %a; %k = feq %s, %v; return %k', 'bool'],
  ['bits', '%k: i32 = bitcast %s; return %k', 'i32'],
])('reassociation in %s is noise for relaxed floats only', (_, rest, type) => {
  const pair = [leftFirst, rightFirst].map((sum) => shader(`${sum}; ${rest}`, type));
  expectSame(...pair, relaxed({ runs: 100 }));
  expectDiffers(...pair, { runs: 100 });
  expectDiffers(...pair, { runs: 100, floatMode: 'exact' });
});

test('an error of a few parts in a hundred thousand is not noise', () => {
  const before = shader(`${leftFirst}; %r = fmul %s, 3.0; return %r`);
  expectDiffers(before, edited(before, '3.0', '3.0001'), relaxed());
});

test('exact instructions get no noise', () => {
  const before = shader('%t = fadd %a, %b !exact; %s = fadd %t, %c !exact; return %s');
  expectDiffers(before, shader(`${rightFirst}; return %s`), relaxed());
});

test.each([
  ['x + 0', '%r = fadd %a, 0.0', 'return %a', 'default', 'exact'],
  ['x + 0', '%r = fadd %a, 0.0', 'return %a', 'relaxed', 'exact'],
  ['x * 0', '%r = fmul %a, 0.0', 'return 0.0', 'default', 'exact'],
  ['x * 0', '%r = fmul %a, 0.0', 'return 0.0', 'relaxed', 'exact'],
  ['x * 0 + y', '%z = fmul %a, 0.0; %r = fadd %z, %b', 'return %b', 'default', 'exact'],
  ['x - x', '%r = fsub %a, %a', 'return 0.0', 'relaxed', 'default'],
  ['0 / x', '%r = fdiv 0.0, %a', 'return 0.0', 'relaxed', 'default'],
  ['a select of equals', '%k = feq %a, %b; %r = select %k, %a, %b', 'return %b', 'default', 'exact'],
  ['a guard', '%k = flt %a, 0.0; %r = select %k, 0.0, %a', '%r = fmax %a, 0.0; return %r', 'relaxed', 'default'],
  ['a guard', '%k = flt 0.0, %a; %r = select %k, %a, 0.0', '%r = fmax %a, 0.0; return %r', 'relaxed', 'default'],
  ['a step', '%k = flt %a, 0.5; %r = select %k, 0.0, 1.0', '%r = step 0.5, %a; return %r', 'relaxed', 'default'],
  ['a minimum', '%r = fmin %a, %b', '%r = fmin %b, %a; return %r', 'relaxed', 'default'],
  ['a quotient', '%r = fdiv %a, %b', '%i = fdiv 1.0, %b; %r = fmul %a, %i; return %r', 'relaxed', 'default'],
])('%s, %s, may become %s in the %s mode and not in the %s one', (_, loose, folded, floatMode, stricter) => {
  const options = { runs: 300, floatMode };
  expectSame(shader(`${loose}; return %r`), shader(folded), options);
  expectDiffers(shader(`${loose}; return %r`), shader(folded), { ...options, floatMode: stricter });
  expectDiffers(shader(`${loose.replaceAll(';', ' !exact;')} !exact; return %r`), shader(folded), options);
});

test.each([
  ['a comparison', '%z = fmul %a, 0.0; %k = flt %z, 1.0; %r = select %k, %b, %c; return %r', 'return %b'],
  ['a maximum', '%z = fmul %a, 0.0; %r = fmax %z, -1.0; return %r', 'return 0.0'],
  ['a division', '%z = fadd %a, 0.0; %r = fdiv 1.0, %z; return %r', '%r = fdiv 1.0, %a; return %r'],
])('by default, a zero folds for no value that %s sees', (_, before, after) => {
  expectDiffers(shader(before), shader(after));
});

test('by default, only what a compiler could fold may round otherwise', () => {
  const before = shader('%s = sin 0.5; %r = fmul %s, %a; return %r');
  const after = shader('%r = fmul 0.47942558, %a; return %r');
  expectSame(before, after);
  expectDiffers(before, after, { floatMode: 'exact' });
  expectDiffers(before, edited(after, '0.47942558', '0.4795'));
});

test('an invariant output keeps every bit in any mode, with no flag on what feeds it', () => {
  const writing = (sum, qualifier) =>
    `%o = var out f32 @Location(0) ${qualifier}; fn f(%a: f32, %b: f32, %c: f32) { ${sum}; store %o, %s; return }`.replaceAll(
      ';',
      '\n',
    );
  expectSame(writing(leftFirst, ''), writing(rightFirst, ''), relaxed());
  expectDiffers(writing(leftFirst, '@Invariant'), writing(rightFirst, '@Invariant'), relaxed());
});

test('a shader with precise arithmetic keeps its guards, though they have no decoration', () => {
  const guarded = (flags, guard) => shader(`%u = fdiv %a, %b ${flags}; ${guard}; return %r`);
  const guards = ['%k = fle 0.5, %u; %r = select %k, 1.0, 0.0', '%r = step 0.5, %u'];
  expectSame(...guards.map((guard) => guarded('', guard)), relaxed());
  expectDiffers(...guards.map((guard) => guarded('!exact !no_contraction', guard)), relaxed());
});

test.each(['default', 'relaxed'])('what feeds a NaN test keeps its NaNs in the %s mode', (floatMode) => {
  const before = shader('%r = fmul %a, 0.0; %k = is_nan %r; return %k', 'bool');
  expectDiffers(before, shader('return false', 'bool'), { runs: 300, floatMode });
  expectDiffers(shader('%k = feq %a, %a; return %k', 'bool'), shader('return true', 'bool'), { runs: 300, floatMode });
});

test('only fast mode may compute relaxed values at 16 bits', () => {
  const before = shader('%r = fmul %a, %b !relaxed; return %r');
  const after = shader('%x: f16 = f2f %a; %y: f16 = f2f %b; %h = fmul %x, %y; %r: f32 = f2f %h; return %r');
  expect(['relaxed', 'fast'].map((floatMode) => verdictOf(before, after, { floatMode }).kind)).toEqual([
    'differs',
    'same',
  ]);
});

test('a hash that both shaders compute alike excuses no fault after it', () => {
  const before = shader(`%u = sin %a; %v = fmul %u, 4375853.5; %h = fract %v
    %i = fadd %h, %b; %j = fmul %i, %c; %k = fadd %j, 0.3; %r = fmul %k, 1.5; return %r`);
  expectDiffers(before, edited(before, '1.5', '1.51'), relaxed({ runs: 1 }));
});

test('a rare outcome of a hash that was rounded otherwise is noise', () => {
  const star = '%u = fmul %s, 4375853.5; %v = sin %u; %k = flt 0.999, %v; return %k';
  expectSame(shader(`${leftFirst}; ${star}`, 'bool'), shader(`${rightFirst}; ${star}`, 'bool'), relaxed({ runs: 600 }));
});

test('an equality that only rounding had broken is noise, and a wrong one is not', () => {
  const before = shader('%m = fmix %a, %a, %b; %k = feq %a, %m; return %k', 'bool');
  expectSame(before, shader('return true', 'bool'), relaxed({ runs: 2000 }));
  expectDiffers(edited(before, 'fmix %a, %a', 'fmix %a, %c'), shader('return true', 'bool'), relaxed());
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

test.each(['default', 'relaxed'])(
  "a NaN test fixes no output's sign of zero in the %s mode, but a cast does",
  (floatMode) => {
    const tested = shader('%r = fadd -0.0, 0.0; %k = is_nan %r; %s = select %k, 1.0, %r; return %s');
    expectSame(tested, shader('return -0.0'), { floatMode });
    expectDiffers(
      shader('%r = fadd -0.0, 0.0; %k: i32 = bitcast %r; return %k', 'i32'),
      shader('return 0x80000000', 'i32'),
      { floatMode },
    );
  },
);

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
