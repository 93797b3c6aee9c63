import { describe, expect, test } from 'vitest';
import { compute, expectCaught, lines, lower } from '../lowered.ts';

/** Code that is already explicit, with `%i` arbitrary and `%small` below 256. */
const explicit = (code: string): string =>
  compute(
    `struct Data @Block { items: array<i32, ?, stride 4> @Offset(0) }
    %in = var ssbo Data @DescriptorSet(0) @Binding(0) @Lowered @BlockIndex(0)
    %out = var ssbo Data @DescriptorSet(0) @Binding(1) @Lowered @BlockIndex(1)
    struct Push @Block { i: i32 @Offset(0) }
    %push = var push Push @Lowered`,
    `%i: i32 = load_push 0\n%small = iand %i, 252\n${code}`,
  );

const accesses = (code: string, pass: string): string[] => lines(lower(explicit(code), pass), /_ssbo/);

describe('offsets', () => {
  const at = (term: string, addend: number): string => `%o = iadd ${term}, ${addend}\nstore_ssbo 1, %o, 7`;

  test('moves an addend into the base', () => {
    expect(accesses(at('%small', 16), 'offsets')).toEqual(['store_ssbo<16> 1, _, 7']);
  });

  test('leaves a sum that may wrap or passes the limit', () => {
    expect(accesses(at('%i', 16), 'offsets')).toEqual(['store_ssbo 1, _, 7']);
    expect(accesses(at('%small', 16), 'offsets(limit=15)')).toEqual(['store_ssbo 1, _, 7']);
  });
});

describe('io-offsets', () => {
  test.each([
    ['ishl %small, 4', ['ishl _, 4', 'ishl _, 2']],
    ['ishl %small, 2', ['ishl _, 2']],
    ['ushr %small, 1', ['ushr _, 1', 'ushr _, 3']],
    ['imul %small, 12', ['imul _, 12', 'imul _, 3']],
    ['ixor %small, 4', ['ushr _, 2']],
  ])('divides %s', (offset, arithmetic) => {
    const module = lower(explicit(`%o = ${offset}\n%p = iadd %o, 8\nstore_ssbo 1, %p, 7`), 'io-offsets');
    expect(lines(module, /= (ishl|ushr|imul)/)).toEqual(arithmetic);
    expect(lines(module, /_ssbo/)).toEqual(['store_ssbo_dwords 1, _, _, 7']);
  });

  test('the dwords decide the place', () => {
    const source = explicit('store_ssbo 1, 12, 7');
    expectCaught(source, lower(source, 'io-offsets'), '12, 3', '12, 4');
  });
});

describe('v3d-scalar-access', () => {
  const move = (type: string): string => `%v: ${type} = load_ssbo 0, 8\nstore_ssbo 1, 16, %v`;

  test('splits lanes that are not 32 bits', () => {
    expect(accesses(move('f16x2'), 'v3d-scalar-access')).toEqual([
      'f16 = load_ssbo 0, 8',
      'f16 = load_ssbo 0, 10',
      'store_ssbo 1, 16, _',
      'store_ssbo 1, 18, _',
    ]);
    expect(accesses(move('f32x2'), 'v3d-scalar-access')).toHaveLength(2);
  });
});

describe('load-store-vectorize', () => {
  const pair = (type: string, first: number | string, second: number | string, between = ''): string =>
    `%x: ${type} = load_ssbo 0, ${first}\n${between}\n%y: ${type} = load_ssbo 0, ${second}\nstore_ssbo 1, 64, %x\nstore_ssbo 1, 128, %y`;
  const loads = (code: string, options = ''): string[] =>
    accesses(code, `load-store-vectorize${options}`).filter((line) => line.includes('load'));

  test('makes one word of two halves, in either order', () => {
    expect(loads(pair('f16', 10, 8))).toEqual(['i32 = load_ssbo 0, 8']);
  });

  test('heeds alignment and boundaries', () => {
    expect(loads(pair('i16', 10, 12))).toEqual(['i16x2 = load_ssbo 0, 10']);
    expect(loads(pair('i16', 10, 12), '(words)')).toHaveLength(2);
    expect(loads(pair('i32', 12, 16))).toHaveLength(1);
    expect(loads(pair('i32', 12, 16), '(boundary=16)')).toHaveLength(2);
    expect(loads(pair('i32', 8, 16))).toHaveLength(2);
  });

  test('moves no load past a store, an atomic or a barrier', () => {
    for (const between of ['store_ssbo 1, 4, 9', '%o: i32 = atomic_iadd_ssbo 0, 4, 1, 0, 1', 'memory_barrier 1, 72'])
      expect(loads(pair('i32', 0, 4, between))).toHaveLength(2);
  });

  test('does not join across a wrap of the offset', () => {
    const scaled = (term: string, shift: number): string =>
      `%a = ishl ${term}, ${shift}\n%b = iadd %a, 4\n${pair('i32', '%a', '%b')}`;
    expect(loads(scaled('%i', 2))).toHaveLength(2);
    expect(loads(scaled('%i', 3))).toHaveLength(1);
    expect(loads(scaled('%small', 2))).toHaveLength(1);
  });

  test('joins stores at the last, unless a load between may see the first', () => {
    const stores = (between: string): string[] =>
      accesses(`store_ssbo 1, 4, 1.5\n${between}\nstore_ssbo 1, 0, %x`, 'load-store-vectorize');
    expect(stores('%x: i32 = load_ssbo 1, 8')).toEqual(['i32 = load_ssbo 1, 8', 'store_ssbo 1, 0, _']);
    expect(stores('%x: i32 = load_ssbo 1, 4')).toHaveLength(3);
    expect(stores('%x: i32 = load_ssbo 0, 8')).toHaveLength(3);
  });

  test('packs stored bytes into a word', () => {
    const bytes = [0, 1, 2, 3].map((at) => `store_ssbo 1, ${at}, i8(${at + 1})`).join('\n');
    expect(accesses(bytes, 'load-store-vectorize(words)')).toEqual(['store_ssbo 1, 0, _']);
  });
});
