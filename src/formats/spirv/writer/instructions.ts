import { FREE, hasSign, type Sign, TIED, UNSIGNED } from '../../../analysis/signs.ts';
import { type Decoration, decoration } from '../../../ir/decorations.ts';
import { BurnishError } from '../../../ir/error.ts';
import { SPIRV_1_4 } from '../../../ir/features.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { allOps } from '../../../ir/ops/op.ts';
import { BOOL, intType, member, pointerTo, structOf, VOID, withScalar } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { encodingOf } from '../encodings.ts';
import { enumerants } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import { type HiddenConstants, isChoosy } from './hidden-constants.ts';
import { spellMachineOp } from './machine-ops.ts';
import { encodeArguments, enumerant } from './output.ts';
import { NO_WORDS } from './section.ts';
import { operandSign, takesConstant } from './sign-rules.ts';
import { spell, writtenType } from './spelling.ts';
import { isWrittenAtUse, type ValueIds, type Writing } from './values.ts';

/** Those whose row among the encodings does not say all. */
const SPECIAL = new Set([Op.INeg, Op.CopyLogical, Op.Select, Op.EmitVertex, Op.EndPrimitive]);

/** By op code, for the ops that are written as they stand: a result, the operands, then any literals. */
const DIRECT_OPCODES = allOps().map((op) => {
  const encoding = encodingOf(op);
  if (encoding === undefined || SPECIAL.has(op)) return undefined;
  return encoding.isExtended || encoding.swapped || encoding.hasOneLiteral ? undefined : encoding.opcode;
});

/** Writes the instructions that are not control flow. */
export class InstructionWriter {
  private readonly writing: Writing;
  private readonly values: ValueIds;
  private readonly hidden: HiddenConstants;
  /** The block in which each handle was last made. */
  private readonly handleBlocks = new Map<Value, number>();

  constructor(writing: Writing, values: ValueIds, hidden: HiddenConstants) {
    this.writing = writing;
    this.values = values;
    this.hidden = hidden;
  }

  /** The id of an operand in the open block. */
  operand(value: Value, demand: Sign | typeof FREE): number {
    if (value.type.isHandle && isWrittenAtUse(value) && !this.values.isGlobal(value)) {
      const { blocks } = this.writing;
      blocks.current();
      if (this.handleBlocks.get(value) !== blocks.serial) this.write(value);
      this.handleBlocks.set(value, blocks.serial);
    }
    return this.values.id(value, demand);
  }

  write(inst: Instruction): void {
    const ids = this.operandIds(inst);
    const opcode = DIRECT_OPCODES[inst.op.code];
    if (opcode === undefined) this.writeSpecially(inst, ids);
    else this.emit(inst, opcode, ids, inst.literals);
  }

  private writeSpecially(inst: Instruction, ids: number[]): void {
    const { output, globals, module } = this.writing;
    const { op } = inst;
    if (op === Op.Load) this.emit(inst, Spv.OpLoad, this.withMemoryOperands(inst, ids));
    else if (op === Op.Store && inst.literals.length > 0) this.maskedStore(inst, ids);
    else if (op === Op.Store) this.emit(inst, Spv.OpStore, this.withMemoryOperands(inst, ids));
    else if (op === Op.Copy) this.emit(inst, Spv.OpCopyMemory, this.withMemoryOperands(inst, ids));
    else if (op === Op.Variable) this.emit(inst, Spv.OpVariable, [enumerant('StorageClass', 'Function').value]);
    else if (op === Op.Call) this.emit(inst, Spv.OpFunctionCall, [output.functionId(inst.callee), ...ids]);
    else if (op === Op.UMulHigh || op === Op.SMulHigh) this.highProduct(inst, ids);
    else if (op === Op.F2F16Rtne || op === Op.F2F16Rtz) this.roundedConversion(inst, ids);
    else if (op === Op.INeg && this.values.signOf(inst) === UNSIGNED)
      this.emit(inst, Spv.OpISub, [globals.id(module.constants.zero(inst.type), UNSIGNED), ...ids]);
    else if (op === Op.Materialize) this.emit(inst, Spv.OpCopyObject, ids);
    else if (op === Op.CopyLogical && this.values.typeId(inst) === globals.types.id(inst.operands[0].type))
      this.values.alias(inst, ids[0]);
    else {
      if (op === Op.Select && module.version < SPIRV_1_4) ids[0] = this.conditionPerLane(inst, ids[0]);
      if (op === Op.Insert && mayBeKeptTransposed(inst.operands[0]))
        ids[0] = this.writing.blocks.helper(Spv.OpCopyObject, this.values.typeId(inst), [ids[0]]);
      const { opcode, words } = spellMachineOp(inst, ids, this.writing) ?? spell(inst, ids, output, globals.types);
      this.emit(inst, opcode, words);
    }
  }

  private operandIds(inst: Instruction): number[] {
    const { operands } = inst;
    const ids = new Array<number>(operands.length);
    for (let i = 0; i < operands.length; i++)
      ids[i] = hasSign(operands[i]) ? this.integerOperand(inst, i) : this.operand(operands[i], FREE);
    if (isChoosy(inst.op)) this.hidden.substitute(inst, ids);
    return ids;
  }

  private integerOperand(inst: Instruction, index: number): number {
    const { signs, globals } = this.writing;
    const value = inst.operands[index];
    const demand = inst.op === Op.Call ? signs.of(inst.callee.params[index]) : operandSign(inst, index);
    const sign = demand === TIED ? signs.tiedTo(inst) : demand;
    const staysConstant =
      value.op.isConstant || (sign !== FREE && this.values.isGlobal(value) && takesConstant(inst, index));
    return staysConstant ? globals.id(value, sign) : this.values.id(value, sign);
  }

  private emit(inst: Instruction, opcode: number, words: readonly number[], literals = NO_WORDS): void {
    const { values, writing } = this;
    const { op } = inst;
    const hasResult = op.isOpaque ? inst.opaque.type !== undefined : inst.type !== VOID || op === Op.Call;
    if (!hasResult) {
      writing.blocks.code().add(opcode, words);
      return;
    }
    const typeId = values.typeId(inst);
    const id = values.newId(inst);
    writing.blocks.code().define(opcode, typeId, id, words, literals);
    if (inst.decorations.length > 0) writing.globals.decorate(id, resultDecorations(inst));
    values.writeCast(inst);
  }

  private withMemoryOperands(access: Instruction, ids: number[], largestAlignment = Infinity): number[] {
    const isPlain = access.decorations.length === 0 && !access.has(Flag.Volatile);
    return isPlain ? ids : [...ids, ...this.memoryOperands(access, largestAlignment)];
  }

  private memoryOperands(access: Instruction, largestAlignment: number): number[] {
    const bitOf = ({ kind }: Decoration): number => enumerant('MemoryAccess', kind).value;
    const operands = access.decorations
      .filter(isMemoryOperand)
      .map((entry) =>
        entry.kind === 'Aligned' ? decoration('Aligned', Math.min(entry.args[0] as number, largestAlignment)) : entry,
      )
      .concat(access.has(Flag.Volatile) ? decoration('Volatile') : [])
      .sort((a, b) => bitOf(a) - bitOf(b));
    if (operands.length === 0) return [];
    const mask = operands.reduce((bits, entry) => bits | bitOf(entry), 0);
    return [
      mask,
      ...operands.flatMap((entry) => encodeArguments('MemoryAccess', entry, this.writing.globals.unsignedId)),
    ];
  }

  /** Lane by lane, since another invocation may own the lanes that are masked out. */
  private maskedStore(store: Instruction, [pointerId, valueId]: readonly number[]): void {
    const { globals, module, blocks } = this.writing;
    const { mode, element: vector } = writtenType(store.operands[0]);
    for (let lane = 0; lane < vector.lanes; lane++) {
      if ((store.literals[0] >>> lane) % 2 === 0) continue;
      const index = globals.id(module.constants.i32(lane), FREE);
      const address = blocks.helper(Spv.OpAccessChain, globals.types.id(pointerTo(mode, vector.element)), [
        pointerId,
        index,
      ]);
      this.values.inheritNonUniform(address, store.operands[0]);
      const part = blocks.helper(Spv.OpCompositeExtract, globals.types.id(vector.element), [valueId, lane]);
      const words = this.withMemoryOperands(store, [address, part], vector.width / 8);
      blocks.code().add(Spv.OpStore, words);
    }
  }

  private highProduct(inst: Instruction, ids: readonly number[]): void {
    const half = member(withScalar(inst.type, intType(inst.type.width, inst.op === Op.SMulHigh)));
    const halves = this.writing.globals.types.id(structOf([half, half]));
    const product = this.writing.blocks.helper(
      inst.op === Op.UMulHigh ? Spv.OpUMulExtended : Spv.OpSMulExtended,
      halves,
      ids,
    );
    this.emit(inst, Spv.OpCompositeExtract, [product, 1]);
  }

  private roundedConversion(inst: Instruction, ids: readonly number[]): void {
    const isStored = ({ op, operands }: Instruction): boolean =>
      op === Op.Store && ['ssbo', 'global', 'out'].includes(operands[0].type.mode);
    if (!inst.users().every(isStored)) {
      throw new BurnishError(`SPIR-V allows ${inst.op.name} only on the way to a buffer or an output`);
    }
    this.emit(inst, Spv.OpFConvert, ids);
    const rounding = decoration('FPRoundingMode', inst.op === Op.F2F16Rtz ? 'RTZ' : 'RTE');
    this.writing.globals.decorate(this.values.id(inst, FREE), [rounding]);
  }

  /** Before SPIR-V 1.4, a select needs a condition for each lane. */
  private conditionPerLane({ type, operands }: Instruction, condition: number): number {
    if (type.lanes === operands[0].type.lanes && (type.isScalarOrVector || !type.isComposite)) return condition;
    if (type.kind !== 'vector') throw new BurnishError(`a select of a ${type.kind} needs SPIR-V 1.4`);
    const typeId = this.writing.globals.types.id(withScalar(type, BOOL));
    const lanes = new Array<number>(type.lanes).fill(condition);
    return this.writing.blocks.helper(Spv.OpCompositeConstruct, typeId, lanes);
  }
}

/** SPIRV-Cross puts off transposing a matrix, a row-major one too, and loses track of that in an insert but not in a copy. */
function mayBeKeptTransposed({ op, type }: Value): boolean {
  return type.kind === 'matrix' && (op === Op.Transpose || op === Op.Load || op === Op.Extract);
}

function resultDecorations({ op, decorations }: Instruction): readonly Decoration[] {
  return op === Op.Load ? decorations.filter((entry) => !isMemoryOperand(entry)) : decorations;
}

function isMemoryOperand({ kind }: Decoration): boolean {
  return enumerants('MemoryAccess').named(kind) !== undefined;
}
