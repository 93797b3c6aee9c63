import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { algebraic } from '../../../src/passes/values/algebraic.ts';
import { algebraicLate } from '../../../src/passes/values/algebraic-late.ts';
import { runPipeline } from '../../../src/pipelines/runner.ts';
import { canonical, expectRewrite, expectUnchanged, parse, using } from '../../support/rewrite.ts';

const RELAXED = { floatMode: 'relaxed' };

/** A function of the usual parameters, from statements that end in the value to return. */
function shader(type, statements) {
  const lines = statements.split('; ');
  const params = '%i: i32, %n: i32, %x: f32, %y: f32, %t: f32, %v: f32x3, %c: bool, %l: i64, %m: mat<f32x3, 3>';
  return `%out = var private f32\n fn f(${params}) -> ${type} {\n ${lines.slice(0, -1).join('\n')}\n return ${lines.at(-1)} }`;
}

function rewrites(pass, cases) {
  test.each(cases)('%s', (_, type, before, after) => {
    expectRewrite(pass, { before: shader(type, before), after: shader(type, after), settings: RELAXED });
  });
}

function keeps(pass, cases) {
  test.each(cases)('keeps %s', (_, type, code) => expectUnchanged(pass, shader(type, code), RELAXED));
}

describe('algebraic', () => {
  rewrites(algebraic, [
    ['multiplies by a shift', 'i32', '%r = imul 8, %i; %r', '%r = ishl %i, 3; %r'],
    ['absorbs a negation', 'f32', '%a = fneg %y; %r = fadd %x, %a; %r', '%r = fsub %x, %y; %r'],
    ['spreads a NaN', 'f32', '%r = fmul %x, f32(nan); %r', 'f32(nan)'],
    ['drops a NaN from a minimum', 'f32', '%r = fmin %x, f32(nan); %r', '%x'],
    ['does a chain in one run', 'i32', '%a = iadd 2, 3; %b = iadd %i, %a; %d = isub %b, 4; %r = isub %d, 1; %r', '%i'],
    [
      'takes constants lane by lane',
      'f32x3',
      '%a = fmul %v, f32x3(1.0, 2.0, 3.0); %r = fscale %a, 2.0; %r',
      '%r = fmul %v, f32x3(2.0, 4.0, 6.0); %r',
    ],
    ['undoes a round trip from a boolean', 'bool', '%a = select %c, 1, 0; %b = imul %a, -1; %r = ine %b, 0; %r', '%c'],
    [
      'finds a normalization',
      'f32x3',
      '%d = dot %v, %v; %s = sqrt %d; %w = construct %s, %s, %s; %r = fdiv %v, %w; %r',
      '%r = normalize %v; %r',
    ],
    ['uses a range', 'i32', '%a = iand %i, 255; %r = sdiv %a, 4; %r', '%a = iand %i, 255; %r = ushr %a, 2; %r'],
    [
      'picks a value for an undefined lane',
      'f32x3',
      '%a = fneg %v; %r = fmul %a, f32x3(2.0, 3.0, undef(f32)); %r',
      '%r = fmul %v, f32x3(-2.0, -3.0, -2.0); %r',
    ],
    ['uses known bits', 'i32', '%a = ishl %i, 4; %r = iand %a, 12; %r', '0'],
    [
      'goes back when a later rewrite leaves a value one user',
      'f32',
      '%a = fsub %x, %y; %b = fneg %a; %z = fmul %a, 0.0; %r = fadd %b, %z; %r',
      '%r = fsub %y, %x; %r',
    ],
    [
      'keeps a restriction of any matched op',
      'f32',
      '%a = fneg %y !exact; %r = fadd %x, %a; %r',
      '%r = fsub %x, %y !exact; %r',
    ],
    [
      'stays relaxed if all were',
      'f32',
      '%a = fneg %y !relaxed; %r = fadd %x, %a !relaxed; %r',
      '%r = fsub %x, %y !relaxed; %r',
    ],
    ['takes the higher precision', 'f32', '%a = fneg %y; %r = fadd %x, %a !relaxed; %r', '%r = fsub %x, %y; %r'],
  ]);

  keeps(algebraic, [
    ['an exact sum with zero', 'f32', '%r = fadd %x, 0.0 !exact; %r'],
    ['constants around an exact op', 'f32', '%a = fadd %x, 16777216.0 !exact; %r = fsub %a, 16777216.0; %r'],
    ['a product by zero that a NaN test sees', 'bool', '%a = fmul %x, 0.0; %r = is_nan %a; %r'],
    ['a pinned op', 'i32', '%r = iadd %i, 0 !pinned; %r'],
    [
      'a product that has another user',
      'f32',
      '%a = fmul %x, %y; store %out, %a; %b = fmul %x, %t; %r = fadd %a, %b; %r',
    ],
    ['factors whose product overflows', 'f32', '%a = fmul %x, 1e30; %r = fmul %a, 1e30; %r'],
    ['factors whose product vanishes', 'f32', '%a = fmul %x, 1e-30; %r = fmul %a, 1e-30; %r'],
    [
      'relaxed factors too large for 16 bits',
      'f32',
      '%a = fmul %x, 1000.0 !relaxed; %r = fmul %a, 1000.0 !relaxed; %r',
    ],
    ['bounds that may cross', 'f32', '%a = fmax %x, %y; %r = fmin %a, %t; %r'],
    ['a signed division of what may be negative', 'i32', '%r = sdiv %i, 4; %r'],
    ['a maximum that guards a root of a negative', 'f32', '%a = sqrt %x; %r = fmax %a, 0.0; %r'],
    ['a float narrowed and widened', 'f32', '%h: f16 = f2f %x; %r: f32 = f2f %h; %r'],
  ]);

  test('in the exact mode, makes only bit-preserving rewrites', () => {
    expectRewrite(algebraic, {
      before: shader('f32', '%a = fmul %x, 1.0; %r = fadd %a, 0.0; %r'),
      after: shader('f32', '%r = fadd %x, 0.0; %r'),
      settings: { floatMode: 'exact' },
    });
  });

  test('leaves floats alone when denormals are flushed', () => {
    const code = 'fn main() {\n %x = load %p\n %y = fmul %x, 1.0\n store %p, %y\n return }';
    expectUnchanged(
      algebraic,
      `%p = var private f32\n entry GLCompute "main" main @LocalSize(1, 1, 1) @DenormFlushToZero(32)\n ${code}`,
    );
  });

  test('does not move work out of a specialization constant', () => {
    expectUnchanged(
      algebraic,
      '%n = spec_constant 3 @SpecId(0)\n %m = iadd %n, 1\n fn f() -> i32 {\n %r = iadd %m, 2\n return %r }',
    );
  });
});

describe('algebraic-late', () => {
  rewrites(algebraicLate, [
    ['makes a step', 'f32', '%a = flt %x, %y; %r = select %a, 0.0, 1.0; %r', '%r = step %y, %x; %r'],
    ['makes a mix', 'f32', '%a = fsub %y, %x; %b = fmul %t, %a; %r = fadd %b, %x; %r', '%r = fmix %x, %y, %t; %r'],
    ['makes a bit field', 'i32', '%a = ushr %i, 8; %r = iand %a, 255; %r', '%r = ubitfield_extract %i, 8, 8; %r'],
    ['makes a medium-precision conversion 16-bit', 'f16', '%r: f16 = f2fmp %x; %r', '%r: f16 = f2f %x; %r'],
    ['scales by a scalar', 'f32x3', '%r = fmul %v, f32x3(2.0); %r', '%r = fscale %v, 2.0; %r'],
  ]);

  keeps(algebraicLate, [
    ['a bit field of 64 bits, which Vulkan forbids', 'i64', '%a = ushr %l, i64(8); %r = iand %a, i64(255); %r'],
    ['a product and a sum apart', 'f32', '%a = fmul %x, %y; %r = fadd %a, %t; %r'],
  ]);

  const fusing = using(algebraicLate, { fuseFma: true });
  rewrites(fusing, [['fuses when asked', 'f32', '%a = fmul %x, %y; %r = fadd %a, %t; %r', '%r = fma %x, %y, %t; %r']]);
  test('fuses when asked in the default mode too', () => {
    const module = parse(shader('f32', '%a = fmul %x, %y; %r = fadd %a, %t; %r'));
    runPipeline([fusing], { ...DEFAULT_SETTINGS, module });
    expect(canonical(module)).toContain('= fma ');
  });
  keeps(fusing, [['an exact product unfused', 'f32', '%a = fmul %x, %y !exact; %r = fadd %a, %t; %r']]);
});

test('keeps work on uniform values before a select that is not uniform', () => {
  const choosing = (code) => `
    struct U @Block { a: f32 @Offset(0), b: f32 @Offset(4) }
    %u = var push U
    fn f(%c: bool) -> f32 {
      %p = access %u, 0
      %a = load %p
      %q = access %u, 1
      %b = load %q
      ${code}
      return %r
    }`;
  const sines = (condition) => `%s = sin %a\n %t = sin %b\n %r = select ${condition}, %s, %t`;
  const uniform = '%d = flt %a, 0.5';
  expectUnchanged(algebraic, choosing(sines('%c')));
  expectRewrite(algebraic, {
    before: choosing(`${uniform}\n ${sines('%d')}`),
    after: choosing(`${uniform}\n %v = select %d, %a, %b\n %r = sin %v`),
  });
});
