import { FREE, hasSign, type Sign, TIED, UNSIGNED } from '../../../analysis/signs.ts';
import { type Decoration, decoration, NONE } from '../../../ir/decorations.ts';
import { BurnishError } from '../../../ir/error.ts';
import { SPIRV_1_4 } from '../../../ir/features.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { BOOL, intType, member, pointerTo, structOf, VOID, withScalar } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { enumerants } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import type { HiddenConstants } from './hidden-constants.ts';
import { spellMachineOp } from './machine-ops.ts';
import { encodeArguments, enumerant } from './output.ts';
import { operandSign, takesConstant } from './sign-rules.ts';
import { spell, writtenType } from './spelling.ts';
import { isWrittenAtUse, type ValueIds, type Writing } from './values.ts';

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
    if (isWrittenAtUse(value) && !this.values.isGlobal(value)) {
      const { blocks } = this.writing;
      blocks.current();
      if (this.handleBlocks.get(value) !== blocks.serial) this.write(value);
      this.handleBlocks.set(value, blocks.serial);
    }
    return this.values.id(value, demand);
  }

  write(inst: Instruction): void {
    const { output, globals, module } = this.writing;
    const { op } = inst;
    const ids = this.operandIds(inst);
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
        ids[0] = this.helper(this.values.typeId(inst), Spv.OpCopyObject, [ids[0]]);
      const { opcode, words } = spellMachineOp(inst, ids, this.writing) ?? spell(inst, ids, output, globals.types);
      this.emit(inst, opcode, words);
    }
  }

  private operandIds(inst: Instruction): number[] {
    const { signs, globals } = this.writing;
    const { operands } = inst;
    const ids = new Array<number>(operands.length);
    for (let i = 0; i < operands.length; i++) {
      const demand = !hasSign(operands[i])
        ? FREE
        : inst.op === Op.Call
          ? signs.of(inst.callee.params[i])
          : operandSign(inst, i);
      const sign = demand === TIED ? signs.tiedTo(inst) : demand;
      const staysConstant = sign !== FREE && this.values.isGlobal(operands[i]) && takesConstant(inst, i);
      ids[i] = staysConstant ? globals.id(operands[i], sign) : this.operand(operands[i], sign);
    }
    this.hidden.substitute(inst, ids);
    return ids;
  }

  private emit(inst: Instruction, opcode: number, words: readonly number[]): void {
    const { blocks, globals } = this.writing;
    const hasResult = inst.op.isOpaque ? inst.opaque.type !== undefined : inst.type !== VOID || inst.op === Op.Call;
    if (!hasResult) {
      blocks.begin(opcode).all(words).end();
      return;
    }
    const typeId = this.values.typeId(inst);
    const id = this.values.newId(inst);
    blocks.begin(opcode).word(typeId).word(id).all(words).end();
    if (inst.decorations.length > 0)
      globals.decorate(
        id,
        inst.decorations.filter((entry) => inst.op !== Op.Load || !isMemoryOperand(entry)),
      );
    this.values.writeCast(inst);
  }

  /** An instruction that the IR does not have. */
  private helper(typeId: number, opcode: number, words: readonly number[]): number {
    const id = this.writing.output.newId();
    this.writing.blocks.begin(opcode).word(typeId).word(id).all(words).end();
    return id;
  }

  private withMemoryOperands(access: Instruction, ids: number[], largestAlignment = Infinity): number[] {
    if (access.decorations === NONE && !access.has(Flag.Volatile)) return ids;
    const bitOf = ({ kind }: Decoration): number => enumerant('MemoryAccess', kind).value;
    const operands = access.decorations
      .filter(isMemoryOperand)
      .map((entry) =>
        entry.kind === 'Aligned' ? decoration('Aligned', Math.min(entry.args[0] as number, largestAlignment)) : entry,
      )
      .concat(access.has(Flag.Volatile) ? decoration('Volatile') : [])
      .sort((a, b) => bitOf(a) - bitOf(b));
    if (operands.length === 0) return ids;
    const mask = operands.reduce((bits, entry) => bits | bitOf(entry), 0);
    return [
      ...ids,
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
      const address = this.helper(globals.types.id(pointerTo(mode, vector.element)), Spv.OpAccessChain, [
        pointerId,
        index,
      ]);
      this.values.inheritNonUniform(address, store.operands[0]);
      const part = this.helper(globals.types.id(vector.element), Spv.OpCompositeExtract, [valueId, lane]);
      const words = this.withMemoryOperands(store, [address, part], vector.width / 8);
      blocks.begin(Spv.OpStore).all(words).end();
    }
  }

  private highProduct(inst: Instruction, ids: readonly number[]): void {
    const half = member(withScalar(inst.type, intType(inst.type.width, inst.op === Op.SMulHigh)));
    const halves = this.writing.globals.types.id(structOf([half, half]));
    const product = this.helper(halves, inst.op === Op.UMulHigh ? Spv.OpUMulExtended : Spv.OpSMulExtended, ids);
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
    return this.helper(typeId, Spv.OpCompositeConstruct, lanes);
  }
}

/** SPIRV-Cross puts off transposing a matrix, a row-major one too, and loses track of that in an insert but not in a copy. */
function mayBeKeptTransposed({ op, type }: Value): boolean {
  return type.kind === 'matrix' && (op === Op.Transpose || op === Op.Load || op === Op.Extract);
}

function isMemoryOperand({ kind }: Decoration): boolean {
  return enumerants('MemoryAccess').named(kind) !== undefined;
}
