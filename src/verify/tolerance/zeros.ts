/** Makes one run take the two liberties of the default mode: with the sign of a zero, and with a product by zero. */
import { type Bits, type Data, floatFormat } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Evaluate, OpInfo } from '../../ir/ops/op.ts';
import type { Type } from '../../ir/types.ts';
import { Flag } from '../../ir/value.ts';
import { Random } from '../inputs/hash.ts';
import { computes, type FloatObserver } from '../interpreter/float-observer.ts';

/** Gives either sign to each zero that is computed or selected, by the exact instructions or else by the others. */
export class ZeroSigns implements FloatObserver {
  private readonly random: Random;
  private readonly ofExact: boolean;

  constructor(seed: number, ofExact: boolean) {
    this.random = new Random(seed);
    this.ofExact = ofExact;
  }

  evaluate(inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data {
    const result = evaluate(args);
    const makesFloats = inst.type.scalar.kind === 'float' && (computes(inst) || inst.op === Op.Select);
    if (!makesFloats || inst.has(Flag.Exact) !== this.ofExact) return result;
    const { decode, encode } = floatFormat(inst.type.width);
    return mapLanes(result, (bits) => (decode(bits) === 0 ? encode(this.random.pick([0, -0])) : bits));
  }
}

/** A NaN with a payload that no evaluator makes, by width. */
const AVOIDABLE: Readonly<Record<number, Bits>> = { 16: 0x7e55, 32: 0x7fc05555, 64: 0x7ff8000000005555n };
const PRODUCTS = new Set<OpInfo>([Op.FMul, Op.FScale, Op.Fma, Op.Dot, Op.MatVec, Op.VecMat, Op.MatMul]);

/** Whether `ZeroProducts` left this where products by zero alone brought a NaN. */
export function isAvoidableNaN(bits: Bits | undefined, width: number): boolean {
  return bits === AVOIDABLE[width];
}

/** Marks the NaNs that would not be there if every product by zero were zero. They stay NaNs, so no decision changes. */
export class ZeroProducts implements FloatObserver {
  evaluate(inst: Instruction, evaluate: Evaluate, args: readonly Data[]): Data {
    const result = evaluate(args);
    const { type, operands } = inst;
    if (type.scalar.kind !== 'float' || inst.has(Flag.Exact) || !computes(inst)) return result;
    if (!holds(result, type, Number.isNaN)) return result;
    const harmless = args.map((arg, index) => {
      const { scalar, width } = operands[index].type;
      const isMarked = (bits: Bits): boolean => scalar.kind === 'float' && isAvoidableNaN(bits, width);
      return mapLanes(arg, (bits) => (isMarked(bits) ? floatFormat(width).encode(1) : bits));
    });
    const mark = (lane: Data, avoided: Data, index: number): Data => {
      if (typeof lane === 'object') return lane.map((part, at) => mark(part, partOf(avoided, at), at));
      const isAvoidable = !holds(avoided, type, Number.isNaN) || hasZeroFactor(inst, args, index);
      return holds(lane, type, Number.isNaN) && isAvoidable ? AVOIDABLE[type.width] : lane;
    };
    return mark(result, evaluate(harmless), 0);
  }
}

function hasZeroFactor({ op, type }: Instruction, args: readonly Data[], lane: number): boolean {
  if (op === Op.FMix) return holds(partOf(args[2], lane), type, (weight) => weight === 0 || weight === 1);
  const factors = args.slice(0, 2).map((arg) => (op.lanewise ? partOf(arg, lane) : arg));
  return PRODUCTS.has(op) && holds(factors, type, (factor) => factor === 0);
}

function holds(data: Data, type: Type, test: (value: number) => boolean): boolean {
  if (typeof data === 'object') return data.some((part) => holds(part, type, test));
  return data !== undefined && test(floatFormat(type.width).decode(data));
}

function mapLanes(data: Data, change: (bits: Bits) => Data): Data {
  if (typeof data === 'object') return data.map((part) => mapLanes(part, change));
  return data === undefined ? data : change(data);
}
