import { FREE, hasSign, SIGNED, type Sign, type Signs, slotOf, UNSIGNED } from '../../../analysis/signs.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { isReadOnly } from '../../../ir/pointers.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import * as Spv from '../opcodes.generated.ts';
import type { BlockWriter } from './blocks.ts';
import type { GlobalWriter } from './globals.ts';
import type { Output } from './output.ts';
import { writtenType } from './spelling.ts';

/** Everything that writing a function needs. */
export interface Writing {
  readonly module: Module;
  readonly output: Output;
  readonly signs: Signs;
  readonly globals: GlobalWriter;
  readonly blocks: BlockWriter;
}

/** The id of each value that has been written, and its decorations. */
export class ValueIds {
  /** The globals that the current function has used. */
  usedGlobals = new Set<Instruction>();
  private readonly writing: Writing;
  private readonly ids: Uint32Array;
  private readonly castIds: Uint32Array;
  private readonly nonUniformIds = new Set<number>();

  constructor(writing: Writing) {
    this.writing = writing;
    this.ids = new Uint32Array(writing.signs.slotCount);
    this.castIds = new Uint32Array(writing.signs.slotCount);
  }

  isGlobal(value: Value): boolean {
    return (
      value.op.isConstant || (value.op !== Op.Param && (value as Instruction).region === this.writing.module.globals)
    );
  }

  id(value: Value, demand: Sign | typeof FREE): number {
    const { globals, signs } = this.writing;
    if (value.op.isConstant) return globals.id(value, demand);
    if (demand !== FREE && hasSign(value) && demand !== signs.of(value)) return this.castIds[slotOf(value)];
    if (!this.isGlobal(value)) return this.ids[slotOf(value)];
    this.usedGlobals.add(value as Instruction);
    return globals.id(value, FREE);
  }

  /** The sign of the id that a free operand gets. */
  signOf(value: Value): Sign {
    return this.isGlobal(value) ? this.writing.globals.handySign(value) : this.writing.signs.of(value);
  }

  typeId(value: Value): number {
    return this.writing.globals.types.withSign(writtenType(value), this.writing.signs.of(value));
  }

  /** Gives `value` an id of its own, with its name and decorations. */
  newId(value: Value): number {
    const { output } = this.writing;
    const id = output.newId();
    this.ids[slotOf(value)] = id;
    output.name(id, value.name);
    if (value.has(Flag.Relaxed) && canBeRelaxed(value)) output.decorate(id, 'RelaxedPrecision', []);
    if (value.has(Flag.NoContraction) && isFloatArithmetic(value)) output.decorate(id, 'NoContraction', []);
    if (isNonUniform(value)) this.decorateNonUniform(value, id);
    return id;
  }

  /** Makes `value` another name for an id. */
  alias(value: Value, id: number): void {
    this.ids[slotOf(value)] = id;
  }

  /** Follows a definition with its cast, if some user needs one. */
  writeCast(value: Value): void {
    const { signs, output, globals, blocks } = this.writing;
    if (!signs.needsCast(value)) return;
    const typeId = globals.types.withSign(value.type, signs.of(value) === SIGNED ? UNSIGNED : SIGNED);
    const id = output.newId();
    blocks.begin(Spv.OpBitcast).word(typeId).word(id).word(this.id(value, FREE)).end();
    this.castIds[slotOf(value)] = id;
  }

  /** For an id that the writer derives from a pointer by itself. */
  inheritNonUniform(id: number, pointer: Value): void {
    if (isNonUniform(pointer)) this.writing.output.decorate(id, 'NonUniform', []);
  }

  /** Drivers differ in where they look, so the index gets the decoration as well. */
  private decorateNonUniform(value: Value, id: number): void {
    const index = value.op === Op.Access ? (value as Instruction).operands[1] : undefined;
    for (const target of index === undefined || this.isGlobal(index) ? [id] : [id, this.id(index, FREE)]) {
      if (!this.nonUniformIds.has(target)) this.writing.output.decorate(target, 'NonUniform', []);
      this.nonUniformIds.add(target);
    }
  }
}

/** SPIR-V wants an image or a sampler made in the block that uses it, so such a value is written there, not where it stands. */
export function isWrittenAtUse(value: Value): value is Instruction {
  const { op, type } = value;
  if (!type.isHandle || type.kind === 'opaque') return false;
  return op === Op.Load
    ? isReadOnly((value as Instruction).operands[0])
    : op === Op.SampledImage || op === Op.ImageOf || op === Op.OpaquePure;
}

function isNonUniform(value: Value): boolean {
  if (value.type.kind !== 'pointer' && !value.type.isHandle) return false;
  if (value.has(Flag.NonUniform)) return true;
  const derives =
    value.op === Op.Access || value.op === Op.TexelPointer || (value.type.isHandle && isInstruction(value));
  return derives && (value as Instruction).operands.some(isNonUniform);
}

/**
 * A driver widens a relaxed integer again by the sign of its type, which the IR knows only of what
 * is read from memory or an image. So the rest of integer arithmetic runs at full precision.
 */
function canBeRelaxed(value: Value): boolean {
  const { op, type } = value;
  if (type.kind === 'void' || (type.width !== 32 && type.width > 1)) return false;
  if (op === Op.Load || Op.fixedImageOperands(op) !== undefined || type.scalar.kind === 'float') return true;
  const takesIntegers = op.evaluator !== undefined && (value as Instruction).operands[0]?.type.scalar.kind === 'int';
  return type.scalar.kind !== 'int' && !takesIntegers;
}

const MOVES = new Set([Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Select, Op.Bitcast]);

function isFloatArithmetic({ op, type }: Value): boolean {
  return type.scalar.kind === 'float' && op.evaluator !== undefined && !MOVES.has(op);
}
