import { type Constant, isConstant } from '../../../ir/constants.ts';
import { builtInOf, decorationNumber } from '../../../ir/decorations.ts';
import { isDefined } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { parseSpecValue } from '../../../ir/spec-values.ts';
import { BOOL, type Type } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { coreEncoding, type Encoding } from '../encodings.ts';
import * as Spv from '../opcodes.generated.ts';
import { readOpaque } from './opaque.ts';
import { checkTypes, involvesOpaqueType, type Operation, readOperation } from './operations.ts';
import { defineResult } from './results.ts';
import type { Source } from './source.ts';

/** Reads constants, specialization constants and the expressions made of them. */
export class ConstantReader {
  private readonly source: Source;
  /** Compilers repeat an expression at each use. Merging them here lets equal code that uses them merge too. */
  private readonly expressions = new Map<string, Value>();

  constructor(source: Source) {
    this.source = source;
  }

  operand(id: number): Value {
    return this.source.value(id);
  }

  /** Reads the current instruction: any global with a result that is neither a type nor a typed variable. */
  read(): void {
    const { source } = this;
    const { cursor } = source;
    const type = source.type(cursor.word());
    const id = cursor.word();
    const value = this.modelled(id, type);
    if (value !== undefined) {
      if (source.entity(id) === undefined) source.defineValue(id, value, type);
      return;
    }
    cursor.seek(cursor.at);
    cursor.skip(2);
    const { name, operands } = cursor.row;
    const kinds = cursor.opcode === Spv.OpSpecConstantOp ? ['word', 'id*'] : operands.slice(2);
    defineResult(
      source,
      id,
      readOpaque(source, Op.OpaquePure, { name, type, kinds }, (operand) => source.value(operand)),
      type,
    );
  }

  private modelled(id: number, type: Type): Value | undefined {
    const { cursor, module } = this.source;
    if (cursor.opcode === Spv.OpUndef) return module.constants.undef(type);
    if (cursor.opcode === Spv.OpConstantNull) return module.constants.zero(type);
    if (type.kind === 'opaque') return undefined;
    switch (cursor.opcode) {
      case Spv.OpConstantTrue:
      case Spv.OpConstantFalse:
      case Spv.OpConstant:
        return this.scalar(type);
      case Spv.OpSpecConstantTrue:
      case Spv.OpSpecConstantFalse:
      case Spv.OpSpecConstant:
        return this.specConstant(id, type);
      case Spv.OpConstantComposite:
      case Spv.OpSpecConstantComposite:
        return this.composite(id, type);
      case Spv.OpSpecConstantOp:
        return this.expression(type);
      default:
        return undefined;
    }
  }

  private scalar(type: Type): Constant {
    const { cursor, module } = this.source;
    const isNumber = cursor.opcode === Spv.OpConstant || cursor.opcode === Spv.OpSpecConstant;
    if (!type.isScalar || isNumber === (type === BOOL)) cursor.fail(`${cursor.row.name} has the wrong type`);
    if (!isNumber)
      return module.constants.bool(cursor.opcode === Spv.OpConstantTrue || cursor.opcode === Spv.OpSpecConstantTrue);
    return module.constants.scalar(type, cursor.number(type.width));
  }

  private specConstant(id: number, type: Type): Value {
    const { source } = this;
    const specId = decorationNumber(source.annotations.of(id), 'SpecId');
    let value = this.scalar(type);
    if (specId === undefined) return value;
    const override = source.options.specDefaults?.get(specId);
    if (override !== undefined) value = parseSpecValue(source.module.constants, override, type, specId);
    if (source.options.freezeSpecConstants) return value;
    const inst = source.builder.emit(Op.SpecConstant, [value], type.signed ? Op.SIGNED_SPEC_CONSTANT : undefined);
    defineResult(source, id, inst, type);
    return inst;
  }

  private composite(id: number, type: Type): Value {
    const { source } = this;
    const operation = readOperation(source.cursor, coreEncoding(Spv.OpCompositeConstruct) as Encoding, type, this);
    checkTypes(source.cursor, Op.Construct, operation);
    const { operands } = operation;
    const known =
      operands.every(isConstant) && operands.length === type.count
        ? source.module.constants.composite(type, operands)
        : undefined;
    if (builtInOf(source.annotations.of(id)) === undefined) return known ?? this.shared(Op.Construct, operation);
    // The workgroup size is read from its decoration, so it stays even where code can use the plain constant.
    const decorated = source.builder.emitAs(type, Op.Construct, operands);
    const { name, decorations } = source.annotations.of(id);
    // SPIRV-Cross declares no constant for its lanes, so code has to reach those through it.
    Object.assign(decorated, { name, decorations, flags: known === undefined ? Flag.Pinned : 0 });
    return known ?? decorated;
  }

  private expression(type: Type): Value | undefined {
    const { cursor, module } = this.source;
    const encoding = coreEncoding(cursor.word());
    if (encoding?.op.evaluator === undefined) return undefined;
    const { op } = encoding;
    const operation = readOperation(cursor, encoding, type, this);
    if (involvesOpaqueType(operation)) return undefined;
    checkTypes(cursor, op, operation);
    const { operands } = operation;
    // Adding zero is how a specialization constant changes its sign.
    if (op === Op.IAdd && operands[1] === module.constants.zero(type)) return operands[0];
    if (operands.every(isConstant)) {
      if (op === Op.Extract) return this.source.builder.extract(operands[0], operation.literals);
      const data = type.isAggregate ? undefined : op.evaluator?.(operation)(operands.map((operand) => operand.data));
      if (isDefined(data)) return module.constants.fromData(type, data);
    }
    return this.shared(op, operation);
  }

  private shared(op: OpInfo, { type, operands, literals }: Operation): Value {
    const key = `${op.code} ${operands.map((operand) => operand.id)} ${literals}`;
    const known = this.expressions.get(key);
    if (known?.type === type) return known;
    const inst = this.source.builder.emitAs(type, op, operands, literals);
    this.expressions.set(key, inst);
    return inst;
  }
}
