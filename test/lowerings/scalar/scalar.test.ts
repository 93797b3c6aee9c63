import { describe, expect, test } from 'vitest';
import { aluToScalar, isWide } from '../../../src/lowerings/scalar/alu-to-scalar.ts';
import { loadConstToScalar } from '../../../src/lowerings/scalar/load-const-to-scalar.ts';
import { pack } from '../../../src/lowerings/scalar/pack.ts';
import { phisToScalar } from '../../../src/lowerings/scalar/phis-to-scalar.ts';
import { varCopies } from '../../../src/lowerings/scalar/var-copies.ts';
import { expectRewrite, expectUnchanged, parse, using } from '../../support/rewrite.ts';
import { expectAlike, expectPortable, glsl, instructionsOf, lowered, opsOf } from '../portable.ts';

describe('alu-to-scalar', () => {
  const sumThenDot = `fn f(%a: f32x2, %x: f32) -> f32 {
    %b = construct %x, 2.0
    %s = fadd %a, %b
    %d = dot %s, %a
    return %d }`;

  test('reuses the lanes that it knows, and builds no vector that nothing needs', () => {
    expectRewrite(aluToScalar, {
      before: sumThenDot,
      after: `fn f(%a: f32x2, %x: f32) -> f32 {
        %a0 = extract<0> %a
        %s0 = fadd %a0, %x
        %a1 = extract<1> %a
        %s1 = fadd %a1, 2.0
        %p1 = fmul %s1, %a1
        %p0 = fmul %s0, %a0
        %d = fadd %p1, %p0
        return %d }`,
    });
  });

  test('keeps the ops that it is told to', () => {
    expectUnchanged(using(aluToScalar, { keep: ['fadd', 'dot'] }), sumThenDot);
    expect(() => lowered(parse(sumThenDot), 'alu-to-scalar(keep=dott)')).toThrow('did you mean dot?');
  });

  test('shares no extract between arms, and lowers the precision of none', () => {
    expectRewrite(aluToScalar, {
      before: `fn f(%c: bool, %a: f32x2) -> f32 {
        if %c { %n = fneg %a !relaxed  %x = extract<1> %n  return %x }
        %m = fabs %a  %y = extract<1> %m  return %y }`,
      after: `fn f(%c: bool, %a: f32x2) -> f32 {
        if %c { %a1 = extract<1> %a  %x = fneg %a1 !relaxed  return %x }
        %b1 = extract<1> %a  %y = fabs %b1  return %y }`,
    });
  });

  test('a zero vector still normalizes to NaN, which `nmax` may rely on', () => {
    const source = parse(`fn f(%x: f32) -> f32 {
      %zero = fsub %x, %x  %v = construct %zero, %zero  %n = normalize %v
      %lane = extract<0> %n  %y = nmax %lane, 0.5  return %y }`);
    expectAlike(source, lowered(source, 'alu-to-scalar'));
  });

  test.each([
    ['%a: boolx3', 'bool', 'all %a'],
    ['%a: boolx3', 'bool', 'any %a'],
    ['%a: f32x3', 'f32', 'length %a'],
    ['%a: f32x3, %b: f32x3', 'f32', 'distance %a, %b'],
    ['%a: f32x3', 'f32x3', 'normalize %a'],
    ['%a: f32x3', 'f32x3', 'normalize %a !exact'],
    ['%a: f32', 'f32', 'normalize %a'],
    ['%a: f32x3, %b: f32x3', 'f32x3', 'cross %a, %b !exact'],
    ['%a: f32x2, %b: f32x2, %c: f32x2', 'f32x2', 'faceforward %a, %b, %c !exact'],
    ['%a: f32x3, %b: f32x3', 'f32x3', 'reflect %a, %b !exact'],
    ['%a: f32x3, %b: f32x3, %e: f32', 'f32x3', 'refract %a, %b, %e'],
    ['%m: mat<f32x3, 2>', 'mat<f32x2, 3>', 'transpose %m'],
    ['%m: mat<f32x3, 2>, %k: f32', 'mat<f32x3, 2>', 'mat_scale %m, %k'],
    ['%m: mat<f32x3, 2>, %v: f32x2', 'f32x3', 'mat_vec %m, %v !exact'],
    ['%m: mat<f32x3, 2>, %v: f32x3', 'f32x2', 'vec_mat %v, %m !exact'],
    ['%m: mat<f32x3, 2>, %n: mat<f32x2, 4>', 'mat<f32x3, 4>', 'mat_mul %m, %n !exact'],
    ['%a: f32x3, %b: f32x2', 'mat<f32x3, 2>', 'outer_product %a, %b'],
    ['%m: mat<f32x4, 4>', 'f32', 'determinant %m'],
    ['%m: mat<f32x2, 2>', 'mat<f32x2, 2>', 'inverse %m'],
    ['%m: mat<f32x4, 4>', 'mat<f32x4, 4>', 'inverse %m'],
    ['%c: bool, %m: mat<f32x2, 3>, %n: mat<f32x2, 3>', 'mat<f32x2, 3>', 'select %c, %m, %n'],
    ['%a: f32x3, %k: f32', 'f32x3', 'fscale %a, %k'],
    ['%a: f32x3, %i: i32', 'f32', 'extract_dynamic %a, %i'],
    ['%a: f32x3, %x: f32, %i: i32', 'f32x3', 'insert_dynamic %a, %x, %i'],
    ['%a: i32x2, %b: i32x2', 'Halves', 'umul_extended %a, %b'],
    ['%a: i32x2', 'f32x2', 'bitcast %a'],
  ])('(%s) -> %s: %s', (params, type, instruction) => {
    const source = parse(
      `struct Halves { i32x2, i32x2 }  fn f(${params}) -> ${type} { %r: ${type} = ${instruction}  return %r }`,
    );
    const module = lowered(source, 'alu-to-scalar');
    expect(instructionsOf(source).some(isWide)).toBe(true);
    expect(instructionsOf(module).some(isWide)).toBe(false);
    expectAlike(source, module);
  });
});

describe('phis-to-scalar', () => {
  const merge = (first) => `fn f(%c: bool, %a: f32x2, %b: f32x2) -> f32 {
    %v = if %c { yield ${first} } else { yield %b }
    %y = extract<1> %v
    return %y }`;

  test('splits a result that has a source in scalars', () => {
    expectRewrite(phisToScalar, {
      before: merge('f32x2(1.0, 2.0)'),
      after: `fn f(%c: bool, %a: f32x2, %b: f32x2) -> f32 {
        %x, %y = if %c { yield 1.0, 2.0 } else { %b0 = extract<0> %b  %b1 = extract<1> %b  yield %b0, %b1 }
        return %y }`,
    });
  });

  test('splits whole vectors only with `all`', () => {
    expectUnchanged(phisToScalar, merge('%a'));
    expect(opsOf(lowered(parse(merge('%a')), 'phis-to-scalar(all)')).filter((op) => op === 'extract')).toHaveLength(4);
  });

  test('splits matrices and aggregates that go round a loop', () => {
    const source = glsl(
      'comp',
      `struct S { int n; vec2 v[2]; };
      layout(binding = 0) buffer B { int count; mat2 m; vec2 u, w; };
      void main() {
        mat2 p = m; S s = S(1, vec2[](u, w));
        for (int i = 0; i < (count & 3); i++) { p *= m; if (i != 1) s = S(s.n - i, vec2[](s.v[1], p * s.v[0])); }
        m = p; u = s.v[0]; w = s.v[1]; count = s.n;
      }`,
    );
    const paramsOf = (module) => instructionsOf(module).flatMap(({ join }) => join?.params ?? []);
    expect(paramsOf(lowered(source, 'regs-to-ssa')).some(({ type }) => type.isAggregate)).toBe(true);
    const module = expectPortable(source, 'regs-to-ssa,alu-to-scalar,phis-to-scalar(all)');
    expect(paramsOf(module).filter(({ type }) => !type.isScalar)).toEqual([]);
  });
});

describe('load-const-to-scalar', () => {
  test('builds a vector operand from scalars', () => {
    expectRewrite(loadConstToScalar, {
      before: 'fn f(%a: f32x2) -> f32x2 { %s = fadd %a, f32x2(1.0, 2.0)  return %s }',
      after: `fn f(%a: f32x2) -> f32x2 {
        %x = materialize 1.0  %y = materialize 2.0  %k = construct %x, %y  %s = fadd %a, %k  return %s }`,
    });
  });

  test('keeps an offset, which has to be constant', () => {
    expectUnchanged(
      loadConstToScalar,
      'fn f(%t: image<f32, 2D>, %at: i32x2) -> f32x4 { %x = fetch<8> %t, %at, i32x2(1, 2)  return %x }',
    );
  });
});

describe('pack', () => {
  test('packs halves from scalars', () => {
    expectRewrite(pack, {
      before: 'fn f(%x: f32, %y: f32) -> i32 { %v = construct %x, %y  %w = pack_half2x16 %v  return %w }',
      after: 'fn f(%x: f32, %y: f32) -> i32 { %w = pack_half_split %x, %y  return %w }',
    });
  });

  test('keeps a cast between lanes of one width', () => {
    expectUnchanged(pack, 'fn f(%v: f32x2) -> i32x2 { %w: i32x2 = bitcast %v  return %w }');
  });

  test('splits every form, and SPIR-V can spell the result', () => {
    const source = glsl(
      'comp',
      `#extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer B { vec4 f[6]; uint w[7]; int s[2]; double d[2]; uvec2 u[2]; };
      void main() {
        uint x = w[6]; vec4 v = f[5];
        w[0] = packUnorm4x8(v); w[1] = packSnorm4x8(v); w[2] = packUnorm2x16(v.xy); w[3] = packSnorm2x16(v.zw);
        w[4] = packHalf2x16(v.xy); w[5] = pack32(unpack8(x).wzxy); s[0] = pack32(unpack16(s[1]).yx);
        f[0] = unpackUnorm4x8(x); f[1] = unpackSnorm4x8(x); f[2] = vec4(unpackUnorm2x16(x), unpackSnorm2x16(x));
        f[3].xy = unpackHalf2x16(x); d[0] = packDouble2x32(u[1]); u[0] = unpackDouble2x32(d[1]);
      }`,
    );
    const packing = (module) => [...new Set(opsOf(module).filter((op) => op.includes('pack')))].sort();
    expect(packing(expectPortable(source, 'pack'))).toEqual([
      'pack_half_split',
      'pack_split',
      'unpack_half_split',
      'unpack_split',
    ]);
  });
});

describe('var-copies', () => {
  const copy = (type) =>
    `struct S { f32x2, i32 }  fn f(%to: ptr<function, ${type}>, %from: ptr<function, ${type}>) { copy %to, %from  return }`;

  test('copies each member', () => {
    expectRewrite(varCopies, {
      before: copy('S'),
      after: `struct S { f32x2, i32 }  fn f(%to: ptr<function, S>, %from: ptr<function, S>) {
        %p = access %from, 0  %v = load %p  %q = access %to, 0  store %q, %v
        %r = access %from, 1  %n = load %r  %s = access %to, 1  store %s, %n
        return }`,
    });
  });

  test('copies a long array in a loop', () => {
    const source = parse(copy('array<S, 100>'));
    const module = lowered(source, 'var-copies');
    expect(opsOf(module).filter((op) => ['copy', 'loop', 'store'].includes(op))).toEqual(['loop', 'store', 'store']);
    expectAlike(source, module);
  });

  test('aligns each part of device memory to its own scalar', () => {
    const source = parse(`struct P { f32 @Offset(0), f32 @Offset(4) }
      fn f(%to: ptr<global, P>, %from: ptr<global, P>) { copy %to, %from @Aligned(16)  return }`);
    const alignments = instructionsOf(lowered(source, 'var-copies')).flatMap((inst) =>
      inst.decorations.map(({ args }) => args[0]),
    );
    expect(alignments).toEqual([4, 4, 4, 4]);
  });
});
