import { describe, expect, test } from 'vitest';
import { Facts } from '../../src/analysis/facts.ts';
import { FLOAT_RANGES } from '../../src/analysis/float-range.ts';
import { asSigned, asUnsigned, INTEGER_RANGES } from '../../src/analysis/integer-range.ts';
import { KNOWN_BITS } from '../../src/analysis/known-bits.ts';
import { ValueAnalysis } from '../../src/analysis/value-analysis.ts';
import { floatFormat, signedValue } from '../../src/ir/bits.ts';
import { Builder } from '../../src/ir/builder.ts';
import { Instruction } from '../../src/ir/instruction.ts';
import { Func, Module } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { F16, F32, I8, I16, I32, vectorOf } from '../../src/ir/types.ts';
import { Values } from '../rules/checker/values.ts';
import { parse } from '../support/rewrite.ts';

function returned(type, code) {
  const text = `fn f(%i: i32, %x: f32, %c: bool) -> ${type} {\n ${code.replaceAll('; ', '\n')}\n return %r }`;
  return parse(text).functions[0].body.terminator.operands[0];
}

test.each([
  ['%a = iand %i, 15; %b = imul %a, 3; %r = isub %b, 5', -5, 40],
  ['%r = sclamp %i, -2, 7', -2, 7],
  ['%a = ushr %i, 28; %r = if %c { yield %a } else { yield -1 }', -1, 15],
  ['%a = ushr %i, 1; %r = iadd %a, 1', -(2 ** 31), 2 ** 31 - 1],
])('bounds %s', (code, low, high) => {
  expect(asSigned(new Facts().integers.of(returned('i32', code)), 32)).toEqual({ low, high });
});

test('knows the bits of a shifted and tagged value', () => {
  const value = returned('i32', '%a = ishl %i, 4; %r = ior %a, 1');
  expect(new Facts().bits.of(value)).toEqual({ zeros: 14, ones: 1 });
});

test('bounds a float, and remembers that it may be NaN', () => {
  const value = returned('f32', '%a = fclamp %x, 0.0, 1.0; %r = fsub 3.0, %a');
  expect(new Facts().floats.of(value)).toEqual({ low: 2, high: 3, mayBeNaN: true, isWhole: false });
});

test('gives up on a chain deeper than the stack', () => {
  const module = new Module();
  const builder = new Builder(module).atEnd(new Func(undefined, I32).body);
  let value = module.constants.i32(0);
  for (let i = 0; i < 50_000; i++) value = builder.emit(Op.IAdd, [value, module.constants.i32(1)]);
  expect(new Facts().integers.of(value)).toEqual({ low: -Infinity, high: Infinity });
});

const within = (x, { low, high }) => low <= x && x <= high;

describe.each([
  {
    name: 'integer ranges',
    domain: INTEGER_RANGES,
    types: [I8, I16, I32],
    holds: (fact, bits, { width }) =>
      within(bits, asUnsigned(fact, width)) && within(signedValue(bits, width), asSigned(fact, width)),
  },
  {
    name: 'known bits',
    domain: KNOWN_BITS,
    types: [I8, I16, I32],
    holds: ({ zeros, ones }, bits) => (bits & zeros) === 0 && (~bits & ones) === 0,
  },
  {
    name: 'float ranges',
    domain: FLOAT_RANGES,
    types: [F16, F32, I32, vectorOf(F32, 2)],
    holds: (fact, bits, { width }) => {
      const x = floatFormat(width).decode(bits);
      return Number.isNaN(x) ? fact.mayBeNaN : within(x, fact) && (!fact.isWhole || Math.floor(x) === x);
    },
  },
])('$name hold of random values', ({ domain, types, holds }) => {
  test.each([...domain.transfers.keys()].map((op) => [op.name, op]))('through %s', (_, op) => {
    const values = new Values(false);
    const { random } = values;
    const { constants } = new Module();
    const analysis = new ValueAnalysis(domain);
    /** One of two constants, or at times a value of which nothing is known. */
    const operand = (type) => {
      const choices = [values.of(type), values.of(type)];
      const arms = choices.map((data) => constants.fromData(type, data));
      const value =
        random.below(4) === 0
          ? constants.undef(type)
          : new Instruction(Op.Select, type, [constants.bool(true), ...arms]);
      return { value, data: random.pick(choices) };
    };
    let checked = 0;
    for (let attempt = 0; attempt < 20_000 && checked < 300; attempt++) {
      const usual = random.pick(types);
      const someType = () => (random.below(4) === 0 ? random.pick(types) : usual);
      const operands = Array.from({ length: 1 + random.below(3) }, () => operand(someType()));
      if (operands.length > 1 && random.below(4) === 0) operands[1] = operands[0];
      const inst = new Instruction(
        op,
        someType(),
        operands.map(({ value }) => value),
      );
      if (!op.signature.accepts(inst)) continue;
      const result = op.evaluator(inst)(operands.map(({ data }) => data));
      const lanes = [result].flat().filter((lane) => lane !== undefined);
      const fact = analysis.of(inst);
      if (!lanes.every((lane) => holds(fact, lane, inst.type))) {
        expect.unreachable(JSON.stringify({ operands: operands.map(({ data }) => data), result, fact }));
      }
      checked += lanes.length;
    }
    expect(checked).toBeGreaterThan(20);
  });
});
