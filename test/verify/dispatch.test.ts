import { expect, test } from 'vitest';
import { compute, wordsAfter } from './support.ts';

const bitsOf = (...floats) => [...new Uint32Array(Float32Array.from(floats).buffer)];
const storeOwn = (value) => `%own = access %data, 0, %id\n store %own, ${value}`;

test('swaps loop params all at once, and falls through cases', () => {
  const shader = compute(
    `
    %r = loop (%i = 0, %a = 1, %b = 20) {
      %done = ieq %i, %id
      if %done { break %a }
      continue
    } continuing {
      %j = iadd %i, 1
      repeat %j, %b, %a
    }
    %s = switch %id {
      case 0 { fallthrough 300 }
      case 1 (%in = 400) { leave %in }
      default { leave 0 }
    }
    %sum = iadd %r, %s
    ${storeOwn('%sum')}`,
    { size: 3 },
  );
  expect(wordsAfter(shader, [0, 0, 0])).toEqual([301, 420, 1]);
});

test('returns from inside nested loops, and meets the others at the barrier', () => {
  const shader = `${compute(
    `
    %n = call count(%id)
    %mine = access %tile, %id
    store %mine, %n
    control_barrier 2, 2, 264
    %other = isub 3, %id
    %theirs = access %tile, %other
    %x = load %theirs
    ${storeOwn('%x')}`,
    { size: 4, globals: '%tile = var shared array<i32, 4>' },
  )}
    fn count(%n: i32) -> i32 {
      loop () {
        loop (%i = 0) {
          %done = ieq %i, %n
          if %done { %twice = imul %i, 2\n return %twice }
          continue
        } continuing { %j = iadd %i, 1\n repeat %j }
        continue
      } continuing { repeat }
      unreachable
    }`;
  expect(wordsAfter(shader, [0, 0, 0, 0])).toEqual([6, 4, 2, 0]);
});

test('runs subgroup ops among the invocations that are converged', () => {
  const shader = compute(
    `
    %odd = iand %id, 1
    %c = ieq %odd, 1
    %part = if %c { %a = subgroup_iadd<0> 3, %id\n yield %a } else { %b = subgroup_iadd<2> 3, %id\n yield %b }
    %votes = subgroup_ballot 3, %c
    %mask = extract<0> %votes
    %high = imul %mask, 100
    %sum = iadd %high, %part
    ${storeOwn('%sum')}`,
    { size: 6 },
  );
  expect(wordsAfter(shader, [0, 0, 0, 0, 0, 0])).toEqual([4200, 4209, 4200, 4209, 4202, 4209]);
});

test('applies atomics in turn', () => {
  const shader = compute(
    `
    %total = access %data, 0, 0
    %before = atomic_iadd %total, 1, 0, %id
    %lock = access %data, 0, 1
    %next = iadd %id, 50
    %old = atomic_compare_exchange %lock, 1, 0, 0, %next, 7`,
    { size: 4 },
  );
  expect(wordsAfter(shader, [10, 7])).toEqual([16, 50]);
});

test('lays out row-major matrices and narrow and wide members as declared', () => {
  const shader = `
    struct Data @Block {
      m: mat<f32x2, 2> @Offset(0) @RowMajor @MatrixStride(8), column: f32x2 @Offset(16),
      byte: i8 @Offset(25), half: i16 @Offset(26), long: i64 @Offset(32)
    }
    %data = var ssbo Data @DescriptorSet(0) @Binding(0)
    entry GLCompute "main" main @LocalSize(1, 1, 1)
    fn main() {
      %from = access %data, 0, 1
      %to = access %data, 1
      copy %to, %from
      %byte = access %data, 2
      store %byte, i8(171)
      %half = access %data, 3
      %h = load %half
      %wide: i64 = u2u %h
      %shifted = ishl %wide, 24
      %long = access %data, 4
      store %long, %shifted
      return
    }`;
  const words = wordsAfter(shader, [...bitsOf(1, 2, 3, 4, 0, 0), 0x12345678, 0, 0, 0]);
  expect(words.slice(4)).toEqual([...bitsOf(2, 4), 0x1234ab78, 0, 0x34000000, 0x12]);
});

test('takes specialization constants, and measures run-time arrays', () => {
  const shader = compute(`%length = array_length<0> %data\n %x = imul %length, %n\n ${storeOwn('%x')}`, {
    globals: '%n = spec_constant 3 @SpecId(4)',
  });
  expect(wordsAfter(shader, [0, 0])).toEqual([6, 0]);
  expect(wordsAfter(shader, [0, 0], { specialization: { 4: 10 } })).toEqual([20, 0]);
});

test('shows what is undefined', () => {
  expect(wordsAfter(compute(`%t = var function i32\n %x = load %t\n ${storeOwn('%x')}`), [1, 2])).toEqual([
    undefined,
    2,
  ]);
  expect(() => wordsAfter(compute('if undef(bool) { return }'), [0])).toThrow('branches on an undefined value');
});
