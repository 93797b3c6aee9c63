/** The rules of `flrp`. */
import { RealNumbers, Reassociate } from '../../analysis/float-freedom.ts';
import { driverRule, lowering, type Rule } from '../pattern.ts';
import { anyValue, fadd, fma, fmix, fmul, fsub, type Ternary } from '../vocabulary.ts';

const { a, b, c } = anyValue;

export interface MixOptions {
  readonly widths: readonly number[];
  readonly alwaysPrecise: boolean;
  readonly ffma: boolean;
}

export function mixRules({ widths, alwaysPrecise, ffma }: MixOptions): Rule[] {
  const unfused: Ternary = (x, y, z) => fadd(fmul(x, y), z);
  const multiplyAdd = ffma ? fma : unfused;
  const precise = (sum: Ternary): ReturnType<Ternary> => sum(a, fsub(1, c), fmul(b, c));
  return [
    ...(alwaysPrecise
      ? []
      : [driverRule(fmix(a, b, c), multiplyAdd(fsub(b, a), c, a), { widths, needs: RealNumbers })]),
    ...(ffma ? [driverRule(fmix(a, b, c), precise(fma), { widths, needs: Reassociate })] : []),
    lowering(fmix(a, b, c), precise(unfused), { widths }),
  ];
}
