import { constantIndex, isConstant } from '../../../ir/constants.ts';
import { type Decoration, type DecorationKind, decoration, hasDecoration, NONE } from '../../../ir/decorations.ts';
import { type Instruction, isInstruction, producedBy } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { holdsOpaqueType, member, pointerTo, structOf, type Type, VOID } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { GLSL_STD_450, TAKES_ONLY_IDS } from '../binary.ts';
import { coreEncoding, type Encoding, extendedEncoding } from '../encodings.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Block } from './blocks.ts';
import type { Cursor } from './cursor.ts';
import type { DebugInfoReader } from './debug/index.ts';
import { opaqueOpFor, readOpaque } from './opaque.ts';
import { checkTypes, involvesOpaqueType, type Operation, readOperation } from './operations.ts';
import { defineResult, restrict } from './results.ts';
import type { Scopes } from './scopes.ts';
import type { Source } from './source.ts';

/** The GLSL.std.450 instructions that give their second result through a pointer. */
const WITH_OUT_POINTER = new Map([
  [35, Op.Modf],
  [51, Op.Frexp],
]);

/** HLSL's front ends give these a value in the place of a pointer, and leave that to `interpolate-inputs`. */
const INTERPOLATIONS = new Set([Op.InterpolateAtCentroid, Op.InterpolateAtSample, Op.InterpolateAtOffset]);

/** Reads the instructions of a block that are not control flow. */
export class InstructionReader {
  private readonly source: Source;
  private readonly cursor: Cursor;
  private readonly scopes: Scopes;
  private readonly debugInfo: DebugInfoReader;
  /** The values that the input calls `NonUniform`, though they are neither pointers nor handles. */
  private readonly nonUniformIndices = new Set<Value>();
  private type = VOID;
  private id = 0;

  constructor(source: Source, scopes: Scopes, debugInfo: DebugInfoReader) {
    this.source = source;
    this.cursor = source.cursor;
    this.scopes = scopes;
    this.debugInfo = debugInfo;
  }

  /** Reads all of a block but its phis and its merge, and stops at its terminator. */
  readBody({ at, mergeAt, terminatorAt }: Block): void {
    const { cursor } = this;
    this.source.builder.location = undefined;
    cursor.seek(at);
    for (cursor.seek(cursor.end); cursor.at < terminatorAt; cursor.seek(cursor.end)) {
      const { opcode } = cursor;
      if (opcode === Spv.OpLoad) this.load();
      else if (opcode === Spv.OpStore) this.store();
      else {
        const encoding = coreEncoding(opcode);
        if (encoding !== undefined) this.encoded(encoding);
        else if (opcode !== Spv.OpPhi && cursor.at !== mergeAt && !this.debugInfo.read()) this.other(opcode);
      }
    }
  }

  /** Reads a terminator that is not a branch or a return. */
  readExit(): void {
    const encoding = coreEncoding(this.cursor.opcode);
    if (encoding === undefined) this.opaque(Op.OpaqueExit);
    else this.encoded(encoding);
  }

  private other(opcode: number): void {
    const { cursor } = this;
    this.readResultIfAny();
    if (opcode === Spv.OpVariable) this.variable();
    else if (opcode === Spv.OpExtInst) this.extended();
    else if (opcode === Spv.OpFunctionCall) this.call();
    else if (opcode === Spv.OpCopyMemory) this.copy();
    else if (opcode === Spv.OpCopyObject) this.alias(this.operand());
    else if (opcode === Spv.OpUndef) this.alias(this.source.module.constants.undef(this.type));
    else this.opaque(opaqueOpFor(cursor.row.name));
  }

  private readResultIfAny(): void {
    const first = this.cursor.row.operands[0];
    if (first === 'result') this.cursor.misplaced('in a function');
    this.readResult(first === 'type');
  }

  private readResult(hasResult: boolean): void {
    const { cursor } = this;
    this.type = hasResult ? this.source.type(cursor.word()) : VOID;
    this.id = hasResult ? cursor.word() : -1;
  }

  private encoded(encoding: Encoding): void {
    this.readResult(encoding.hasResult);
    this.operation(encoding);
  }

  private operation(encoding: Encoding): void {
    const { op } = encoding;
    const operation = readOperation(this.cursor, encoding, this.type, this.scopes);
    const { type, operands, literals } = operation;
    const isPartitioned =
      encoding.hasOneLiteral && encoding.literalsAt === 1 && literals[0] > Op.GroupOperation.Clustered;
    if (isPartitioned || (this.source.hasOpaqueTypes && involvesOpaqueType(operation)))
      this.opaque(type === VOID || op.effects !== 0 ? Op.Opaque : Op.OpaqueRead);
    else if (INTERPOLATIONS.has(op) && operands[0]?.type === type) this.opaque(Op.OpaquePure);
    else if (op === Op.Access || op === Op.PtrAccess) this.access(op, operation);
    else if ((op === Op.Bitcast || op === Op.CopyLogical) && operands[0]?.type === type) this.alias(operands[0]);
    else this.finish(this.emit(type, op, operands, literals));
  }

  private access(op: OpInfo, { type, operands }: Operation): void {
    const base = operands[0] ?? this.cursor.fail('an access chain has no base');
    const result = type.kind === 'pointer' ? pointerTo(base.type.mode, type.element, type.stride) : type;
    if (op === Op.Access && operands.length === 1 && result === base.type) {
      this.alias(base);
    } else if (
      this.source.hasOpaqueTypes &&
      op.signature.infer(operands, NONE) === undefined &&
      base.type.kind === 'pointer' &&
      holdsOpaqueType(base.type.element)
    ) {
      this.opaque(Op.OpaquePure);
    } else {
      const inner = op === Op.Access ? producedBy(base, Op.Access) : undefined;
      const access = this.emit(result, op, inner === undefined ? operands : [...inner.operands, ...operands.slice(1)]);
      if (base.has(Flag.NonUniform) || this.hasNonUniformIndex(access)) access.flags |= Flag.NonUniform;
      this.finish(access);
    }
  }

  private hasNonUniformIndex(access: Instruction): boolean {
    return this.nonUniformIndices.has(access.operands[1]) && picksDescriptor(access);
  }

  private load(): void {
    const { cursor } = this;
    this.readResult(true);
    const pointer = this.operand();
    if (pointer.type.kind === 'opaque') {
      this.opaque(this.type.isHandle && !cursor.hasMore ? Op.OpaquePure : Op.Opaque);
      return;
    }
    const load = this.emit(this.type, Op.Load, [pointer]);
    if (cursor.hasMore) setMemoryOperands(load, this.memoryOperands());
    this.finish(load);
  }

  private store(): void {
    const pointer = this.operand();
    if (pointer.type.kind === 'opaque') {
      this.opaque(Op.Opaque);
      return;
    }
    const value = this.operand();
    const store = this.emit(VOID, Op.Store, [pointer, value]);
    // Such a conversion may have no other user, so later loads must not take it from here.
    if (isInstruction(value) && hasDecoration(value, 'FPRoundingMode')) store.flags |= Flag.Pinned;
    if (this.cursor.hasMore) setMemoryOperands(store, this.memoryOperands());
  }

  private copy(): void {
    const { cursor } = this;
    const [destination, origin] = [this.operand(), this.operand()];
    if (destination.type.kind === 'opaque' || origin.type.kind === 'opaque') this.opaque(Op.Opaque);
    else if (!cursor.hasMore) this.emit(VOID, Op.Copy, [destination, origin]);
    else {
      const writing = this.memoryOperands();
      const reading = cursor.hasMore ? this.memoryOperands() : writing;
      const load = this.emit(origin.type.element, Op.Load, [origin]);
      setMemoryOperands(
        load,
        reading.filter(({ kind }) => kind !== 'MakePointerAvailable'),
      );
      setMemoryOperands(
        this.emit(VOID, Op.Store, [destination, load]),
        writing.filter(({ kind }) => kind !== 'MakePointerVisible'),
      );
    }
  }

  private memoryOperands(): Decoration[] {
    const { cursor } = this;
    return cursor.maskBits('MemoryAccess', cursor.word()).map(({ name, operands }) => ({
      kind: name as DecorationKind,
      args: operands.map((kind) => (kind === 'id' ? this.scope() : cursor.word())),
    }));
  }

  private scope(): Value {
    const { cursor, module } = this.source;
    const scope = this.operand();
    return isConstant(scope) || (scope as Instruction).region === module.globals
      ? scope
      : cursor.fail('a memory scope is not a constant');
  }

  private variable(): void {
    const { cursor } = this;
    if (cursor.enumerant('StorageClass').name !== 'Function' || this.type.mode !== 'function') {
      cursor.fail('a variable in a function must have the storage class Function');
    }
    const variable = this.emit(this.type, Op.Variable, NONE);
    this.finish(variable);
    if (cursor.hasMore) this.emit(VOID, Op.Store, [variable, this.operand()]);
  }

  private call(): void {
    const { cursor, builder } = this.source;
    const callee = this.source.callee(cursor.word());
    const args: Value[] = [];
    while (cursor.hasMore) args.push(this.operand());
    const { params, returnType } = callee;
    if (
      returnType !== this.type.signless ||
      args.length !== params.length ||
      args.some((arg, i) => arg.type !== params[i].type)
    ) {
      cursor.fail('OpFunctionCall: the arguments or the result type do not match the function');
    }
    this.finish(builder.call(callee, args));
  }

  private extended(): void {
    const { source } = this;
    const { cursor } = source;
    const setId = cursor.word();
    const set = source.instructionSets.get(setId) ?? cursor.fail(`OpExtInst: id ${setId} is not an instruction set`);
    if (set !== GLSL_STD_450) {
      if (!TAKES_ONLY_IDS.test(set)) cursor.giveUp(`unknown instruction set ${JSON.stringify(set)}`);
      this.opaque(opaqueOpFor(set));
      return;
    }
    const instruction = cursor.word();
    const paired = WITH_OUT_POINTER.get(instruction);
    if (paired !== undefined) this.pairWithOutPointer(paired);
    else
      this.operation(
        extendedEncoding(instruction) ?? cursor.giveUp(`unknown ${GLSL_STD_450} instruction ${instruction}`),
      );
  }

  private pairWithOutPointer(op: OpInfo): void {
    const [value, pointer] = [this.operand(), this.operand()];
    const pair = this.emit(structOf([member(this.type), member(pointer.type.element)]), op, [value]);
    const second = this.emit(pointer.type.element, Op.Extract, [pair], [1]);
    const store = this.emit(VOID, Op.Store, [pointer, second]);
    if (pointer.type.mode === 'global') store.decorations = [decoration('Aligned', second.type.width / 8)];
    this.finish(this.emit(this.type, Op.Extract, [pair], [0]));
  }

  /** Reads the instruction again, from its start. */
  private opaque(op: OpInfo): void {
    const { source } = this;
    const { cursor } = source;
    cursor.seek(cursor.at);
    this.readResultIfAny();
    const type = this.id < 0 ? undefined : this.type;
    const shape =
      cursor.opcode === Spv.OpExtInst
        ? { name: source.instructionSets.get(cursor.word()) as string, type, kinds: ['word', 'id*'] }
        : { name: cursor.row.name, type, kinds: cursor.row.operands.slice(type === undefined ? 0 : 2) };
    const inst = readOpaque(source, op, shape, (id) => this.scopes.operand(id));
    restrict(source, inst);
    this.finish(inst);
  }

  private operand(): Value {
    return this.scopes.operand(this.cursor.word());
  }

  private emit(type: Type, op: OpInfo, operands: readonly Value[], literals?: readonly number[]): Instruction {
    const { source } = this;
    const inst = source.builder.emitAs(type, op, operands, literals);
    checkTypes(this.cursor, op, inst);
    restrict(source, inst);
    return inst;
  }

  private finish(inst: Instruction): void {
    if (this.id < 0) return;
    defineResult(this.source, this.id, inst, this.type);
    if (inst.flags & Flag.NonUniform) this.placeNonUniform(inst);
  }

  private alias(value: Value): void {
    const { source } = this;
    if (value.type !== this.type.signless && value.type.kind !== 'pointer')
      source.cursor.fail(`${source.cursor.row.name} changes its operand's type`);
    source.defineValue(this.id, value, this.type);
    if (!isConstant(value) && hasDecoration(source.annotations.of(this.id), 'NonUniform')) this.placeNonUniform(value);
  }

  /** Moves the decoration to the access that picks the descriptor, from an index before it or from a use after it. */
  private placeNonUniform(value: Value): void {
    if (value.type.kind === 'pointer' || value.type.isHandle) value.flags |= Flag.NonUniform;
    else {
      value.flags &= ~Flag.NonUniform;
      this.nonUniformIndices.add(value);
    }
    if (!isInstruction(value)) return;
    for (const operand of value.operands) {
      if (!operand.has(Flag.NonUniform) && dependsOnIndex(operand)) this.placeNonUniform(operand);
    }
  }
}

/** Whether a pointer or handle comes from a descriptor that is chosen at run time. */
function dependsOnIndex(value: Value): boolean {
  if (!isInstruction(value)) return false;
  if (value.op === Op.Access) return picksDescriptor(value);
  return (value.type.isHandle || value.op === Op.TexelPointer) && value.operands.some(dependsOnIndex);
}

function setMemoryOperands(access: Instruction, operands: readonly Decoration[]): void {
  access.decorations = operands.filter(({ kind }) => kind !== 'Volatile');
  if (access.decorations.length < operands.length) access.flags |= Flag.Volatile;
}

function picksDescriptor({ type, operands: [root, index] }: Instruction): boolean {
  const isResource = type.mode === 'handle' || type.mode === 'ubo' || type.mode === 'ssbo';
  return isResource && root.type.element.kind === 'array' && index !== undefined && constantIndex(index) === undefined;
}
