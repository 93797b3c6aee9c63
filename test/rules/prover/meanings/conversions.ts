/** Conversions, casts, and the other ops that see how a float is stored. */
import { floatFormat } from '../../../../src/ir/bits.ts';
import * as Op from '../../../../src/ir/ops/index.ts';
import { F16 } from '../../../../src/ir/types.ts';
import { and, bv, ite, joined, not, range, resized, slice } from '../terms.ts';
import { sub } from './floats.ts';
import { type Meaning, type Meanings, pairOf, perLane } from './meaning.ts';

function resize(isSigned: boolean): Meaning {
  return perLane(
    (_, { type, operands }) =>
      (a) =>
        resized(a, operands[0].type.width, type.width, isSigned),
  );
}

const floatToFloat = perLane((model, { type, operands }) => (a) => {
  return model.ieee(type).fromFloat(a, model.ieee(operands[0].type));
});

function integerToFloat(isSigned: boolean): Meaning {
  return perLane(
    (model, { type, operands }) =>
      (a) =>
        model.ieee(type).fromInteger(a, operands[0].type.width, isSigned),
  );
}

function floatToInteger(isSigned: boolean): Meaning {
  return perLane((model, { type: { width }, operands }) => (a) => {
    const f = model.ieee(operands[0].type);
    const limit = 2 ** (isSigned ? width - 1 : width);
    const whole = f.whole(a, 'trunc');
    const isTooLow = f.less(whole, f.number(isSigned ? -limit : 0));
    model.require(and(f.less(whole, f.number(limit)), not(isTooLow), not(f.isInfinite(a))));
    return f.toInteger(a, width);
  });
}

const regroup: Meaning = (model, { type: { width, lanes }, operands }, source) => {
  if (width === operands[0].type.width) return source;
  const bits = joined(source.map(({ term }) => term));
  return range(lanes).map((at) => model.lane(source, () => slice(bits, (at + 1) * width - 1, at * width)));
};

const quantize = perLane((model, { type }) => (a) => {
  const [f, half] = [model.ieee(type), model.ieee(F16)];
  const isTiny = f.less(f.abs(a), f.number(floatFormat(16).smallestNormal));
  return ite(isTiny, f.signed(f.sign(a), f.number(0)), f.fromFloat(half.fromFloat(a, f), half));
});

const ldexp = perLane((model, { type, operands }) => (a, power) => {
  const exponent = resized(power, operands[1].type.width, 64, true);
  model.require(['bvsle', exponent, bv(2 - Math.log2(floatFormat(type.width).smallestNormal), 64)]);
  return model.ieee(type).scaled(a, exponent);
});

const fractionPart = perLane((model, { type }) => (a) => {
  const f = model.ieee(type);
  return f.signed(f.sign(a), ite(f.isInfinite(a), f.number(0), sub(f, a, f.whole(a, 'trunc'))));
});

const wholePart = perLane(
  (model, { type }) =>
    (a) =>
      model.floats(type).whole(a, 'trunc'),
);

export const CONVERSION_MEANINGS: Meanings = [
  [Op.U2U, resize(false)],
  [Op.S2S, resize(true)],
  [Op.I2IMp, resize(false)],
  [Op.F2F, floatToFloat],
  [Op.F2FMp, floatToFloat],
  [Op.U2F, integerToFloat(false)],
  [Op.S2F, integerToFloat(true)],
  [Op.U2FMp, integerToFloat(false)],
  [Op.S2FMp, integerToFloat(true)],
  [Op.F2U, floatToInteger(false)],
  [Op.F2S, floatToInteger(true)],
  [Op.F2UMp, floatToInteger(false)],
  [Op.F2SMp, floatToInteger(true)],
  [Op.Bitcast, regroup],
  [Op.PackDouble2x32, regroup],
  [Op.UnpackDouble2x32, regroup],
  [Op.QuantizeToF16, quantize],
  [Op.Ldexp, ldexp],
  [Op.Modf, pairOf(fractionPart, wholePart)],
];
