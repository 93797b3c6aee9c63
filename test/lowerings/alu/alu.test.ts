import { describe, expect, test } from 'vitest';
import { floatFormat } from '../../../src/ir/bits.ts';
import { expandFunctions } from '../../../src/lowerings/alu/expand-functions.ts';
import { flrp } from '../../../src/lowerings/alu/flrp.ts';
import { forbiddenBy, forbiddenOps } from '../../../src/lowerings/alu/forbidden.ts';
import { lowerAlu } from '../../../src/lowerings/alu/lower-alu.ts';
import { lowerOps } from '../../../src/lowerings/alu/lower-ops.ts';
import { algebraic } from '../../../src/passes/values/algebraic.ts';
import { expectRewrite, expectUnchanged, parse, using } from '../../support/rewrite.ts';
import { expectPortable, glsl, instructionsOf, lowered, opsOf } from '../portable.ts';
import { compiled } from './support.ts';

const { decode, encode } = floatFormat(32);

function onFloat(op, list) {
  const module = lowered(parse(`fn f(%x: f32) -> f32 { %y = ${op} %x  return %y }`), list);
  const run = compiled(module);
  return { module, at: (x) => decode(run(encode(x))) };
}

describe('the options', () => {
  const source = () =>
    glsl(
      'comp',
      `layout(binding = 0) buffer B { vec2 x, y, f[12]; ivec2 n, i[6]; uvec2 p, q, u[9]; int offset, count; };
      void main() {
        f[0] = pow(x, y); f[1] = step(x, y); f[2] = fract(x); f[3] = mod(x, y); f[4] = x / y; f[5] = ldexp(x, n % 9);
        f[6] = fma(x, y, x); f[7] = mix(x, y, f[7]); f[8] = smoothstep(x, y, f[8]); f[9] = atan(x, y) + exp(x) + log(y);
        f[10] = x - y * floor(x / y); f[11] = min(max(x, 0.0), 1.0);
        i[0] = sign(n); i[1] = bitfieldExtract(n, offset, count); i[2] = bitfieldInsert(n, i[2], offset, count);
        i[3] = bitCount(p); imulExtended(n, i[4], i[4], i[5]);
        u[0] = uaddCarry(p, q, u[1]); u[2] = usubBorrow(p, q, u[3]); umulExtended(p, q, u[4], u[5]);
        u[6] = bitfieldReverse(p); u[7] = (p << 5) | (p >> 27); u[8] = ((p >> 8) & 0xffu) + uvec2((n << 16) >> 16);
      }`,
    );

  test('remove all that they forbid, in one loop with the algebraic rules', () => {
    const allOn = ({ defaults }) => Object.keys(defaults).filter((name) => name !== 'fuse_ffma');
    const steps = [lowerOps, lowerAlu]
      .map((pass) => using(pass, Object.fromEntries(allOn(pass).map((name) => [name, true]))))
      .concat(using(expandFunctions), using(flrp));
    const avoid = `avoid=[${forbiddenOps(steps)}]`;
    const lowerings = `lower-ops(${allOn(lowerOps)}),lower-alu(${allOn(lowerAlu)}),expand-functions,flrp`;
    const list = `-O,algebraic-late(machineOps),loop(${lowerings},algebraic(${avoid}),algebraic-late(${avoid}),cse,dce)`;
    expect(instructionsOf(expectPortable(source(), list)).filter(forbiddenBy(steps))).toEqual([]);
  });

  test('SPIR-V can spell the ops that only a GPU has', () => {
    const module = expectPortable(source(), '-O,algebraic-late(machineOps),lower-ops(lower_fdiv,fuse_ffma)');
    expect(opsOf(module)).toEqual(expect.arrayContaining(['rcp', 'rotate_left', 'extract_u8', 'extract_i16']));
  });

  test('an op is forbidden only at the widths that are lowered', () => {
    const mixes = parse('fn f(%h: f16, %x: f32) { %a = fmix %h, %h, %h  %b = fmix %x, %x, %x  return }');
    expect(instructionsOf(mixes).map(forbiddenBy([using(flrp, { widths: [32] })]))).toEqual([false, true, false]);
  });

  test('`avoid` skips the rules that would make an op again', () => {
    const settings = { floatMode: 'relaxed' };
    const spelledOut = 'fn f(%x: f32) -> f32 { %w = floor %x  %y = fsub %x, %w  return %y }';
    expectRewrite(algebraic, {
      before: spelledOut,
      after: 'fn f(%x: f32) -> f32 { %y = fract %x  return %y }',
      settings,
    });
    expectUnchanged(using(algebraic, { avoid: ['fract'] }), spelledOut, settings);
  });

  test('exact code, and an undefined constant, are lowered too', () => {
    const module = parse('fn f(%x: f32) -> f32 { %y = pow -1.0, %x  %z = fdiv %y, %x !exact  return %z }');
    expect(opsOf(lowered(module, 'lower-ops(lower_fpow,lower_fdiv)'))).toEqual([
      'log2',
      'fmul',
      'exp2',
      'rcp',
      'fmul',
      'return',
    ]);
  });

  test('exact code is not fused', () => {
    const sum = (flag) => `fn f(%x: f32, %y: f32) -> f32 { %p = fmul %x, %y ${flag}  %s = fadd %p, %x  return %s }`;
    expect(opsOf(lowered(parse(sum('')), 'lower-ops(fuse_ffma)'))).toEqual(['fma', 'return']);
    expectUnchanged(using(lowerOps, { fuse_ffma: true }), sum('!exact'));
    expect(() => lowered(parse(sum('')), 'lower-ops(fuse_ffma,lower_ffma)')).toThrow('undo each other');
  });

  test.each([
    [1.5, 3, 12],
    [2 ** -100, 128, 2 ** 28],
    [2 ** -120, 240, 2 ** 120],
    [2 ** 120, -240, 2 ** -120],
    [2 ** 127, -100_000, 0],
  ])('ldexp(%d, %d) is %d', (x, exponent, expected) => {
    const module = lowered(
      parse('fn f(%x: f32, %e: i32) -> f32 { %y = ldexp %x, %e  return %y }'),
      'lower-ops(lower_ldexp)',
    );
    expect(decode(compiled(module)(encode(x), exponent >>> 0))).toBe(expected);
  });
});

describe('flrp', () => {
  const mixed = (flag = '') => `fn f(%a: f32, %b: f32, %t: f32) -> f32 { %y = fmix %a, %b, %t ${flag}  return %y }`;

  test.each([
    ['flrp', '', 'fsub fmul fadd'],
    ['flrp(ffma)', '', 'fsub fma'],
    ['flrp(alwaysPrecise)', '', 'fsub fmul fmul fadd'],
    ['flrp(alwaysPrecise,ffma)', '', 'fsub fmul fma'],
    ['flrp(ffma)', '!exact', 'fsub fmul fmul fadd'],
    ['flrp(widths=[16,64])', '', 'fmix'],
  ])('%s %s gives %s', (list, flag, ops) => {
    expect(opsOf(lowered(parse(mixed(flag)), list)).join(' ')).toBe(`${ops} return`);
  });
});

describe('expand-functions', () => {
  const within = (limit) => Array.from({ length: 400 }, (_, i) => Math.fround((-1) ** i * limit * 0.96 ** i));

  test.each([
    ['atan', within(1000)],
    ['asin', within(1)],
    ['acos', within(1)],
    ['sinh', within(8)],
    ['cosh', within(8)],
    ['tanh', within(1000)],
    ['asinh', within(1000)],
    ['acosh', within(1000).map((x) => 1.125 + Math.abs(x))],
    ['atanh', within(0.99)],
  ])('%s is within a millionth', (op, points) => {
    const { module, at } = onFloat(op, 'expand-functions');
    expect(opsOf(module)).not.toContain(op);
    expect(points.filter((x) => !(Math.abs(at(x) - Math[op](x)) <= 1e-6 * Math.abs(Math[op](x))))).toEqual([]);
  });

  test('keeps the functions that it is told to', () => {
    expect(opsOf(onFloat('tan', 'expand-functions(keep=tan)').module)).toEqual(['tan', 'return']);
  });
});

test('trig-workarounds wraps the argument by whole turns', () => {
  const { module, at } = onFloat('sin', 'trig-workarounds');
  const angles = [];
  const run = compiled(module, ({ op }, evaluate) => (args) => {
    if (op.name === 'sin') angles.push(decode(args[0]));
    return evaluate(args);
  });
  for (const x of [1, 4, -4, 100]) run(encode(x));
  expect(angles).toEqual([1, -2.283185, 2.283185, -0.530965].map((angle) => expect.closeTo(angle, 4)));
  expect(at(100)).toBeCloseTo(-0.506366, 4);
});

describe.each(['quantize-f16', 'quantize-f16(native)'])('%s', (list) => {
  test.each([
    [1 + 2 ** -11, 1],
    [1 + 3 * 2 ** -11, 1 + 2 ** -9],
    [-(1 + 2 ** -11 + 2 ** -23), -(1 + 2 ** -10)],
    [2 ** -14, 2 ** -14],
    [2 ** -14 - 2 ** -38, 0],
    [-(2 ** -15), -0],
    [65519, 65504],
    [-65520, -Infinity],
    [1e38, Infinity],
    [Infinity, Infinity],
    [Number.NaN, Number.NaN],
  ])('%d becomes %d', (x, expected) => {
    const text = 'fn f(%x: f32) -> f32 { %y = quantize_f16 %x  return %y }';
    const module = lowered(parse(text), `${list},algebraic`);
    expect(opsOf(module)).not.toContain('quantize_f16');
    expect(decode(compiled(module)(encode(x)))).toBe(expected);
  });
});
