import { FREE, hasSign, SIGNED, type Sign, type Signs, signOfType, TIED, UNSIGNED } from '../../../analysis/signs.ts';
import { type Constant, isConstant } from '../../../ir/constants.ts';
import type { Decoration, DecorationArgument } from '../../../ir/decorations.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import { isMetadata, type Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { storageClassOf } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import { encodeArguments, enumerant, type Output } from './output.ts';
import { NO_WORDS, type Section } from './section.ts';
import { operandSign } from './sign-rules.ts';
import { literalWords, type Spelling, spell, writtenType } from './spelling.ts';
import { TypeWriter } from './types.ts';

/** Declares constants, specialization constants and global variables, each when it is first needed and with the sign asked for. */
export class GlobalWriter {
  readonly types: TypeWriter;
  /** For an operand outside any function, where a number is a size or a count. */
  readonly unsignedId = this.sizeId.bind(this);
  private readonly module: Module;
  private readonly output: Output;
  private readonly signs: Signs;
  /** By sign. What has no sign counts as unsigned. */
  private readonly ids = [new Map<Value, number>(), new Map<Value, number>()];
  private readonly declared = new Set<Value>();

  constructor(module: Module, output: Output, signs: Signs) {
    this.module = module;
    this.output = output;
    this.signs = signs;
    this.types = new TypeWriter(output, module.constants, this.unsignedId);
  }

  private sizeId(value: Value): number {
    const isSmall = !isConstant(value) || value.number < 2 ** 31;
    return this.id(value, isSmall ? FREE : UNSIGNED);
  }

  id(value: Value, demand: Sign | typeof FREE): number {
    if (!value.op.isConstant && !this.declared.has(value)) this.declareWithOperands(value as Instruction);
    const sign = !hasSign(value) ? UNSIGNED : demand === FREE ? this.handySign(value) : demand;
    let id = this.ids[sign].get(value);
    if (id === undefined) {
      id = isConstant(value) ? this.declareConstant(value, sign) : this.declareCast(value, sign);
      this.ids[sign].set(value, id);
    }
    return id;
  }

  /** The sign that needs no further declaration, if there is one. */
  handySign(value: Value): Sign {
    if (!isConstant(value)) return this.signs.of(value);
    const other = this.signs.usual === SIGNED ? UNSIGNED : SIGNED;
    return this.ids[other].has(value) ? other : this.signs.usual;
  }

  /** A decoration that names a variable which has been removed goes with it. */
  decorate(id: number, decorations: readonly Decoration[]): void {
    for (let i = 0; i < decorations.length; i++) {
      const decoration = decorations[i];
      if (decoration.args.some(isRemoved)) continue;
      this.output.decorate(id, decoration.kind, encodeArguments('Decoration', decoration, this.unsignedId));
    }
  }

  private declareConstant(constant: Constant, sign: Sign): number {
    const { op, type, bits, parts } = constant;
    let opcode = op === Op.Undef ? Spv.OpUndef : Spv.OpConstantNull;
    let words = NO_WORDS;
    if (op === Op.Constant && type.kind === 'bool') opcode = bits ? Spv.OpConstantTrue : Spv.OpConstantFalse;
    else if (op === Op.Constant && type.isScalar) {
      opcode = Spv.OpConstant;
      words = literalWords(bits, type.width, sign === SIGNED);
    } else if (op === Op.Constant) {
      opcode = Spv.OpConstantComposite;
      words = parts.map((part, index) => this.id(part, type.isAggregate ? signOfType(type.part(index)) : sign));
    }
    return this.declare(this.types.withSign(type, sign), { opcode, words });
  }

  /** `OpBitcast` is not allowed among a shader's specialization constants, but adding zero is. */
  private declareCast(value: Value, sign: Sign): number {
    const words = [Spv.OpIAdd, this.id(value, FREE), this.id(this.module.constants.zero(value.type), FREE)];
    return this.declare(this.types.withSign(value.type, sign), { opcode: Spv.OpSpecConstantOp, words });
  }

  private declareWithOperands(global: Instruction): void {
    if (global.operands.length === 0) {
      this.declareGlobal(global);
      return;
    }
    const stack = [global];
    while (stack.length > 0) {
      const inst = stack[stack.length - 1];
      const missing = inst.operands.filter((operand) => !isConstant(operand) && !this.declared.has(operand));
      if (missing.length > 0) stack.push(...(missing as Instruction[]));
      else if (!this.declared.has(stack.pop() as Instruction)) this.declareGlobal(inst);
    }
  }

  private declareGlobal(inst: Instruction): void {
    const sign = this.signs.of(inst);
    const ids =
      inst.op === Op.SpecConstant
        ? []
        : inst.operands.map((operand, index) => {
            if (this.isZeroedShared(inst)) return this.nullOf(inst.type.element);
            const demand = hasSign(operand) ? operandSign(inst, index) : FREE;
            return this.id(operand, demand === TIED ? this.signs.tiedTo(inst) : demand);
          });
    const typeId = this.types.withSign(writtenType(inst), sign);
    const id = this.declare(typeId, this.spellGlobal(inst, ids, sign), this.sectionFor(inst));
    this.declared.add(inst);
    this.ids[sign].set(inst, id);
    this.output.name(id, inst.name);
    if (inst.has(Flag.Relaxed)) this.output.decorate(id, 'RelaxedPrecision', []);
    this.decorate(id, inst.decorations);
  }

  /** Vulkan takes no other spelling of zero than `OpConstantNull` as the initializer of workgroup memory. */
  private isZeroedShared({ op, type, operands }: Instruction): boolean {
    return op === Op.Variable && type.mode === 'shared' && operands[0] === this.module.constants.zero(type.element);
  }

  private nullOf(type: Type): number {
    return this.declare(this.types.id(type), { opcode: Spv.OpConstantNull, words: [] });
  }

  private spellGlobal(inst: Instruction, ids: number[], sign: Sign): Spelling {
    const { op, type, operands } = inst;
    if (op === Op.Variable) {
      const storageClass = enumerant('StorageClass', storageClassOf(writtenType(inst).mode)).value;
      // `OpUndef` is not allowed as an initializer, and says no more than having none.
      return { opcode: Spv.OpVariable, words: operands[0]?.op === Op.Undef ? [storageClass] : [storageClass, ...ids] };
    }
    if (op === Op.SpecConstant) {
      const { bits } = operands[0] as Constant;
      if (type.kind === 'bool') return { opcode: bits ? Spv.OpSpecConstantTrue : Spv.OpSpecConstantFalse, words: [] };
      return { opcode: Spv.OpSpecConstant, words: literalWords(bits, type.width, sign === SIGNED) };
    }
    if (op === Op.Construct)
      return { opcode: operands.every(isConstant) ? Spv.OpConstantComposite : Spv.OpSpecConstantComposite, words: ids };
    const { opcode, words } = spell(inst, ids, this.output, this.types);
    return op.isOpaque ? { opcode, words } : { opcode: Spv.OpSpecConstantOp, words: [opcode, ...words] };
  }

  private sectionFor(inst: Instruction): Section {
    const { declarations, trailer } = this.output;
    const isLate = isMetadata(inst) && (trailer.length > 0 || inst.opaque.args.some(({ kind }) => kind === 'function'));
    return isLate ? trailer : declarations;
  }

  private declare(typeId: number, { opcode, words }: Spelling, section = this.output.declarations): number {
    const id = this.output.newId();
    section.define(opcode, typeId, id, words);
    return id;
  }
}

function isRemoved(arg: DecorationArgument): boolean {
  return typeof arg === 'object' && isInstruction(arg) && arg.isRemoved;
}
