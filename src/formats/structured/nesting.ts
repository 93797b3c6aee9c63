/** Chooses, by their uses and lengths alone, the values whose text stands wherever they are used. */
import { type Constant, constantIndex, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, type OpInfo } from '../../ir/ops/op.ts';
import { isMergeable, type Type, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Effects } from './effects.ts';
import type { ParamVariables } from './param-variables.ts';

export interface Nesting {
  readonly nested: Set<Value>;
  /** Those that are needed at all, with the number of places that mention them. */
  readonly mentions: ReadonlyMap<Value, number>;
}

/** What a language knows of the length of its minified text. */
export interface Lengths {
  /** Without the value. */
  readonly ofLet: number;
  ofVariable(variable: Instruction): number;
  /** With its dot. */
  ofMember(struct: Type, index: number): number;
  isOperator(op: OpInfo): boolean;
}

/** Taken for an operand whose length is not known. */
const UNKNOWN_LENGTH = 7;
/** The most operations in one expression. Browsers limit the depth, and people's patience the length. */
const MAX_OPERATIONS = { readable: 8, minified: 48 };

export function chooseNesting(
  variables: ParamVariables,
  effects: Effects,
  minified: Lengths | undefined,
  demanded: ReadonlySet<Value>,
): Nesting {
  const minify = minified !== undefined;
  const { order } = variables;
  const lengths = new Map<Value, number>();
  for (const inst of order) {
    const length = repeatedLength(inst, lengths, effects, minified);
    if (length !== undefined) lengths.set(inst, length);
  }

  const nested = new Set<Value>();
  const mentions = new Map<Value, number>();
  const mention = ({ operands }: Instruction, loop: Instruction | undefined, times: number): void => {
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (isConstant(operand)) continue;
      // Work that was done before a loop stays there.
      const turns = variables.loopAround((operand as Instruction).region) === loop ? 1 : 2;
      mentions.set(operand, (mentions.get(operand) ?? 0) + turns * times);
    }
  };
  for (let position = order.length - 1; position >= 0; position--) {
    const inst = order[position];
    const count = mentions.get(inst) ?? 0;
    if (count === 0 && inst.type !== VOID && (effects.of(inst) & Effect.Writes) === 0) continue;
    const length = lengths.get(inst);
    const isCheap =
      length !== undefined &&
      (minify ? count * length <= length + minified.ofLet + count : length <= (inst.name ? 3 : 7));
    const isNested =
      inst.op !== Op.Variable && count > 0 && (count === 1 || isCheap || isPlace(inst) || demanded.has(inst));
    if (isNested) nested.add(inst);
    if (count === 0) mentions.set(inst, 0);
    const loop = variables.loopAround(inst.region);
    mention(inst, loop, isNested ? count : 1);
    for (let i = 0; i < inst.edges.length; i++) mention(inst.edges[i], loop, 1);
  }
  limitSizes(order, nested, minify ? MAX_OPERATIONS.minified : MAX_OPERATIONS.readable);
  for (const value of demanded) nested.add(value);
  return { nested, mentions };
}

/** A `let` cannot hold these, or not in every browser. */
export function isPlace({ type }: Value): boolean {
  return type.kind === 'pointer' || !isMergeable(type);
}

/** About how long its minified text is, if that is so little work that it may be repeated. */
function repeatedLength(
  inst: Instruction,
  lengths: ReadonlyMap<Value, number>,
  effects: Effects,
  minified: Lengths | undefined,
): number | undefined {
  const { op, operands, literals } = inst;
  const lengthOf = (value: Value): number => {
    if (isConstant(value)) return value.type.isScalar ? digitsOf(value) : UNKNOWN_LENGTH;
    if (value.op === Op.Variable) return minified?.ofVariable(value as Instruction) ?? 1;
    if (value.op === Op.Param || value.op === Op.SpecConstant) return 1;
    const length = lengths.get(value);
    if (value.hasOneUse() || isPlace(value)) return length ?? UNKNOWN_LENGTH;
    return length !== undefined && length <= 3 ? length : 1;
  };
  if (op === Op.Access) {
    const base = operands[0];
    const steps = operands.slice(1);
    const fixed = lengthOf(base) + pathLength(base.type.element, steps.map(constantIndex), minified);
    return steps.reduce((sum, index) => sum + (isConstant(index) ? 0 : lengthOf(index)), fixed);
  }
  if (op === Op.Load) {
    const { mode } = operands[0].type;
    const isOwn =
      effects.of(inst) === 0 || (effects.of(inst) === Effect.Reads && (mode === 'function' || mode === 'private'));
    return isOwn ? lengthOf(operands[0]) : undefined;
  }
  if (op === Op.Extract) return lengthOf(operands[0]) + pathLength(operands[0].type, literals, minified);
  if (op === Op.Shuffle) return lengthOf(operands[0]) + 1 + literals.length;
  if (!op.lanewise || op.expensive || !minified?.isOperator(op)) return undefined;
  return operands.reduce((sum, operand) => sum + lengthOf(operand), 2);
}

/** Without the text of the indices that are not constant. */
function pathLength(type: Type, path: readonly (number | undefined)[], minified: Lengths | undefined): number {
  let length = 0;
  let within = type;
  for (const index of path) {
    length += minified !== undefined && within.kind === 'struct' ? minified.ofMember(within, index as number) : 2;
    within = within.part(index ?? 0);
  }
  return length;
}

function digitsOf({ number }: Constant): number {
  return String(Number(number.toPrecision(7))).replace(/^0\./, '.').length;
}

function limitSizes(order: readonly Instruction[], nested: Set<Value>, limit: number): void {
  const sizes = new Map<Value, number>();
  for (const inst of order) {
    if (!nested.has(inst)) continue;
    const isFree = isPlace(inst) || inst.op === Op.Load || inst.op === Op.Extract || inst.op === Op.Shuffle;
    const size = inst.operands.reduce((sum, operand) => sum + (sizes.get(operand) ?? 0), isFree ? 0.25 : 1);
    if (size > limit && !isPlace(inst) && inst.firstUse?.user.op !== Op.Return) nested.delete(inst);
    else sizes.set(inst, size);
  }
}
