import { floatFormat, signedValue, wrap } from '../bits.ts';
import { onFloats, pairOf, perLane, roundToEven, widthOf } from './evaluators.ts';
import { defineOp, type OpInfo, type OpTraits } from './op.ts';
import {
  both,
  first,
  floats,
  ints,
  laneOfFirst,
  same,
  sameLanes,
  stated,
  typed,
  uniform,
  vector,
} from './signatures.ts';

function arithmetic(name: string, arity: number, compute: Parameters<typeof onFloats>[0], traits?: OpTraits): OpInfo {
  return defineOp(name, uniform(floats, arity), { lanewise: true, evaluator: onFloats(compute), ...traits });
}

const commutative = { commutative: true };
const approximate = { approximate: true };
const variesOnNaN = { variesOnNaN: true };
const special = { approximate: true, expensive: true };

export const FAdd = arithmetic('fadd', 2, (a, b) => a + b, commutative);
export const FSub = arithmetic('fsub', 2, (a, b) => a - b);
export const FMul = arithmetic('fmul', 2, (a, b) => a * b, commutative);
/** A vector times a scalar. */
export const FScale = defineOp('fscale', typed([both(floats, vector), laneOfFirst], first), {
  lanewise: true,
  evaluator: onFloats((a, b) => a * b),
});
export const FDiv = arithmetic('fdiv', 2, (a, b) => a / b, special);
/** Takes the sign of the dividend. Vulkan gives both remainders the precision of their formula. */
export const FRem = arithmetic(
  'frem',
  2,
  (a, b, _, r) => (b === 0 ? undefined : a - r(b * Math.trunc(r(a / b)))),
  special,
);
/** Takes the sign of the divisor. */
export const FMod = arithmetic(
  'fmod',
  2,
  (a, b, _, r) => (b === 0 ? undefined : a - r(b * Math.floor(r(a / b)))),
  special,
);
/** A driver may or may not round the product. */
export const Fma = arithmetic('fma', 3, (a, b, c) => a * b + c, { commutative: true, approximate: true });
export const FNeg = arithmetic('fneg', 1, (a) => -a);
export const FAbs = arithmetic('fabs', 1, Math.abs);
export const FSign = arithmetic('fsign', 1, (a) => Math.sign(a) || 0);

export const Floor = arithmetic('floor', 1, Math.floor);
export const Ceil = arithmetic('ceil', 1, Math.ceil);
export const Trunc = arithmetic('trunc', 1, Math.trunc);
/** A half may go either way. */
export const Round = arithmetic('round', 1, roundToEven, approximate);
export const RoundEven = arithmetic('round_even', 1, roundToEven);
export const Fract = arithmetic('fract', 1, (a) => a - Math.floor(a));

const min = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.min(a, b));
const max = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.max(a, b));
const clamp = (x: number, low: number, high: number): number | undefined =>
  low > high ? undefined : min(max(x, low), high);

/** Given a NaN, the `n` forms return the other operand. The `f` forms may go by its place, so they do not commute. */
export const FMin = arithmetic('fmin', 2, min, variesOnNaN);
export const FMax = arithmetic('fmax', 2, max, variesOnNaN);
export const FClamp = arithmetic('fclamp', 3, clamp, variesOnNaN);
export const NMin = arithmetic('nmin', 2, min, commutative);
export const NMax = arithmetic('nmax', 2, max, commutative);
export const NClamp = arithmetic('nclamp', 3, clamp);

export const FMix = arithmetic('fmix', 3, (a, b, t, r) => r(a * r(1 - t)) + r(b * t), approximate);
export const Step = arithmetic('step', 2, (edge, x) => (x < edge ? 0 : 1), variesOnNaN);
export const SmoothStep = arithmetic(
  'smoothstep',
  3,
  (low, high, x, r) => {
    if (low >= high) return undefined;
    const t = min(max(r(r(x - low) / r(high - low)), 0), 1);
    return r(t * t) * r(3 - 2 * t);
  },
  special,
);

export const Radians = arithmetic('radians', 1, (a, _b, _c, r) => a * r(Math.PI / 180), approximate);
export const Degrees = arithmetic('degrees', 1, (a, _b, _c, r) => a * r(180 / Math.PI), approximate);
export const Sin = arithmetic('sin', 1, Math.sin, special);
export const Cos = arithmetic('cos', 1, Math.cos, special);
export const Tan = arithmetic('tan', 1, Math.tan, special);
export const Asin = arithmetic('asin', 1, (a) => (Math.abs(a) > 1 ? undefined : Math.asin(a)), special);
export const Acos = arithmetic('acos', 1, (a) => (Math.abs(a) > 1 ? undefined : Math.acos(a)), special);
export const Atan = arithmetic('atan', 1, Math.atan, special);
export const Atan2 = arithmetic('atan2', 2, (y, x) => (x === 0 && y === 0 ? undefined : Math.atan2(y, x)), special);
export const Sinh = arithmetic('sinh', 1, Math.sinh, special);
export const Cosh = arithmetic('cosh', 1, Math.cosh, special);
export const Tanh = arithmetic('tanh', 1, Math.tanh, special);
export const Asinh = arithmetic('asinh', 1, Math.asinh, special);
export const Acosh = arithmetic('acosh', 1, (a) => (a < 1 ? undefined : Math.acosh(a)), special);
export const Atanh = arithmetic('atanh', 1, (a) => (Math.abs(a) >= 1 ? undefined : Math.atanh(a)), special);
export const Pow = arithmetic('pow', 2, (a, b) => (a < 0 || (a === 0 && b <= 0) ? undefined : a ** b), special);
export const Exp = arithmetic('exp', 1, Math.exp, special);
export const Exp2 = arithmetic('exp2', 1, (a) => 2 ** a, special);
export const Log = arithmetic('log', 1, (a) => (a <= 0 ? undefined : Math.log(a)), special);
/** Of zero it is -∞, as on every GPU: Vulkan defines `pow(0, y)` through it. */
export const Log2 = arithmetic('log2', 1, (a) => (a < 0 ? undefined : Math.log2(a)), special);
export const Sqrt = arithmetic('sqrt', 1, (a) => (a < 0 ? undefined : Math.sqrt(a)), special);
/** Of +0 it is infinite, as on every GPU: that is how `normalize` of a zero vector comes to be NaN. */
export const Rsqrt = arithmetic('rsqrt', 1, (a) => (a < 0 || Object.is(a, -0) ? undefined : 1 / Math.sqrt(a)), special);

export const QuantizeToF16 = arithmetic('quantize_f16', 1, (a) => {
  const { round, smallestNormal } = floatFormat(16);
  return Math.abs(a) < smallestNormal ? a * 0 : round(a);
});

/** In two steps, since a double's exponent can be beyond what one power of two holds. */
function scaled(value: number, exponent: number): number {
  if (!Number.isFinite(value)) return value;
  const half = Math.trunc(Math.max(exponent, -4096) / 2);
  return value * 2 ** half * 2 ** (exponent - half);
}

export const Ldexp = defineOp('ldexp', typed([floats, both(ints, sameLanes)], first), {
  lanewise: true,
  evaluator: perLane((site) => {
    const { decode, encode, smallestNormal } = floatFormat(widthOf(site));
    const largestExponent = 2 - Math.log2(smallestNormal);
    return (a, power) => {
      const exponent = Number(signedValue(power, site.operands[1].type.width));
      return exponent > largestExponent ? undefined : encode(scaled(decode(a), exponent));
    };
  }),
});

/** The power of two that takes a magnitude into [0.5, 1). */
function exponentOf(value: number): number {
  if (value === 0) return 0;
  const estimate = Math.floor(Math.log2(Math.abs(value))) + 1;
  const fraction = Math.abs(scaled(value, -estimate));
  return estimate + (fraction >= 1 ? 1 : fraction < 0.5 ? -1 : 0);
}

/** A struct: the fraction, then the whole part. */
export const Modf = defineOp(
  'modf',
  stated([floats], (type, site) => type.members.length === 2 && type.members.every((half) => same(half.type, site))),
  {
    evaluator: pairOf(
      onFloats((a) => (Math.abs(a) === Infinity ? Math.sign(a) * 0 : a % 1)),
      onFloats(Math.trunc),
    ),
  },
);

/** A struct: the significand, then the exponent. */
export const Frexp = defineOp(
  'frexp',
  stated(
    [floats],
    (type, site) => type.members.length === 2 && same(type.part(0), site) && both(ints, sameLanes)(type.part(1), site),
  ),
  {
    evaluator: pairOf(
      onFloats((a) => (Number.isFinite(a) ? scaled(a, -exponentOf(a)) : undefined)),
      perLane((site) => (bits) => {
        const value = floatFormat(widthOf(site)).decode(bits);
        return Number.isFinite(value) ? wrap(exponentOf(value), site.type.width) : undefined;
      }),
    ),
  },
);
