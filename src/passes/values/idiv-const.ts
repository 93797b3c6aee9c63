/**
 * Divides by a constant with a multiplication and shifts, as Granlund and Montgomery showed.
 *
 *     %q = udiv %u, 3     becomes     %h = umul_high %u, 0xaaaaaaab
 *                                     %q = ushr %h, 1
 *
 * The code grows, so this is for targets: a driver does the same to portable output. Operands
 * narrower than `minBits` are widened first, for GPUs that have no narrow multiply-high.
 */
import { signedValue } from '../../ir/bits.ts';
import { Builder } from '../../ir/builder.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { intType, type Type, withScalar } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { everyLane } from '../../rules/folder.ts';
import { functionPass } from '../pass.ts';

export const idivConst = functionPass(
  {
    name: 'idiv-const',
    summary: 'Replaces integer division and remainder by a constant with multiplications and shifts.',
    defaults: { minBits: 8 },
  },
  (func, { module }, { minBits }) => {
    const builder = new Builder(module);
    return walk(func.body, (inst) => {
      if (!DIVISIONS.has(inst.op) || inst.has(Flag.Pinned)) return false;
      const [dividend, divisor] = inst.operands;
      if (!everyLane(divisor, (lane) => lane.number !== 0)) return false;
      // The magic numbers need every bit, whatever precision the division had.
      builder.replacing(inst).flags = 0;
      inst.replaceWith(divided(builder, inst, dividend, divisor as Constant, minBits));
      return true;
    });
  },
);

const DIVISIONS = new Set<OpInfo>([Op.UDiv, Op.UMod, Op.SDiv, Op.SRem, Op.SMod]);

function divided(builder: Builder, inst: Instruction, dividend: Value, divisor: Constant, minBits: number): Value {
  const { type } = dividend;
  if (divisor.splat === undefined) {
    const lanes = divisor.parts.map((lane, index) =>
      divided(builder, inst, builder.extract(dividend, [index]), lane, minBits),
    );
    return builder.construct(type, lanes);
  }
  const isSigned = inst.op !== Op.UDiv && inst.op !== Op.UMod;
  const by = BigInt(isSigned ? signedValue(divisor.splat.bits, type.width) : divisor.splat.bits);
  if (type.width >= minBits) return new Division(builder, dividend).result(inst.op, by);
  const resize = isSigned ? Op.S2S : Op.U2U;
  const wideType = withScalar(type, intType(minBits > 32 ? 64 : minBits > 16 ? 32 : 16));
  const wide = new Division(builder, builder.emitAs(wideType, resize, [dividend])).result(inst.op, by);
  return builder.emitAs(type, resize, [wide]);
}

/** The sequences for one dividend. A bigint operand is a constant of its type. */
class Division {
  private readonly builder: Builder;
  private readonly dividend: Value;
  private readonly type: Type;
  private readonly width: bigint;

  constructor(builder: Builder, dividend: Value) {
    this.builder = builder;
    this.dividend = dividend;
    this.type = dividend.type;
    this.width = BigInt(dividend.type.width);
  }

  result(op: OpInfo, divisor: bigint): Value {
    if (op === Op.UDiv) return this.unsignedQuotient(divisor);
    if (op === Op.SDiv) return this.signedQuotient(divisor);
    if (op !== Op.SRem && isPowerOfTwo(divisor)) return this.emit(Op.IAnd, this.dividend, divisor - 1n);
    const size = divisor < 0n ? -divisor : divisor;
    const quotient = op === Op.UMod ? this.unsignedQuotient(size) : this.signedQuotient(size);
    const remainder = this.emit(Op.ISub, this.dividend, this.emit(Op.IMul, quotient, size));
    if (op !== Op.SMod) return remainder;
    const hasOtherSign = divisor < 0n ? this.emit(Op.SLt, 0n, remainder) : this.emit(Op.SLt, remainder, 0n);
    return this.emit(Op.Select, hasOtherSign, this.emit(Op.IAdd, remainder, divisor), remainder);
  }

  private unsignedQuotient(divisor: bigint): Value {
    const { dividend, width } = this;
    if (isPowerOfTwo(divisor)) return this.shifted(Op.UShr, dividend, log2(divisor));
    const { multiplier, shift } = reciprocal(divisor, width, width);
    const high = this.emit(Op.UMulHigh, dividend, multiplier);
    if (multiplier < 1n << width) return this.shifted(Op.UShr, high, shift);
    // The multiplier's top bit did not fit, so the dividend is still to be added. Halving first keeps the carry.
    const half = this.emit(Op.UShr, this.emit(Op.ISub, dividend, high), 1n);
    return this.shifted(Op.UShr, this.emit(Op.IAdd, half, high), shift - 1n);
  }

  private signedQuotient(divisor: bigint): Value {
    if (divisor < 0n) return this.emit(Op.INeg, this.signedQuotient(-divisor));
    const { dividend, width } = this;
    if (divisor === 1n) return dividend;
    if (isPowerOfTwo(divisor)) {
      // A shift rounds down, so a negative dividend first gains all that it could lose.
      const bias = this.emit(Op.IAnd, this.emit(Op.SShr, dividend, width - 1n), divisor - 1n);
      return this.emit(Op.SShr, this.emit(Op.IAdd, dividend, bias), log2(divisor));
    }
    const { multiplier, shift } = reciprocal(divisor, width, width - 1n);
    let high = this.emit(Op.SMulHigh, dividend, multiplier);
    if (multiplier >= 1n << (width - 1n)) high = this.emit(Op.IAdd, high, dividend);
    return this.emit(Op.IAdd, this.shifted(Op.SShr, high, shift), this.emit(Op.UShr, dividend, width - 1n));
  }

  private shifted(op: OpInfo, value: Value, count: bigint): Value {
    return count === 0n ? value : this.emit(op, value, count);
  }

  private emit(op: OpInfo, ...operands: (Value | bigint)[]): Value {
    const { builder, type } = this;
    return builder.emit(
      op,
      operands.map((operand) => (typeof operand === 'bigint' ? builder.constants.of(type, operand) : operand)),
    );
  }
}

/**
 * The least shift, and its multiplier, for which `n * multiplier >> width + shift` is `n / divisor`
 * for every `n` below `2 ** bits`. Rounding the multiplier up must add less than `1 / divisor` to any quotient.
 */
function reciprocal(divisor: bigint, width: bigint, bits: bigint): { multiplier: bigint; shift: bigint } {
  for (let shift = 0n; ; shift++) {
    const scale = 1n << (width + shift);
    const multiplier = scale / divisor + 1n;
    if ((multiplier * divisor - scale) << bits <= scale) return { multiplier, shift };
  }
}

function isPowerOfTwo(value: bigint): boolean {
  return value > 0n && (value & (value - 1n)) === 0n;
}

function log2(powerOfTwo: bigint): bigint {
  return BigInt(powerOfTwo.toString(2).length - 1);
}
