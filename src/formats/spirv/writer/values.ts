import { FREE, hasSign, SIGNED, type Sign, type Signs, slotOf, UNSIGNED } from '../../../analysis/signs.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import type { Func, Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { isReadOnly } from '../../../ir/pointers.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import * as Spv from '../opcodes.generated.ts';
import type { BlockWriter } from './blocks.ts';
import type { GlobalWriter } from './globals.ts';
import type { Output } from './output.ts';
import { NO_WORDS } from './section.ts';
import { writtenType } from './spelling.ts';

/** Everything that writing a function needs. */
export interface Writing {
  readonly module: Module;
  readonly output: Output;
  readonly signs: Signs;
  readonly globals: GlobalWriter;
  readonly blocks: BlockWriter;
}

/** The globals that each function uses, in the order of the functions. */
export type GlobalUses = ReadonlyMap<Func, ReadonlySet<Instruction>>;

/** The id of each value that has been written, and its decorations. */
export class ValueIds {
  /** The globals that the current function has used. */
  usedGlobals = new Set<Instruction>();
  /** Whether any function needs a global with the other sign. */
  readonly castsGlobals: boolean;
  private readonly writing: Writing;
  private readonly signs: Signs;
  /** By slot. 0 for a global. */
  private readonly ids: Uint32Array;
  private readonly castIds = new Map<Value, number>();
  private readonly nonUniformIds = new Set<number>();

  constructor(writing: Writing) {
    this.writing = writing;
    this.signs = writing.signs;
    this.ids = new Uint32Array(this.signs.slotCount);
    this.castsGlobals = writing.module.globals.instructions().some((global) => this.signs.needsCast(global));
  }

  isGlobal(value: Value): boolean {
    return (
      value.op.isConstant || (value.op !== Op.Param && (value as Instruction).region === this.writing.module.globals)
    );
  }

  id(value: Value, demand: Sign | typeof FREE): number {
    if (value.op.isConstant) return this.writing.globals.id(value, demand);
    if (demand !== FREE && hasSign(value) && demand !== this.signs.of(value)) return this.castIds.get(value) as number;
    return this.ids[slotOf(value)] || this.globalId(value as Instruction);
  }

  /** 0 for a value of a function that was not written. */
  localId(value: Value): number {
    return this.ids[slotOf(value)];
  }

  /** The sign of the id that a free operand gets. */
  signOf(value: Value): Sign {
    return this.isGlobal(value) ? this.writing.globals.handySign(value) : this.signs.of(value);
  }

  typeId(value: Value): number {
    const { types } = this.writing.globals;
    return hasSign(value) ? types.withSign(value.type, this.signs.of(value)) : types.id(writtenType(value));
  }

  /** Gives `value` an id of its own, with its name and decorations. */
  newId(value: Value): number {
    const { output } = this.writing;
    const id = output.newId();
    this.ids[slotOf(value)] = id;
    if (value.name !== undefined) output.name(id, value.name);
    if (value.flags & Flag.Relaxed && canBeRelaxed(value)) output.decorate(id, 'RelaxedPrecision', NO_WORDS);
    if (value.flags & Flag.NoContraction && isFloatArithmetic(value)) output.decorate(id, 'NoContraction', NO_WORDS);
    if (isNonUniform(value)) this.decorateNonUniform(value, id);
    return id;
  }

  /** Makes `value` another name for an id. */
  alias(value: Value, id: number): void {
    this.ids[slotOf(value)] = id;
  }

  /** Follows a definition with its cast, if some user needs one. */
  writeCast(value: Value): void {
    if (!this.signs.needsCast(value)) return;
    const { output, globals, blocks } = this.writing;
    const typeId = globals.types.withSign(value.type, this.signs.of(value) === SIGNED ? UNSIGNED : SIGNED);
    const id = output.newId();
    blocks.code().define(Spv.OpBitcast, typeId, id, [this.id(value, FREE)]);
    this.castIds.set(value, id);
  }

  /** For an id that the writer derives from a pointer by itself. */
  inheritNonUniform(id: number, pointer: Value): void {
    if (isNonUniform(pointer)) this.writing.output.decorate(id, 'NonUniform', []);
  }

  private globalId(global: Instruction): number {
    this.usedGlobals.add(global);
    return this.writing.globals.id(global, FREE);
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
  const { op, type, flags } = value;
  if (type.kind !== 'pointer' && !type.isHandle) return false;
  if (flags & Flag.NonUniform) return true;
  if (op === Op.Access || op === Op.TexelPointer) return isNonUniform((value as Instruction).operands[0]);
  return type.isHandle && isInstruction(value) && value.operands.some(isNonUniform);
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
