import { describe, expect, test } from 'vitest';
import { allOps } from '../../../src/ir/ops/op.ts';
import { parse } from '../../support/rewrite.ts';

const STRUCTS =
  'struct Ints { i32, i32 } struct Floats { f32, f32 } struct Split { f32, i32 } struct Twin { i32, i32 }';
const M2 = 'mat<f32x2, 2>(f32x2(1, 2), f32x2(3, 4))';

/** Each row is `instruction => result`. The results come from the definitions in the SPIR-V specifications. */
const EXACT = `
  iadd 0xffffffff, 2 => 1
  iadd i8(200), i8(100) => i8(44)
  iadd i64(0xffffffff), i64(1) => i64(0x100000000)
  iadd i32x2(1, undef(i32)), i32x2(1) => i32x2(2, undef(i32))
  isub i16(0), i16(1) => i16(65535)
  imul 0xffffffff, 0xffffffff => 1
  imul 0x10001, 0x10001 => 0x20001
  umul_high 0xffffffff, 0xffffffff => 0xfffffffe
  umul_high i64(0x8000000000000000), i64(6) => i64(3)
  smul_high -1, 2 => -1
  smul_high i8(-128), i8(-128) => i8(64)
  ineg 0x80000000 => 0x80000000
  ineg i64(1) => i64(-1)
  iabs i8(-5) => i8(5)
  iabs 0x80000000 => 0x80000000
  isign i32x3(-9, 0, 9) => i32x3(-1, 0, 1)
  isign i64(-9) => i64(-1)
  udiv_total i32x2(7, 7), i32x2(2, 0) => i32x2(3, 7)
  umod_total i32x2(7, 7), i32x2(2, 0) => i32x2(1, 0)
  sdiv_total i32x3(-7, -7, 0x80000000), i32x3(2, 0, -1) => i32x3(-3, -7, 0x80000000)
  srem_total i32x3(-7, -7, 0x80000000), i32x3(2, 0, -1) => i32x3(-1, 0, 0)
  uclamp_total i32x2(-1, 5), i32x2(1, 9), i32x2(4, 3) => i32x2(4, 3)
  sclamp_total i32x2(-1, 5), i32x2(1, 9), i32x2(4, 3) => i32x2(1, 3)
  fclamp_total 5.0, 9.0, 3.0 => 3.0
  smoothstep_total 1.0, 0.0, 0.25 => 0.84375
  f2u_sat f32x3(-1.5, 2.5, 1e20) => i32x3(0, 2, 0xffffff00)
  f2s_sat f32x3(-1e20, -2.5, 1e20) => i32x3(0x80000000, -2, 0x7fffff80)
  ubitfield_extract_total 0xf0000000, 28, 9 => 15
  sbitfield_extract_total 0xf0000000, 28, 9 => -1
  bitfield_insert_total 1, -1, 40, 9 => 1
  leading_zeros i32x3(0, 1, -1) => i32x3(32, 31, 0)
  trailing_zeros i32x3(0, 1, 24) => i32x3(32, 0, 3)
  idot i32x2(-2, 0x40000000), i32x2(3, 4) => -6
  mat_add ${M2}, ${M2} => mat<f32x2, 2>(f32x2(2, 4), f32x2(6, 8))
  mat_sub ${M2}, ${M2} => mat<f32x2, 2>(f32x2(0), f32x2(0))
  udiv -1, 2 => 0x7fffffff
  udiv 1, 0 => undef(i32)
  udiv 0x80000000, -1 => 0
  umod -1, 10 => 5
  sdiv -7, 2 => -3
  sdiv i8(-128), i8(-1) => undef(i8)
  srem i32x2(-7, 7), i32x2(3, -3) => i32x2(-1, 1)
  smod i32x3(-7, 7, -6), i32x3(3, -3, 3) => i32x3(2, -2, 0)
  umin -1, 1 => 1
  umax -1, 1 => -1
  smin i16(-1), i16(1) => i16(-1)
  smax i64(-1), i64(1) => i64(1)
  uclamp -1, 2, 5 => 5
  sclamp -1, 2, 5 => 2
  sclamp 0, 1, -1 => undef(i32)
  iand 0xf000000c, 0x8000000a => 0x80000008
  ior 12, 10 => 14
  ixor i64(-1), i64(5) => i64(-6)
  inot i8(1) => i8(254)
  ishl i8(0x81), 1 => i8(2)
  ishl 1, 32 => undef(i32)
  ishl i64(1), i8(40) => i64(0x10000000000)
  ushr 0x80000000, i64(31) => 1
  sshr i16(0x8000), 15 => i16(-1)
  sshr 1, -1 => undef(i32)
  bit_count 0xf0000001 => 5
  bit_reverse 6 => 0x60000000
  find_lsb i32x3(0, 12, 0x80000000) => i32x3(-1, 2, 31)
  ufind_msb i32x3(0, 12, -1) => i32x3(-1, 3, 31)
  sfind_msb i32x4(0, -1, -5, 12) => i32x4(-1, -1, 2, 3)
  ubitfield_extract 0xabcd, 4, 8 => 0xbc
  ubitfield_extract -1, 32, 0 => 0
  ubitfield_extract -1, 30, 3 => undef(i32)
  sbitfield_extract i32x2(0xabcd, 0x70), 4, 8 => i32x2(-68, 7)
  bitfield_insert 0xabcd, 0x123, 4, 8 => 0xa23d
  iadd_carry -1, 3 => Ints(2, 1)
  isub_borrow 1, 3 => Ints(-2, 1)
  umul_extended -1, 2 => Ints(-2, 1)
  smul_extended -1, 2 => Ints(-2, -1)

  ieq i64(5), i64(5) => true
  ine i32x2(1, 2), i32x2(1) => boolx2(false, true)
  ult -1, 1 => false
  ule 1, 1 => true
  slt i8(-1), i8(1) => true
  sle i64(1), i64(-1) => false
  feq f32x3(0.0, 1, nan), f32x3(-0.0, 2, nan) => boolx3(true, false, false)
  fne f32x3(0.0, 1, nan), f32x3(-0.0, 2, nan) => boolx3(false, true, false)
  flt f32x3(1, 1, nan), f32x3(1, 2, 1) => boolx3(false, true, false)
  fle f32x3(1, 3, nan), f32x3(1, 2, 1) => boolx3(true, false, false)
  fequ f32x3(1, 1, nan), f32x3(1, 2, 1) => boolx3(true, false, true)
  fneu f32x3(1, 1, nan), f32x3(1, 2, nan) => boolx3(false, true, true)
  fltu f32x3(1, 1, nan), f32x3(1, 2, 1) => boolx3(false, true, true)
  fleu f32x3(1, 3, nan), f32x3(1, 2, 1) => boolx3(true, false, true)
  is_nan f16x2(0x7c01, inf) => boolx2(true, false)
  is_inf f64x2(nan, -inf) => boolx2(false, true)
  and boolx3(false, true, true), boolx3(undef(bool), undef(bool), true) => boolx3(false, undef(bool), true)
  or boolx3(false, true, false), boolx3(undef(bool), undef(bool), false) => boolx3(undef(bool), true, false)
  xor true, true => false
  xnor false, false => true
  not boolx2(true, false) => boolx2(false, true)
  all boolx2(true, false) => false
  any boolx2(true, false) => true
  select false, undef(i32x2), i32x2(3) => i32x2(3)
  select boolx2(true, false), i32x2(1, 2), i32x2(3, 4) => i32x2(1, 4)

  fadd 16777216.0, 1.0 => 16777216.0
  fadd f16(2048), f16(3) => f16(2052)
  fadd -0.0, 0.0 => 0.0
  fadd f64(0.1), f64(0.2) => f64(0.30000000000000004)
  fsub inf, inf => nan
  fmul f16(256), f16(256) => f16(inf)
  fscale f32x2(1, -2), 3.0 => f32x2(3, -6)
  fdiv 1.0, 3.0 => f32(0x3eaaaaab)
  frem -5.5, 2.0 => -1.5
  fmod -5.5, 2.0 => 0.5
  fmod 1.0, 0.0 => undef(f32)
  fma 2.0, 3.0, 4.0 => 10.0
  fneg 0.0 => -0.0
  fabs -0.0 => 0.0
  fsign f32x3(-3, 0, 0.5) => f32x3(-1, 0, 1)
  floor -0.5 => -1.0
  ceil -0.5 => -0.0
  trunc -1.9 => -1.0
  round f32x2(1.4, -1.6) => f32x2(1, -2)
  round_even f32x4(2.5, 3.5, -2.5, -1.5) => f32x4(2, 4, -2, -2)
  round_even -0.5 => -0.0
  fract -0.25 => 0.75
  fmin 1.0, -2.0 => -2.0
  fmax 1.0, -2.0 => 1.0
  fclamp f32x3(-1, 0.5, 2), f32x3(0), f32x3(1) => f32x3(0, 0.5, 1)
  fclamp 0.0, 2.0, 1.0 => undef(f32)
  nmin nan, 2.0 => 2.0
  nmax 2.0, nan => 2.0
  nclamp nan, 1.0, 2.0 => 1.0
  fmix 2.0, 10.0, 0.25 => 4.0
  step f32x3(1), f32x3(0, 1, 2) => f32x3(0, 1, 1)
  smoothstep 0.0, 4.0, 1.0 => 0.15625
  smoothstep 1.0, 1.0, 1.0 => undef(f32)
  pow 2.0, 10.0 => 1024.0
  pow -2.0, 2.0 => undef(f32)
  pow 0.0, 0.0 => undef(f32)
  exp2 -2.0 => 0.25
  log2 f32x3(8, 0, -1) => f32x3(3, -inf, undef(f32))
  rcp f32x2(-4, 0) => f32x2(-0.25, inf)
  rotate_left i32x3(0x80000003), i32x3(0, 1, 36) => i32x3(0x80000003, 7, 0x38)
  extract_u8 0x12f45678, 2 => 0xf4
  extract_i8 0x12f45678, 2 => -12
  extract_u16 0x1234f678, 0 => 0xf678
  extract_i16 0xfffe1234, 1 => -2
  pack_split i16(0x1234), i16(0x5678) => 0x56781234
  unpack_split<1> 0x56781234 => i16(0x5678)
  pack_half_split 1.0, -2.0 => 0xc0003c00
  unpack_half_split<1> 0xc0003c00 => -2.0
  sqrt f32x2(9, -1) => f32x2(3, undef(f32))
  rsqrt f32x4(4, 0, -0.0, -1) => f32x4(0.5, inf, undef(f32), undef(f32))
  quantize_f16 f32x3(2049, 1e6, -1e-6) => f32x3(2048, inf, -0.0)
  ldexp 3.0, -1 => 1.5
  ldexp 0.5, 128 => f32(0x7f000000)
  ldexp 1.0, 129 => undef(f32)
  ldexp f64(1), -1074 => f64(0x1)
  ldexp 1.0, 0x80000000 => 0.0
  ldexp f32(inf), -5000 => f32(inf)
  modf -2.75 => Floats(-0.75, -2)
  modf inf => Floats(0, inf)
  frexp -8.0 => Split(-0.5, 4)
  frexp f32(0x1) => Split(0.5, -148)
  frexp 0.0 => Split(0, 0)

  f2f 65520.0 => f16(inf)
  f2f16_rtne f32x2(2051, 1e6) => f16x2(2052, inf)
  f2f16_rtz f32x4(2051, -2051, 1e6, inf) => f16x4(2050, -2050, 65504, inf)
  f2fmp 2051.0 => f16(2052)
  f2smp -3.9 => i16(-3)
  f2ump 40000.5 => i16(40000)
  s2fmp -3 => f16(-3)
  u2fmp -1 => f16(inf)
  i2imp 0x12345 => i16(0x2345)
  materialize 7 => 7
  f2f f16(0x3555) => f64(0.333251953125)
  u2u i8(-1) => 255
  u2u i64(0x100000005) => i16(5)
  s2s i8(-1) => i64(-1)
  f2u f32x4(-0.9, 3.9, 4294967040, 4294967296) => i32x4(0, 3, 0xffffff00, undef(i32))
  f2s f32x4(-3.9, -2147483648, 2147483648, nan) => i32x4(-3, 0x80000000, undef(i32), undef(i32))
  f2s -3.9 => i64(-3)
  u2f -1 => 4294967296.0
  u2f i64(0x8000008000000001) => f32(0x5f000001)
  s2f 16777219 => 16777220.0
  s2f i64(-0x4000004000000001) => f32(0xde800001)
  bitcast 1.0 => 0x3f800000
  bitcast 0x7fa00001 => f32(0x7fa00001)
  bitcast i32x2(1, 2) => i64(0x200000001)
  bitcast 0x3c00c000 => f16x2(-2, 1)
  pack_unorm4x8 f32x4(-1, 0.2, 1, 2) => 0xffff3300
  pack_snorm4x8 f32x4(-2, 0, 1, 0.25) => 0x207f0081
  pack_unorm2x16 f32x2(0.2, 1) => 0xffff3333
  pack_snorm2x16 f32x2(1, -1) => 0x80017fff
  pack_half2x16 f32x2(1, -2) => 0xc0003c00
  unpack_unorm4x8 0xff330000 => f32x4(0, 0, 0.2, 1)
  unpack_snorm4x8 0x80817f00 => f32x4(0, 1, -1, -1)
  unpack_unorm2x16 0xffff3333 => f32x2(0.2, 1)
  unpack_snorm2x16 0x80007fff => f32x2(1, -1)
  unpack_half2x16 0xc0003c00 => f32x2(1, -2)
  pack_double2x32 i32x2(0, 0x3ff00000) => f64(1)
  unpack_double2x32 f64(-2) => i32x2(0, 0xc0000000)

  construct 1, i32x2(2, 3), 4 => i32x4(1, 2, 3, 4)
  construct 1, 2 => Ints(1, 2)
  extract<1, 0> ${M2} => 3.0
  insert<1, 0> ${M2}, 9.0 => mat<f32x2, 2>(f32x2(1, 2), f32x2(9, 4))
  insert<1> undef(i32x2), 5 => i32x2(undef(i32), 5)
  shuffle<4, 0, 0xffffffff> i32x2(1, 2), i32x3(3, 4, 5) => i32x3(5, 1, undef(i32))
  extract_dynamic i32x2(7, 8), 1 => 8
  extract_dynamic i32x2(7, 8), 2 => undef(i32)
  insert_dynamic i32x2(7, 8), 9, 0 => i32x2(9, 8)
  copy_logical Ints(1, 2) => Twin(1, 2)

  dot f32x3(1, 2, 3), f32x3(4, 5, 6) => 32.0
  length f32x2(3, -4) => 5.0
  length -3.0 => 3.0
  distance f32x2(1, 1), f32x2(4, 5) => 5.0
  normalize f32x2(3, -4) => f32x2(0.6, -0.8)
  cross f32x3(1, 2, 3), f32x3(4, 5, 7) => f32x3(-1, 5, -3)
  faceforward f32x2(1, 2), f32x2(1, 0), f32x2(1, 0) => f32x2(-1, -2)
  faceforward 3.0, 1.0, -1.0 => 3.0
  reflect f32x2(1, -1), f32x2(0, 1) => f32x2(1, 1)
  refract f32x2(0, -1), f32x2(0, 1), 0.5 => f32x2(0, -1)
  refract f32x2(1, 0), f32x2(0, 1), 2.0 => f32x2(0)
  transpose mat<f32x3, 2>(f32x3(1, 2, 3), f32x3(4, 5, 6)) => mat<f32x2, 3>(f32x2(1, 4), f32x2(2, 5), f32x2(3, 6))
  transpose mat<f32x2, 2>(f32x2(1, undef(f32)), f32x2(0x7fc00001, 4)) => mat<f32x2, 2>(f32x2(1, 0x7fc00001), f32x2(undef(f32), 4))
  mat_scale ${M2}, 2.0 => mat<f32x2, 2>(f32x2(2, 4), f32x2(6, 8))
  mat_vec ${M2}, f32x2(1, 10) => f32x2(31, 42)
  mat_vec mat<f32x2, 2>(f32x2(1, undef(f32)), f32x2(3, 4)), f32x2(1, 10) => f32x2(31, undef(f32))
  vec_mat f32x2(1, 10), mat<f32x2, 2>(undef(f32x2), f32x2(3, 4)) => f32x2(undef(f32), 43)
  vec_mat f32x2(1, 10), ${M2} => f32x2(21, 43)
  mat_mul ${M2}, mat<f32x2, 2>(f32x2(1, 10), f32x2(0, 1)) => mat<f32x2, 2>(f32x2(31, 42), f32x2(3, 4))
  outer_product f32x3(1, 2, 3), f32x2(1, 10) => mat<f32x3, 2>(f32x3(1, 2, 3), f32x3(10, 20, 30))
  outer_product f32x2(2, undef(f32)), f32x2(3, 4) => mat<f32x2, 2>(f32x2(6, undef(f32)), f32x2(8, undef(f32)))
  determinant mat<f32x3, 3>(f32x3(2, 0, 1), f32x3(1, 3, 2), f32x3(1, 1, 4)) => 18.0
  inverse ${M2} => mat<f32x2, 2>(f32x2(-2, 1), f32x2(1.5, -0.5))
  inverse mat<f32x2, 2>(f32x2(1, 2), f32x2(2, 4)) => undef(mat<f32x2, 2>)
`
  .split('\n')
  .filter((line) => line !== '')
  .map((line) => line.trim().split(' => '));

const APPROXIMATE = [
  ['radians 90.0', Math.PI / 2],
  ['degrees 1.0', 57.29578],
  ['sin 1.0', 0.841471],
  ['cos 1.0', 0.540302],
  ['tan 1.0', 1.557408],
  ['asin 0.5', Math.PI / 6],
  ['acos 0.5', Math.PI / 3],
  ['atan 1.0', Math.PI / 4],
  ['atan2 1.0, -1.0', (3 * Math.PI) / 4],
  ['sinh 1.0', 1.175201],
  ['cosh 1.0', 1.543081],
  ['tanh 1.0', 0.761594],
  ['asinh 0.75', Math.LN2],
  ['acosh 1.25', Math.LN2],
  ['atanh 0.6', Math.LN2],
  ['exp 2.0', 7.389056],
  ['log 10.0', Math.LN10],
];

function typeOf(constant) {
  const [, undefOf, stated] = /^undef\((.*)\)$|^([^(]*)\(/.exec(constant) ?? [];
  return undefOf ?? stated ?? (/true|false/.test(constant) ? 'bool' : /\.|nan/.test(constant) ? 'f32' : 'i32');
}

/** The constant that `instruction` evaluates to, and the constant `expected`, which also gives the result its type. */
function evaluate(instruction, expected) {
  const type = typeOf(expected);
  const module = parse(`${STRUCTS} fn f() -> ${type} { %r: ${type} = ${instruction} \n return ${expected} }`);
  const { first, last } = module.functions[0].body;
  const data = first.op.evaluator(first)(first.operands.map((operand) => operand.data));
  return [module.constants.fromData(first.type, data), last.operands[0]];
}

describe('evaluators', () => {
  test.each(EXACT)('%s is %s', (instruction, expected) => {
    const [actual, wanted] = evaluate(instruction, expected);
    expect(actual.data).toEqual(wanted.data);
  });

  test.each(APPROXIMATE)('%s is about %f', (instruction, expected) => {
    expect(evaluate(instruction, '0.0')[0].number).toBeCloseTo(expected, 5);
  });

  test('every op that has one is tried', () => {
    const tried = new Set([...EXACT, ...APPROXIMATE].map(([instruction]) => /^\w+/.exec(instruction)[0]));
    expect(
      allOps()
        .filter((op) => op.evaluator && !tried.has(op.name))
        .map((op) => op.name),
    ).toEqual([]);
  });
});
