import { describe, expect, test } from 'vitest';
import { wrap } from '../../../src/ir/bits.ts';
import { Builder } from '../../../src/ir/builder.ts';
import { isConstant } from '../../../src/ir/constants.ts';
import { Func, Module } from '../../../src/ir/module.ts';
import * as Op from '../../../src/ir/ops/index.ts';
import { intType } from '../../../src/ir/types.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { idivConst } from '../../../src/passes/values/idiv-const.ts';
import { mix } from '../../../src/verify/inputs/hash.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';

const shader = (type, code) => `fn f(%u: ${type}) -> ${type} {\n ${code.replaceAll('; ', '\n')}\n return %r }`;

test('divides by three with a multiply-high, at full precision', () => {
  expectRewrite(idivConst, {
    before: shader('i32', '%r = udiv %u, 3 !relaxed'),
    after: shader('i32', '%h = umul_high %u, 0xaaaaaaab; %r = ushr %h, 1'),
  });
});

test('widens a narrow operand', () => {
  expectRewrite(using(idivConst, { minBits: 32 }), {
    before: shader('i16', '%r = udiv %u, i16(4)'),
    after: shader('i16', '%w: i32 = u2u %u; %q = ushr %w, 2; %r: i16 = u2u %q'),
  });
});

test('divides lane by lane where the divisors differ', () => {
  expectRewrite(idivConst, {
    before: shader('i32x2', '%r = udiv %u, i32x2(1, 8)'),
    after: shader('i32x2', '%x = extract<0> %u; %y = extract<1> %u; %q = ushr %y, 3; %r = construct %x, %q'),
  });
});

test.each(['%r = udiv %u, i32x2(3, 0)', '%r = udiv %u, %u', '%r = udiv %u, i32x2(3) !pinned'])('keeps %s', (code) => {
  expectUnchanged(idivConst, shader('i32x2', code));
});

/** The dividends for which the pass's code and the division disagree. */
function mistakes(op, width, minBits, divisor, dividends) {
  const module = new Module();
  const type = intType(width);
  const func = new Func(undefined, type);
  module.functions.push(func);
  const builder = new Builder(module).atEnd(func.body);
  const division = builder.emit(op, [func.entry.addParam(type), module.constants.scalar(type, divisor)]);
  const divide = op.evaluator(division);
  const exit = builder.emit(Op.Return, [division]);
  expect(idivConst.run({ ...DEFAULT_SETTINGS, module }, { minBits })).toBe(true);
  const compile = (value) => {
    if (value.op === Op.Param) return (dividend) => dividend;
    if (isConstant(value)) return () => value.bits;
    const [evaluate, operands] = [value.op.evaluator(value), value.operands.map(compile)];
    return (dividend) => evaluate(operands.map((operand) => operand(dividend)));
  };
  const run = compile(exit.operands[0]);
  return dividends.filter((dividend) => {
    const expected = divide([dividend, divisor]);
    return expected !== undefined && run(dividend) !== expected;
  });
}

function edges(width) {
  const powers = [0, 1, 2, 3, 4, width / 2, width - 2, width - 1].map((bit) => 1n << BigInt(bit));
  const values = [...powers.flatMap((power) => [power - 1n, power, power + 1n]), 6n, 10n, 14n, 641n];
  return [...new Set(values.flatMap((value) => [wrap(value, width), wrap(-value, width)]))];
}

describe.each([Op.UDiv, Op.UMod, Op.SDiv, Op.SRem, Op.SMod].map((op) => [op.name, op]))('%s', (_, op) => {
  test.each([8, 32])('is exact for every pair of bytes, computed at %i bits', (minBits) => {
    const bytes = Array.from({ length: 256 }, (_, byte) => byte);
    for (const divisor of bytes.slice(1)) expect(mistakes(op, 8, minBits, divisor, bytes)).toEqual([]);
  });

  test.each([16, 32, 64])('is exact on edge values of %i bits', (width) => {
    for (const divisor of edges(width).filter(Boolean)) {
      // A multiplier that is a little off first shows next to the largest multiples.
      const multiples = [width, width - 1].map((bits) => ((1n << BigInt(bits)) / BigInt(divisor)) * BigInt(divisor));
      const near = multiples.flatMap((multiple) => [multiple - 1n, multiple, -multiple, 1n - multiple]);
      expect(mistakes(op, width, 8, divisor, [...edges(width), ...near.map((x) => wrap(x, width))])).toEqual([]);
    }
  });

  test('is exact on its fifth of a million random pairs', () => {
    for (let seed = 0; seed < 400; seed++) {
      const divisor = wrap((mix(op.code, seed) | 0) >> (seed % 30), 32) || 1;
      const dividends = Array.from({ length: 500 }, (_, index) => mix(divisor, index));
      expect(mistakes(op, 32, 8, divisor, dividends)).toEqual([]);
    }
  });
});
