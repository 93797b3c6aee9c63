import { wrap } from '../../ir/bits.ts';
import type { Builder } from '../../ir/builder.ts';
import { type Constant, constantIndex } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

/** An integer as a run-time part plus a constant. The constant is added last, where later passes look for it. */
export class Offset {
  readonly type: Type;
  readonly constant: number;
  readonly dynamic: Value | undefined;

  constructor(type: Type, constant = 0, dynamic?: Value) {
    this.type = type;
    this.constant = constant;
    this.dynamic = dynamic;
  }

  plus(constant: number): Offset {
    return constant === 0 ? this : new Offset(this.type, this.constant + constant, this.dynamic);
  }

  /** Indices are signed. */
  plusScaled(builder: Builder, index: Value, stride: number | Value): Offset {
    const known = constantIndex(index);
    if (known !== undefined && typeof stride === 'number' && known < 2 ** (Math.min(index.type.width, 32) - 1))
      return this.plus(known * stride);
    const term = scaled(builder, this.resized(builder, index), stride);
    return new Offset(this.type, this.constant, this.dynamic ? builder.emit(Op.IAdd, [this.dynamic, term]) : term);
  }

  value(builder: Builder): Value {
    const constant = builder.constants.of(this.type, this.constant);
    if (this.dynamic === undefined) return constant;
    return this.constant === 0 ? this.dynamic : builder.emit(Op.IAdd, [this.dynamic, constant]);
  }

  private resized(builder: Builder, index: Value): Value {
    return index.type === this.type ? index : builder.emitAs(this.type, Op.S2S, [index]);
  }
}

function scaled(builder: Builder, value: Value, factor: number | Value): Value {
  if (typeof factor !== 'number') return builder.emit(Op.IMul, [value, factor]);
  if (factor === 1) return value;
  const shift = Math.log2(factor);
  return Number.isInteger(shift)
    ? builder.emit(Op.IShl, [value, builder.constants.i32(shift)])
    : builder.emit(Op.IMul, [value, builder.constants.of(value.type, factor)]);
}

export function addConstant(builder: Builder, value: Value, constant: number): Value {
  if (value.op !== Op.Constant) return new Offset(value.type, constant, value).value(builder);
  return builder.constants.scalar(
    value.type,
    wrap(BigInt((value as Constant).bits) + BigInt(constant), value.type.width),
  );
}

/** For an instruction of this op that has a constant operand: the other operand, and that constant. */
export function withConstant(value: Value, op: OpInfo): readonly [Value, Constant] | undefined {
  if (value.op !== op) return undefined;
  const [left, right] = (value as Instruction).operands;
  if (right.op === Op.Constant) return [left, right as Constant];
  return op.commutative && left.op === Op.Constant ? [right, left as Constant] : undefined;
}

/** The largest power of two that divides it. Every one divides 0. */
export function lowestBit(value: number): number {
  return (value | 0) === 0 ? 2 ** 32 : (value & -value) >>> 0;
}
