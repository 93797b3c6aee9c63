/** Float ops that work lane by lane. A formula has the steps of the op's evaluator, each of them rounded. */
import * as Op from '../../../../src/ir/ops/index.ts';
import type { OpInfo } from '../../../../src/ir/ops/op.ts';
import type { Floats, Rounding } from '../floats.ts';
import type { Model } from '../model.ts';
import { and, ite, not, or, type Term, TRUE } from '../terms.ts';
import { type Meaning, type Meanings, perLane } from './meaning.ts';

type Formula = (f: Floats, a: Term, b: Term, c: Term) => Term;

/** `domain` says where it is defined. */
function formula(compute: Formula, domain?: Formula): Meaning {
  return onGpu(() => compute, domain);
}

/** For a formula that depends on the choices of a GPU. */
function onGpu(compute: (model: Model) => Formula, domain: Formula = () => TRUE): Meaning {
  return perLane((model, { operands }) => (a, b, c) => {
    const f = model.floats(operands[0].type);
    model.require(domain(f, a, b, c));
    return compute(model)(f, a, b, c);
  });
}

export const sub = (f: Floats, a: Term, b: Term): Term => f.add(a, f.neg(b));
const atMost = (f: Floats, a: Term, b: Term): Term => or(f.less(a, b), f.equal(a, b));
const differ = (f: Floats, a: Term, b: Term): Term => or(f.less(a, b), f.less(b, a));
const isZero = (f: Floats, a: Term): Term => f.equal(a, f.number(0));
const isNotNegative = (f: Floats, a: Term): Term => not(f.less(a, f.number(0)));
const isWithinOne = (f: Floats, a: Term): Term => not(f.less(f.number(1), f.abs(a)));

type Extremum = (f: Floats, a: Term, b: Term) => Term;

/** With no model it ignores a NaN. With one, the GPU may go by the NaN's place. */
function extremum(kind: 'min' | 'max', model?: Model): Extremum {
  return (f, a, b) => {
    const ofNumbers = ite(kind === 'min' ? f.precedes(a, b) : f.precedes(b, a), a, b);
    const ofFirstNaN = model ? ite(model.choice(`${kind} keeps a first NaN`), a, b) : b;
    const ofSecondNaN = model ? ite(model.choice(`${kind} keeps a second NaN`), b, a) : a;
    return ite(f.isNaN(a), ofFirstNaN, ite(f.isNaN(b), ofSecondNaN, ofNumbers));
  };
}

function clamp(model?: Model): Formula {
  return (f, x, low, high) => extremum('min', model)(f, extremum('max', model)(f, x, low), high);
}

const boundsInOrder: Formula = (f, _, low, high) => not(f.less(high, low));

const ramp: Formula = (f, from, to, x) => f.div(sub(f, x, from), sub(f, to, from));

const smoothstep: Formula = (f, from, to, x) => {
  const t = clamp()(f, ramp(f, from, to, x), f.number(0), f.number(1));
  return f.mul(f.mul(t, t), sub(f, f.number(3), f.mul(t, f.number(2))));
};

const whole = (rounding: Rounding): Meaning => formula((f, a) => f.whole(a, rounding));

function remainder(rounding: Rounding): Meaning {
  return formula(
    (f, a, b) => sub(f, a, f.mul(b, f.whole(f.div(a, b), rounding))),
    (f, _, b) => not(isZero(f, b)),
  );
}

const DOMAINS = new Map<OpInfo, Formula | undefined>([
  ...[Op.Sin, Op.Cos, Op.Tan, Op.Atan, Op.Sinh, Op.Cosh, Op.Tanh, Op.Asinh, Op.Exp, Op.Exp2].map(
    (op) => [op, undefined] as const,
  ),
  [Op.Asin, isWithinOne],
  [Op.Acos, isWithinOne],
  [Op.Atan2, (f, y, x) => not(and(isZero(f, y), isZero(f, x)))],
  [Op.Acosh, (f, a) => not(f.less(a, f.number(1)))],
  [Op.Atanh, (f, a) => not(atMost(f, f.number(1), f.abs(a)))],
  [Op.Log, (f, a) => not(atMost(f, a, f.number(0)))],
  [Op.Log2, isNotNegative],
  [Op.Rsqrt, (f, a) => not(f.precedes(a, f.number(0)))],
  [Op.Pow, (f, a, b) => and(isNotNegative(f, a), not(and(isZero(f, a), atMost(f, b, f.number(0)))))],
]);

/** Of their bits a proof knows only that equal operands give equal results. */
export const ELEMENTARY_OPS: readonly OpInfo[] = [...DOMAINS.keys()];

const product = formula((f, a, b) => f.mul(a, b));

export const FLOAT_MEANINGS: Meanings = [
  [Op.FNeg, formula((f, a) => f.neg(a))],
  [Op.FAbs, formula((f, a) => f.abs(a))],
  [Op.FAdd, formula((f, a, b) => f.add(a, b))],
  [Op.FSub, formula(sub)],
  [Op.FMul, product],
  [Op.FScale, product],
  [Op.MatScale, product],
  [Op.FDiv, formula((f, a, b) => f.div(a, b))],
  [Op.Rcp, formula((f, a) => f.div(f.number(1), a))],
  [Op.FMod, remainder('floor')],
  [Op.FRem, remainder('trunc')],
  [Op.Sqrt, formula((f, a) => f.sqrt(a), isNotNegative)],
  [
    Op.Fma,
    onGpu((model) => (f, a, b, c) => ite(model.choice('fma rounds twice'), f.add(f.mul(a, b), c), f.fused(a, b, c))),
  ],
  [Op.FMix, formula((f, a, b, t) => f.add(f.mul(a, sub(f, f.number(1), t)), f.mul(b, t)))],
  [Op.Radians, formula((f, a) => f.mul(a, f.number(Math.PI / 180)))],
  [Op.Degrees, formula((f, a) => f.mul(a, f.number(180 / Math.PI)))],
  ...ELEMENTARY_OPS.map(
    (op) => [op, formula((f, a, b) => f.elementary(op.name, b ? [a, b] : [a]), DOMAINS.get(op))] as const,
  ),

  [Op.Floor, whole('floor')],
  [Op.Ceil, whole('ceil')],
  [Op.Trunc, whole('trunc')],
  [Op.Round, whole('even')],
  [Op.RoundEven, whole('even')],
  [Op.Fract, formula((f, a) => sub(f, a, f.whole(a, 'floor')))],
  [
    Op.FSign,
    formula((f, a) => ite(f.less(a, f.number(0)), f.number(-1), ite(f.less(f.number(0), a), f.number(1), f.number(0)))),
  ],

  [Op.NMin, formula(extremum('min'))],
  [Op.NMax, formula(extremum('max'))],
  [Op.NClamp, formula(clamp(), boundsInOrder)],
  [Op.FMin, onGpu((model) => extremum('min', model))],
  [Op.FMax, onGpu((model) => extremum('max', model))],
  [Op.FClamp, onGpu(clamp, boundsInOrder)],
  [Op.FClampTotal, onGpu(clamp)],
  [
    Op.Step,
    onGpu((model) => (f, edge, x) => {
      const isBelow = ite(or(f.isNaN(edge), f.isNaN(x)), model.choice('step is 0 for a NaN'), f.less(x, edge));
      return ite(isBelow, f.number(0), f.number(1));
    }),
  ],
  [Op.SmoothStep, formula(smoothstep, (f, from, to) => not(atMost(f, to, from)))],
  [Op.SmoothStepTotal, formula(smoothstep, (f, from, to, x) => not(f.isNaN(ramp(f, from, to, x))))],

  [Op.FEq, formula((f, a, b) => f.equal(a, b))],
  [Op.FNe, formula(differ)],
  [Op.FLt, formula((f, a, b) => f.less(a, b))],
  [Op.FLe, formula(atMost)],
  [Op.FEqU, formula((f, a, b) => not(differ(f, a, b)))],
  [Op.FNeU, formula((f, a, b) => not(f.equal(a, b)))],
  [Op.FLtU, formula((f, a, b) => not(atMost(f, b, a)))],
  [Op.FLeU, formula((f, a, b) => not(f.less(b, a)))],
  [Op.IsNan, formula((f, a) => f.isNaN(a))],
  [Op.IsInf, formula((f, a) => f.isInfinite(a))],
];
