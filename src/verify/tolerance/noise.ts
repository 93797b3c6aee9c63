/**
 * Makes one run take, at random, the freedom that relaxed floats give an optimizer. How far that
 * moves an output is how far a valid rewrite may move it.
 *
 * Operands are disturbed as well as results. That scales the noise to the terms of a sum rather
 * than to what is left when they cancel, which is the error that reassociation can bring.
 *
 * The first shader runs up to 36 more times with it. Each operand and result of an operation that rounds moves by up to
 * 8 units in the last place, and a difference is real only if it is over four times as far as the noise moved that
 * output.
 */
import type { FloatMode } from '../../analysis/float-freedom.ts';
import { type Bits, type Data, floatFormat } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluate } from '../../ir/ops/op.ts';
import type { Type } from '../../ir/types.ts';
import { Flag } from '../../ir/value.ts';
import { Random } from '../inputs/hash.ts';
import { computes, type FloatObserver } from '../interpreter/float-observer.ts';

const SUMS = new Set([Op.FAdd, Op.FSub]);
/** Their error can be far larger than a few units in the last place of the result. */
const CANCELLING = new Set([...SUMS, Op.FMix, Op.Fma, Op.Dot]);
const PRODUCTS = new Set([Op.FMul, Op.FScale, Op.MatScale, Op.OuterProduct]);
const DIVISIONS = new Set([Op.FDiv, Op.FMod, Op.FRem]);

const EPSILON: Readonly<Record<number, number>> = { 16: 2 ** -10, 32: 2 ** -23, 64: 2 ** -52 };
/** Past this magnitude, or below its inverse, another order of the same products may overflow or underflow. */
const SAFE_RANGE: Readonly<Record<number, number>> = { 16: 2 ** 13, 32: 2 ** 100, 64: 2 ** 900 };

/** How many times the noise of one operation may lie between two values that are taken as equal. */
const TIE_REACH = 2;

/** What the second of two shaders was free to do. */
export interface Freedom {
  /** The freedom that the optimizer had. */
  readonly floatMode?: FloatMode;
  /**
   * It was lowered. It then has a GPU's own division, `pow` and the like, which Vulkan lets be inexact
   * even in precise code, and is held to no more than relaxed floats elsewhere.
   */
  readonly approximates?: boolean;
  /** It has been through another language, and asks the driver only for what that one can say. */
  readonly isTranslation?: boolean;
}

export class Noise implements FloatObserver {
  /** Whether the run had any instruction that the float mode leaves free. */
  wasUsed = false;
  /** Otherwise zeros get either sign, and NaNs and infinities become undefined. */
  keepsSpecials = false;
  private readonly random: Random;
  private readonly only: ReadonlySet<Instruction> | undefined;
  private readonly ulps: number;
  /** How far noise moved the results of cancelling ops, by their bits. */
  private readonly errors = new Map<Data, number>();
  private readonly freedom: Freedom;

  /** The `fast` mode lets relaxed operations have only 16 bits. `only` limits which others get noise. */
  constructor(seed: number, ulps: number, freedom: Freedom, only?: ReadonlySet<Instruction>) {
    this.only = only;
    this.random = new Random(seed);
    this.ulps = ulps;
    this.freedom = freedom;
  }

  evaluate(inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data {
    if (!computes(inst)) return evaluate(args);
    const { floatMode, approximates } = this.freedom;
    const isRelaxed = floatMode === 'fast' && inst.has(Flag.Relaxed) && !inst.has(Flag.Exact);
    const isExact = (floatMode === 'exact' || inst.has(Flag.Exact)) && !(approximates && inst.op.approximate);
    if (isExact || (!isRelaxed && this.only?.has(inst) === false)) return evaluate(args);
    this.wasUsed = true;
    const rounds = isRelaxed || mayRound(inst, args);
    const { keepsSpecials } = this;
    const disturb = (data: Data, { scalar }: Type): Data => {
      if (data === undefined || scalar.kind !== 'float') return data;
      if (typeof data === 'object') return data.map((part) => disturb(part, scalar));
      const precision = isRelaxed ? 16 : scalar.width;
      const { decode, encode } = floatFormat(scalar.width);
      const value = decode(data);
      if (value === 0) return keepsSpecials ? data : encode(this.random.signedFraction() < 0 ? -0 : 0);
      if (!Number.isFinite(value)) return keepsSpecials ? data : undefined;
      if (!rounds) return data;
      if (Math.abs(value) > SAFE_RANGE[precision]) return undefined;
      return encode(this.moved(value, precision));
    };
    const disturbed = args.map((arg, index) => disturb(arg, inst.operands[index].type));
    if (approximates && DIVISIONS.has(inst.op)) disturbed[1] = normalLanes(disturbed[1], inst.type.width);
    const isComparison = inst.type.scalar.kind === 'bool' && args.length === 2;
    if (isComparison) disturbed[1] = this.maybeTied(disturbed[0], disturbed[1], inst.operands[0].type.width);
    const result = disturb(evaluate(disturbed), inst.type);
    if (CANCELLING.has(inst.op)) this.noteError(result, evaluate(args), inst.type.width);
    return result;
  }

  private noteError(noisy: Data, plain: Data, width: number): void {
    const { decode } = floatFormat(width);
    if (typeof noisy === 'object')
      for (const [index, lane] of noisy.entries()) this.noteError(lane, partOf(plain, index), width);
    else if (noisy !== undefined && plain !== undefined)
      this.errors.set(noisy, Math.abs(decode(noisy) - decode(plain as Bits)));
  }

  /** A rewrite can make two nearly equal values exactly equal, which noise alone seldom does. */
  private maybeTied(a: Data, b: Data, width: number): Data {
    if (typeof b === 'object') return b.map((lane, index) => this.maybeTied(partOf(a, index), lane, width));
    if (a === undefined || b === undefined) return b;
    const { decode } = floatFormat(width);
    const [x, y] = [decode(a as Bits), decode(b)];
    const error = this.ulps * EPSILON[width] * Math.abs(x) + (this.errors.get(a) ?? 0) + (this.errors.get(b) ?? 0);
    return Math.abs(x - y) < TIE_REACH * error && this.random.signedFraction() < 0 ? a : b;
  }

  private moved(value: number, precision: number): number {
    const isTiny = Math.abs(value) < 1 / SAFE_RANGE[precision];
    return value * (1 + this.random.signedFraction() * (isTiny ? 1 : this.ulps * EPSILON[precision]));
  }
}

/** Vulkan promises nothing of a quotient whose divisor is subnormal: a GPU multiplies by its reciprocal, which overflows. */
function normalLanes(divisor: Data, width: number): Data {
  if (typeof divisor === 'object') return divisor.map((lane) => normalLanes(lane, width));
  const { decode, smallestNormal } = floatFormat(width);
  const size = divisor === undefined ? 0 : Math.abs(decode(divisor));
  return size > 0 && size < smallestNormal ? undefined : divisor;
}

/** Adding zero and scaling by a power of two are exact in any order, and noise there would hide the faults of precise code. */
function mayRound({ op, type, operands }: Instruction, args: readonly Data[]): boolean {
  const someOperandIs = (test: (value: number) => boolean): boolean => {
    const { decode } = floatFormat(type.width);
    const holds = (data: Data): boolean =>
      typeof data === 'object' ? data.every(holds) : data !== undefined && test(decode(data));
    return args.some(holds);
  };
  if (SUMS.has(op)) return !someOperandIs((value) => value === 0);
  if (PRODUCTS.has(op)) return !someOperandIs((value) => Number.isInteger(Math.log2(Math.abs(value))));
  return op.approximate || (op === Op.F2F && type.width < operands[0].type.width);
}
