/** The library functions that no GPU has, in terms of those that it does. */
import { NoInfinity, NoSignedZero, RealNumbers, Reassociate } from '../../analysis/float-freedom.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { type Expression, lowering, type Operand, type Pattern, type Rule } from '../pattern.ts';
import * as words from '../vocabulary.ts';

const { a, b, c } = words.anyValue;
const { exp2, fabs, fadd, fdiv, flt, fmax, fmin, fmul, fneg, fsub, log2, select, sqrt, trunc, word } = words;

const rounds = { needs: Reassociate };
/** Vulkan has these functions at no other widths, and the series are too short for doubles. */
const real = { needs: RealNumbers, widths: [16, 32] };

const ofA = (op: OpInfo): Expression => word(op, ['result'])(a);
const exp = (x: Operand, factor = 1): Expression => exp2(fmul(x, factor * Math.LOG2E));
const log = (x: Operand, factor = 1): Expression => fmul(log2(x), factor * Math.LN2);
const withSignOf = (sign: Operand, magnitude: Pattern): Expression => select(flt(sign, 0), fneg(magnitude), magnitude);

/** `x + k₀x³ + k₁x⁵ + …` */
function oddSeries(x: Pattern, coefficients: readonly number[]): Expression {
  const square = fmul(x, x);
  const tail = coefficients.reduceRight<Operand>((higher, k) => (higher === 0 ? k : fadd(fmul(square, higher), k)), 0);
  return fadd(fmul(fmul(x, square), tail), x);
}

/** Abramowitz and Stegun, 4.4.49: within 2e-8 on [0, 1]. */
const ARCTANGENT = [
  -0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393, -0.07528964, 0.0429096138, -0.0161657367, 0.0028662257,
];

/** The angle of a point in the first quadrant. */
function firstQuadrant(y: Operand, x: Operand): Expression {
  const angle = oddSeries(fdiv(fmin(x, y), fmax(x, y)), ARCTANGENT);
  return select(flt(x, y), fsub(Math.PI / 2, angle), angle);
}

/** The angle of a point above the x axis. */
function upperHalf(y: Pattern, x: Pattern): Expression {
  const angle = firstQuadrant(y, fabs(x));
  return select(flt(x, 0), fsub(Math.PI, angle), angle);
}

const size = fabs(a);
const otherLeg = sqrt(fmul(fsub(1, a), fadd(a, 1)));
const decay = exp(size, -2);
const ramp = fmin(fmax(fdiv(fsub(c, a), fsub(b, a)), 0), 1);
const whole = trunc(a);

/** Near zero the closed forms cancel to noise, and the Taylor series takes over. */
function nearZero(series: readonly number[], closedForm: Expression): Expression {
  return select(flt(size, 0.25), oddSeries(a, series), closedForm);
}

export const FUNCTION_RULES: readonly Rule[] = [
  lowering(words.fclamp(a, b, c), fmin(fmax(a, b), c)),
  lowering(words.nclamp(a, b, c), words.nmin(words.nmax(a, b), c)),
  lowering(words.uclamp(a, b, c), words.umin(words.umax(a, b), c)),
  lowering(words.sclamp(a, b, c), words.smin(words.smax(a, b), c)),
  lowering(words.smoothstep(a, b, c), fmul(fmul(ramp, ramp), fsub(3, fmul(ramp, 2))), rounds),
  lowering(words.round(a), words.roundEven(a)),
  lowering(words.modf(a), words.pair(select(words.isInf(a), 0, fsub(a, whole)), whole), { needs: NoSignedZero }),
  lowering(words.radians(a), fmul(a, Math.PI / 180)),
  lowering(words.degrees(a), fmul(a, 180 / Math.PI)),
  lowering(words.exp(a), exp(a), rounds),
  lowering(words.log(a), log(a), rounds),
  lowering(words.tan(a), fdiv(words.sin(a), words.cos(a)), rounds),

  lowering(ofA(Op.Atan), withSignOf(a, firstQuadrant(size, 1)), real),
  // The reciprocal shows the sign of a zero, which picks the side of the branch cut.
  lowering(word(Op.Atan2, ['result', 'result'])(a, b), withSignOf(fmin(a, fdiv(1, a)), upperHalf(size, b)), real),
  lowering(ofA(Op.Asin), withSignOf(a, firstQuadrant(size, otherLeg)), real),
  lowering(ofA(Op.Acos), upperHalf(otherLeg, a), real),

  lowering(ofA(Op.Sinh), nearZero([1 / 6, 1 / 120, 1 / 5040], fmul(fsub(exp(a), exp(a, -1)), 0.5)), real),
  lowering(ofA(Op.Cosh), fmul(fadd(exp(a), exp(a, -1)), 0.5), { needs: Reassociate | NoInfinity }),
  lowering(
    ofA(Op.Tanh),
    nearZero([-1 / 3, 2 / 15, -17 / 315, 62 / 2835], withSignOf(a, fdiv(fsub(1, decay), fadd(decay, 1)))),
    real,
  ),
  lowering(
    ofA(Op.Asinh),
    nearZero([-1 / 6, 3 / 40, -5 / 112, 35 / 1152], withSignOf(a, log(fadd(size, sqrt(fadd(fmul(a, a), 1)))))),
    real,
  ),
  lowering(ofA(Op.Acosh), log(fadd(a, sqrt(fmul(fsub(a, 1), fadd(a, 1))))), real),
  lowering(ofA(Op.Atanh), nearZero([1 / 3, 1 / 5, 1 / 7, 1 / 9], log(fdiv(fadd(a, 1), fsub(1, a)), 0.5)), real),
];
