/**
 * Instruction selection for all but control flow. An instruction that its readers absorb, as a
 * modifier or by fusion, is still written here, and goes as dead code if none is left to read it.
 */

import type { Uniformity } from '../../analysis/uniformity.ts';
import { isOnlySummed } from '../../analysis/work.ts';
import { isConstant } from '../../ir/constants.ts';
import { type Instruction, isInstruction, producedBy } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import { Flag, type Value } from '../../ir/value.ts';
import type { Emitter } from './emitter.ts';
import { isArithmetic, type Kind, kindOf } from './kinds.ts';
import type { Lanes } from './lanes.ts';
import { selectsFor } from './local-arrays.ts';
import { isRegister, isVector, type Machine, Register, type Source } from './machine.ts';
import type { Preamble } from './preamble.ts';
import { type Recipe, times } from './recipes.ts';

export interface Selection {
  readonly machine: Machine;
  readonly stage: ShaderStage;
  readonly emitter: Emitter;
  readonly lanes: Lanes;
  readonly uniformity: Uniformity;
  readonly preamble: Preamble;
  /** By block index, for the buffers that have been reached. */
  readonly descriptors: Map<Value, Register>;
}

/** A recipe, and the values that it reads. */
interface Match {
  readonly recipe: Recipe;
  readonly operands: readonly Value[];
}

export function selectInstruction(selection: Selection, inst: Instruction): void {
  const { lanes, stage } = selection;
  const rearranged = lanes.rearranged(inst);
  const kind = kindOf(inst, stage);
  lanes.set(inst, rearranged ?? (isArithmetic(kind) ? arithmetic : access)(selection, inst, kind));
}

function access(selection: Selection, inst: Instruction, kind: Kind): readonly Source[] {
  const { machine, emitter, lanes, uniformity } = selection;
  const { op, operands } = inst;
  const isUniform = uniformity.isUniform(inst);
  const addressing = Op.explicitAccess(op)?.addressing;
  const hasBlock = addressing !== undefined && addressing.offset === 1;
  const isStore = inst.type.kind === 'void' && op !== Op.ControlBarrier && op !== Op.MemoryBarrier;
  const isImage = Op.fixedImageOperands(op) !== undefined;
  const recipe = recipeOfSelects(machine, inst) ?? machine.recipes.find(op, kind, isUniform);
  const sources = operands.flatMap((operand, index): readonly Source[] => {
    if (hasBlock && index === 0) return [descriptorOf(selection, operand)];
    // Constant offsets and scopes are fields of the instruction.
    const isData = isImage || (isStore && index === operands.length - 1);
    if (isConstant(operand) && !isData) return [];
    return recipe.readsRows && operand.type.lanes > 1 ? emitter.inRow(lanes.of(operand)) : lanes.of(operand);
  });
  const effects = kind === 'descriptor' ? 0 : op.effects;
  return emitter.follow(recipe, sources, lanes.widthsOf(inst.type), effects, isUniform || kind === 'descriptor');
}

function recipeOfSelects({ recipes, selectsElements }: Machine, inst: Instruction): Recipe | undefined {
  const count = selectsElements ? selectsFor(inst) : undefined;
  return count === undefined ? undefined : { once: times(count, ...(recipes.find(Op.Select, 'integer').once ?? [])) };
}

function descriptorOf({ machine, emitter, lanes, descriptors }: Selection, block: Value): Register {
  const recipe = machine.recipes.find(undefined, 'buffer_descriptor');
  const descriptor =
    descriptors.get(block) ?? emitter.follow(recipe, lanes.of(block).filter(isRegister), [0], 0, true)[0];
  descriptors.set(block, descriptor);
  return descriptor;
}

function arithmetic(selection: Selection, inst: Instruction, kind: Kind): readonly Source[] {
  const { machine, lanes } = selection;
  const clamped = machine.saturates ? saturatedBy(inst) : undefined;
  if (clamped === undefined) return compute(selection, inst, kind, matchOf(selection, inst, kind));
  if (absorbsClamp(selection, clamped)) return markModified(lanes.of(clamped));
  const recipe = machine.recipes.find(undefined, 'saturate');
  return markModified(compute(selection, inst, kind, { recipe, operands: [clamped] }));
}

function matchOf(selection: Selection, inst: Instruction, kind: Kind): Match {
  const { machine, lanes, uniformity } = selection;
  // A uniform float is in a vector register, and so is whatever is computed from it.
  const isScalar = uniformity.isUniform(inst) && !inst.operands.some((operand) => lanes.of(operand).some(isVector));
  const recipe = machine.recipes.find(inst.op, kind, isScalar);
  const fused = recipe.once?.[0]?.isScalar ? undefined : fusion(selection, inst, inst.op, isScalar);
  return fused ?? { recipe, operands: inst.operands };
}

function compute(selection: Selection, inst: Instruction, kind: Kind, { recipe, operands }: Match): readonly Source[] {
  const { machine, emitter, lanes } = selection;
  const takesModifiers = kind !== 'integer' && kind !== 'lanes';
  const read = takesModifiers ? operands.map((operand) => unmodified(machine, operand)) : operands;
  const widths = lanes.widthsOf(inst.type);
  const inLane = (bits: number, lane: number): Register[] => {
    const sources = read.map((operand) => lanes.at(operand, lane));
    return inWords(emitter, recipe, sources, bits, kind === 'integer');
  };
  const whole = (): Source[] => read.flatMap((operand) => lanes.of(operand));
  const isSplit = inst.op.lanewise && !machine.hasVectors;
  const results = isSplit ? widths.flatMap(inLane) : emitter.follow(recipe, whole(), widths, inst.op.effects);
  return read.some((operand, index) => operand !== operands[index]) ? markModified(results) : results;
}

/** A 64-bit integer is computed a word at a time. */
function inWords(emitter: Emitter, recipe: Recipe, sources: Source[], bits: number, isInteger: boolean): Register[] {
  const lowWord = isInteger && bits === 64 ? emitter.follow(recipe, sources, [32]) : [];
  return emitter.follow(recipe, [...sources, ...lowWord], [bits]);
}

/** `outer` with the first of its operands that the machine can compute in the same instruction. */
export function fusion(
  { machine, stage, preamble }: Selection,
  outer: Instruction,
  as: OpInfo | Kind,
  isUniform: boolean,
): Match | undefined {
  const fusions = machine.recipes.fusionsInto(as, isUniform);
  if (fusions === undefined || outer.has(Flag.NoContraction)) return undefined;
  for (const [index, operand] of outer.operands.entries()) {
    const inner = unmodified(machine, operand);
    if (!isInstruction(inner) || preamble.has(inner) || inner.region === undefined || inner.has(Flag.NoContraction))
      continue;
    // A comparison is cheaper to repeat than to keep. Anything else would be computed twice.
    const isCondition = index === 0 && kindOf(inner, stage).endsWith('compare');
    const isAbsorbed = inner.hasOneUse() || (inner.op === Op.FMul && isOnlySummed(inner));
    const recipe = isCondition ? fusions.get('compare') : isAbsorbed ? fusions.get(inner.op) : undefined;
    if (recipe !== undefined) return { recipe, operands: [...inner.operands, ...outer.operands.toSpliced(index, 1)] };
  }
  return undefined;
}

/** A source has one modifier of each kind at the most, so longer runs are not looked through. */
function unmodified({ modifiers }: Machine, operand: Value): Value {
  let value = operand;
  for (let count = 0; count < modifiers.length && modifiers.includes(value.op); count++)
    value = (value as Instruction).operands[0];
  return value;
}

/** The value that `inst` clamps to [0, 1]. */
function saturatedBy(inst: Instruction): Value | undefined {
  const { op, operands } = inst;
  if (op === Op.FClamp || op === Op.NClamp) return is(operands[1], 0) && is(operands[2], 1) ? operands[0] : undefined;
  const lower = op === Op.FMin && is(operands[1], 1) ? producedBy(operands[0], Op.FMax) : undefined;
  return lower !== undefined && is(lower.operands[1], 0) ? lower.operands[0] : undefined;
}

function is(value: Value, number: number): boolean {
  return isConstant(value) && value.splat?.number === number;
}

function absorbsClamp({ stage, lanes }: Selection, value: Value): boolean {
  if (!isInstruction(value) || !value.hasOneUse() || !value.op.lanewise) return false;
  const kind = kindOf(value, stage);
  return (kind === 'float' || kind === 'special') && lanes.of(value).every(isVector);
}

function markModified(lanes: readonly Source[]): readonly Source[] {
  for (const lane of lanes) if (lane instanceof Register) for (const writer of lane.writers) writer.isModified = true;
  return lanes;
}
