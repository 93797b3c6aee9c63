/** The questions that ranges and known bits can answer about values. */
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import type { Value } from '../ir/value.ts';
import { FLOAT_RANGES } from './float-range.ts';
import { asSigned, asUnsigned, filledBelow, INTEGER_RANGES, type Range } from './integer-range.ts';
import { KNOWN_BITS } from './known-bits.ts';
import { ValueAnalysis } from './value-analysis.ts';

/** Each answer holds in every lane. "No" means only that it could not be shown. */
export class Facts {
  readonly integers = new ValueAnalysis(INTEGER_RANGES);
  readonly floats = new ValueAnalysis(FLOAT_RANGES);
  readonly bits = new ValueAnalysis(KNOWN_BITS);

  /** Whether a less-than, less-or-equal or not-equal holds. One of floats may be taken to hold where it meets a NaN. */
  proves(comparison: OpInfo, a: Value, b: Value, ignoresNaN = false): boolean {
    if (a.type.scalar.kind === 'float') {
      const [x, y] = [this.floats.of(a), this.floats.of(b)];
      return (ignoresNaN || !(x.mayBeNaN || y.mayBeNaN)) && follows(comparison, x, y);
    }
    if (!INTEGER_RANGES.covers(a.type)) return false;
    if (comparison === Op.INe && this.differInABit(a, b)) return true;
    const read = comparison === Op.SLt || comparison === Op.SLe ? asSigned : asUnsigned;
    return follows(comparison, read(this.integers.of(a), a.type.width), read(this.integers.of(b), a.type.width));
  }

  /** Whether no bit is set in both. */
  areDisjoint(a: Value, b: Value): boolean {
    return INTEGER_RANGES.covers(a.type) && (this.possibleOnes(a) & this.possibleOnes(b)) === 0;
  }

  /** Whether every bit that is set in `part` is set in `whole`. */
  isSubset(part: Value, whole: Value): boolean {
    return INTEGER_RANGES.covers(part.type) && (this.possibleOnes(part) & ~this.bits.of(whole).ones) === 0;
  }

  private possibleOnes(value: Value): number {
    return ~this.bits.of(value).zeros & filledBelow(asUnsigned(this.integers.of(value), value.type.width).high);
  }

  private differInABit(a: Value, b: Value): boolean {
    const [x, y] = [this.bits.of(a), this.bits.of(b)];
    return ((x.ones & y.zeros) | (x.zeros & y.ones)) !== 0;
  }
}

function follows(comparison: OpInfo, a: Range, b: Range): boolean {
  if (comparison === Op.ULt || comparison === Op.SLt || comparison === Op.FLt) return a.high < b.low;
  if (comparison === Op.ULe || comparison === Op.SLe || comparison === Op.FLe) return a.high <= b.low;
  return (comparison === Op.INe || comparison === Op.FNe) && (a.high < b.low || b.high < a.low);
}
