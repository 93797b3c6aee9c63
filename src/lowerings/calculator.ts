import { Builder } from '../ir/builder.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import { type Type, vectorOf, withScalar } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

/** A number stands for a constant of the type of the last operand that is a value. */
export type Term = Value | number;

/** A builder for writing formulas. */
export class Calculator extends Builder {
  apply(op: OpInfo, ...terms: Term[]): Value {
    const { type } = terms.findLast((term) => typeof term === 'object') as Value;
    return this.emit(
      op,
      terms.map((term) => (typeof term === 'object' ? term : this.constants.of(type, term))),
    );
  }

  /** The same number of lanes, of another scalar type. Nothing is emitted if that is the type it has. */
  convert(op: OpInfo, value: Value, scalar: Type): Value {
    return value.type.scalar === scalar ? value : this.emitAs(withScalar(value.type, scalar), op, [value]);
  }

  add(a: Term, b: Term): Value {
    return this.apply(Op.FAdd, a, b);
  }

  subtract(a: Term, b: Term): Value {
    return this.apply(Op.FSub, a, b);
  }

  multiply(a: Term, b: Term): Value {
    return this.apply(Op.FMul, a, b);
  }

  clamp(value: Value, low: Term, high: Term): Value {
    return this.apply(Op.FMin, this.apply(Op.FMax, value, low), high);
  }

  /** One lane gives the scalar itself. */
  vector(lanes: readonly Value[]): Value {
    return lanes.length === 1 ? lanes[0] : this.construct(vectorOf(lanes[0].type, lanes.length), [...lanes]);
  }

  /** Joins values from left to right with a binary op. */
  chain(op: OpInfo, values: readonly Value[]): Value {
    return values.reduce((all, next) => this.emit(op, [all, next]));
  }
}
