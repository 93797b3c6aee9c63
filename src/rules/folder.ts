/** Evaluates instructions whose operands are constants. */
import { controlledFloatWidths, type FloatMode, floatWidthsOf, isExact } from '../analysis/float-freedom.ts';
import { type Constant, type ConstantPool, isConstant } from '../ir/constants.ts';
import { featuresOfConstant } from '../ir/features.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { isDefined } from '../ir/ops/evaluators.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo, Site } from '../ir/ops/op.ts';
import type { Type } from '../ir/types.ts';
import { Flag, type Value } from '../ir/value.ts';

/** An insert into a longer array stays: its result would spell out every element. */
const MOST_PARTS_COPIED = 16;

/** The ops that only move bits, and so are blind to rounding and denormal modes. */
const MOVES = new Set<OpInfo>([Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Select, Op.Bitcast, Op.CopyLogical]);

export class Folder {
  private readonly module: Module;
  private readonly constants: ConstantPool;
  private readonly floatMode: FloatMode;
  private readonly controlledWidths: number;

  constructor(module: Module, floatMode: FloatMode) {
    this.module = module;
    this.constants = module.constants;
    this.floatMode = floatMode;
    this.controlledWidths = controlledFloatWidths(module);
  }

  /** Whether it computes what its row of the ops table says, with no decoration or execution mode to change that. */
  isPlain(inst: Instruction): boolean {
    if (inst.has(Flag.Pinned)) return false;
    return this.controlledWidths === 0 || (floatWidthsOf(inst) & this.controlledWidths) === 0 || MOVES.has(inst.op);
  }

  /** `operands` may stand in for the instruction's own. */
  fold(inst: Instruction, operands = inst.operands): Constant | undefined {
    return operands.every(isConstant) ? this.foldConstants(inst, operands) : undefined;
  }

  private foldConstants(inst: Instruction, operands: readonly Value[]): Constant | undefined {
    if (inst.op.evaluator === undefined || !this.isPlain(inst)) return undefined;
    // The GPU's own answer may differ in the last place.
    if (inst.op.approximate && isExact(inst.flags, this.floatMode)) return undefined;
    const taken = inst.op.lanewise ? operands.map((operand) => this.definite(operand) ?? operand) : operands;
    return this.evaluate(inst.op, { type: inst.type, operands: taken, literals: inst.literals });
  }

  /** A constant scalar, vector or matrix with a value in every lane. Undefined lanes of a vector copy a defined one. */
  definite(value: Value): Constant | undefined {
    if (value.op !== Op.Constant || value.type.isAggregate) return undefined;
    const constant = value as Constant;
    if (everyLane(constant, isAnything)) return constant;
    if (constant.type.kind !== 'vector') return undefined;
    const filler = constant.parts.find((lane) => lane.op === Op.Constant) as Constant;
    return this.constants.composite(
      constant.type,
      constant.parts.map((lane) => (lane.op === Op.Undef ? filler : lane)),
    );
  }

  replaceIfConstant(inst: Instruction): void {
    const constant = this.fold(inst);
    if (constant !== undefined) inst.replaceWith(constant);
  }

  /** The result of an op on constants, unless the op leaves some of it undefined, or the module may not hold it. */
  evaluate(op: OpInfo, site: Site): Constant | undefined {
    const { type, literals } = site;
    const operands = site.operands as readonly Constant[];
    const first = operands[0];
    // Aggregates are handled part by part, so that a large null is never spelled out.
    if (op === Op.Extract) return literals.reduce((whole, index) => this.constants.part(whole, index), first);
    if (op === Op.Insert) return this.inserted(first, literals, operands[1]);
    if (op === Op.CopyLogical) return this.retyped(first, type);
    if (op === Op.Construct && operands.length === type.count) return this.constants.composite(type, operands);
    if (op === Op.Select && first.op === Op.Constant && first.type.isScalar) return operands[first.bits ? 1 : 2];
    if (operands.some(isAggregate) || (type.isAggregate && MOVES.has(op)) || type.kind === 'pointer') return undefined;
    if (op.variesOnNaN && operands.some(holdsNaN)) return undefined;
    const result = op.evaluator?.(site)(operands.map((operand) => operand.data));
    const passesUndefOn = op === Op.Construct || op === Op.Shuffle;
    if (!passesUndefOn && !isDefined(result)) return undefined;
    const constant = this.constants.fromData(type, result);
    return this.module.mayUse(featuresOfConstant(constant)) ? constant : undefined;
  }

  private inserted(whole: Constant, indices: readonly number[], part: Constant): Constant | undefined {
    if (indices.length === 0) return part;
    const { count } = whole.type;
    if (count === 0 || count > MOST_PARTS_COPIED) return undefined;
    const parts = Array.from({ length: count }, (_, index) => this.constants.part(whole, index));
    const changed = this.inserted(parts[indices[0]], indices.slice(1), part);
    return changed && this.constants.composite(whole.type, parts.with(indices[0], changed));
  }

  private retyped(source: Constant, type: Type): Constant {
    if (source.type === type.signless) return source;
    if (source.op !== Op.Constant)
      return source.op === Op.Null ? this.constants.zero(type) : this.constants.undef(type);
    const parts = source.parts.map((part, index) => this.retyped(part, type.part(index)));
    return this.constants.composite(type, parts);
  }
}

const isAnything = (): boolean => true;

function holdsNaN({ type, number, parts }: Constant): boolean {
  return type.isScalar ? Number.isNaN(number) : parts.some(holdsNaN);
}

function isAggregate(value: Value): boolean {
  return value.type.isAggregate;
}

/** Whether every scalar of a constant scalar, vector or matrix is defined and passes the test. */
export function everyLane(value: Value, test: (lane: Constant) => boolean): boolean {
  if (value.op !== Op.Constant) return false;
  const constant = value as Constant;
  if (constant.type.isScalar) return test(constant);
  for (const part of constant.parts) if (!everyLane(part, test)) return false;
  return true;
}
