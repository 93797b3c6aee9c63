import { expect, test } from 'vitest';
import { RangeMaxima } from '../../../src/analysis/range-maxima.ts';
import { Blocks } from '../../../src/passes/motion/blocks.ts';
import { Pressure } from '../../../src/passes/motion/pressure.ts';
import { parse } from '../../support/rewrite.ts';

function peakOf(params, body, prelude = '') {
  const [func] = parse(`${prelude}\nfn f(${params}) -> f32 {\n${body.replaceAll(';', '\n')}\n}`).functions;
  return new Pressure(func, new Blocks(func)).peak;
}

test('counts only the lanes that are still to be read', () => {
  const body = (last) => `%v = fmul %a, %a; %x = extract<0> %v; %n = fneg %x; %m = fabs %n; %k = fadd %n, %m; ${last}`;
  expect(peakOf('%a: f32x4', body('%r = length %v; %t = fadd %k, %r; return %t'))).toBe(6);
  expect(peakOf('%a: f32x4', body('%r = extract<1> %v; %t = fadd %k, %r; return %t'))).toBe(3);
});

test('keeps through a loop what each iteration reads', () => {
  const loop = (operand) => `%r = loop (%x = %a) {
    %done = flt 9.0, %x; if %done { break %x }
    %y = fadd %x, ${operand}; %z = fmul %y, %y; %w = fsub %z, %y; continue %w
  } continuing (%carried) { repeat %carried }
  return %r`;
  expect(peakOf('%a: f32, %b: f32', loop('%b'))).toBe(3);
  expect(peakOf('%a: f32, %b: f32', loop('1.0'))).toBe(2);
});

test('gives no register to what is loaded from uniform memory', () => {
  const body = (pointer) => `%v = load ${pointer}; %r = length %v; return %r`;
  const prelude = 'struct U @Block { v: f32x4 @Offset(0) }\n%u = var push U\n%in = var in f32x4 @Location(0)';
  expect(peakOf('', `%p = access %u, 0; ${body('%p')}`, prelude)).toBe(1);
  expect(peakOf('', body('%in'), prelude)).toBe(4);
});

test('finds the highest number in each range, after ranges were raised', () => {
  const numbers = Float32Array.from([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]);
  const maxima = new RangeMaxima(numbers);
  for (const [amount, start, end] of [
    [4, 1, 5],
    [-3, 4, 11],
    [2, 0, 8],
  ]) {
    maxima.add(amount, start, end);
    for (let i = start; i < end; i++) numbers[i] += amount;
    for (let from = 0; from < numbers.length; from++) {
      for (let to = from; to <= numbers.length; to++) {
        expect(maxima.maximumIn(from, to)).toBe(Math.max(...numbers.subarray(from, to)));
      }
    }
  }
});
