/** The rules by which a driver simplifies. It takes every freedom that Vulkan gives it, and knows fewer identities. */
import { RealNumbers } from '../../analysis/float-freedom.ts';
import { type Expression, type Rule, rule } from '../pattern.ts';
import { anyValue, exp2, fmul, fneg, log2, pow, rcp, rsqrt, sqrt, usedOnce } from '../vocabulary.ts';
import { ALGEBRAIC_RULES } from './index.ts';

const { a, b } = anyValue;
const real = { needs: RealNumbers };

type Power = (exponent: number) => Expression;

const whole: Power = (exponent) => pow(a, exponent);
const lowered: Power = (exponent) => exp2(fmul(log2(a), exponent));

/** One step of raising by squares. The smaller power is left to its own rule. */
function multipliedOut(power: Power, exponent: number): Rule {
  const root = exponent === 2 ? a : power(exponent / 2);
  return rule(power(exponent), exponent % 2 === 1 ? fmul(power(exponent - 1), a) : fmul(root, root), real);
}

/** These would not shorten SPIR-V. */
export const DRIVERS_OWN_RULES: readonly Rule[] = [
  // A product is then shared with its negative.
  rule(fmul(fneg(a), b), fneg(fmul(a, b))),
  rule(rcp(usedOnce(rsqrt(a))), sqrt(a), real),
  rule(lowered(0.5), sqrt(a), real),
  ...[2, 3, 4, 5, 6, 8].map((exponent) => multipliedOut(lowered, exponent)),
  ...[3, 4].map((exponent) => multipliedOut(whole, exponent)),
];

export function driversRules(): Rule[] {
  return [...ALGEBRAIC_RULES, ...DRIVERS_OWN_RULES]
    .filter(({ isBeyondDrivers }) => !isBeyondDrivers)
    .map((one) => ({ ...one, isDriversWay: true }));
}
