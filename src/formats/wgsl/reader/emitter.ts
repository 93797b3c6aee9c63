/** Builds the instructions of an expression, or works it out if it is a const-expression. */
import { type Bits, type Data, floatFormat, signedValue } from '../../../ir/bits.ts';
import { Builder } from '../../../ir/builder.ts';
import { type Constant, type ConstantPool, isConstant } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Evaluator, OpInfo } from '../../../ir/ops/op.ts';
import type { Region } from '../../../ir/region.ts';
import * as Ir from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { fail } from '../../source/fault.ts';
import type { Lines } from '../../source/lines.ts';
import { fits } from './literals.ts';
import { latestPhase, Operand, Phase } from './operand.ts';
import { concrete, converts, type Type, withScalar } from './types.ts';

export class Emitter {
  readonly builder: Builder;
  readonly constants: ConstantPool;
  /** Instructions go at its end. */
  region: Region;
  /** False in the side of `&&` or `||` that a const-expression skips, where no value is an error. */
  isEvaluated = true;
  /** Of the operation in hand. */
  phase: Phase = Phase.Runtime;
  /** Set if instructions are to have their source lines. */
  lines: Lines | undefined = undefined;
  private at = 0;
  /** A table is converted once, however often it is indexed. By the id of the constant and the scalar. */
  private readonly conversions = new Map<string, Constant>();

  constructor(module: Module) {
    this.builder = new Builder(module);
    this.constants = module.constants;
    this.region = module.globals;
  }

  enter(region: Region): void {
    this.region = region;
    this.builder.atEnd(region);
  }

  /** What is emitted next comes from this offset into the text. */
  locate(at: number): void {
    this.builder.location = this.lines?.locate(at);
  }

  /** Starts on an operation, whose operands have been evaluated. */
  begin(at: number, operands: readonly Operand[]): void {
    this.at = at;
    this.phase = latestPhase(operands);
    this.locate(at);
  }

  /** Ends the operation. */
  result(type: Type, value: Value): Operand {
    return new Operand(type, value, this.phase);
  }

  /** For a fault in values, as opposed to types. */
  refuse(reason: string): void {
    if (this.isEvaluated) fail(this.at, reason);
  }

  op(op: OpInfo, operands: readonly Value[], literals: readonly number[] = NONE): Value {
    return this.opAs(op.signature.infer(operands, literals) as Ir.Type, op, operands, literals);
  }

  opAs(type: Ir.Type, op: OpInfo, operands: readonly Value[], literals: readonly number[] = NONE): Value {
    if (this.phase !== Phase.Runtime && operands.every(isConstant)) {
      const evaluate = (op.evaluator as Evaluator)({ type: type.signless, operands, literals });
      const data = evaluate(operands.map((operand) => operand.data));
      if (isFiniteData(data, type)) return this.constants.fromData(type, data);
      if (this.phase === Phase.Const) {
        this.refuse('this const-expression has no finite value');
        return this.constants.zero(type);
      }
    }
    return this.builder.emitAs(type, op, operands, literals);
  }

  /** A scalar in each of `lanes` lanes. A vector stays as it is. */
  splat(value: Value, lanes: number): Value {
    if (value.type.lanes === lanes) return value;
    return this.builder.construct(Ir.vectorOf(value.type, lanes), new Array<Value>(lanes).fill(value));
  }

  swizzle(vector: Value, lanes: readonly number[]): Value {
    return lanes.length === 1 ? this.builder.extract(vector, lanes) : this.op(Op.Shuffle, [vector, vector], lanes);
  }

  /** The conversion that happens by itself, of abstract numbers. */
  convert(operand: Operand, to: Type, at: number): Operand {
    if (operand.type === to) return operand;
    this.at = at;
    if (operand.converted?.type === to) return operand.converted;
    if (!converts(operand.type, to)) fail(at, `expected ${to}, found ${operand.type}`);
    const result = new Operand(to, this.converted(operand.value as Constant, operand.type, to), Phase.Const);
    // Where nothing is evaluated, a number that does not fit has become zero.
    if (this.isEvaluated) operand.converted = result;
    return result;
  }

  convertLanes(operand: Operand, scalar: Type, at: number): Operand {
    return operand.type.scalar === scalar ? operand : this.convert(operand, withScalar(operand.type, scalar), at);
  }

  concretize(operand: Operand, at: number): Operand {
    return this.convert(operand, concrete(operand.type), at);
  }

  private converted(constant: Constant, from: Type, to: Type): Constant {
    const { constants } = this;
    if (constant.op === Op.Null) return constants.zero(to.ir);
    if (to.kind !== 'scalar') {
      const key = `${constant.id} ${to.scalar} ${this.isEvaluated}`;
      if (!this.conversions.has(key)) {
        const parts = constant.parts.map((part, index) => this.converted(part, from.part(index), to.part(index)));
        this.conversions.set(key, constants.composite(to.ir, parts));
      }
      return this.conversions.get(key) as Constant;
    }
    const number = from.class === 'f' ? constant.number : signedValue(constant.bits, 64);
    if (fits(number, to)) return constants.of(to.ir, number);
    this.refuse(`${number} does not fit ${to}`);
    return constants.zero(to.ir);
  }
}

function isFiniteData(data: Data, type: Ir.Type): boolean {
  if (typeof data === 'object') return data.every((part, index) => isFiniteData(part, type.part(index)));
  return data !== undefined && (type.kind !== 'float' || Number.isFinite(floatFormat(type.width).decode(data as Bits)));
}
