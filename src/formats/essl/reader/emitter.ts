/** One description of each operation serves twice: to fold a constant expression, and to emit any other. */
import type { Data } from '../../../ir/bits.ts';
import { Builder } from '../../../ir/builder.ts';
import { type Constant, type ConstantPool, isConstant } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Evaluator, OpInfo } from '../../../ir/ops/op.ts';
import { type Type, vectorOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';

export class Emitter {
  readonly builder: Builder;
  readonly constants: ConstantPool;

  constructor(module: Module) {
    this.builder = new Builder(module);
    this.constants = module.constants;
  }

  op(op: OpInfo, operands: readonly Value[], literals: readonly number[] = NONE): Value {
    return this.opAs(op.signature.infer(operands, literals) as Type, op, operands, literals);
  }

  opAs(type: Type, op: OpInfo, operands: readonly Value[], literals: readonly number[] = NONE): Value {
    return this.builder.emitAs(type, op, operands, literals);
  }

  construct(type: Type, parts: readonly Value[]): Value {
    const isKnown = parts.length === type.count && parts.every(isConstant);
    return isKnown ? this.constants.composite(type, parts) : this.opAs(type, Op.Construct, parts);
  }

  /** A composite of what `part` gives for each index. */
  tabulate(type: Type, part: (index: number) => Value): Value {
    const parts: Value[] = [];
    for (let index = 0; index < type.count; index++) parts.push(part(index));
    return this.construct(type, parts);
  }

  part(composite: Value, ...indices: number[]): Value {
    return this.builder.extract(composite, indices);
  }

  /** A scalar in each of `lanes` lanes. A vector stays as it is. */
  splat(value: Value, lanes: number): Value {
    return value.type.lanes === lanes ? value : this.tabulate(vectorOf(value.type, lanes), () => value);
  }

  swizzle(vector: Value, lanes: readonly number[]): Value {
    return lanes.length === 1 ? this.part(vector, lanes[0]) : this.op(Op.Shuffle, [vector, vector], lanes);
  }

  /** The first lanes of a scalar or a vector. */
  leading(value: Value, lanes: number): Value {
    return value.type.lanes === lanes ? value : this.swizzle(value, [0, 1, 2].slice(0, lanes));
  }
}

/** Takes only constants, and emits nothing. */
export class Folder extends Emitter {
  override opAs(type: Type, op: OpInfo, operands: readonly Value[], literals: readonly number[] = NONE): Value {
    const evaluate = (op.evaluator as Evaluator)({ type: type.signless, operands, literals });
    return this.defined(type, evaluate(operands.map((operand) => (operand as Constant).data)));
  }

  /** Where GLSL leaves a result undefined, browsers fold it to zero. */
  private defined(type: Type, data: Data): Constant {
    if (data === undefined) return this.constants.zero(type);
    if (typeof data !== 'object') return this.constants.scalar(type, data);
    const parts = data.map((part, index) => this.defined(type.part(index), part));
    return this.constants.composite(type, parts);
  }
}
